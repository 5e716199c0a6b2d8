// How many cards `makeRoom` moves to free whole nodes on the production trace, against emptying the least-used first.
// Usage: npm run build:server && node test/bench/free-nodes.js TRACE_FOLDER
import { groupBy } from '../../dist/base/values.js';
import { contentsOf } from '../../dist/features/cards/derive/cluster-index.js';
import { times } from './fleet.js';
import { startPlanning } from './planning.js';
import { seededRandom } from './random.js';
import { tracedFleet } from './trace.js';

const [CARDS, NODES_PER_RACK] = [8, 64];
/** The trace's tasks are packed tightly, and a cluster fragments as some end. It has no racks, and no owners. */
const CASES = [
  { ended: 0, pinned: 0, within: null, wanted: [1, 10, 50, 70] },
  { ended: 30, pinned: 0, within: null, wanted: [1, 10, 50, 100] },
  { ended: 30, pinned: 20, within: null, wanted: [1, 10, 50, 100] },
  { ended: 30, pinned: 20, within: 'rack', wanted: [1, 2, 4, 8] },
];

/** `ended` and `pinned` are percentages of the tasks. A pinned one has no controller. */
function varied(trace, { ended, pinned }) {
  const random = seededRandom(1);
  const running = times(trace.pods, (i) => i).filter(() => random() * 100 >= ended);
  const isPinned = running.map(() => random() * 100 < pinned);
  function podAt(index) {
    const pod = trace.podAt(running[index]);
    if (isPinned[index]) delete pod.metadata.ownerReferences;
    return pod;
  }
  function nodeAt(index) {
    const node = trace.nodeAt(index);
    node.metadata.labels.rack = `rack-${Math.floor(index / NODES_PER_RACK)}`;
    return node;
  }
  return { ...trace, pods: running.length, podAt, nodeAt };
}

const usedOn = (nodes) => nodes.reduce((sum, { capacity }) => sum + capacity.allocatedCards, 0);

/** The nodes in the order in which they are emptied. One is passed over if a pod would have nowhere to go. */
function leastUsedFirst(operation, empty, clearable, isEnough) {
  const emptied = [];
  for (const node of clearable) {
    const { planner, budget } = operation(Infinity);
    const plan = budget.run(planner.drainPlan([...empty, ...emptied, node], { gpuPodsOnly: true }));
    if (budget.run(plan.strandedPods()) + budget.run(plan.roomUnknownPods()) > 0) continue;
    emptied.push(node);
    if (isEnough(emptied)) break;
  }
  return emptied;
}

const trace = tracedFleet(process.argv[2]);
for (const { within, wanted, ...state } of CASES) {
  const { fleet, operation } = await startPlanning(varied(trace, state));
  const contents = contentsOf(fleet.cluster('bench'));
  const large = [...contents.nodesByName.values()].filter(({ devices }) => devices.length === CARDS);
  const empty = large.filter(({ capacity }) => capacity.emptyCards === CARDS);
  const canMove = ({ record }) => [...contents.gpuPodsOn(record.name)].every((pod) => pod.record.workload);
  const clearable = large
    .filter((node) => !empty.includes(node) && canMove(node))
    .sort((a, b) => usedOn([a]) - usedOn([b]));
  const domainsOf = (nodes) => [...groupBy(nodes, ({ record }) => within && record.labels[within]).values()];
  const mostIn = (nodes) => Math.max(0, ...domainsOf([...empty, ...nodes]).map(({ length }) => length));
  const before = mostIn([]);
  const emptied = leastUsedFirst(operation, empty, clearable, (nodes) => mostIn(nodes) >= before + wanted.at(-1));

  const rounded = (cards) => (Number.isFinite(cards) ? Number(cards.toFixed(1)) : 'no plan');
  const rows = wanted.map((more) => {
    const pods = before + more;
    const { planner, budget } = operation();
    const plan = budget.run(budget.run(planner.fit({ cards: CARDS, pods, within })).makeRoom());
    const last = emptied.findIndex((_, at) => mostIn(emptied.slice(0, at + 1)) >= pods);
    // No plan can do with less than the cards on the least-used nodes of one domain.
    const floors = domainsOf([...empty, ...clearable]).map((it) =>
      it.length < pods ? Infinity : usedOn(it.slice(0, pods)),
    );
    return {
      'nodes freed': more,
      'cards, makeRoom': plan === 'gave up' ? plan : rounded(plan?.movedCards),
      'cards, least used first': rounded(last < 0 ? Infinity : usedOn(emptied.slice(0, last + 1))),
      'cards, at the least': rounded(Math.min(...floors)),
      cost: budget.spent,
    };
  });
  const where = within ? `in one ${within} of ${NODES_PER_RACK} nodes` : 'anywhere';
  console.log(
    `${state.ended}% of the tasks ended and ${state.pinned}% pinned: ${before} large nodes are empty ${where}.`,
  );
  console.table(rows);
  await fleet.stop();
}
