import { LRUCache } from 'lru-cache';
import { compareText, equal, NONE } from '../../base/values.js';
import type { ClusterData, Derived, DerivedOutput } from '../../store/cluster-data.js';
import type { DirtyKey, StoredRecord, Table } from '../../store/kind.js';
import type { Troubles } from '../../store/problem.js';
import { NODES } from '../cards/kinds/nodes.js';
import { CarriedKeys } from './carried-keys.js';
import { HyperTree, type Fault } from './hyper-tree.js';
import { HYPER_NODES } from './kinds/hyper-nodes.js';
import { KAI_TOPOLOGIES, KUEUE_TOPOLOGIES } from './kinds/topologies.js';
import { familiesOf } from './label-families.js';
import { labelLevel } from './label-level.js';
import type { Hierarchy, Level, Topology, TopologySettings } from './model.js';

/** Any key can be asked for, so the levels that are kept are bounded, in characters of their keys. */
const MAX_KEPT = 64 * 1024;

/** The type of the log's entry for a change in the levels, or in the domains of nodes that have not changed themselves. */
export const TOPOLOGY_CHANGE = 'Topology';

export interface TopologyChange {
  readonly cluster: string;
}

/** A cluster's levels as they are now. No caller's rights have been applied. */
export function topologyOf(data: ClusterData): Topology {
  return data.derived(TopologyIndex).topology;
}

/**
 * Follows which labels the nodes carry, and which HyperNodes claim each. The claims are derived a node at a time, since
 * trying every pattern on every node is too long for one turn. The rest is worked out when it is next asked for.
 */
export class TopologyIndex implements Derived {
  lastChange: TopologyChange | null = null;
  /** What the levels and domains last followed from. */
  private sources = { hyperNodes: NONE as readonly StoredRecord[], others: [NONE, NONE, familiesOf(NONE)] as unknown };
  /** By the name of each node that several HyperNodes claim. */
  private readonly contested = new Map<string, readonly Fault[]>();
  private nodesDerived = 0;
  private readonly carried = new CarriedKeys();
  private readonly labelLevels = new LRUCache<string, Level>({
    maxSize: MAX_KEPT,
    sizeCalculation: (_, identity) => identity.length,
  });

  private readonly tree = keptWhile<HyperTree>(
    () => stateOf(this.data.of(HYPER_NODES)),
    (previous) => new HyperTree(recordsOf(this.data.of(HYPER_NODES)), previous),
  );
  private readonly troubled = keptWhile(
    () => [stateOf(this.data.of(HYPER_NODES)), this.data.of(NODES).writes, this.nodesDerived],
    () => this.tree().troubled(this.data.of(NODES), [...this.contested.values()].flat()),
  );
  private readonly current = keptWhile(
    () => [
      this.carried.version,
      stateOf(this.data.of(KUEUE_TOPOLOGIES)),
      stateOf(this.data.of(KAI_TOPOLOGIES)),
      stateOf(this.data.of(HYPER_NODES)),
    ],
    () => this.workOut(),
  );

  constructor(
    private readonly data: ClusterData,
    private readonly output: DerivedOutput,
  ) {}

  get topology(): Topology {
    return this.current();
  }

  refresh(scope: string, name: string): void {
    const { version } = this.carried;
    if (scope === 'node') this.carried.set(name, this.data.of(NODES).named(name)?.labels);
    if (scope === 'node' || scope === 'member') this.refreshClaims(name);
    if (scope === 'topology' || version !== this.carried.version) this.refreshSources();
  }

  troubles(): Troubles[] {
    return [{ kind: HYPER_NODES.kind, objects: this.troubled() }];
  }

  private refreshClaims(name: string): void {
    const node = this.data.of(NODES).named(name);
    const faults = node ? this.tree().faultsOver(node) : NONE;
    if (faults.length > 0) this.contested.set(name, faults);
    else this.contested.delete(name);
    this.nodesDerived++;
  }

  private refreshSources(): void {
    const { data, output, sources: before } = this;
    const [kueue, kai] = [KUEUE_TOPOLOGIES, KAI_TOPOLOGIES].map((kind) => recordsOf(data.of(kind)));
    this.sources = {
      hyperNodes: recordsOf(data.of(HYPER_NODES)),
      others: [kueue, kai, familiesOf(this.carried.sorts)],
    };
    if (equal(before, this.sources)) return;
    const after = (this.lastChange = { cluster: data.cluster });
    output.announce(() => [{ type: TOPOLOGY_CHANGE, scope: 'gpu', before: null, after, fields: NONE }]);
    if (equal(before.hyperNodes, this.sources.hyperNodes)) return;
    output.markAllDirty(new Set([...data.of(NODES).byUid.values()].map(({ name }): DirtyKey => `member/${name}`)));
  }

  /** The first source that has any levels gives the list. Each key gets its path from the first source that has it. */
  private workOut(): Topology {
    const { data } = this;
    const configured = (data.settings as TopologySettings).topologyLevelsIn?.(data.cluster) ?? [];
    const objects = [KUEUE_TOPOLOGIES, KAI_TOPOLOGIES].flatMap((kind) => recordsOf(data.of(kind)));
    const declared = objects.map(({ keys }) => keys);
    const aliases = new Map(objects.flatMap((object) => object.aliases).reverse());
    const tree = this.tree();
    const { networks, nvlinks } = familiesOf(this.carried.sorts);
    const sources = [[configured], declared, ...[...networks, ...nvlinks].map((keys) => [keys])];

    const listed = [configured, merged(declared), tree.levels, ...networks].find(({ length }) => length > 0) ?? [];
    const along = (key: string): Level | undefined => {
      const source = sources.find((hierarchies) => hierarchies.some((keys) => keys.includes(key)));
      return source && this.labelLevel(key, source);
    };
    return {
      levels: [...new Set([...listed, ...(nvlinks[0] ?? [])])],
      level: (key) => along(key) ?? along(aliases.get(key) ?? key) ?? tree.level(key) ?? this.labelLevel(key, [[key]]),
    };
  }

  private labelLevel(key: string, hierarchies: readonly Hierarchy[]): Level {
    const downToKey = hierarchies.flatMap((keys) => (keys.includes(key) ? [keys.slice(0, keys.indexOf(key) + 1)] : []));
    const level = labelLevel(key, downToKey);
    const known = this.labelLevels.get(level.identity);
    if (!known) this.labelLevels.set(level.identity, level);
    return known ?? level;
  }
}

/** The keys of several hierarchies. Each goes before the first of those below it that is already there. */
function merged(hierarchies: readonly Hierarchy[]): Hierarchy {
  const all: string[] = [];
  for (const keys of hierarchies)
    keys.forEach((key, at) => {
      const below = all.findIndex((other) => keys.includes(other, at + 1));
      if (!all.includes(key)) all.splice(below < 0 ? all.length : below, 0, key);
    });
  return all;
}

/** In order of name, so that nothing depends on the order in which they came. */
function recordsOf<Kept extends StoredRecord>({ status, byUid }: Table<Kept>): Kept[] {
  return status === 'read' ? [...byUid.values()].sort((a, b) => compareText(a.name, b.name)) : [];
}

function stateOf({ status, writes }: Pick<Table, 'status' | 'writes'>): number {
  return status === 'read' ? writes : -1;
}

/** Gives one value for as long as its inputs are equal. */
function keptWhile<T>(inputsOf: () => unknown, compute: (previous?: T) => T): () => T {
  let kept: { readonly inputs: unknown; readonly value: T } | undefined;
  return () => {
    const inputs = inputsOf();
    if (!kept || !equal(kept.inputs, inputs)) kept = { inputs, value: compute(kept?.value) };
    return kept.value;
  };
}
