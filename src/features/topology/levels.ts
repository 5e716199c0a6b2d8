import { LRUCache } from 'lru-cache';
import type { ClusterData, Derived } from '../../store/cluster-data.js';
import type { Tables } from '../../store/kind.js';
import { NODES } from '../cards/kinds/nodes.js';
import { CarriedKeys } from './carried-keys.js';
import { familiesOf } from './label-families.js';
import { labelLevel } from './label-level.js';
import type { Hierarchy, Level, Topology } from './model.js';

/** Any key can be asked for, so only so many of a cluster's levels are kept. */
const MAX_LEVELS_KEPT = 256;

/** A cluster's levels as they are now. No caller's rights have been applied. */
export function topologyOf(data: ClusterData): Topology {
  return data.derived(TopologyIndex).topology;
}

/** Follows which labels the nodes carry, and works the levels out when they are next asked for. */
export class TopologyIndex implements Derived {
  private readonly carried = new CarriedKeys();
  private readonly labelLevels = new LRUCache<string, Level>({ max: MAX_LEVELS_KEPT });
  private current: { readonly version: number; readonly topology: Topology } | undefined;

  constructor(private readonly tables: Tables) {}

  refresh(scope: string, name: string): void {
    if (scope === 'node') this.carried.set(name, this.tables.of(NODES).named(name)?.labels);
  }

  get topology(): Topology {
    const { version } = this.carried;
    if (this.current?.version !== version) this.current = { version, topology: this.workOut() };
    return this.current.topology;
  }

  private workOut(): Topology {
    const { networks, nvlinks } = familiesOf(this.carried.sorts);
    return {
      levels: [...(networks[0] ?? []), ...(nvlinks[0] ?? [])],
      level: (key) => this.levelIn([[...networks, ...nvlinks].find((keys) => keys.includes(key)) ?? [key]], key),
    };
  }

  private levelIn(hierarchies: readonly Hierarchy[], key: string): Level {
    const level = labelLevel(
      key,
      hierarchies.map((keys) => keys.slice(0, keys.indexOf(key) + 1)),
    );
    const known = this.labelLevels.get(level.identity);
    if (!known) this.labelLevels.set(level.identity, level);
    return known ?? level;
  }
}
