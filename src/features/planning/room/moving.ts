// One cluster while pods are moved about in it. Each change gives the way to undo it.
import type { Work } from '../../../query/work.js';
import { COSTS } from '../../../query/budget.js';
import { partitionPoint } from '../../../query/paging.js';
import type { Node } from '../../cards/model/node.js';
import type { Pod } from '../../cards/model/pod.js';
import { toTicks } from '../../cards/model/share.js';
import type { Demand, FitContext } from '../demand.js';
import type { NodeTable } from '../node-table.js';
import { trialOf, type RowTrial } from '../verdicts.js';
import { WhatIf } from '../what-if.js';
import { NodeClearer, type Clearing } from './clearing.js';

/** What a search may do with a cluster's pods. */
export interface Residents {
  /** What is not known about moving them. */
  readonly unchecked: readonly string[];
  /** The node's pods that may be moved. */
  movableOn(node: Node): readonly Pod[];
  /** Null when what its successor needs is not known. */
  demandOf(pod: Pod): Demand | null;
  newContext(): FitContext;
}

/** A demand, and its room in each row as that is now. */
export interface Seeker {
  readonly demand: Demand;
  /** It gathers what was not evaluated for the demand. */
  readonly context: FitContext;
  readonly trial: RowTrial;
  /** The last clearing of each row, with what it was worked out from. */
  readonly clearings: Map<number, { node: Node; movable: readonly Pod[]; clearing: Clearing | null }>;
  readonly enough: number;
}

export interface Move {
  readonly pod: Pod;
  readonly seeker: Seeker;
  readonly from: number;
  readonly to: number;
}

export type Undo = () => void;

/** The cost of trying a pod on one row. */
const TRIAL_COST = 1 / 8;
/** Deriving a pod's demand and its trial takes far longer than their own charges say. */
const SEEKER_COST = 50;
/** The same for a move, which makes and summarises two nodes. */
export const MOVE_COST = 60;

export class Moving {
  readonly moves: Move[] = [];
  /** The cards of `moves`. */
  movedTicks = 0;
  /** The cluster's rows, by the cards that they had free at first. */
  readonly tightestFirst: readonly number[];
  private readonly whatIf: WhatIf;
  private readonly context: FitContext;
  private readonly seekers = new Map<string, Seeker>();
  private readonly seekersByPod = new Map<Pod, Seeker | null>();
  private readonly residentsAt = new Map<number, readonly Pod[]>();
  /** The rows from which pods have been held back. */
  private readonly movableAt = new Map<number, readonly Pod[]>();

  constructor(
    private readonly base: NodeTable,
    rows: readonly number[],
    private readonly residents: Residents,
  ) {
    const { budget } = (this.context = residents.newContext());
    this.whatIf = new WhatIf(base, budget);
    budget.charge(rows.length);
    const [{ freeTicksAt: free }, rankAt] = [base, base.hosts.ranksByName(budget)];
    this.tightestFirst = rows.toSorted(
      (a, b) => (free[a] as number) - (free[b] as number) || (rankAt[a] as number) - (rankAt[b] as number),
    );
  }

  /** Goes back to the real state, whatever has not been undone. */
  reset(): void {
    this.whatIf.rollBack(0);
    this.movableAt.clear();
    this.moves.length = this.movedTicks = 0;
  }

  /** Copies are counted no further than `enough`. */
  *seekerOf(demand: Demand, enough: number): Work<Seeker> {
    const key = `${enough} ${demand.key}`;
    let seeker = this.seekers.get(key);
    if (!seeker) {
      const context = this.residents.newContext();
      const trial = yield* trialOf(demand, this.whatIf.table, context, enough);
      this.seekers.set(key, (seeker = { demand, context, trial, enough, clearings: new Map() }));
    }
    return seeker;
  }

  *seekerOfPod(pod: Pod): Work<Seeker | null> {
    if (!this.seekersByPod.has(pod)) {
      this.context.budget.charge(SEEKER_COST);
      const demand = this.residents.demandOf(pod);
      this.seekersByPod.set(pod, demand && (yield* this.seekerOf(demand, 1)));
    }
    return this.seekersByPod.get(pod) ?? null;
  }

  /** Stops counting once it has found `enough`. */
  roomIn(rows: readonly number[], { trial }: Seeker, enough: number): number {
    let [room, at] = [0, 0];
    while (at < rows.length && room < enough) room += Math.max(0, trial(rows[at++] as number));
    this.context.budget.charge(Math.ceil(at * TRIAL_COST));
    return room;
  }

  /** The other rows that have room for a pod whenever the next is asked for, tightest first. */
  *destinationsOf(pod: Pod, from: number, { trial }: Seeker): Generator<number, void> {
    const { tightestFirst: rows, base } = this;
    // Rows with less free come last. They may have been cleared since, or have larger cards.
    const ticks = toTicks(pod.cards);
    const start = partitionPoint(rows, (row) => (base.freeTicksAt[row] as number) < ticks);
    const nextFrom = (first: number): number => {
      let step = first;
      while (step < rows.length && trial(rows[(start + step) % rows.length] as number) <= 0) step++;
      this.context.budget.charge(Math.ceil((step - first + 1) * TRIAL_COST));
      return step;
    };
    for (let step = nextFrom(0); step < rows.length; step = nextFrom(step + 1)) {
      const row = rows[(start + step) % rows.length] as number;
      if (row !== from) yield row;
    }
  }

  /** The pods of a row that have been neither moved nor held back. */
  movableOn(row: number): readonly Pod[] {
    let pods = this.movableAt.get(row) ?? this.residentsAt.get(row);
    if (!pods) this.residentsAt.set(row, (pods = this.residents.movableOn(this.base.nodeAt(row))));
    return pods;
  }

  /** The room in a row if all that can leave it did. */
  mostRoomAt(row: number, seeker: Seeker): number {
    const movable = this.movableOn(row);
    this.context.budget.charge(1);
    return movable.length > 0 ? this.clearerAt(row, seeker).roomWithout(movable) : Math.max(0, seeker.trial(row));
  }

  clearingAt(row: number, seeker: Seeker): Clearing | null {
    this.context.budget.charge(1);
    const [node, movable] = [this.whatIf.table.nodeAt(row), this.movableOn(row)];
    const known = seeker.clearings.get(row);
    if (known?.node === node && known.movable === movable) return known.clearing;
    this.context.budget.charge(movable.length * COSTS.placing);
    const clearing = movable.length > 0 ? this.clearerAt(row, seeker).clear(movable) : null;
    seeker.clearings.set(row, { node, movable, clearing });
    return clearing;
  }

  /** Keeps a pod out of clearings, since it is about to move or is to stay. */
  holdBack(row: number, pod: Pod): Undo {
    return this.setMovable(
      row,
      this.movableOn(row).filter((other) => other !== pod),
    );
  }

  /** Lets a pod that was held back be moved after all. */
  letGo(row: number, pod: Pod): Undo {
    return this.setMovable(row, [...this.movableOn(row), pod]);
  }

  move(move: Move): Undo {
    const { pod, seeker, to } = move;
    this.context.budget.charge(MOVE_COST);
    const undo = this.put([to], seeker);
    this.whatIf.take(pod);
    this.moves.push(move);
    this.movedTicks += toTicks(pod.cards);
    return () => {
      undo();
      this.moves.pop();
      this.movedTicks -= toTicks(pod.cards);
    };
  }

  /** Puts a pod in a row for each time that the row is listed. */
  put(rows: readonly number[], { demand, context }: Seeker): Undo {
    const mark = this.whatIf.mark();
    for (const row of rows) this.whatIf.put(row, demand, context);
    return () => this.whatIf.rollBack(mark);
  }

  private setMovable(row: number, pods: readonly Pod[]): Undo {
    const before = this.movableOn(row);
    this.movableAt.set(row, pods);
    return () => this.movableAt.set(row, before);
  }

  private clearerAt(row: number, { demand, enough }: Seeker): NodeClearer {
    return new NodeClearer(this.whatIf.table.nodeAt(row), demand, enough, this.context);
  }
}
