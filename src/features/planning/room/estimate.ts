// Where room for a set of pods is likely to be cheapest, judged without looking at any pod.
import { fromTicks } from '../../cards/model/share.js';
import { RANK, type Ask, type FitContext, type Part } from '../demand.js';
import { sumAt, type SetRoom } from '../gang-room.js';
import type { NodeTable } from '../node-table.js';
import { ROUNDING } from '../pool-use.js';
import { FITS } from '../verdicts.js';

/** Some nodes on which a set could start. */
export interface Estimate {
  readonly rows: readonly number[];
  /** The fewest cards that must leave them. It is 0 for shares, and infinite when the nodes have too few cards. */
  readonly cards: number;
  /** How many of the set's pods lack room. */
  readonly missing: number;
}

export function byEstimate(a: Omit<Estimate, 'rows'>, b: Omit<Estimate, 'rows'>): number {
  return a.cards - b.cards || a.missing - b.missing;
}

/** Whether a node with this verdict could have more room once pods had left it. */
export function isMendable(verdict: number): boolean {
  return verdict >= RANK.CARD_SLOTS && verdict <= FITS;
}

export class Estimator {
  /** By card class, how many whole cards a pod takes at the least. */
  private readonly wholeCards = new Map<number, number>();

  constructor(
    private readonly set: SetRoom,
    private readonly table: NodeTable,
    private readonly context: FitContext,
  ) {}

  estimate(all: readonly number[]): Estimate {
    const { set, table } = this;
    this.context.budget.charge(all.length);
    const rows = all.filter((row) => isMendable(set.verdicts.byRow[row] as number));
    const missing = Math.max(0, set.count - sumAt(set.copiesAt, rows));
    const costs: number[] = [];
    for (const row of missing > 0 ? rows : []) {
      const whole = this.wholeCardsAt(row);
      if (whole === 0) return { rows, cards: 0, missing };
      const most = Math.floor(table.nodeAt(row).devices.length / whole);
      for (let more = 1; more <= most - (set.copiesAt[row] as number); more++)
        costs.push(Math.min(whole, this.shortfallAt(row, more)));
    }
    if (costs.length < missing) return { rows, cards: Infinity, missing };
    const cheapest = Float64Array.from(costs).sort().subarray(0, missing);
    return { rows, cards: Math.max(0, cheapest.reduce((sum, cost) => sum + cost, 0) - ROUNDING), missing };
  }

  /** Puts first the rows that are nearest to having room for one more pod. */
  nearestFirst(rows: readonly number[]): number[] {
    const { freeTicksAt } = this.table;
    this.context.budget.charge(rows.length);
    return rows
      .map((row) => ({ row, shortfall: this.shortfallAt(row), free: freeTicksAt[row] as number }))
      .sort((a, b) => a.shortfall - b.shortfall || b.free - a.free)
      .map(({ row }) => row);
  }

  /** The whole cards that the set takes at the least, wherever among some rows it starts. */
  leastCardsAmong(rows: readonly number[]): number {
    const { verdicts, count } = this.set;
    let least = Infinity;
    for (const row of rows)
      if (isMendable(verdicts.byRow[row] as number)) least = Math.min(least, this.wholeCardsAt(row));
    return least * count;
  }

  /** The cards that a row lacks for `more` pods than it has room for. */
  private shortfallAt(row: number, more = 1): number {
    const needed = ((this.set.copiesAt[row] as number) + more) * this.wholeCardsAt(row);
    return Math.max(0, needed - fromTicks(this.table.freeTicksAt[row] as number));
  }

  private wholeCardsAt(row: number): number {
    const cardClass = this.table.cardClassAt[row] as number;
    let whole = this.wholeCards.get(cardClass);
    if (whole === undefined) {
      const parts = this.set.demand.cards?.partsOn(this.table.nodeAt(row), this.context) ?? [];
      this.wholeCards.set(cardClass, (whole = parts.length > 0 ? Math.min(...parts.map(wholeCardsOf)) : 0));
    }
    return whole;
  }
}

function wholeCardsOf({ asks, unit, devices }: Part): number {
  if (unit) return unit.cards === 1 ? asks[0].cards : 0;
  const takesAll = ({ use, memoryMiB, memoryPercent }: Ask): boolean =>
    use !== 'share' || (memoryMiB === null && memoryPercent === 100 && devices.every(({ card }) => card.memoryMiB));
  return Math.max(0, ...asks.filter(takesAll).map(({ cards }) => cards));
}
