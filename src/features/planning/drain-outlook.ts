// A plan packs tightly, and a scheduler may choose otherwise. This plays the drain in other ways, to see what changes.
import { Random } from '../../base/random.js';
import type { Work } from '../../query/work.js';
import type { Pod } from '../cards/model/pod.js';
import type { FitContext } from './demand.js';
import type { Shape } from './drain-placement.js';
import { controllerOf, isReplacedAtOnce, waveOf } from './drain-rules.js';
import { roomOnNode } from './node-room.js';
import type { NodeTable } from './node-table.js';
import type { WhatIf } from './what-if.js';

export interface Outlook {
  /** The pods that find room under some of a scheduler's choices, and not under others. */
  readonly uncertain: ReadonlySet<Pod>;
  readonly strandedRange: { readonly fewest: number; readonly most: number };
}

/** A scheduler takes the node with the highest score. */
type Score = (table: NodeTable, row: number) => number;

/** kube-scheduler's default, which looks at no cards. Then spreading by cards, packing by cards, and any node. */
const SCORES: readonly Score[] = [
  (table, row) => {
    const { record, requested } = table.nodeAt(row);
    const { milliCpu, memoryBytes } = record.hostAllocatable;
    return -requested.milliCpu / (milliCpu || Infinity) - requested.memoryBytes / (memoryBytes || Infinity);
  },
  (table, row) => table.freeTicksAt[row] as number,
  (table, row) => -(table.freeTicksAt[row] as number),
  () => 0,
];
/** Each score is tried with like pods coming together and mixed with others. After that, every play chooses at random. */
const [SCORED_PLAYS, MAX_PLAYS] = [32, 128];
/** As with kube-scheduler, only so many of the nodes are scored for one pod. */
const SCORED_NODES = 100;
const [STEP_COST, SCORES_PER_COST] = [10, 8];
/** A sixth of the default budget. It is enough to play 8,000 pods once with each score. */
const MAX_COST = 1_600_000;

/**
 * Equal clusters get equal answers. The plays are samples, so they can miss an outcome that takes a rare run of choices.
 * Where there is no time to try each score, every pod that has to compete for room is uncertain.
 */
export function* outlookOf(
  shapes: readonly Shape[],
  start: () => Work<WhatIf>,
  context: FitContext,
  maxCost = MAX_COST,
): Work<Outlook> {
  const planned = shapes.map(({ placed }) => placed);
  const isContested = ({ isRoomy, rows }: Shape): boolean => !isRoomy && rows.length > 0;
  if (!shapes.some(isContested)) return compared(shapes, [planned]);

  const [whatIf, stopAt] = [yield* start(), context.budget.spent + maxCost];
  const [random, plays] = [new Random(1), [] as number[][]];
  while (plays.length < MAX_PLAYS) {
    const score = SCORES.at(plays.length < SCORED_PLAYS ? plays.length % SCORES.length : -1) as Score;
    const arrivals = inArrivalOrder(shapes, random, plays.length % (2 * SCORES.length) < SCORES.length);
    const placed = yield* play(shapes, arrivals, whatIf, { score, random, context, stopAt });
    if (!placed) break;
    plays.push(placed);
    whatIf.rollBack(0);
  }
  if (plays.length < SCORES.length)
    for (const share of [0, 1]) plays.push(shapes.map((it) => (isContested(it) ? share * it.pods.length : it.placed)));
  return compared(shapes, [planned, ...plays]);
}

/**
 * The index of each pod's shape. A drain waits for the replacements that are made at once before it evicts the next wave.
 * Any other comes at some time after its eviction, and one that waits for a budget after all the waves.
 */
function inArrivalOrder(shapes: readonly Shape[], random: Random, together: boolean): number[] {
  const [lastWaveEnd, end] = [1, 2];
  const arrivals = shapes.flatMap(({ pods, round }, index) => {
    const delay = random.fraction();
    return pods.map((pod) => {
      const from = round === 0 ? -waveOf(pod) : lastWaveEnd;
      const span = round === 0 && isReplacedAtOnce(pod.record) ? 1 : end - from;
      return { index, at: from + span * (together ? delay : random.fraction()) };
    });
  });
  return arrivals.sort((a, b) => a.at - b.at).map(({ index }) => index);
}

interface Player {
  readonly score: Score;
  readonly random: Random;
  readonly context: FitContext;
  readonly stopAt: number;
}

/** How many pods of each shape find room, or null once the budget has reached `stopAt`. */
function* play(shapes: readonly Shape[], arrivals: number[], whatIf: WhatIf, player: Player): Work<number[] | null> {
  const { context, stopAt } = player;
  const states = shapes.map(({ demand, rows }) => {
    context.budget.charge(Math.ceil(rows.length / SCORED_NODES));
    return { demand, open: [...rows], placed: 0 };
  });
  for (const index of arrivals) {
    context.budget.charge(STEP_COST);
    const state = states[index] as (typeof states)[number];
    const { demand, open } = state;
    while (open.length > 0) {
      if (context.budget.spent > stopAt) return null;
      yield;
      const at = bestOf(open, whatIf.table, player);
      const row = open[at] as number;
      if (typeof roomOnNode(whatIf.table.nodeAt(row), demand, context, 1) === 'number') {
        whatIf.put(row, demand, context);
        state.placed++;
        break;
      }
      // Nodes only fill up, so one without room never has any again.
      open[at] = open.at(-1) as number;
      open.pop();
    }
  }
  return states.map(({ placed }) => placed);
}

/** A position in `rows`. Chance decides between equal scores. */
function bestOf(rows: readonly number[], table: NodeTable, { score, random, context }: Player): number {
  const [first, count] = [random.between(0, rows.length - 1), Math.min(rows.length, SCORED_NODES)];
  context.budget.charge(Math.ceil(count / SCORES_PER_COST));
  let [best, highest] = [first, -Infinity];
  for (let i = 0; i < count; i++) {
    const at = (first + i) % rows.length;
    const value = score(table, rows[at] as number);
    if (value > highest) [best, highest] = [at, value];
  }
  return best;
}

/** One controller's like pods stand in for each other. Where several share too little room, any of them can lose. */
function compared(shapes: readonly Shape[], plays: readonly (readonly number[])[]): Outlook {
  const uncertain = shapes.flatMap(({ pods }, index) => {
    const counts = plays.map((placed) => placed[index] as number);
    const [fewest, most] = [Math.min(...counts), Math.max(...counts)];
    const areRivals = new Set(pods.map(({ record }) => controllerOf(record))).size > 1;
    return areRivals && fewest < pods.length && most > 0 ? pods : pods.slice(fewest, most);
  });
  const stranded = plays.map((placed) =>
    shapes.reduce((sum, it, i) => sum + it.pods.length - (placed[i] as number), 0),
  );
  return {
    uncertain: new Set(uncertain),
    strandedRange: { fewest: Math.min(...stranded), most: Math.max(...stranded) },
  };
}
