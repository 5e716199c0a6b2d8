// Looks for the cheapest moves after which a gang fits, in one domain after another, for a bounded effort.
import { NONE } from '../../../base/values.js';
import type { Budget } from '../../../query/budget.js';
import { COST_PER_CHUNK, type Work } from '../../../query/work.js';
import { fromTicks, toTicks } from '../../cards/model/share.js';
import type { RoomPlan } from '../answers.js';
import { uncheckedOf, type FitContext } from '../demand.js';
import { domainsOf, type DomainRows } from '../domain-rows.js';
import type { Layout } from '../gang-fit.js';
import { openDomains, partsOf } from '../gang-room.js';
import { roomOnNode } from '../node-room.js';
import type { NodeTable } from '../node-table.js';
import { WhatIf } from '../what-if.js';
import { byEstimate, Estimator, type Estimate } from './estimate.js';
import { Moving, type Move, type Residents } from './moving.js';
import { Search, type Choices, type Goal, type Judge, type Start, type Thoroughness } from './search.js';

type ResidentsIn = (cluster: string) => Residents;

/** A domain, and for each set the parts of it that the set could start in, cheapest first. */
interface Candidate extends Omit<Estimate, 'rows'> {
  readonly domain: DomainRows;
  readonly parts: readonly (readonly Estimate[])[];
}

interface Found {
  readonly cluster: string;
  readonly moves: readonly Move[];
  readonly ticks: number;
  readonly rows: readonly number[];
}

/** In the budget's units: what a search may spend until it has a plan, and what it may spend on a better one. */
const [EFFORT_TO_FIND, EFFORT_TO_IMPROVE] = [80_000, 30_000];
/** Few nodes leave few direct plans, so a search among them may spend this much divided by their number, if that is more. */
const EFFORT_ON_ONE_NODE = 2_000_000;
/** A search that has no plan yet may spend this much more for each move that has brought more of the gang's pods room. */
const EFFORT_PER_MOVE = 1000;
const MAX_MOVES = 2000;
/** Each round tries every domain again. */
const ROUNDS: readonly Thoroughness[] = [
  { chain: 0, reorders: false },
  { chain: 1, reorders: false },
  { chain: 0, reorders: true },
  { chain: 3, reorders: false },
  { chain: 3, reorders: true },
];
/** Past its first dead end, an attempt gets the effort that is left divided among at most this many. */
const MAX_SHARERS = 8;
const STEP_COST = 4;
const CHEAPER_PLANS = 'whether a plan that moves less exists, since the search was cut short';

/** Null when it found no plan. */
export function* planRoom(
  gang: Layout,
  table: NodeTable,
  residentsIn: ResidentsIn,
  context: FitContext,
): Work<RoomPlan | null> {
  const search = new RoomSearch(gang, table, residentsIn, context);
  const isComplete = yield* search.run();
  const { best } = search;
  if (!best) return null;
  return {
    moves: best.moves.map(({ pod, to, seeker }) => ({
      pod,
      outcome: 'TO_EVICT',
      blockers: NONE,
      stranded: false,
      destination: table.nodeAt(to),
      message: pod.record.needs.localData ? 'Its emptyDir data would be lost.' : null,
      unchecked: uncheckedOf(seeker.demand, seeker.context),
    })),
    movedCards: fromTicks(best.ticks),
    nodes: best.rows.map((row) => table.nodeAt(row)),
    unchecked: [...residentsIn(best.cluster).unchecked, ...(isComplete ? [] : [CHEAPER_PLANS])],
  };
}

class RoomSearch {
  best: Found | undefined;
  private readonly budget: Budget;
  private readonly estimators: readonly Estimator[];
  private readonly states = new Map<string, Moving>();
  /** What the search itself has spent. The budget also pays for the rest of the operation, while this is paused. */
  private spent = 0;
  private limit: number;
  /** The most of the gang's pods that have had room, and the moves that have been paid for on the way there. */
  private furthest = { pods: 0, moves: 0 };

  constructor(
    private readonly gang: Layout,
    private readonly table: NodeTable,
    private readonly residentsIn: ResidentsIn,
    private readonly context: FitContext,
  ) {
    this.budget = context.budget;
    this.limit = Math.max(EFFORT_TO_FIND, EFFORT_ON_ONE_NODE / Math.max(4, table.size));
    this.estimators = gang.sets.map((set) => new Estimator(set, table, context));
  }

  /** Returns false if the effort ran out. */
  *run(): Work<boolean> {
    const candidates = yield* this.candidates();
    let isComplete = true;
    for (const round of ROUNDS) {
      for (const [at, candidate] of candidates.entries()) {
        if (this.best && toTicks(candidate.cards) > this.best.ticks) break;
        if (this.spent >= this.limit) return false;
        const sharers = Math.min(MAX_SHARERS, candidates.length - at + Number(round !== ROUNDS.at(-1)));
        if (!(yield* this.attempt(candidate, round, sharers))) isComplete = false;
      }
    }
    return isComplete;
  }

  private *candidates(): Work<Candidate[]> {
    const { gang, estimators, budget } = this;
    const candidates: Candidate[] = [];
    let pauseAt = budget.spent + COST_PER_CHUNK;
    for (const domain of openDomains(gang.choice)) {
      const parts = gang.sets.map(({ choice }, at) =>
        partsOf(domain.rows, choice)
          .map((rows) => (estimators[at] as Estimator).estimate(rows))
          .filter(({ rows, cards }) => rows.length > 0 && cards < Infinity)
          .sort(byEstimate),
      );
      const cards = Math.max(...parts.map(([first]) => first?.cards ?? Infinity));
      const missing = parts.reduce((sum, [first]) => sum + (first?.missing ?? 0), 0);
      if (cards < Infinity) candidates.push({ domain, parts, cards, missing });
      if (budget.spent < pauseAt) continue;
      yield;
      pauseAt = budget.spent + COST_PER_CHUNK;
    }
    return candidates.sort(byEstimate);
  }

  /** Returns false if the attempt was cut short. */
  private *attempt({ domain, parts }: Candidate, round: Thoroughness, sharers: number): Work<boolean> {
    const { budget } = this;
    const state = yield* this.stateOf(domain.cluster);
    const sets: Goal[][] = [];
    for (const [at, { demand, count }] of this.gang.sets.entries()) {
      const [seeker, estimator] = [yield* state.seekerOf(demand, count), this.estimators[at] as Estimator];
      sets.push((parts[at] ?? []).map(({ rows }) => ({ seeker, count, rows: estimator.nearestFirst(rows) })));
    }

    let stopAt = Infinity;
    const deadEnd = (): void => {
      if (stopAt === Infinity) stopAt = this.spent + (this.limit - this.spent) / sharers;
    };
    const judge: Judge = {
      admits: (ticks, pods) => this.admits(ticks, pods),
      deadEnd,
      reached: (pods) => this.noteProgress(pods, state.moves.length),
      found: (starts) => {
        this.consider(domain.cluster, state.moves, starts);
        deadEnd();
      },
    };
    const steps: Choices[] = [new Search(state, sets, new Set(domain.rows), round, judge).nextSet()];
    let pauseAt = this.spent + COST_PER_CHUNK;
    for (let step = steps[0]; step && this.spent < Math.min(stopAt, this.limit); step = steps.at(-1)) {
      const before = budget.spent;
      const { done, value: next } = step.next();
      if (done) steps.pop();
      else if (next) {
        budget.charge(STEP_COST);
        steps.push(next());
      }
      this.spent += budget.spent - before;
      if (this.spent < pauseAt) continue;
      yield;
      pauseAt = this.spent + COST_PER_CHUNK;
    }
    state.reset();
    return steps.length === 0;
  }

  private noteProgress(pods: number, moves: number): void {
    const { furthest } = this;
    if (this.best || pods <= furthest.pods) return;
    this.limit += Math.max(0, moves - furthest.moves) * EFFORT_PER_MOVE;
    this.furthest = { pods, moves: Math.max(moves, furthest.moves) };
  }

  private admits(ticks: number, pods: number): boolean {
    const { best } = this;
    return pods <= MAX_MOVES && (!best || (ticks - best.ticks || pods - best.moves.length) < 0);
  }

  private consider(cluster: string, made: readonly Move[], starts: readonly Start[]): void {
    const rows = [...new Set(starts.flatMap((start) => start.rows))];
    const moves = usefulAmong(made, rows);
    const ticks = moves.reduce((sum, { pod }) => sum + toTicks(pod.cards), 0);
    if (!this.admits(ticks, moves.length)) return;
    // The search has tried these very steps, unless some were dropped or a set was started before a later one's moves.
    if ((moves.length < made.length || starts.length > 1) && !this.holds(moves, starts)) return;
    if (!this.best) this.limit = this.spent + EFFORT_TO_IMPROVE;
    this.best = { cluster, moves, ticks, rows };
  }

  private holds(moves: readonly Move[], starts: readonly Start[]): boolean {
    const { context } = this;
    const whatIf = new WhatIf(this.table, this.budget);
    const put = (row: number, { demand }: Start['seeker']): boolean => {
      const fits = typeof roomOnNode(whatIf.table.nodeAt(row), demand, context, 1) === 'number';
      if (fits) whatIf.put(row, demand, context);
      return fits;
    };
    for (const { pod, seeker, to } of moves) {
      if (!put(to, seeker)) return false;
      whatIf.take(pod);
    }
    return starts.every(({ seeker, rows }) => rows.every((row) => put(row, seeker)));
  }

  private *stateOf(cluster: string): Work<Moving> {
    let state = this.states.get(cluster);
    if (!state) {
      const { list } = yield* domainsOf(this.table.hosts, null, this.budget);
      const rows = list.find((domain) => domain.cluster === cluster)?.rows ?? [];
      this.states.set(cluster, (state = new Moving(this.table, rows, this.residentsIn(cluster))));
    }
    return state;
  }
}

/** Leaves out the moves from rows that neither the gang nor a later move goes to. */
function usefulAmong(moves: readonly Move[], gangRows: readonly number[]): Move[] {
  const used = new Set(gangRows);
  return moves
    .toReversed()
    .filter(({ from, to }) => used.has(from) && used.add(to))
    .reverse();
}
