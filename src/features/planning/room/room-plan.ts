// Looks for the cheapest moves after which a gang fits, in one domain after another, for a bounded effort.
import { groupBy, NONE } from '../../../base/values.js';
import type { Budget } from '../../../query/budget.js';
import { COST_PER_CHUNK, ready, type Work } from '../../../query/work.js';
import { fromTicks, toTicks } from '../../cards/model/share.js';
import { GAVE_UP, type RoomAnswer } from '../answers.js';
import { uncheckedOf, type FitContext } from '../demand.js';
import { domainsOf, type DomainRows } from '../domain-rows.js';
import { openDomains, partsOf, type Layout } from '../gang-room.js';
import { roomOnNode } from '../node-room.js';
import type { NodeTable } from '../node-table.js';
import { ROUNDING } from '../pool-use.js';
import { WhatIf } from '../what-if.js';
import { Effort } from './effort.js';
import { byEstimate, Estimator, type Estimate } from './estimate.js';
import { ExhaustiveSearch } from './exhaustive.js';
import { lacksFreeCards } from './free-total.js';
import { Moving, type Move, type Residents } from './moving.js';
import { Search, type Goal, type Judge, type Needs, type Start, type Thoroughness } from './search.js';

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
  readonly starts: readonly Start[];
}

/** In the budget's units: what a search may spend until it has a plan, and what it may spend on a better one. */
const [EFFORT_TO_FIND, EFFORT_TO_IMPROVE] = [80_000, 30_000];
/** Clusters of at most so many nodes are then searched exhaustively, for a gang of at most so many sets. */
const [FEW_NODES, FEW_SETS] = [32, 8];
/** What that may spend, divided by the cluster's nodes or by 4, since it is the less likely to end the more there are. */
const EFFORT_TO_EXHAUST = 2_000_000;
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
const CHEAPER_PLANS = 'whether a plan that moves fewer cards exists';

export function* planRoom(
  gang: Layout,
  table: NodeTable,
  residentsIn: ResidentsIn,
  context: FitContext,
): Work<RoomAnswer> {
  const search = new RoomSearch(gang, table, residentsIn, context);
  const isCertain = yield* search.run();
  const { best } = search;
  if (!best) return isCertain ? null : GAVE_UP;
  // The fit's own notes are of the nodes as they are, on which the gang may have had no room to be judged.
  const ofGang = best.starts.flatMap(({ seeker }) => uncheckedOf(seeker.demand, seeker.context));
  return {
    moves: best.moves.map(({ pod, to, seeker }) => ({
      pod,
      outcome: 'TO_EVICT',
      blockers: NONE,
      stranded: false,
      roomUnknown: false,
      dependsOnScheduler: () => ready(false),
      destination: table.nodeAt(to),
      message: pod.record.needs.localData ? 'Its emptyDir data would be lost.' : null,
      unchecked: uncheckedOf(seeker.demand, seeker.context),
    })),
    movedCards: fromTicks(best.ticks),
    nodes: rowsOf(best.starts).map((row) => table.nodeAt(row)),
    unchecked: [...new Set([...residentsIn(best.cluster).unchecked, ...ofGang, ...(isCertain ? [] : [CHEAPER_PLANS])])],
  };
}

class RoomSearch {
  best: Found | undefined;
  private readonly budget: Budget;
  private readonly estimators: readonly Estimator[];
  private readonly states = new Map<string, Moving>();
  private readonly effort: Effort;
  /** The domains that are not known to have no plan, or none that is better than `best`. */
  private open = new Set<Candidate>();
  /** The most of the gang's pods that have had room, and the moves that have been paid for on the way there. */
  private furthest = { pods: 0, moves: 0 };

  constructor(
    private readonly gang: Layout,
    private readonly table: NodeTable,
    private readonly residentsIn: ResidentsIn,
    private readonly context: FitContext,
  ) {
    this.budget = context.budget;
    this.effort = new Effort(this.budget, EFFORT_TO_FIND);
    this.estimators = gang.sets.map((set) => new Estimator(set, table, context));
  }

  /** Returns whether it is certain that no plan moves fewer cards than `best`, or without that, that there is none. */
  *run(): Work<boolean> {
    const candidates = yield* this.candidates();
    const byCluster = groupBy(candidates, ({ domain }) => domain.cluster);
    this.open = new Set(candidates);
    for (const [cluster, own] of byCluster) if (yield* this.isTooFull(cluster)) this.close(own);
    for (const round of ROUNDS) yield* this.searchGreedily(round);
    this.close(candidates.filter(({ cards }) => this.best && cards + 2 * ROUNDING >= fromTicks(this.best.ticks)));

    const left = groupBy([...this.open], ({ domain }) => domain.cluster);
    for (const [cluster, own] of left) if (yield* this.exhaust(cluster, own, left.size)) this.close(own);
    return this.open.size === 0;
  }

  private close(candidates: readonly Candidate[]): void {
    for (const candidate of candidates) this.open.delete(candidate);
  }

  private *isTooFull(cluster: string): Work<boolean> {
    const rows = yield* this.rowsIn(cluster);
    this.budget.charge(rows.length * this.estimators.length);
    const needed = this.estimators.reduce((sum, estimator) => sum + estimator.leastCardsAmong(rows), 0);
    return lacksFreeCards(
      rows.map((row) => this.table.nodeAt(row)),
      needed,
    );
  }

  private *searchGreedily(round: Thoroughness): Work<void> {
    const candidates = [...this.open];
    for (const [at, candidate] of candidates.entries()) {
      if (this.effort.left <= 0 || (this.best && toTicks(candidate.cards) > this.best.ticks)) return;
      const sharers = Math.min(MAX_SHARERS, candidates.length - at + Number(round !== ROUNDS.at(-1)));
      yield* this.attempt(candidate, round, sharers);
    }
  }

  /** Returns whether every plan in the cluster has been tried. `sharers` clusters have the effort between them. */
  private *exhaust(cluster: string, candidates: readonly Candidate[], sharers: number): Work<boolean> {
    const { length: size } = yield* this.rowsIn(cluster);
    if (size > FEW_NODES || this.gang.sets.length > FEW_SETS) return false;
    const { effort } = this;
    effort.limit = effort.spent + (this.best ? EFFORT_TO_IMPROVE : EFFORT_TO_EXHAUST / Math.max(4, size)) / sharers;
    const state = yield* this.stateOf(cluster);
    const domains: Needs[] = [];
    for (const candidate of candidates) domains.push(yield* this.needsIn(candidate, state));
    const judge: Pick<Judge, 'admits' | 'found'> = {
      admits: (ticks, pods) => this.admits(ticks, pods),
      found: (moves, starts) => this.consider(cluster, moves, starts),
    };
    return yield* effort.run(new ExhaustiveSearch(state, domains, judge, this.budget).run(this.table));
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

  private *needsIn({ parts }: Candidate, state: Moving): Work<Needs> {
    const needs: Goal[][] = [];
    for (const [at, { demand, count }] of this.gang.sets.entries()) {
      const [seeker, estimator] = [yield* state.seekerOf(demand, count), this.estimators[at] as Estimator];
      needs.push((parts[at] ?? []).map(({ rows }) => ({ seeker, count, rows: estimator.nearestFirst(rows) })));
      yield;
    }
    return needs;
  }

  private *attempt(candidate: Candidate, round: Thoroughness, sharers: number): Work<void> {
    const { effort } = this;
    const { cluster, rows } = candidate.domain;
    const state = yield* this.stateOf(cluster);
    const needs = yield* this.needsIn(candidate, state);
    let stopAt = Infinity;
    const deadEnd = (): void => {
      if (stopAt === Infinity) stopAt = effort.spent + effort.left / sharers;
    };
    const judge: Judge = {
      admits: (ticks, pods) => this.admits(ticks, pods),
      deadEnd,
      outOfReach: () => this.close([candidate]),
      reached: (pods) => this.noteProgress(pods, state.moves.length),
      found: (moves, starts) => {
        this.consider(cluster, moves, starts);
        deadEnd();
      },
    };
    yield* effort.run(new Search(state, needs, new Set(rows), round, judge).run(), () => stopAt);
    state.reset();
  }

  private noteProgress(pods: number, moves: number): void {
    const { furthest } = this;
    if (this.best || pods <= furthest.pods) return;
    this.effort.limit += Math.max(0, moves - furthest.moves) * EFFORT_PER_MOVE;
    this.furthest = { pods, moves: Math.max(moves, furthest.moves) };
  }

  private admits(ticks: number, pods: number): boolean {
    const { best } = this;
    return pods <= MAX_MOVES && (!best || (ticks - best.ticks || pods - best.moves.length) < 0);
  }

  private consider(cluster: string, made: readonly Move[], starts: readonly Start[]): void {
    // A move that frees nothing of use can still decide which cards a later one gets.
    for (const moves of [usefulAmong(made, rowsOf(starts)), [...made]]) {
      const ticks = moves.reduce((sum, { pod }) => sum + toTicks(pod.cards), 0);
      if (!this.admits(ticks, moves.length)) return;
      // The search has tried these very steps, unless some were dropped or a set was started before a later one's moves.
      if ((moves.length < made.length || starts.length > 1) && !this.holds(moves, starts)) continue;
      if (!this.best) this.effort.limit = this.effort.spent + EFFORT_TO_IMPROVE;
      this.best = { cluster, moves, ticks, starts: [...starts] };
    }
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
    const state =
      this.states.get(cluster) ?? new Moving(this.table, yield* this.rowsIn(cluster), this.residentsIn(cluster));
    this.states.set(cluster, state);
    return state;
  }

  private *rowsIn(cluster: string): Work<readonly number[]> {
    const { list } = yield* domainsOf(this.table.hosts, null, this.budget);
    return list.find((domain) => domain.cluster === cluster)?.rows ?? NONE;
  }
}

function rowsOf(starts: readonly Start[]): number[] {
  return [...new Set(starts.flatMap(({ rows }) => rows))];
}

/** Leaves out the moves from rows that neither the gang nor a later move goes to. */
function usefulAmong(moves: readonly Move[], gangRows: readonly number[]): Move[] {
  const used = new Set(gangRows);
  return moves
    .toReversed()
    .filter(({ from, to }) => used.has(from) && used.add(to))
    .reverse();
}
