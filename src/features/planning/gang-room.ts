// How many of a gang's pods have room in each domain.
import { groupBy } from '../../base/values.js';
import { COSTS } from '../../query/budget.js';
import { COST_PER_CHUNK, type Work } from '../../query/work.js';
import type { FitContext } from './demand.js';
import { NO_DOMAIN, type DomainRows, type Domains } from './domain-rows.js';
import { podsIn, type SetDemand } from './gang-demand.js';
import { ROW_COST } from './host-index.js';
import { roomOnNode } from './node-room.js';
import type { NodeTable } from './node-table.js';
import type { Verdicts } from './verdicts.js';
import { WhatIf } from './what-if.js';

/** The domains of a level, and those among them that some pods may use. */
export interface Choice {
  readonly domains: Domains;
  /** Set when placed pods have fixed the domain. */
  readonly fixed: ReadonlySet<number> | null;
}

export interface SetRoom extends SetDemand {
  readonly verdicts: Verdicts;
  /** For each row, how many of the set's pods it has room for by themselves. */
  readonly copiesAt: Int32Array;
  /** Null when the set has no level of its own. */
  readonly choice: Choice | null;
}

/** A gang, laid over a table. */
export interface Layout {
  readonly sets: readonly SetRoom[];
  readonly choice: Choice;
}

/** What a domain takes of a gang. */
export interface Packing {
  readonly domain: DomainRows;
  /** The pods that have room, and the cards of those that have none. */
  readonly pods: number;
  readonly shortCards: number;
}

/** A domain, with what it has room for if the sets took nothing from each other. */
export interface Prospect extends Packing {
  /** Of the first set, without a limit. */
  readonly copies: number;
}

/** Some rows, by the domains that a set may use. */
export function partsOf(rows: readonly number[], choice: Choice | null): (readonly number[])[] {
  if (!choice) return [rows];
  const parts = groupBy(rows, (row) => choice.domains.domainAt[row] ?? NO_DOMAIN);
  return [...parts].flatMap(([domain, part]) =>
    domain !== NO_DOMAIN && (choice.fixed?.has(domain) ?? true) ? [part] : [],
  );
}

export function openDomains({ domains: { list }, fixed }: Choice): readonly DomainRows[] {
  return fixed ? list.filter((_, domain) => fixed.has(domain)) : list;
}

export function sumAt(amounts: Int32Array, rows: readonly number[]): number {
  let sum = 0;
  for (const row of rows) sum += amounts[row] as number;
  return sum;
}

/** The count is exact for one set. Several are placed one after another, so a cleverer packing could hold more. */
export class GangRoom {
  private whatIf?: WhatIf;

  constructor(
    private readonly sets: readonly SetRoom[],
    private readonly table: NodeTable,
    private readonly context: FitContext,
  ) {}

  /** The most promising first, and of those that are equal, the tightest. */
  *prospects(choice: Choice): Work<Prospect[]> {
    const { sets } = this;
    const domains = openDomains(choice);
    const prospects: Prospect[] = [];
    const costPerRow = sets.reduce((sum, set) => sum + (set.choice ? 1 : ROW_COST), 0);
    let pauseAt = 0;
    for (const domain of domains) {
      this.context.budget.charge(Math.ceil(domain.rows.length * costPerRow) + sets.length);
      prospects.push(prospectOf(domain, sets));
      if (this.context.budget.spent < pauseAt) continue;
      yield;
      pauseAt = this.context.budget.spent + COST_PER_CHUNK;
    }
    return prospects.sort((a, b) => byRoom(a, b) || a.copies - b.copies);
  }

  /** Null when there is no domain. */
  *best(prospects: readonly Prospect[]): Work<Packing | null> {
    let best: Packing | null = null;
    for (const prospect of prospects) {
      if (best && byRoom(best, prospect) <= 0) break;
      const packing = yield* this.pack(prospect);
      if (!best || byRoom(packing, best) < 0) best = packing;
    }
    return best;
  }

  *pack(prospect: Prospect): Work<Packing> {
    if (this.sets.length === 1) return prospect;
    const largestFirst = yield* this.packInOrder(prospect.domain, this.sets);
    if (largestFirst.pods === prospect.pods) return largestFirst;
    const smallestFirst = yield* this.packInOrder(prospect.domain, this.sets.toReversed());
    return smallestFirst.pods === podsIn(this.sets) ? smallestFirst : largestFirst;
  }

  /** Whether a set could lack room once the others had been placed badly. Each of their pods spoils at most one node. */
  canCrowdItself({ rows }: DomainRows): boolean {
    const { sets } = this;
    if (sets.length === 1) return false;
    const pods = podsIn(sets);
    this.context.budget.charge(rows.length * sets.length * COSTS.placing);
    const shared = new Set(rows.filter((row) => sets.filter(({ copiesAt }) => copiesAt[row]).length > 1));
    return sets.some(({ count, copiesAt }) => {
      const atRisk = Int32Array.from(shared, (row) => copiesAt[row] as number)
        .sort()
        .reverse();
      return sumAt(copiesAt, rows) - atRisk.subarray(0, pods - count).reduce((sum, copies) => sum + copies, 0) < count;
    });
  }

  private *packInOrder(domain: DomainRows, sets: readonly SetRoom[]): Work<Packing> {
    const { context } = this;
    const whatIf = (this.whatIf ??= new WhatIf(this.table, context.budget));
    const used = new Set<number>();
    let [pods, shortCards] = [0, 0];
    whatIf.rollBack(0);
    for (const [at, { demand, count, cards, copiesAt, choice }] of sets.entries()) {
      // Each row is also tried against each later set.
      context.budget.charge(Math.ceil(domain.rows.length * (COSTS.placing + (sets.length - at - 1) * ROW_COST)));
      yield;
      const roomAt = (row: number): number => {
        if (!used.has(row)) return copiesAt[row] as number;
        const room = roomOnNode(whatIf.table.nodeAt(row), demand, context, count);
        return typeof room === 'number' ? room : 0;
      };
      const rooms = new Map(domain.rows.filter((row) => copiesAt[row]).map((row) => [row, roomAt(row)]));
      const roomIn = (rows: readonly number[]): number => rows.reduce((sum, row) => sum + (rooms.get(row) ?? 0), 0);
      const [part] = partsOf([...rooms.keys()], choice)
        .map((rows) => ({ rows, copies: roomIn(rows) }))
        .sort(byFitOf(count));
      const later = new Set(sets.slice(at + 1).map((set) => set.copiesAt));
      const placed = Math.min(count, part?.copies ?? 0);
      pods += placed;
      shortCards += (count - placed) * cards;
      if (!part || later.size === 0) continue;

      let left = placed;
      for (const row of sparing(part.rows, later, rooms)) {
        for (let room = rooms.get(row) as number; room > 0 && left > 0; room--, left--) {
          whatIf.put(row, demand, context);
          used.add(row);
          yield;
        }
      }
    }
    return { domain, pods, shortCards };
  }
}

/** Puts first what takes all of `count` pods, tightest first, and then what takes the most. */
export function byFitOf(count: number): (a: { readonly copies: number }, b: { readonly copies: number }) => number {
  return (a, b) => Math.min(count, b.copies) - Math.min(count, a.copies) || a.copies - b.copies;
}

function byRoom(a: Packing, b: Packing): number {
  return b.pods - a.pods || a.shortCards - b.shortCards;
}

function prospectOf(domain: DomainRows, sets: readonly SetRoom[]): Prospect {
  let [pods, shortCards, first] = [0, 0, -1];
  for (const { count, cards, copiesAt, choice } of sets) {
    let copies = 0;
    for (const rows of partsOf(domain.rows, choice)) copies = Math.max(copies, sumAt(copiesAt, rows));
    if (first < 0) first = copies;
    pods += Math.min(count, copies);
    shortCards += Math.max(0, count - copies) * cards;
  }
  return { domain, pods, shortCards, copies: first };
}

/** Puts first the rows that the fewest of the `later` sets could use, and then the tightest. */
function sparing(
  rows: readonly number[],
  later: ReadonlySet<Int32Array>,
  rooms: ReadonlyMap<number, number>,
): number[] {
  const rivals = [...later];
  return rows
    .map((row) => ({ row, rivals: rivals.filter((copiesAt) => copiesAt[row]).length, room: rooms.get(row) as number }))
    .sort((a, b) => a.rivals - b.rivals || a.room - b.room)
    .map(({ row }) => row);
}
