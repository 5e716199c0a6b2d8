// Sorts the rows of a table into the domains of a level.
import { LRUCache } from 'lru-cache';
import { compareText } from '../../base/values.js';
import { COSTS, type Budget } from '../../query/budget.js';
import { eachOf, type Work } from '../../query/work.js';
import { pathKey, type Level, type Path } from '../topology/model.js';
import type { HostIndex } from './host-index.js';

/** What one level is in each of some clusters, by their names. */
export type Levels = ReadonlyMap<string, Level>;

export interface DomainRows {
  readonly cluster: string;
  readonly path: Path;
  readonly rows: readonly number[];
}

export interface Domains {
  /** In the order of clusters and paths. */
  readonly list: readonly DomainRows[];
  /** For each row, its domain's place in `list`, or `NO_DOMAIN`. */
  readonly domainAt: Int32Array;
}

export const NO_DOMAIN = -1;
/** Any label key can be a level, so only so many are kept for one set of nodes. */
const MAX_LEVELS_KEPT = 16;

const known = new WeakMap<HostIndex, LRUCache<string, Domains>>();

/** With no `levels`, each cluster is one domain. The answer is kept until a node's hardware or labels change. */
export function* domainsOf(hosts: HostIndex, levels: Levels | null, budget: Budget): Work<Domains> {
  let kept = known.get(hosts);
  if (!kept) known.set(hosts, (kept = new LRUCache({ max: MAX_LEVELS_KEPT })));
  const key = JSON.stringify(levels && [...levels].map(([cluster, { identity }]) => [cluster, identity]));
  const found = kept.get(key) ?? (yield* sortRows(hosts, levels, budget));
  kept.set(key, found);
  return found;
}

function* sortRows({ hardware }: HostIndex, levels: Levels | null, budget: Budget): Work<Domains> {
  budget.charge(hardware.length * COSTS.grouping);
  const byKey = new Map<string, DomainRows & { rows: number[] }>();
  yield* eachOf([...hardware.entries()], COSTS.grouping, ([row, { host }]) => {
    const path = levels ? levels.get(host.cluster)?.pathOf(host) : [];
    if (!path) return;
    const key = pathKey([host.cluster, ...path]);
    if (!byKey.get(key)?.rows.push(row)) byKey.set(key, { cluster: host.cluster, path, rows: [row] });
  });
  const list = [...byKey].sort(([a], [b]) => compareText(a, b)).map(([, domain]) => domain);
  const domainAt = new Int32Array(hardware.length).fill(NO_DOMAIN);
  list.forEach(({ rows }, domain) => {
    for (const row of rows) domainAt[row] = domain;
  });
  return { list, domainAt };
}
