// How many cards `makeRoom` moves to free whole nodes on the production trace, against emptying the least-used first.
// Usage: npm run build:server && node test/bench/free-nodes.js TRACE_FOLDER
import { contentsOf } from '../../dist/features/cards/derive/cluster-index.js';
import { times } from './fleet.js';
import { startPlanning } from './planning.js';
import { seededRandom } from './random.js';
import { tracedFleet } from './trace.js';

const CARDS = 8;
const WANTED = [1, 5, 10, 25, 50, 70, 100];
/** The trace's tasks are packed tightly. A cluster fragments as some of them end. */
const ENDED_PERCENTS = [0, 10, 30];

function withEnded(trace, percent) {
  const random = seededRandom(1);
  const running = times(trace.pods, (i) => i).filter(() => random() * 100 >= percent);
  return { ...trace, pods: running.length, podAt: (i) => trace.podAt(running[i]) };
}

/** The cards moved once each further node is empty. A node is passed over if a pod would have nowhere to go. */
function leastUsedFirst(operation, empty, used) {
  const [emptied, moved] = [[...empty], []];
  for (const node of used.toSorted((a, b) => a.capacity.allocatedCards - b.capacity.allocatedCards)) {
    const { planner, budget } = operation(Infinity);
    const plan = budget.run(planner.drainPlan([...emptied, node], { gpuPodsOnly: true }));
    if (budget.run(plan.strandedPods()) + budget.run(plan.roomUnknownPods()) > 0) continue;
    emptied.push(node);
    if (moved.push((moved.at(-1) ?? 0) + node.capacity.allocatedCards) === WANTED.at(-1)) break;
  }
  return moved;
}

const trace = tracedFleet(process.argv[2]);
for (const percent of ENDED_PERCENTS) {
  const { fleet, operation } = await startPlanning(withEnded(trace, percent));
  const { nodesByName, capacity } = contentsOf(fleet.cluster('bench'));
  const large = [...nodesByName.values()].filter(({ devices }) => devices.length === CARDS);
  const isEmpty = (node) => node.capacity.emptyCards === CARDS;
  const empty = large.filter(isEmpty);
  const baseline = leastUsedFirst(
    operation,
    empty,
    large.filter((node) => !isEmpty(node)),
  );
  const rounded = (cards) => (cards === undefined ? 'no plan' : Number(cards.toFixed(1)));
  const rows = WANTED.map((wanted) => {
    const { planner, budget } = operation();
    const plan = budget.run(budget.run(planner.fit({ cards: CARDS, pods: empty.length + wanted })).makeRoom());
    return {
      'nodes freed': wanted,
      'cards, makeRoom': rounded(plan?.movedCards),
      'cards, least used first': rounded(baseline[wanted - 1]),
      cost: budget.spent,
    };
  });
  const state = `${capacity.emptyCards} of ${capacity.cards} cards and ${empty.length} of ${large.length} large nodes are empty`;
  console.log(`With ${percent}% of the tasks ended, ${state}. Least used first frees ${baseline.length}.`);
  console.table(rows);
  await fleet.stop();
}
