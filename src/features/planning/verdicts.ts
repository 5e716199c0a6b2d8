// Tries a pod on every node of a table, and keeps one byte for each.
import type { Budget } from '../../query/budget.js';
import type { Work } from '../../query/work.js';
import { RANK, rankOf, REASONS, type Demand, type FitContext, type Miss, type Reason, type Refused } from './demand.js';
import { withoutNotes } from './explain-closed.js';
import { explain } from './explain.js';
import { roomOnNode } from './node-room.js';
import { ROW_COST } from './host-index.js';
import { GPU_NODE, PLAIN_NODE, type NodeTable } from './node-table.js';
import { nearestShortage } from './other-room.js';
import { TableRoom, type Room } from './table-room.js';

/** The row of a node that can take the pod, as kube-scheduler calls it, and how many copies it has room for. */
export interface FeasibleNode {
  readonly row: number;
  readonly copies: number;
}

export interface Verdicts {
  /** For each row, the rank of its obstacle, or `FITS`, or `UNTRIED`. */
  readonly byRow: Uint8Array;
  /** How many rows have each verdict. */
  readonly counts: readonly number[];
  /** Null when the pod fits somewhere. */
  readonly explanation: string | null;
}

export const FITS = REASONS.length;
/** A pod that wants cards is tried only on GPU nodes. */
const UNTRIED = FITS + 1;
const { NODE_CORDONED, NODE_SELECTOR, TAINT, CARD_MODEL, TOO_FEW_CARDS, HOST_CPU, HOST_MEMORY, HOST_RESOURCE } = RANK;

/** The cost of one row's verdict, apart from its cards. */
const VERDICT_COST = 1 / 2;
/** Between two chances to pause, a pass takes at most this many rows, and stops once those that are asked have cost this much. */
const [ROWS_PER_STEP, COST_PER_STEP] = [1024, 2000];

export function* tryNodes(demand: Demand, table: NodeTable, context: FitContext): Work<Verdicts> {
  const { budget } = context;
  const selected = yield* table.hosts.selectedBy(demand.rules, budget);
  const obstacles = yield* obstaclesByTaintClass(demand, table, budget);
  const namedRows = yield* table.hosts.rowsWithCards(demand.cards?.namedCards ?? [], budget);
  const room = new TableRoom(demand, table, context, null, namedRows);
  const { size, roleAt, taintClassAt } = table;
  const [role, mayBeAdmitted] = [demand.cards ? GPU_NODE : PLAIN_NODE, demand.cards?.asksFor !== undefined];
  const byRow = new Uint8Array(size);
  const counts = new Array<number>(UNTRIED + 1).fill(0);

  budget.charge(Math.ceil(size * VERDICT_COST));
  yield* inSteps(size, room, budget, (from, to, stopAt) => {
    let row = from;
    for (; row < to && budget.spent < stopAt; row++) {
      let verdict = obstacles[taintClassAt[row] as number] as number;
      if ((roleAt[row] as number) < role) verdict = UNTRIED;
      else if (verdict > NODE_CORDONED && selected?.[row] === 0) verdict = NODE_SELECTOR;
      else if (verdict === FITS || (verdict === TAINT && mayBeAdmitted)) {
        const copies = room.onNode(row, verdict === TAINT);
        verdict = copies > 0 ? FITS : -copies;
      }
      byRow[row] = verdict;
      (counts[verdict] as number)++;
    }
    return row;
  });
  if (counts[FITS]) return { byRow, counts, explanation: null };

  const furthest = counts.slice(0, FITS).findLastIndex((count) => count > 0);
  const ifOpen = new TableRoom(demand, table, withoutNotes(context), null, namedRows);
  const closed = yield* closedGroups(demand, table, { byRow, selected, furthest }, ifOpen, budget);
  const misses = room.nearestMisses();
  const rows = new Set([...misses.keys(), ...closed.keys(), ...leadingRows(demand, table, byRow, furthest)]);
  const refused: Refused[] = [];
  for (const row of Int32Array.from(rows).sort()) {
    const node = table.nodeAt(row);
    const verdict = byRow[row] as number;
    const miss = verdict <= TAINT ? { reason: REASONS[verdict] as Reason } : misses.get(row);
    refused.push({ node, miss: miss ?? (roomOnNode(node, demand, context, 1) as Miss), count: closed.get(row) ?? 1 });
    if (!miss) yield;
  }
  return { byRow, counts, explanation: explain(demand, refused, context) };
}

/** Gives `visit` the copies on each node where a pod fits. With several containers on shared cards, it stops at `enough`. */
export function* countCopies(
  demand: Demand,
  table: NodeTable,
  { byRow, counts }: Verdicts,
  context: FitContext,
  enough: number,
  visit: (row: number, copies: number) => void,
): Work<void> {
  if (!counts[FITS]) return;
  const { budget } = context;
  const obstacles = yield* obstaclesByTaintClass(demand, table, budget);
  const namedRows = yield* table.hosts.rowsWithCards(demand.cards?.namedCards ?? [], budget);
  const room = new TableRoom(demand, table, context, enough, namedRows);
  budget.charge(Math.ceil(table.size * ROW_COST) + counts[FITS]);
  yield* inSteps(table.size, room, budget, (from, to, stopAt) => {
    let row = from;
    for (; row < to && budget.spent < stopAt; row++) {
      if (byRow[row] !== FITS) continue;
      visit(row, room.onNode(row, obstacles[table.taintClassAt[row] as number] === TAINT));
    }
    return row;
  });
}

/** The room in one row, as that row is when it is asked about. */
export type RowTrial = (row: number) => Room;

/** For trying a pod on rows of a `WhatIf` one at a time, between changes. `enough` is as for `countCopies`. */
export function* trialOf(demand: Demand, table: NodeTable, context: FitContext, enough: number): Work<RowTrial> {
  const { budget } = context;
  const selected = yield* table.hosts.selectedBy(demand.rules, budget);
  const obstacles = yield* obstaclesByTaintClass(demand, table, budget);
  const namedRows = yield* table.hosts.rowsWithCards(demand.cards?.namedCards ?? [], budget);
  const room = new TableRoom(demand, table, context, enough, namedRows);
  const { roleAt, taintClassAt } = table;
  const [role, mayBeAdmitted] = [demand.cards ? GPU_NODE : PLAIN_NODE, demand.cards?.asksFor !== undefined];
  return (row) => {
    if ((roleAt[row] as number) < role || selected?.[row] === 0) return -NODE_SELECTOR;
    const verdict = obstacles[taintClassAt[row] as number] as number;
    return verdict === FITS || (verdict === TAINT && mayBeAdmitted) ? room.onNode(row, verdict === TAINT) : -verdict;
  };
}

/** `step` takes the rows from `from` on, until `to` or until the budget has spent `stopAt`, and returns the next row. */
function* inSteps(
  size: number,
  room: TableRoom,
  budget: Budget,
  step: (from: number, to: number, stopAt: number) => number,
): Work<void> {
  for (let row = 0; row < size;) {
    row = step(row, Math.min(size, row + ROWS_PER_STEP), budget.spent + COST_PER_STEP);
    room.settle();
    yield;
  }
}

/** For each taint class, the rank of what closes its nodes to the pod, or `FITS`. */
function* obstaclesByTaintClass({ rules }: Demand, { taintClasses }: NodeTable, budget: Budget): Work<number[]> {
  const obstacles: number[] = [];
  let stopAt = budget.spent + COST_PER_STEP;
  for (const taintClass of taintClasses.items) {
    budget.charge(1 + rules.taintCostOn(taintClass));
    const reason = rules.obstacleIfSelected(taintClass);
    obstacles.push(reason ? rankOf(reason) : FITS);
    if (budget.spent < stopAt) continue;
    yield;
    stopAt = budget.spent + COST_PER_STEP;
  }
  return obstacles;
}

/** The first row with the furthest obstacle, and where that is a resource of the host, the row that has the most. */
function leadingRows({ others }: Demand, table: NodeTable, byRow: Uint8Array, furthest: number): number[] {
  if (furthest < 0) return [];
  const first = byRow.indexOf(furthest);
  if (furthest === HOST_RESOURCE) {
    const rows = [...byRow.keys()].filter((row) => byRow[row] === furthest);
    return [
      first,
      rows[
        nearestShortage(
          rows.map((row) => table.nodeAt(row)),
          others,
        ).at
      ] as number,
    ];
  }
  const free = furthest === HOST_CPU ? table.milliCpuAt : furthest === HOST_MEMORY ? table.memoryBytesAt : null;
  if (!free) return [first];
  let most = first;
  for (let row = first; row < byRow.length; row++)
    if (byRow[row] === furthest && (free[row] as number) > (free[most] as number)) most = row;
  return [first, most];
}

/**
 * Groups the closed nodes that explain-closed.ts cannot tell apart, and gives each group's size by its first row. Once an
 * open node has suitable cards, the only closed ones that it mentions are those that are leaving or under repair.
 */
function* closedGroups(
  { rules }: Demand,
  table: NodeTable,
  { byRow, selected, furthest }: { byRow: Uint8Array; selected: Uint8Array | null; furthest: number },
  ifOpen: TableRoom,
  budget: Budget,
): Work<Map<number, number>> {
  const { size, taintClasses, taintClassAt } = table;
  const withdrawn = taintClasses.items.map(({ withdrawals }) => withdrawals.some(rules.bars));
  const wantsAll = furthest <= TOO_FEW_CARDS;
  if (!wantsAll && !withdrawn.includes(true)) return new Map();

  const groups = new Map<number, { row: number; count: number }>();
  budget.charge(Math.ceil(size * (wantsAll ? VERDICT_COST : ROW_COST)));
  yield* inSteps(size, ifOpen, budget, (from, to, stopAt) => {
    let row = from;
    for (; row < to && budget.spent < stopAt; row++) {
      const verdict = byRow[row] as number;
      if (verdict > TAINT) continue;
      const isSelected = selected?.[row] !== 0;
      const isWithdrawn = isSelected && withdrawn[taintClassAt[row] as number];
      if (!wantsAll && !isWithdrawn) continue;
      const room = ifOpen.onCards(row);
      // It tells apart no suitable cards, no room, room, and each number of cards that is too few.
      const cards = room === -CARD_MODEL ? 0 : room === -TOO_FEW_CARDS ? 3 + ifOpen.offeredOn(row) : room > 0 ? 2 : 1;
      const key = cards * 16 + verdict * 4 + (isSelected ? 2 : 0) + (isWithdrawn ? 1 : 0);
      const group = groups.get(key);
      if (group) group.count++;
      else groups.set(key, { row, count: 1 });
    }
    return row;
  });
  return new Map([...groups.values()].map(({ row, count }) => [row, count]));
}
