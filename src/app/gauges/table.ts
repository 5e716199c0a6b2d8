// What the gauges of capacity, demand, queues and issues share: when they are exported, and how their labels are bounded.
import { groupBy } from '../../base/values.js';
import type { Cluster } from '../../store/cluster.js';
import type { ClusterData } from '../../store/cluster-data.js';

/** The value of a label in the row that adds up those past a cap. No Kubernetes object can have this name. */
export const OTHER = '(other)';

/** One series of each of a table's gauges. A value that is null, or left out, has no series. */
export interface Row<Column extends string = string> {
  readonly labels: Readonly<Record<string, string>>;
  readonly values: Readonly<Partial<Record<Column, number | null>>>;
}

/** Gauges that have the same labels. Each is called `gpugraph_PREFIX_COLUMN`. */
export interface Table {
  readonly prefix: string;
  readonly labelNames: readonly string[];
  readonly helpByColumn: Readonly<Record<string, string>>;
}

/** Tables that are read together, in one pass over a cluster. */
export interface Gauges<Name extends string = string> {
  /** The optional features without which they would mislead. */
  readonly features: readonly string[];
  readonly tables: Readonly<Record<Name, Table>>;
  read(data: ClusterData, now: number): Record<Name, readonly Row[]>;
}

/** As for the allocation gauges: a figure that is a little late is of more use than a gap. */
const MAX_BEHIND_MS = 60_000;

/** A kind that is forbidden leaves its objects out, as it does from the graph, and one known to have none changes nothing. */
export function isCurrent({ state, behindMs, watches, data }: Cluster, features: readonly string[]): boolean {
  if (!data || (state !== 'LIVE' && (behindMs ?? Infinity) > MAX_BEHIND_MS)) return false;
  return watches.every(({ kind, error, lagMs }) => {
    if (kind.need === 'required' || !features.includes(kind.need.feature) || error?.failure === 'forbidden')
      return true;
    const { status, byUid } = data.of(kind);
    return status === 'read' && (byUid.size === 0 || (!error && (lagMs ?? 0) <= MAX_BEHIND_MS));
  });
}

interface Merging<Column extends string> {
  /** The labels that become OTHER. Rows that differ in the rest are added up apart. */
  readonly merged: readonly string[];
  /** The columns that can be added up. The others are left out. */
  readonly sums: readonly Column[];
}

/** The first `max` rows as they are, and the sums of the rest. Their order must not depend on the replica. */
export function capped<Column extends string>(
  rows: readonly Row<Column>[],
  max: number,
  merging: Merging<NoInfer<Column>>,
): Row<Column>[] {
  return [...rows.slice(0, max), ...addedUp(rows.slice(max), merging)];
}

export function addedUp<Column extends string>(
  rows: readonly Row<Column>[],
  { merged, sums }: Merging<NoInfer<Column>>,
): Row<Column>[] {
  const others = Object.fromEntries(merged.map((name) => [name, OTHER]));
  const kept = Object.keys(rows[0]?.labels ?? {}).filter((name) => !merged.includes(name));
  return [...groupBy(rows, ({ labels }) => kept.map((name) => labels[name]).join('\n')).values()].map((members) => {
    const values: Partial<Record<Column, number>> = {};
    for (const column of sums) {
      for (const member of members) {
        const value = member.values[column];
        if (value != null) values[column] = (values[column] ?? 0) + value;
      }
    }
    return { labels: { ...members[0].labels, ...others }, values };
  });
}
