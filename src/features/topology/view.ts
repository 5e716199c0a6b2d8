import { keysOf } from '../../base/bag.js';
import { InputError } from '../../base/errors.js';
import { groupBy } from '../../base/values.js';
import { COSTS, type Budget } from '../../query/budget.js';
import type { Names } from '../../query/entity.js';
import { sharedWork, type Work } from '../../query/work.js';
import type { Fleet } from '../../store/fleet.js';
import { NODE } from '../cards/entities/node.js';
import { NODES } from '../cards/kinds/nodes.js';
import type { Capacity } from '../cards/model/capacity.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Node } from '../cards/model/node.js';
import type { CardView } from '../cards/view.js';
import type { CapacityFilter, LevelSpread, NodeOrder, NodePlace } from '../generated/schema.js';
import type { Job } from '../jobs/model/job.js';
import { domainGrouping, type Listing, type NodeGroup } from './domains.js';
import { topologyOf } from './levels.js';
import { pathKey, type Level, type Path, type Topology, type TopologyDomain } from './model.js';

export type IndexedGroup = NodeGroup & { readonly index: number };

/** A stretch of a list of nodes that is laid out group by group. */
export interface NodeGrouping {
  readonly sizes: readonly number[];
  readonly groups: readonly IndexedGroup[];
}

/** What ranks domains, most first, under each order of nodes. */
const RANKS: Readonly<Record<NodeOrder, ((capacity: Capacity) => number) | null>> = {
  NAME: null,
  MOST_FREE: ({ freeTicks }) => freeTicks,
  MOST_ALLOCATED: ({ allocatedTicks }) => allocatedTicks,
};

/** Topology as one operation's caller may see it. Nodes are read through the view, which applies their rights. */
export class TopologyView {
  /** By cluster and level, so that asking many domains for their nodes reads the cluster once. */
  private readonly membersByLevel = new Map<string, () => Work<Map<string, NodeGroup[]>>>();

  constructor(
    private readonly fleet: Fleet,
    private readonly view: CardView,
    private readonly budget: Budget,
  ) {}

  /** The keys name no node, so they need no right. */
  levels(cluster: string): readonly string[] {
    return this.topologyIn(cluster)?.levels ?? [];
  }

  placesOf(node: NodeRecord): NodePlace[] {
    const topology = this.topologyIn(node.cluster);
    return (topology?.levels ?? []).map((level) => ({ level, value: topology?.level(level).pathOf(node)?.at(-1) }));
  }

  /** Counts name no node, so a tenant gets them too. */
  spreadOf({ cluster, nodeNames }: Job): LevelSpread[] {
    const [topology, { data }] = [this.topologyIn(cluster), this.fleet.cluster(cluster)];
    if (!topology || !data) return [];
    const nodes = keysOf(nodeNames).map((name) => data.of(NODES).named(name));
    this.budget.charge(nodes.length * topology.levels.length * COSTS.grouping);
    return topology.levels.map((key) => {
      const level = topology.level(key);
      const paths = nodes.map((node) => node && level.pathOf(node)).filter((path) => path != null);
      return { level: key, domains: new Set(paths.map(pathKey)).size, nodesOutside: nodes.length - paths.length };
    });
  }

  /** Those that have any of the filter's cards, most empty cards first. */
  *domains(level: string, filter: CapacityFilter): Work<TopologyDomain[]> {
    this.view.requireTotals(filter.clusters);
    const groups = yield* this.groups(level, filter, null);
    return groups
      .flatMap(({ domain }) => (domain && domain.capacity.cards > 0 ? domain : []))
      .sort((a, b) => b.capacity.emptyCards - a.capacity.emptyCards);
  }

  /** The domain with all of its nodes, in order of name. */
  *groupAt(cluster: string, level: string, path: Path): Work<NodeGroup | undefined> {
    const key = JSON.stringify([cluster, level]);
    let members = this.membersByLevel.get(key);
    if (!members) this.membersByLevel.set(key, (members = sharedWork(() => this.groupsByPath(cluster, level))));
    return (yield* members()).get(pathKey(path))?.[0];
  }

  /** `first` of a listing's nodes from `offset` on, where each domain's stand together. */
  *grouping(level: string, listing: Listing, offset: number, first: number): Work<NodeGrouping> {
    if (offset < 0) throw new InputError(`"offset" cannot be negative, and is ${offset}.`);
    const { clusters, vendors, models, families } = listing.filter;
    const found = yield* this.groups(level, { clusters, vendors, models, families }, listing);
    const all = found.filter(({ nodes }) => nodes.length > 0);
    const rank = RANKS[listing.orderBy];
    if (rank) all.sort((a, b) => Number(!a.domain) - Number(!b.domain) || rank(b.capacity) - rank(a.capacity));
    let start = 0;
    const groups = all.flatMap((group, index) => {
      const [from, to] = [Math.max(0, offset - start), Math.min(group.nodes.length, offset + first - start)];
      start += group.nodes.length;
      return from < to ? { ...group, index, nodes: group.nodes.slice(from, to).map((node) => this.latest(node)) } : [];
    });
    return { sizes: all.map(({ nodes }) => nodes.length), groups };
  }

  /** A running fold hears only of events, and a change in a node's requested CPU is none. */
  latest(node: Node): Node {
    return this.view.node(node.record.cluster, node.record.name) ?? node;
  }

  private *groupsByPath(cluster: string, level: string): Work<Map<string, NodeGroup[]>> {
    const groups = yield* this.groups(level, { clusters: [cluster] }, { filter: { gpuOnly: false }, orderBy: 'NAME' });
    return groupBy(groups, ({ domain }) => (domain ? pathKey(domain.path) : ''));
  }

  private *groups(level: string, filter: CapacityFilter, listing: Listing | null): Work<NodeGroup[]> {
    const { clusters, nodeSelector: selector } = filter;
    this.view.chargeFor({ ...filter, ...listing?.filter, level });
    const folding = domainGrouping(this.levelIn(clusters, level), filter, listing);
    const groups = yield* this.view.fold(NODE, { clusters, selector }, folding);
    this.budget.charge(groups.length * COSTS.placing);
    return groups;
  }

  private levelIn(clusters: Names, key: string): Map<string, Level> {
    return new Map(
      this.view.namesAmong(clusters).flatMap((name) => {
        const level = this.topologyIn(name)?.level(key);
        return level ? [[name, level] as const] : [];
      }),
    );
  }

  private topologyIn(cluster: string): Topology | null {
    const { data } = this.fleet.cluster(cluster);
    return data && topologyOf(data);
  }
}
