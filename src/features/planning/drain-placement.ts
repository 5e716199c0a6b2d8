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

/** Pods of one round that need the same. */
export interface Shape {
  readonly demand: Demand;
  readonly round: number;
  /** The first `placed` of them have a destination. */
  readonly pods: readonly Pod[];
  readonly placed: number;
  /** Every row that has room for one before any pod has moved, and perhaps some that have not. */
  readonly rows: readonly number[];
  /** More nodes have room for one than the plan has pods to fill them with. */
  readonly isRoomy: boolean;
}

export interface Placed {
  /** A pod that is in none of `shapes` was not tried on any node. */
  readonly places: ReadonlyMap<Pod, Placement>;
  readonly shapes: readonly Shape[];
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
): Work<Placed> {
  const [placements, tried, filled] = [new Map<Pod, Placement>(), [] as Shape[], new Set<number>()];
  const podCount = rounds.reduce((sum, { length }) => sum + length, 0);
  let trials = 0;
  for (const [round, pods] of rounds.entries()) {
    const shapes = new Map<string, { demand: Demand; alike: Pod[] }>();
    for (const pod of pods) {
      const demand = demandOfPod(pod.record, tools.contents, tools.budget);
      if (typeof demand === 'string') placements.set(pod, { destination: null, message: demand, unchecked: NONE });
      else if (!shapes.get(demand.key)?.alike.push(pod)) shapes.set(demand.key, { demand, alike: [pod] });
      yield;
    }
    for (const { demand, alike } of shapes.values()) {
      trials += whatIf.table.size;
      const copies = trials > maxTrials ? null : yield* placeCopies(demand, alike.length, whatIf, tools);
      for (const [i, pod] of alike.entries()) placements.set(pod, copies?.places[i] ?? NOT_TRIED);
      if (!copies) continue;
      const { open, taken } = copies;
      const isRoomy = open.length >= podCount;
      const rows = isRoomy ? open : [...new Set([...open, ...filled])];
      tried.push({ demand, round, pods: alike, placed: taken.length, rows, isRoomy });
      for (const row of taken) filled.add(row);
    }
  }
  return { places: placements, shapes: tried };
}

interface Copies {
  readonly places: readonly Placement[];
  /** The rows that had room for a copy, and the row that each placed copy took. */
  readonly open: readonly number[];
  readonly taken: readonly number[];
}

/** A node that takes a copy only gets tighter, so it is filled before the next is looked at. */
function* placeCopies(demand: Demand, count: number, whatIf: WhatIf, tools: PlacementTools): Work<Copies> {
  const { table } = whatIf;
  const context = tools.newContext();
  let verdicts = yield* tryNodes(demand, table, context);
  const unchecked = uncheckedOf(demand, context);
  const feasible: FeasibleNode[] = [];
  yield* countCopies(demand, table, verdicts, context, 1, (row, copies) => feasible.push({ row, copies }));
  const tightest = byTightness(table, tools.budget);

  const [places, taken] = [[] as Placement[], [] as number[]];
  for (const { row } of firstInOrder(feasible, count, demand.cards ? tightest : sparingCards(table, tightest))) {
    const { cluster, name } = table.nodeAt(row).record;
    const place = { destination: tools.view.node(cluster, name) ?? null, message: null, unchecked };
    while (places.length < count && typeof roomOnNode(table.nodeAt(row), demand, context, 1) === 'number') {
      whatIf.put(row, demand, context);
      places.push(place);
      taken.push(row);
      yield;
    }
  }
  if (places.length > 0 && places.length < count) verdicts = yield* tryNodes(demand, table, tools.newContext());
  while (places.length < count) places.push({ destination: null, message: verdicts.explanation, unchecked });
  return { places, open: feasible.map(({ row }) => row), taken };
}
