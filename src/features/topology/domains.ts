import { compareText } from '../../base/values.js';
import { COSTS } from '../../query/budget.js';
import type { Predicate } from '../../query/entity.js';
import type { Fold, Folding } from '../../query/fold.js';
import { comparerBy, partitionPoint } from '../../query/paging.js';
import { ready, type Work } from '../../query/work.js';
import { nodeTotal } from '../cards/derive/derive-node.js';
import { NODE, nodeOrderFor } from '../cards/entities/node.js';
import { groupMatcher, namesCards, nodeMatcher } from '../cards/filters.js';
import { Tally, type Capacity } from '../cards/model/capacity.js';
import type { Node } from '../cards/model/node.js';
import type { CapacityFilter, NodeFilter, NodeOrder } from '../generated/schema.js';
import { pathKey, type Level, type TopologyDomain } from './model.js';

/** The nodes of one domain, or all those that are in none. */
export interface NodeGroup {
  readonly domain: TopologyDomain | null;
  readonly capacity: Capacity;
  /** Those that the listing keeps, in its order. */
  readonly nodes: readonly Node[];
}

/** Which of a group's nodes to keep, beside its total. */
export interface Listing {
  readonly filter: NodeFilter;
  readonly orderBy: NodeOrder;
}

interface OpenGroup {
  readonly place: Omit<TopologyDomain, 'capacity'> | null;
  tally: Tally;
  nodes: Node[];
  size: number;
  /** What was last read of it, until it changes. It shares `tally` and `nodes`, so a change copies them first. */
  read: NodeGroup | null;
}

const BYTES_PER_GROUP = 700;
const BYTES_PER_NODE = 16;

/**
 * Groups nodes by each cluster's level, and totals the filter's kinds of card. The groups are in order of cluster and
 * path, with the nodes that are in no domain last.
 */
export function domainGrouping(
  levels: ReadonlyMap<string, Level>,
  cards: CapacityFilter,
  listing: Listing | null,
): Folding<Node, NodeGroup[]> {
  const identities = [...levels].map(([cluster, { identity }]) => [cluster, identity]);
  const isCounted = groupMatcher(cards);
  const capacityOf = (node: Node): Capacity =>
    namesCards(cards) ? nodeTotal(node.groups.filter(isCounted)) : node.capacity;
  const isListed = listing ? nodeMatcher(listing.filter) : () => false;
  const compare = comparerBy(listing ? nodeOrderFor(listing.filter, listing.orderBy) : NODE.orders.NAME);
  return {
    key: ['domains', identities, cards.vendors, cards.models, cards.families, listing],
    costPerItem: COSTS.tally + COSTS.grouping + (listing?.filter.selector?.length ?? 0),
    start: () => new DomainFold(levels, capacityOf, isListed, compare),
  };
}

class DomainFold implements Fold<Node, NodeGroup[]> {
  readonly isExact = true;
  private readonly groups = new Map<string, OpenGroup>();
  private sorted: OpenGroup[] | null = null;
  private listed = 0;

  constructor(
    private readonly levels: ReadonlyMap<string, Level>,
    private readonly capacityOf: (node: Node) => Capacity,
    private readonly isListed: Predicate<Node>,
    private readonly compare: (a: Node, b: Node) => number,
  ) {}

  get bytes(): number {
    return this.groups.size * BYTES_PER_GROUP + this.listed * BYTES_PER_NODE;
  }

  add(node: Node): void {
    this.count(node, 1);
  }

  remove(node: Node): void {
    this.count(node, -1);
  }

  read(): Work<NodeGroup[]> {
    this.sorted ??= [...this.groups.values()].sort(byPlace);
    return ready(this.sorted.map((group) => (group.read ??= closed(group))));
  }

  private count(node: Node, sign: 1 | -1): void {
    const { cluster } = node.record;
    const level = this.levels.get(cluster);
    const path = level?.pathOf(node.record);
    const key = path ? pathKey(path) + cluster : '';
    let group = this.groups.get(key);
    if (!group) {
      const place = level && path ? { cluster, level: level.key, path } : null;
      this.groups.set(key, (group = { place, tally: new Tally(), nodes: [], size: 0, read: null }));
      this.sorted = null;
    }
    if (group.read)
      Object.assign(group, { tally: new Tally().add(group.tally), nodes: group.nodes.slice(), read: null });
    group.tally.add(this.capacityOf(node), sign);
    if (this.isListed(node)) {
      this.listed += sign;
      if (sign > 0) group.nodes.splice(this.positionIn(group.nodes, node), 0, node);
      else group.nodes.splice(this.positionIn(group.nodes, node), 1);
    }
    if ((group.size += sign) === 0) {
      this.groups.delete(key);
      this.sorted = null;
    }
  }

  private positionIn(nodes: readonly Node[], node: Node): number {
    return partitionPoint(nodes, (other) => this.compare(other, node) < 0);
  }
}

function closed({ place, tally: capacity, nodes }: OpenGroup): NodeGroup {
  return { domain: place && { ...place, capacity }, capacity, nodes };
}

function byPlace({ place: a }: OpenGroup, { place: b }: OpenGroup): number {
  if (!a || !b) return a ? -1 : 1;
  if (a.cluster !== b.cluster) return compareText(a.cluster, b.cluster);
  const at = a.path.findIndex((value, index) => value !== b.path[index]);
  return at < 0 ? -1 : compareText(a.path[at] ?? '', b.path[at] ?? '');
}
