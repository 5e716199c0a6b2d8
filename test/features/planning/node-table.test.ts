// Holds the answers from a table of classes equal to those from trying every node.
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { groupBy } from '../../../src/base/values.js';
import { contentsOf } from '../../../src/features/cards/derive/cluster-index.js';
import { isFinished } from '../../../src/features/cards/model/pod.js';
import { CardView } from '../../../src/features/cards/view.js';
import { REASONS, uncheckedOf } from '../../../src/features/planning/demand.js';
import { inEvictionOrder } from '../../../src/features/planning/drain-rules.js';
import { explain } from '../../../src/features/planning/explain.js';
import { moveIn, roomOnNode } from '../../../src/features/planning/node-room.js';
import { Planner } from '../../../src/features/planning/planner.js';
import { demandOfPod } from '../../../src/features/planning/pod-demand.js';
import { useByPods, useInTotals } from '../../../src/features/planning/pool-use.js';
import { demandOfRequest } from '../../../src/features/planning/request-demand.js';
import { Budget } from '../../../src/query/budget.js';
import { ANYONE } from '../../../src/query/caller.js';
import { finish } from '../../../src/query/work.js';
import { startGraph } from '../../support/graph.js';
import { CASES } from '../../support/objects/cases.js';
import { deviceClass } from '../../support/objects/dra-objects.js';
import { podWith } from './support.js';
import { anyCluster, anyRequest, anyWaitingPods } from './varied-clusters.js';

const DRAIN = { force: true, deleteEmptyDirData: true, gpuPodsOnly: false };
const nameOf = (node) => node.record.name;

const byFreeCards = (a, b) => a.node.capacity.freeTicks - b.node.capacity.freeTicks;
const byTightness = (a, b) => a.copies - b.copies || byFreeCards(a, b) || (nameOf(a.node) < nameOf(b.node) ? -1 : 1);

function tryEachNode(demand, nodes, contents, enough = Infinity) {
  const context = {
    budget: new Budget(Infinity),
    unchecked: new Set(),
    admittedTaints: new Set(),
    useOf: (node, cardSet) => useInTotals(node, cardSet) ?? useByPods(contents.gpuPodsOn(nameOf(node)), cardSet.pool),
    classesIn: () => contents.dra.classes,
  };
  const [feasible, refused] = [[], []];
  for (const node of nodes.filter(({ devices, record }) => !demand.cards || devices.length > 0 || record.isGpuNode)) {
    const room = roomOnNode(node, demand, context, enough);
    if (typeof room === 'number') feasible.push({ node, copies: room });
    else refused.push({ node, miss: room, count: 1 });
  }
  const unchecked = uncheckedOf(demand, context);
  const explanation = feasible.length > 0 ? null : explain(demand, refused, context);
  return { feasible, refused, unchecked, explanation, context };
}

function expectedFit(demand, contents) {
  const { feasible, refused, unchecked, explanation } = tryEachNode(
    demand,
    [...contents.nodesByName.values()],
    contents,
  );
  const verdicts = Object.fromEntries([
    ...feasible.map(({ node, copies }) => [nameOf(node), copies]),
    ...refused.map(({ node, miss }) => [nameOf(node), miss.reason]),
  ]);
  const order = feasible.sort(byTightness).map(({ node }) => nameOf(node));
  return { order, verdicts, nodeCounts: Object.keys(verdicts).length, unchecked, explanation };
}

function actualFit(fit) {
  const verdicts = Object.fromEntries([
    ...finish(fit.candidates(1000)).map(({ node, copies }) => [nameOf(node), copies]),
    ...fit.obstacles().flatMap(({ reason, nodes }) => nodes(1000).map((node) => [nameOf(node), reason])),
  ]);
  const nodeCounts = fit.obstacles().reduce((sum, { nodeCount }) => sum + nodeCount, fit.nodeCount);
  const order = finish(fit.candidates(1000)).map(({ node }) => nameOf(node));
  return { order, verdicts, nodeCounts, unchecked: fit.unchecked, explanation: fit.explanation };
}

function expectedMoves(drained, pods, contents) {
  const nodes = [...contents.nodesByName.values()].filter((node) => node !== drained);
  const demandOf = ({ record }) => demandOfPod(record, contents, new Budget(Infinity));
  const move = (demand) => {
    if (typeof demand === 'string') return [null, demand, []];
    const { feasible, unchecked, explanation, context } = tryEachNode(demand, nodes, contents, 1);
    const [best] = feasible.sort((a, b) => (demand.cards ? 0 : byFreeCards(a, b)) || byTightness(a, b));
    if (best) nodes[nodes.indexOf(best.node)] = moveIn(best.node, demand, context).after;
    return [best ? nameOf(best.node) : null, explanation, unchecked];
  };
  // Pods of one shape move together, when the first of them has its turn.
  const inTurn = [...groupBy(pods.toSorted(inEvictionOrder), (pod) => demandOf(pod).key ?? pod).values()].flat();
  const moves = new Map(inTurn.map((pod) => [pod, move(demandOf(pod))]));
  return pods.map((pod) => moves.get(pod));
}

/** Compares the requests, every waiting pod and a drain of each of some nodes. Returns the fits. */
function expectAgreement({ fleet }, requests, drains) {
  const contents = contentsOf(fleet.cluster('test'));
  const budget = new Budget(Infinity);
  const planner = new Planner(fleet, new CardView(fleet, budget, ANYONE.callerFor()), budget);
  const pairs = requests.map((request) => [finish(planner.fit(request)), demandOfRequest(request)]);
  for (const pod of contents.podsByUid.values()) {
    const fit = pod.record.waiting && finish(planner.pending(pod).fit());
    if (fit) pairs.push([fit, demandOfPod(pod.record, contents, budget)]);
  }
  const fits = pairs.map(([fit, demand]) => {
    const actual = actualFit(fit);
    expect(actual, demand.key).toEqual(expectedFit(demand, contents));
    return actual;
  });
  for (const node of [...contents.nodesByName.values()].slice(0, drains)) {
    const moves = finish(finish(planner.drainPlan([node], DRAIN)).pods()).filter(
      ({ outcome, pod }) => outcome === 'TO_EVICT' && !isFinished(pod.record),
    );
    const pods = moves.map(({ pod }) => pod);
    expect(moves.map((move) => [move.destination && nameOf(move.destination), move.message, move.unchecked])).toEqual(
      expectedMoves(node, pods, contents),
    );
    for (const { destination } of moves)
      if (destination) expect(destination).toBe(contents.nodesByName.get(nameOf(destination)));
  }
  return fits;
}

it('agrees on varied clusters, as their pods come and go', async () => {
  const graph = await startGraph([deviceClass('gpu.nvidia.com', 'nvidia.com/gpu')]);
  const [verdicts, explanations] = [new Set(), new Set()];
  await fc.assert(
    fc.asyncProperty(
      anyCluster,
      anyWaitingPods,
      fc.array(anyRequest, { minLength: 6, maxLength: 6 }),
      async (cluster, waiting, requests) => {
        const compare = () => {
          for (const fit of expectAgreement(graph, requests, 2)) {
            for (const verdict of Object.values(fit.verdicts)) verdicts.add(verdict);
            explanations.add(fit.explanation);
          }
        };
        const leaving = cluster.filter(({ kind }, i) => kind === 'Pod' && i % 3 === 0);
        await graph.put(...cluster, ...waiting);
        try {
          compare();
          await graph.delete(...leaving);
          compare();
        } finally {
          await graph.delete(...cluster.filter((object) => !leaving.includes(object)), ...waiting);
        }
      },
    ),
  );
  expect([...verdicts]).toEqual(expect.arrayContaining([...REASONS, 1, 2, 3]));
  for (const words of [
    /^Once its earlier containers/,
    /nodes with room have a taint/,
    /^None of the \d+ suitable nodes/,
    /^All \d+ suitable nodes are among/,
    /the most on any node is/,
    /the most available on any usable node/,
    /the most free on any usable card/,
    /any card with enough memory/,
    /CPU cores?; the most free/,
    /of host memory/,
  ])
    expect([...explanations]).toContainEqual(expect.stringMatching(words));
}, 120_000);

it.each(CASES)('agrees on $name', async ({ objects }) => {
  const offered = objects.flatMap(({ kind, status }) => (kind === 'Node' ? Object.keys(status?.capacity ?? {}) : []));
  const waiting = [...new Set(offered)].flatMap((resource, i) =>
    ['1', '2', '64'].map((count) => podWith(`w-${i}-${count}`, { [resource]: count }, { phase: 'Pending' })),
  );
  const requests = [1, 2, 9].flatMap((cards) =>
    [{}, { memoryMiB: 4000 }, { memoryMiB: 30_000, corePercent: 60 }].map((share) => ({ cards, ...share })),
  );
  const graph = await startGraph([...objects, ...waiting]);
  expect(expectAgreement(graph, requests, Infinity).length).toBeGreaterThanOrEqual(requests.length);
});
