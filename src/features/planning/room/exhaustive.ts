// Tries every order of every move in a small cluster, the shortest plans first. If it ends, there is no better plan.
import type { Budget } from '../../../query/budget.js';
import type { Work } from '../../../query/work.js';
import { toTicks } from '../../cards/model/share.js';
import type { NodeTable } from '../node-table.js';
import type { Move, Moving } from './moving.js';
import { NodeVersion, type Resident } from './node-version.js';
import type { Goal, Judge, Needs, Start } from './search.js';

interface State {
  readonly versions: readonly NodeVersion[];
  readonly moves: readonly Move[];
  readonly ticks: number;
}

/** Of looking at one node for one pod, of finding out whether a move leads anywhere new, and of a state that is new. */
const [LOOK_COST, KEY_COST, STATE_COST] = [1 / 4, 2, 12];

export class ExhaustiveSearch {
  private readonly rows: readonly number[];
  /** Each row's place in a state's `versions`. */
  private readonly placeOf: ReadonlyMap<number, number>;

  /** The gang must meet one of `domains`. `cluster` is read as it is, and not changed. */
  constructor(
    private readonly cluster: Moving,
    private readonly domains: readonly Needs[],
    private readonly judge: Pick<Judge, 'admits' | 'found'>,
    private readonly budget: Budget,
  ) {
    this.rows = cluster.tightestFirst;
    this.placeOf = new Map(this.rows.map((row, at) => [row, at]));
  }

  *run(table: NodeTable): Work<void> {
    const versions: NodeVersion[] = [];
    for (const row of this.rows) versions.push(new NodeVersion(table.nodeAt(row), yield* this.residentsOn(row)));
    const states: State[] = [{ versions, moves: [], ticks: 0 }];
    // The moves that lead to a state decide what it costs, whatever their order, so it is visited once.
    const seen = new Set<string>();
    for (const state of states) {
      if (!this.judge.admits(state.ticks, state.moves.length)) continue;
      this.budget.charge(STATE_COST);
      for (const needs of this.domains) {
        const starts = yield* this.startsOn(state.versions, needs);
        if (starts) this.judge.found(state.moves, starts);
      }
      for (const [from, { leavers }] of state.versions.entries()) {
        for (const leaver of leavers) states.push(...this.afterMoving(leaver, from, state, seen));
        yield;
      }
    }
  }

  private *residentsOn(row: number): Work<Resident[]> {
    const residents: Resident[] = [];
    for (const pod of this.cluster.movableOn(row)) {
      const seeker = yield* this.cluster.seekerOfPod(pod);
      if (seeker) residents.push({ pod, seeker });
    }
    return residents;
  }

  /** The states to which a pod's moves lead, other than those in `seen`, to which it adds them. */
  private afterMoving(leaver: Resident, from: number, before: State, seen: Set<string>): State[] {
    const { rows, budget } = this;
    const ticks = before.ticks + toTicks(leaver.pod.cards);
    const states: State[] = [];
    budget.charge(Math.ceil(rows.length * LOOK_COST));
    if (!this.judge.admits(ticks, before.moves.length + 1)) return states;
    for (const [to, destination] of before.versions.entries()) {
      if (to === from || destination.roomFor(leaver.seeker) === 0) continue;
      budget.charge(KEY_COST + Math.floor(rows.length * LOOK_COST));
      const versions = before.versions.with(to, destination.with(leaver.seeker));
      versions[from] = (versions[from] as NodeVersion).without(leaver);
      const key = versions.map(({ serial }) => serial).join();
      if (seen.has(key)) continue;
      seen.add(key);
      if (!this.isWithinReach(versions)) continue;
      const move = { ...leaver, from: rows[from] as number, to: rows[to] as number };
      states.push({ versions, moves: [...before.moves, move], ticks });
    }
    return states;
  }

  /** A pod moves once, so the room that it has taken is gone for good. */
  private isWithinReach(versions: readonly NodeVersion[]): boolean {
    const couldBeMet = ({ seeker, count, rows }: Goal): boolean => {
      this.budget.charge(Math.ceil(rows.length * LOOK_COST));
      return rows.reduce((sum, row) => sum + this.versionAt(row, versions).mostRoomFor(seeker), 0) >= count;
    };
    return this.domains.some((needs) => needs.every((goals) => goals.some(couldBeMet)));
  }

  private versionAt(row: number, versions: readonly NodeVersion[]): NodeVersion {
    return versions[this.placeOf.get(row) as number] as NodeVersion;
  }

  /** Null when no packing holds all of the sets. */
  private *startsOn(versions: readonly NodeVersion[], [goals, ...later]: Needs): Work<Start[] | null> {
    if (!goals) return [];
    for (const goal of goals) {
      const starts = yield* this.spread(versions, goal, [], later);
      if (starts) return starts;
    }
    return null;
  }

  /** Tries each number of a set's pods on the first of a goal's rows. The others of its pods are on the rows in `taken`. */
  private *spread(
    versions: readonly NodeVersion[],
    { seeker, count, rows }: Goal,
    taken: readonly number[],
    later: Needs,
  ): Work<Start[] | null> {
    const missing = count - taken.length;
    if (missing === 0) {
      const starts = yield* this.startsOn(versions, later);
      return starts && [{ seeker, rows: taken }, ...starts];
    }
    this.budget.charge(1 + Math.ceil(rows.length * LOOK_COST));
    const versionAt = (row: number): NodeVersion => this.versionAt(row, versions);
    const [row, ...rest] = rows.filter((it) => versionAt(it).roomFor(seeker) > 0);
    const elsewhere = rest.reduce((sum, it) => sum + versionAt(it).roomFor(seeker), 0);
    if (row === undefined || versionAt(row).roomFor(seeker) + elsewhere < missing) return null;

    const filled = [versionAt(row)];
    for (let last = versionAt(row); filled.length <= missing && last.roomFor(seeker) > 0;)
      filled.push((last = last.with(seeker)));
    for (const [pods, version] of [...filled.entries()].reverse()) {
      yield;
      const after = versions.with(this.placeOf.get(row) as number, version);
      const more = [...taken, ...new Array<number>(pods).fill(row)];
      const starts = yield* this.spread(after, { seeker, count, rows: rest }, more, later);
      if (starts) return starts;
    }
    return null;
  }
}
