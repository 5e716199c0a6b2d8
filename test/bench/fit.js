// Fits, pages of waiting pods and drain plans over generated fleets under churn, against a bare loop over the same cards.
// Usage: npm run build:server && node test/bench/fit.js [NODES [FLEET]]
import { contentsOf } from '../../dist/features/cards/derive/cluster-index.js';
import { busyFleet } from './busy-fleet.js';
import { nodeName, times } from './fleet.js';
import { cpuMs, readFit, startPlanning } from './planning.js';
import { variedFleet } from './varied-fleet.js';

const nodes = Number(process.argv[2] ?? 5000);
const waiting = Math.ceil(nodes * 0.4);
const FLEETS = {
  alike: () => busyFleet({ nodes, waiting }),
  shared: () => variedFleet({ nodes, waiting, allocator: 'hami' }),
  whole: () => variedFleet({ nodes, waiting, allocator: 'operator' }),
};
/** In bare loops: for one fit, and for 20 waiting pods. */
const [FIT_TARGET, PAGE_TARGET] = [3, 6];
const [WARM_UP_ROUNDS, ROUNDS] = [20, 31];
/** The long cases run in every tenth round. */
const SELDOM = 10;
/** A node, a rack, a block, and the most that one plan takes. */
const DRAINS = [1, 18, 288, 1000];
const REQUESTS = {
  'a small share': { memoryMiB: 20_000, corePercent: 20 },
  'four shares with CPU': { cards: 4, memoryMiB: 10_000, cpuCores: 4 },
  'a large share': { memoryMiB: 50_000 },
  'whole cards of one model': { cards: 8, models: ['NVIDIA A100-SXM4-80GB'] },
};

/** The least that could answer a fit: count the cards with enough free memory. */
function bareLoop({ nodesByName }) {
  let cards = 0;
  for (const { devices } of nodesByName.values())
    for (const { usable, free } of devices) if (usable && free.memoryMiB >= 20_000) cards++;
  return cards;
}

/** Explains each pod and counts its obstacles. Returns how many fit nowhere. */
function explain(planner, budget, pods) {
  return pods.filter((pod) => {
    const pending = planner.pending(pod);
    budget.run(pending.explanation());
    const answer = budget.run(pending.fit());
    answer.obstacles();
    return answer.nodeCount === 0;
  }).length;
}

/** Returns how many of the nodes' pods have somewhere to go. */
function drain(planner, budget, drained) {
  const plan = budget.run(planner.drainPlan(drained, { force: true, deleteEmptyDirData: true, gpuPodsOnly: false }));
  return budget.run(plan.pods()).filter(({ destination }) => destination).length;
}

async function measure(fleetName) {
  const { fleet, churn, operation } = await startPlanning(FLEETS[fleetName]());
  const contents = contentsOf(fleet.cluster('bench'));
  const pods = [...contents.gpuPods].filter(({ record }) => record.waiting);
  // Each round has the next page, so that the median is that of all sorts of pods.
  const page = (round) => times(20, (i) => pods[(round * 20 + i) % pods.length]);
  const cases = [
    { name: 'bare loop', run: () => bareLoop(contents) },
    ...Object.entries(REQUESTS).map(([name, request]) => ({
      name,
      target: FIT_TARGET,
      run: (planner, budget) => readFit(budget.run(planner.fit(request)), budget),
    })),
    { name: '20 waiting pods', target: PAGE_TARGET, run: (planner, budget, at) => explain(planner, budget, page(at)) },
    { name: '1,000 waiting pods', seldom: true, run: (...tools) => explain(tools[0], tools[1], pods.slice(0, 1000)) },
    ...DRAINS.filter((size) => size < nodes / 2).map((size) => ({
      name: size === 1 ? 'a drain plan' : `a drain plan of ${size} nodes`,
      seldom: true,
      run: (planner, budget) =>
        drain(
          planner,
          budget,
          times(size, (i) => contents.nodesByName.get(nodeName(2 + i))),
        ),
    })),
  ].map((each) => ({ ...each, times: [] }));

  // The cases take turns, so that they meet the same machine.
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const each of cases.filter(({ seldom }) => !seldom || round % SELDOM === 0)) {
      await churn();
      const began = cpuMs();
      const { planner, budget } = operation();
      each.result = each.run(planner, budget, round);
      if (round >= WARM_UP_ROUNDS) each.times.push(cpuMs() - began);
      each.cost = budget.spent;
    }
  }
  await fleet.stop();

  const median = ({ times: ms }) => ms.sort((a, b) => a - b)[ms.length >> 1];
  const ratioOf = (each) => median(each) / median(cases[0]);
  console.log(`${fleetName}: ${nodes} nodes and ${waiting} waiting pods; the median CPU time`);
  console.table(
    Object.fromEntries(
      cases.map((each) => [
        each.name,
        {
          result: each.result,
          ms: Number(median(each).toFixed(2)),
          ratio: Number(ratioOf(each).toFixed(1)),
          target: each.target ?? '',
          cost: each.cost,
        },
      ]),
    ),
  );
  if (cases.some((each) => ratioOf(each) > each.target)) process.exitCode = 1;
}

for (const name of process.argv[3] ? [process.argv[3]] : Object.keys(FLEETS)) await measure(name);
