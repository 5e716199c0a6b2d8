// A depth-first search for moves after which a gang fits in one domain. Its first descent is the greedy answer.
import type { Work } from '../../../query/work.js';
import type { Pod } from '../../cards/model/pod.js';
import { toTicks } from '../../cards/model/share.js';
import type { Clearing } from './clearing.js';
import type { Choices, Step } from './effort.js';
import { isMendable } from './estimate.js';
import type { Move, Moving, Seeker } from './moving.js';

/** Room for some copies of a pod, among some rows. The rows that are likely to be cheapest come first. */
export interface Goal {
  readonly seeker: Seeker;
  readonly count: number;
  readonly rows: readonly number[];
}

/** What a gang needs of one domain: for each of its sets, the goals of which it must meet one. */
export type Needs = readonly (readonly Goal[])[];

/** Where some of a gang's pods start. A row is listed once for each. */
export interface Start {
  readonly seeker: Seeker;
  readonly rows: readonly number[];
}

/** What a search reports to, and is bounded by. */
export interface Judge {
  /** Whether a plan that moves this much could still be the best. */
  admits(ticks: number, pods: number): boolean;
  /** The gang fits after these moves. */
  found(moves: readonly Move[], starts: readonly Start[]): void;
  /** One of its sets would lack room in the domain even if every pod that may move had gone. */
  outOfReach(): void;
  /** So many of the gang's pods have room after the present moves. */
  reached(pods: number): void;
  deadEnd(): void;
}

/** How far a search goes. */
export interface Thoroughness {
  /** A pod that has nowhere to go may displace others, and those in turn, to this depth. */
  readonly chain: number;
  /** A pod that was passed over may still move after another has. Order decides which of a node's cards a share gets. */
  readonly reorders: boolean;
}

/** So many rows that could be cleared are compared for each choice. */
const ROWS_COMPARED = 16;
/** A pod's further destinations are seldom any different. */
const DESTINATIONS_TRIED = 6;

export class Search {
  private readonly starts: Start[] = [];
  /** The pods that are held back only until the next move. */
  private passedOver: readonly { pod: Pod; row: number }[] = [];

  /** `domain` has the rows of all the goals. */
  constructor(
    private readonly state: Moving,
    private readonly sets: Needs,
    private readonly domain: ReadonlySet<number>,
    private readonly thoroughness: Thoroughness,
    private readonly judge: Judge,
  ) {}

  *run(): Choices {
    // The first set is judged as the search begins.
    for (const goals of this.sets.slice(1)) {
      if (yield* this.isAnyWithinReach(goals)) continue;
      this.judge.outOfReach();
      return;
    }
    yield* this.nextSet();
  }

  private *nextSet(): Choices {
    const goals = this.sets[this.starts.length];
    if (!goals) {
      this.judge.found(this.state.moves, this.starts);
      return;
    }
    let isTried = false;
    for (const goal of goals) {
      if (!(yield* this.isWithinReach(goal))) continue;
      isTried = true;
      yield () => this.reach(goal, this.thoroughness.chain, () => this.start(goal));
    }
    if (!isTried && this.starts.length === 0) this.judge.outOfReach();
  }

  private *isAnyWithinReach(goals: readonly Goal[]): Work<boolean> {
    for (const goal of goals) if (yield* this.isWithinReach(goal)) return true;
    return false;
  }

  private *isWithinReach({ seeker, count, rows }: Goal): Work<boolean> {
    let most = 0;
    for (const row of rows) {
      if ((most += this.state.mostRoomAt(row, seeker)) >= count) return true;
      yield;
    }
    return false;
  }

  /** Starts a set that has room, on the tightest rows. */
  private *start({ seeker, count, rows: all }: Goal): Choices {
    const rows: number[] = [];
    seeker.context.budget.charge(all.length);
    const rooms = all.map((row) => ({ row, room: seeker.trial(row) })).filter(({ room }) => room > 0);
    const cleared = new Set(this.state.moves.map(({ from }) => from));
    rooms.sort((a, b) => Number(cleared.has(a.row)) - Number(cleared.has(b.row)) || a.room - b.room);
    for (const { row, room } of rooms) for (let left = room; left > 0 && rows.length < count; left--) rows.push(row);
    const isLast = this.starts.push({ seeker, rows }) === this.sets.length;
    const undo = this.state.put(isLast ? [] : rows, seeker);
    yield () => this.nextSet();
    undo();
    this.starts.pop();
  }

  /** Clears the cheapest row, again and again until the goal is met. */
  private *reach(goal: Goal, chain: number, then: Step): Choices {
    const { state } = this;
    const missing = goal.count - state.roomIn(goal.rows, goal.seeker, goal.count);
    if (missing <= 0) return yield then;
    if (this.sets[this.starts.length]?.includes(goal))
      this.judge.reached(this.starts.reduce((sum, { rows }) => sum + rows.length, goal.count - missing));
    const cheapest = yield* this.cheapest(goal, missing);
    if (!cheapest) {
      this.judge.deadEnd();
      return;
    }
    const { row, pods } = cheapest;
    // If one has nowhere to go, the others are not to be moved for nothing.
    const stuck = pods.length > 1 ? yield* this.firstStuck(pods, row) : undefined;
    const inOrder = stuck ? [stuck, ...pods.filter((pod) => pod !== stuck)] : pods;
    yield () => this.evict(inOrder, row, chain, () => this.reach(goal, chain, then));
  }

  /** By the cards, and then the pods, that are moved for each copy gained. */
  private *cheapest({ seeker, rows }: Goal, missing: number): Work<(Clearing & { row: number }) | undefined> {
    const { state, judge } = this;
    let best: (Clearing & { row: number }) | undefined;
    let compared = 0;
    for (const row of rows) {
      const clearing = state.clearingAt(row, seeker);
      yield;
      if (!clearing) continue;
      const { cards, pods } = clearing;
      const gain = Math.min(missing, clearing.gain);
      const isCheaper =
        !best || (cards * best.gain - best.cards * gain || pods.length * best.gain - best.pods.length * gain) < 0;
      if (isCheaper && judge.admits(state.movedTicks + toTicks(cards), state.moves.length + 1))
        best = { row, cards, pods, gain };
      if (++compared === ROWS_COMPARED) break;
    }
    return best;
  }

  private *firstStuck(pods: readonly Pod[], from: number): Work<Pod | undefined> {
    for (const pod of pods) {
      const seeker = yield* this.state.seekerOfPod(pod);
      if (!seeker || this.state.destinationsOf(pod, from, seeker).next().done) return pod;
    }
    return undefined;
  }

  /** Either the first pod moves, and then the rest, or it is passed over. */
  private *evict([pod, ...rest]: readonly Pod[], from: number, chain: number, then: Step): Choices {
    const { state } = this;
    // A chain of moves may have come back to this row, and taken the pod already.
    if (!pod || !state.movableOn(from).includes(pod)) return yield then;
    const undo = state.holdBack(from, pod);
    const seeker = yield* state.seekerOfPod(pod);
    if (seeker) {
      const next = (): Choices => this.evict(rest, from, chain, then);
      yield () => this.land(pod, from, seeker, null, next);
      if (chain > 0) {
        const rows = state.tightestFirst.filter((row) => row !== from && isMendable(-seeker.trial(row))).reverse();
        seeker.context.budget.charge(state.tightestFirst.length);
        yield () => this.reach({ seeker, count: 1, rows }, chain - 1, () => this.land(pod, from, seeker, rows, next));
      }
    }
    const { passedOver } = this;
    if (this.thoroughness.reorders) this.passedOver = [...passedOver, { pod, row: from }];
    yield then;
    this.passedOver = passedOver;
    undo();
  }

  /** Moves a pod to a row that has room for it, and that is `among` some if they are given. */
  private *land(pod: Pod, from: number, seeker: Seeker, among: readonly number[] | null, then: Step): Choices {
    const { state } = this;
    let tried = 0;
    seeker.context.budget.charge(among?.length ?? 0);
    for (const to of among?.filter((row) => seeker.trial(row) > 0) ?? this.leastHarmful(pod, from, seeker)) {
      if (!this.judge.admits(state.movedTicks + toTicks(pod.cards), state.moves.length + 1)) return;
      const { passedOver } = this;
      const undos = [state.move({ pod, seeker, from, to }), ...passedOver.map((it) => state.letGo(it.row, it.pod))];
      this.passedOver = [];
      yield then;
      this.passedOver = passedOver;
      for (const undo of undos.reverse()) undo();
      if (++tried === DESTINATIONS_TRIED) return;
    }
  }

  /** First the rows that the gang cannot use, and last those on which it has room. */
  private *leastHarmful(pod: Pod, from: number, seeker: Seeker): Generator<number, void> {
    const { state, domain } = this;
    const gang = this.sets[this.starts.length]?.[0]?.seeker as Seeker;
    const isEverywhere = domain.size === state.tightestFirst.length;
    const [near, needed]: [number[], number[]] = [[], []];
    for (const row of state.destinationsOf(pod, from, seeker)) {
      if (!domain.has(row)) yield row;
      else if (gang.trial(row) > 0) needed.push(row);
      else if (isEverywhere) yield row;
      else near.push(row);
    }
    yield* near;
    yield* needed;
  }
}
