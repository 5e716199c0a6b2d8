import type { DirtyKey } from '../../store/kind.js';
import { Tally, type Capacity } from '../cards/model/capacity.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Node } from '../cards/model/node.js';

/** A domain's value at each level, widest first and down to its own. */
export type Path = readonly string[];

/** Label keys, widest first. */
export type Hierarchy = readonly string[];

/** How a kind that declares levels or domains has them worked out again. */
export const TOUCHES_TOPOLOGY = {
  touches: (): DirtyKey[] => ['topology/'],
  touchesAll: (): DirtyKey[] => ['topology/'],
};

/** In one hierarchy, as in Kueue. */
export const MAX_LEVELS = 16;

/** This feature's part of the settings that the fleet is started with. */
export interface TopologySettings {
  /** The configuration's levels for a cluster. Empty leaves them to be found. */
  readonly topologyLevelsIn?: (cluster: string) => Hierarchy;
}

/** A way to sort one cluster's nodes into domains. It never changes: other answers come from another `Level`. */
export interface Level {
  /** The name that `Topology.levels` has for it, even when it was asked for by an alias. */
  readonly key: string;
  /** Levels with the same identity give the same answers. */
  readonly identity: string;
  /** Null for a node that is in no domain of this level. */
  pathOf(node: NodeRecord): Path | null;
}

export interface Topology {
  /** Widest first, and last the NVLink domain's. */
  readonly levels: readonly string[];
  /** Takes any label key, an alias of KAI's, a HyperNode's `tierName`, or `topology.volcano.sh/tier-N`. */
  level(key: string): Level;
}

export interface TopologyDomain {
  readonly cluster: string;
  readonly level: string;
  readonly path: Path;
  readonly capacity: Capacity;
}

export function topologyDomain(
  cluster: string,
  level: string,
  path: Path,
  nodes: Iterable<Pick<Node, 'capacity'>>,
): TopologyDomain {
  const capacity = new Tally();
  for (const node of nodes) capacity.add(node.capacity);
  return { cluster, level, path, capacity };
}

/** Equal for two paths of one level exactly when they are the same domain. */
export function pathKey(path: Path): string {
  return JSON.stringify(path);
}
