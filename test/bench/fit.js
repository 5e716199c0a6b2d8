// Fits, pages of waiting pods and drain plans over generated fleets under churn, against a bare loop over the same cards.
// Usage: npm run build:server && node test/bench/fit.js [NODES [FLEET]]
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Budget } from '../../dist/query/budget.js';
import { DEFAULT_OPERATION_LIMITS } from '../../dist/query/limits.js';
import { ANYONE } from '../../dist/query/caller.js';
import { ChangeLog } from '../../dist/store/change-log.js';
import { startFleet } from '../../dist/store/fleet.js';
import { CardView } from '../../dist/features/cards/view.js';
import { systemClock as clock } from '../../dist/base/clock.js';
import { NODES } from '../../dist/features/cards/kinds/nodes.js';
import { PODS } from '../../dist/features/cards/kinds/pods.js';
import { MemoryCluster } from '../../dist/offline/memory-cluster.js';
import { Planner } from '../../dist/features/planning/planner.js';
import { DEFAULT_SETTINGS } from '../../dist/features/cards/providers/provider.js';
import { trim } from '../../dist/store/shape.js';
import { contentsOf } from '../../dist/features/cards/derive/cluster-index.js';
import { cards as feature } from '../../dist/features/cards/index.js';
import { busyFleet } from './busy-fleet.js';
import { nodeName, times } from './fleet.js';
import { seededRandom } from './random.js';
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
/** Before each case: what 200 changes a second come to between three polls a second. */
const CHANGES = 68;
const REQUESTS = {
  'a small share': { memoryMiB: 20_000, corePercent: 20 },
  'four shares with CPU': { cards: 4, memoryMiB: 10_000, cpuCores: 4 },
  'a large share': { memoryMiB: 50_000 },
  'whole cards of one model': { cards: 8, models: ['NVIDIA A100-SXM4-80GB'] },
};

/** Unlike the time on the clock, this leaves out other programs, and includes the collector's threads. */
function cpuMs() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

/** The least that could answer a fit: count the cards with enough free memory. */
function bareLoop({ nodesByName }) {
  let cards = 0;
  for (const { devices } of nodesByName.values())
    for (const { usable, free } of devices) if (usable && free.memoryMiB >= 20_000) cards++;
  return cards;
}

/** All that the resolvers ask of the planner for copies, ten candidates with their cards, and why not elsewhere. */
function fit(planner, budget, request) {
  const answer = budget.run(planner.fit(request));
  for (const candidate of budget.run(answer.candidates(10))) candidate.devices();
  for (const obstacle of answer.obstacles()) obstacle.nodes(5);
  return budget.run(answer.copies());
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

/** Returns how many of a node's pods have somewhere to go. */
function drain(planner, budget, node) {
  const plan = budget.run(planner.drainPlan([node], { force: true, deleteEmptyDirData: true, gpuPodsOnly: false }));
  return budget.run(plan.pods()).filter(({ destination }) => destination).length;
}

async function start(generated) {
  const api = new MemoryCluster(clock, 'v1.34.3');
  const pods = times(generated.pods, (i) => trim(generated.podAt(i), PODS.shape));
  for (let i = 0; i < nodes; i++) api.put(NODES, trim(generated.nodeAt(i), NODES.shape));
  for (const pod of pods) api.put(PODS, pod);
  const fleet = startFleet([{ name: 'bench', api }], {
    ...feature,
    onInternalError: console.error,
    settings: DEFAULT_SETTINGS,
    log: new ChangeLog(clock, 'bench', 1000),
    clock,
    random: Math.random,
    onStateChange() {},
    onNotice() {},
  });
  await fleet.settled;
  const random = seededRandom(1);
  let gone = [];
  async function churn() {
    for (const pod of gone) api.put(PODS, pod);
    gone = times(CHANGES / 2, () => pods[Math.floor(random() * generated.placed)]);
    for (const pod of gone) api.delete(PODS, pod);
    await nextTurn();
  }
  return { fleet, churn };
}

async function measure(fleetName) {
  const { fleet, churn } = await start(FLEETS[fleetName]());
  const contents = contentsOf(fleet.cluster('bench'));
  const pods = [...contents.gpuPods].filter(({ record }) => record.waiting);
  // Each round has the next page, so that the median is that of all sorts of pods.
  const page = (round) => times(20, (i) => pods[(round * 20 + i) % pods.length]);
  const cases = [
    { name: 'bare loop', run: () => bareLoop(contents) },
    ...Object.entries(REQUESTS).map(([name, request]) => ({
      name,
      target: FIT_TARGET,
      run: (planner, budget) => fit(planner, budget, request),
    })),
    { name: '20 waiting pods', target: PAGE_TARGET, run: (planner, budget, at) => explain(planner, budget, page(at)) },
    { name: '1,000 waiting pods', seldom: true, run: (...tools) => explain(tools[0], tools[1], pods.slice(0, 1000)) },
    {
      name: 'a drain plan',
      seldom: true,
      run: (...tools) => drain(tools[0], tools[1], contents.nodesByName.get(nodeName(2))),
    },
  ].map((each) => ({ ...each, times: [] }));

  // The cases take turns, so that they meet the same machine.
  for (let round = 0; round < WARM_UP_ROUNDS + ROUNDS; round++) {
    for (const each of cases.filter(({ seldom }) => !seldom || round % SELDOM === 0)) {
      await churn();
      const began = cpuMs();
      const budget = new Budget(DEFAULT_OPERATION_LIMITS.cost);
      each.result = each.run(
        new Planner(fleet, new CardView(fleet, budget, ANYONE.callerFor()), budget),
        budget,
        round,
      );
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
