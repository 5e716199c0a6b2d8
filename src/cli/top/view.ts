import type { GpuDemand, HealthSummary } from '../../features/generated/schema.js';
import type { Cell } from './cells.js';
import type { TopOptions } from './options.js';
import type { ColumnLayout } from './table.js';

/** What JSON and CSV print of one object. Unknown is null. */
export type Row = Readonly<Record<string, string | number | boolean | null>>;

export interface Column<R> extends ColumnLayout {
  cell(row: R, context: { readonly now: number; readonly mostCards: number }): Cell;
}

/** One subject of `top`: what to ask the graph for, and how to show it. */
export interface View<Item = unknown, R extends Row = Row> {
  readonly noun: string;
  readonly plural?: string;
  /** Each row adds up many objects, of any clusters. */
  readonly isOfGroups?: true;
  readonly field: string;
  /** `Node` stands for the types `NodeFilter` and `NodeOrder`. */
  readonly typePrefix: string;
  /** A list that has none comes in its one order, or is read whole and put in order by `arrange`. */
  readonly orders?: Readonly<Partial<Record<TopOptions['sort'], string>>>;
  /** Set for a list that has no pages: its arguments beside `filter` and `first`. */
  readonly plainListArguments?: string;
  readonly selectorKey?: 'selector' | 'nodeSelector';
  readonly selection: string;
  /** Fields that an older gateway lacks, and that the view can do without. */
  readonly newerSelection?: string;
  /** Each key of a row, in the order in which they are printed. Scripts rely on it, so a new key goes last. */
  readonly fields: { readonly [Key in keyof R]: (item: Item) => R[Key] };
  readonly columns: readonly Column<R>[];
  /** Makes an item for each row from all that the graph has listed. */
  arrange?(items: readonly Item[], sort: TopOptions['sort']): Item[];
  /** The phrases of its summary, where they are not those of cards or pods. */
  totals?(
    opening: { readonly demand?: Omit<GpuDemand, 'states'>; readonly health?: HealthSummary },
    rows: readonly R[],
  ): string[];
  /** Sentences that follow the table on a terminal, where its lines have no room for them. */
  inFull?(rows: readonly R[]): string[];
  /** What the graph's order by allocation goes by. */
  cardsOf(row: R): number | null;
  /** The row's empty cards that a taint keeps ordinary pods from. Null when the row cannot tell. */
  taintedEmptyCards?(row: R, narrowedByFamily: boolean): number | null;
}

export function rowOf({ fields }: View, item: unknown): Row {
  return Object.fromEntries(Object.entries(fields).map(([key, read]) => [key, read(item)]));
}

/** A queue has a row for each of its quotas. */
export function objectsIn({ noun }: View, rows: readonly Row[]): number {
  return noun === 'queue' ? new Set(rows.map(({ id }) => id)).size : rows.length;
}

export function isOfCards({ noun }: View): boolean {
  return noun === 'node' || noun === 'device' || noun === 'family';
}

/** Checks a view against its own item and row, which nothing else needs to know. */
export function defineView<Item>(): <R extends Row>(view: View<Item, R>) => View {
  return (view) => view as unknown as View;
}

/** Lists each different name once. Null when no name is known. */
export function distinct(names: readonly (string | null | undefined)[]): string | null {
  return [...new Set(names.filter((name) => name != null))].join(', ') || null;
}

/** Null unless every part is known, since a sum of some would pass for the whole. */
export function sum(parts: readonly (number | null | undefined)[]): number | null {
  return parts.reduce<number | null>((total, part) => (total === null || part == null ? null : total + part), 0);
}
