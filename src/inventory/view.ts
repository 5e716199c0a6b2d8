import { Tally, type Capacity } from '../model/capacity.js';
import type { Device } from '../model/device.js';
import { partsOfId } from '../model/ids.js';
import type { Node } from '../model/node.js';
import type { Pod } from '../model/pod.js';
import type { Entities, EntityKind } from './change.js';
import type { Revision } from './change-log.js';
import type { Cluster } from './cluster.js';
import type { ClusterContents } from './cluster-index.js';
import { eventFeed, type EntityEvent, type EventQuery, type Feed } from './events.js';
import { deviceMatcher, groupMatcher, nodeMatcher, podMatcher } from './filters.js';
import type { CapacityFilter, DeviceFilter, NodeFilter, PodFilter, Predicate } from './filters.js';
import { staleClusterNames, type Fleet } from './fleet.js';
import { problemsOf, type Problem } from './problems.js';
import { Refusal } from './refusal.js';
import { capacityGroups, totalCapacity, type CapacityGroup, type CapacityKey } from './totals.js';

/** Told of work before it is done. It throws to stop an operation that has had its share. */
export interface Meter {
  scan(items: number): void;
}

/** In units of testing one item against a filter. */
const COST_PER_SOURCE = 10;
const COST_PER_TALLY = 15;

type ClusterNames = readonly string[] | null | undefined;

/**
 * The fleet as one operation sees it, and the only way from a resolver to the data. It reads memory and nothing else.
 * Lists come in no particular order.
 */
export class FleetView {
  /** Where the change log stood when the view was made. */
  readonly revision: Revision;

  constructor(
    private readonly fleet: Fleet,
    private readonly meter: Meter,
  ) {
    this.revision = fleet.log.revision;
  }

  /** Unlike the rest, this answers before any cluster has synced: it is how a caller learns why. */
  clusters(): readonly Cluster[] {
    return this.fleet.clusters;
  }

  cluster(name: string): Cluster {
    return this.fleet.cluster(name);
  }

  problems({ contents, problems }: Cluster): Problem[] {
    if (!contents) return [...problems];
    const { nodesByName, podsWithProblems, dra } = contents;
    this.meter.scan(nodesByName.size + podsWithProblems.size + dra.slices.size + dra.claims.size);
    return [...problems, ...problemsOf(contents)];
  }

  node(cluster: string, name: string): Node | undefined {
    return this.contentsOf(cluster)?.nodesByName.get(name);
  }

  pod(cluster: string, uid: string): Pod | undefined {
    return this.contentsOf(cluster)?.podsByUid.get(uid);
  }

  device(id: string): Device | undefined {
    const [cluster = '', nodeName = ''] = partsOfId('device', id);
    return this.node(cluster, nodeName)?.devices.find((device) => device.id === id);
  }

  nodesWithUid(uid: string, clusters?: ClusterNames): Node[] {
    return this.synced(clusters).flatMap((contents) => contents.nodesByUid.get(uid) ?? []);
  }

  podsWithUid(uid: string, clusters?: ClusterNames): Pod[] {
    return this.synced(clusters).flatMap((contents) => contents.podsByUid.get(uid) ?? []);
  }

  podsNamed(namespace: string, name: string, clusters?: ClusterNames): Pod[] {
    return this.synced(clusters).flatMap((contents) => contents.podNamed(namespace, name) ?? []);
  }

  nodes(filter: NodeFilter): Node[] {
    this.chargeFor(filter);
    const names = filter.names && [...new Set(filter.names)];
    const sources = this.synced(filter.clusters).map(({ nodesByName }) =>
      names ? names.flatMap((name) => nodesByName.get(name) ?? []) : nodesByName,
    );
    return this.scan(sources, nodeMatcher(filter), filter.selector?.length);
  }

  devices(filter: DeviceFilter): Device[] {
    this.chargeFor(filter);
    const nodes = this.nodes({ clusters: filter.clusters, names: filter.nodeNames, selector: filter.nodeSelector });
    const sources = nodes.map((node) => node.devices);
    return this.scan(sources, deviceMatcher({ ...filter, nodeSelector: null }));
  }

  pods(filter: PodFilter): Pod[] {
    this.chargeFor(filter);
    const nodeNames = filter.nodeNames && [...new Set(filter.nodeNames)];
    const sources = this.synced(filter.clusters).flatMap((contents): Source<Pod>[] =>
      nodeNames
        ? nodeNames.map((name) => contents.podsOn(name))
        : [filter.gpuOnly ? contents.gpuPods : contents.podsByUid],
    );
    return this.scan(sources, podMatcher(filter), filter.selector?.length);
  }

  podsOn({ record }: Node, filter: PodFilter): Pod[] {
    this.chargeFor(filter);
    const pods = this.contentsOf(record.cluster)?.podsOn(record.name) ?? [];
    return this.scan([pods], podMatcher(filter), filter.selector?.length);
  }

  capacity(filter: CapacityFilter): Capacity {
    this.chargeFor(filter);
    if (filter.nodeSelector ?? filter.vendors ?? filter.models) {
      return totalCapacity(this.nodesForCapacity(filter), groupMatcher(filter));
    }
    return this.synced(filter.clusters).reduce((total, { capacity }) => total.add(capacity), new Tally());
  }

  capacityBy(by: CapacityKey, labelKey: string | null | undefined, filter: CapacityFilter): CapacityGroup[] {
    this.chargeFor(filter);
    return capacityGroups(this.nodesForCapacity(filter), groupMatcher(filter), by, labelKey);
  }

  /** Without `after`, the stream starts from this view's revision. */
  events<Kind extends EntityKind>(
    query: Omit<EventQuery<Kind>, 'after'>,
    after: Revision | null | undefined,
  ): Feed<EntityEvent<Entities[Kind]>> {
    this.requireReady();
    return eventFeed(this.fleet.log, { ...query, after: after ?? this.revision });
  }

  staleClusters(): string[] {
    return staleClusterNames(this.fleet);
  }

  hasSynced(): boolean {
    return this.fleet.clusters.some(({ contents }) => contents !== null);
  }

  /** An empty answer would be a lie while no cluster has been read. */
  requireReady(): void {
    if (this.hasSynced()) return;
    const reasons = this.fleet.clusters.map(({ name, stateMessage }) => `${name}: ${stateMessage ?? ''}`);
    throw new Refusal('NOT_READY', `No cluster has synced yet. ${reasons.join(' ')}`);
  }

  /** Setting up a filter takes time in proportion to its lists, which a variable can make long and aliases can repeat. */
  private chargeFor(filter: object): void {
    for (const value of Object.values(filter))
      if (Array.isArray(value) || typeof value === 'string') this.meter.scan(value.length);
  }

  private nodesForCapacity({ clusters, nodeSelector }: CapacityFilter): Node[] {
    const nodes = this.nodes({ clusters, selector: nodeSelector });
    this.meter.scan(nodes.length * COST_PER_TALLY);
    return nodes;
  }

  private contentsOf(name: string): ClusterContents | null | undefined {
    return this.fleet.clusters.find((cluster) => cluster.name === name)?.contents;
  }

  private synced(names: ClusterNames): ClusterContents[] {
    this.requireReady();
    return this.fleet.clusters.flatMap(({ name, contents }) =>
      contents && (names?.includes(name) ?? true) ? [contents] : [],
    );
  }

  /** Each term of a selector is one more look at every item. */
  private scan<T>(sources: readonly Source<T>[], matches: Predicate<T>, selectorTerms = 0): T[] {
    const found: T[] = [];
    for (const source of sources) {
      this.meter.scan(COST_PER_SOURCE + ('size' in source ? source.size : source.length) * (1 + selectorTerms));
      for (const item of source.values()) if (matches(item)) found.push(item);
    }
    return found;
  }
}

type Source<T> = readonly T[] | ReadonlySet<T> | ReadonlyMap<string, T>;
