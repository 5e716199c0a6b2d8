// Places many pods with one pass over the nodes for each shape of pod. The result is that of `WhatIf.place` on each.
import { firstInOrder, NONE } from '../../base/values.js';
import type { Budget } from '../../query/budget.js';
import type { Work } from '../../query/work.js';
import type { ClusterContents } from '../cards/derive/cluster-index.js';
import type { Pod } from '../cards/model/pod.js';
import type { CardView } from '../cards/view.js';
import { uncheckedOf, type Demand, type FitContext } from './demand.js';
import { byTightness } from './fit.js';
import { roomOnNode } from './node-room.js';
import { demandOfPod } from './pod-demand.js';
import { countCopies, tryNodes, type FeasibleNode } from './verdicts.js';
import { sparingCards, type Placement, type WhatIf } from './what-if.js';

export interface PlacementTools {
  readonly view: CardView;
  readonly budget: Budget;
  readonly contents: ClusterContents;
  newContext(): FitContext;
}

/** Shapes times nodes: 600 shapes among 5,000 nodes, which leaves half of the default budget for the answer. */
const MAX_TRIALS = 3_000_000;

const NOT_TRIED: Placement = {
  destination: null,
  message: 'Where it fits is not known: the plan has too many shapes of pod. Plan fewer nodes at a time.',
  unchecked: ['where the last pods would fit, since the plan has too many shapes of pod'],
};

/**
 * Takes one round of pods after another. In each, pods of one shape are placed together, when the first of them has its
 * turn. Past `maxTrials` it promises no room, so that a plan of any size still says what would be evicted.
 */
export function* placeAll(
  rounds: readonly (readonly Pod[])[],
  whatIf: WhatIf,
  tools: PlacementTools,
  maxTrials = MAX_TRIALS,
): Work<Map<Pod, Placement>> {
  const placements = new Map<Pod, Placement>();
  let trials = 0;
  for (const pods of rounds) {
    const shapes = new Map<string, { demand: Demand; alike: Pod[] }>();
    for (const pod of pods) {
      const demand = demandOfPod(pod.record, tools.contents, tools.budget);
      if (typeof demand === 'string') placements.set(pod, { destination: null, message: demand, unchecked: NONE });
      else if (!shapes.get(demand.key)?.alike.push(pod)) shapes.set(demand.key, { demand, alike: [pod] });
      yield;
    }
    for (const { demand, alike } of shapes.values()) {
      trials += whatIf.table.size;
      const places = trials > maxTrials ? NONE : yield* placeCopies(demand, alike.length, whatIf, tools);
      for (const [i, pod] of alike.entries()) placements.set(pod, places[i] ?? NOT_TRIED);
    }
  }
  return placements;
}

/** A node that takes a copy only gets tighter, so it is filled before the next is looked at. */
function* placeCopies(demand: Demand, count: number, whatIf: WhatIf, tools: PlacementTools): Work<Placement[]> {
  const { table } = whatIf;
  const context = tools.newContext();
  let verdicts = yield* tryNodes(demand, table, context);
  const unchecked = uncheckedOf(demand, context);
  const feasible: FeasibleNode[] = [];
  yield* countCopies(demand, table, verdicts, context, 1, (row, copies) => feasible.push({ row, copies }));
  const tightest = byTightness(table, tools.budget);

  const places: Placement[] = [];
  for (const { row } of firstInOrder(feasible, count, demand.cards ? tightest : sparingCards(table, tightest))) {
    const { cluster, name } = table.nodeAt(row).record;
    const place = { destination: tools.view.node(cluster, name) ?? null, message: null, unchecked };
    while (places.length < count && typeof roomOnNode(table.nodeAt(row), demand, context, 1) === 'number') {
      whatIf.put(row, demand, context);
      places.push(place);
      yield;
    }
  }
  if (places.length === count) return places;
  if (places.length > 0) verdicts = yield* tryNodes(demand, table, tools.newContext());
  while (places.length < count) places.push({ destination: null, message: verdicts.explanation, unchecked });
  return places;
}
