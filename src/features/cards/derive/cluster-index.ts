import type { Assignments } from '../../../agent-api/node-agent.js';
import type { Cluster } from '../../../store/cluster.js';
import type { Derived, DerivedOutput } from '../../../store/cluster-data.js';
import type { Table, Tables } from '../../../store/kind.js';
import { NODES } from '../kinds/nodes.js';
import { PODS } from '../kinds/pods.js';
import { Tally, type Capacity } from '../model/capacity.js';
import type { TaintRuleRecord } from '../model/dra.js';
import type { ExportedCard } from '../model/exported-card.js';
import type { HostRequests, NodeRecord } from '../model/node-record.js';
import type { Hardware, Node } from '../model/node.js';
import { hostNameOf, isGpuPod, type Pod, type PodRecord } from '../model/pod.js';
import { equal, NONE } from '../../../base/values.js';
import { CardKinds } from './card-kinds.js';
import { nodeChanges, podChanges } from './changes.js';
import { deriveNode } from './derive-node.js';
import { DraIndex } from './dra.js';
import { Multimap } from '../../../base/multimap.js';
import { CardNames } from './card-names.js';
import { requestedAfter, requestedBy, requestsOf } from './requested.js';
import { resolvePod } from './resolve/pod.js';

/** What is derived of one cluster's nodes, cards and pods, for reading. No caller's rights have been applied to it. */
export interface ClusterContents {
  readonly nodesByName: ReadonlyMap<string, Node>;
  readonly nodesByUid: ReadonlyMap<string, Node>;
  /** In order. */
  readonly nodeNames: readonly string[];
  readonly podsByUid: ReadonlyMap<string, Pod>;
  readonly gpuPods: ReadonlySet<Pod>;
  readonly podsWithProblems: ReadonlySet<Pod>;
  readonly dra: Pick<DraIndex, 'classes' | 'claimsOf'>;
  /** A running total: copy it to keep it. */
  readonly capacity: Capacity;
  readonly cardKinds: Pick<CardKinds, 'all'>;
  /** What a record comes to, without storing it: for an object that the watch may not have brought yet. */
  previewNode(record: NodeRecord, rules?: Iterable<TaintRuleRecord>): Node;
  previewPod(record: PodRecord): Pod;
  podNamed(namespace: string, name: string): Pod | undefined;
  /** The pods bound or assigned to a node, whether or not the node exists. */
  podsOn(nodeName: string): ReadonlySet<Pod>;
  gpuPodsOn(nodeName: string): ReadonlySet<Pod>;
}

/** How a later feature gathers pods into jobs. */
export interface Jobs {
  /** When the answer changes for the same record, the pod is to be marked dirty. */
  jobIdOf(record: PodRecord): string | null;
  /** Those of `role` and `rank` that differ. */
  changedPodFields(before: PodRecord, after: PodRecord): readonly string[];
  podsOf(jobId: string): readonly Pod[];
  /** Hears of each pod that has a `jobId`, before or after. */
  replacePod(before: Pod | null, after: Pod | null): void;
}

/** How a later feature hears of what no dirty key tells it. It must not read the index until its own key's turn. */
export interface Observer {
  replaceNode(before: Node | null, after: Node | null): void;
  /** Hears of each pod that has to do with cards, before or after. */
  replaceGpuPod(before: Pod | null, after: Pod | null): void;
}

/** Null until the cluster's first sync has finished. */
export function contentsOf({ data }: Cluster): ClusterContents | null {
  return data && data.derived(ClusterIndex);
}

/** What a node's pods have done to it since it was last derived. */
interface Occupancy {
  readonly requested: HostRequests;
  readonly touchesCards: boolean;
}

/**
 * Derives nodes and pods from their records. Its dirty keys are `node/NAME`, `pod/UID`, and `occupancy/NAME` for a node
 * whose pods have changed. The result depends only on which records are present, never on the order in which they came.
 */
export class ClusterIndex implements ClusterContents, Derived {
  readonly nodesByName = new Map<string, Node>();
  readonly nodesByUid = new Map<string, Node>();
  readonly podsByUid = new Map<string, Pod>();
  readonly gpuPods = new Set<Pod>();
  readonly podsWithProblems = new Set<Pod>();
  readonly dra: DraIndex;
  readonly capacity = new Tally();
  readonly cardKinds = new CardKinds();
  jobs: Jobs | null = null;
  observer: Observer | null = null;
  /** By the name of each node that has counted cards. */
  private readonly cardNamesByNode = new Map<string, CardNames>();
  /** What agents and exporters say outlasts its node, which may come again. */
  private readonly assignments = new Map<string, Assignments>();
  private readonly exported = new Map<string, readonly ExportedCard[]>();
  private readonly podsByHost = new Multimap<Pod>();
  private readonly gpuPodsByHost = new Multimap<Pod>();
  private readonly occupancies = new Map<string, Occupancy>();
  private readonly nodeRecords: Table<NodeRecord>;
  private readonly podRecords: Table<PodRecord>;
  private sortedNodeNames: string[] | null = null;

  constructor(
    private readonly tables: Tables,
    private readonly output: DerivedOutput,
  ) {
    this.nodeRecords = tables.of(NODES);
    this.podRecords = tables.of(PODS);
    this.dra = new DraIndex(tables);
  }

  get nodeNames(): readonly string[] {
    return (this.sortedNodeNames ??= [...this.nodesByName.keys()].sort());
  }

  podNamed(namespace: string, name: string): Pod | undefined {
    return this.podsByUid.get(this.podRecords.named(name, namespace)?.uid ?? '');
  }

  podsOn(nodeName: string): ReadonlySet<Pod> {
    return this.podsByHost.get(nodeName);
  }

  gpuPodsOn(nodeName: string): ReadonlySet<Pod> {
    return this.gpuPodsByHost.get(nodeName);
  }

  previewNode(record: NodeRecord, rules?: Iterable<TaintRuleRecord>): Node {
    const hardware = this.dra.hardwareOf(record, rules);
    return this.derive(hardware, undefined, this.cardNamesOf(hardware));
  }

  previewPod(record: PodRecord): Pod {
    return this.resolve(record, this.hostOf(record)?.hardware);
  }

  refresh(scope: string, key: string): void {
    if (scope === 'pod') this.refreshPod(key);
    else if (scope === 'occupancy') this.refreshOccupancy(key);
    else if (scope === 'node') this.refreshNode(key);
  }

  /** What a node's agent says. Null when it has none. */
  assign(nodeName: string, assignments: Assignments | null): void {
    this.setNames(this.assignments, nodeName, assignments);
  }

  /** What a node's exporter says. Null when it has none. */
  setExportedCards(nodeName: string, cards: readonly ExportedCard[] | null): void {
    this.setNames(this.exported, nodeName, cards);
  }

  private setNames<T>(byNode: Map<string, T>, nodeName: string, names: T | null): void {
    if (equal(names, byNode.get(nodeName) ?? null)) return;
    if (names) byNode.set(nodeName, names);
    else byNode.delete(nodeName);
    if (this.cardNamesByNode.has(nodeName)) this.output.markDirty(`node/${nodeName}`);
  }

  private cardNamesOf(hardware: Hardware): CardNames | undefined {
    const { name } = hardware.host;
    if (hardware.pools.length === 0) return undefined;
    return new CardNames(hardware, this.assignments.get(name), this.exported.get(name));
  }

  private hostOf(record: PodRecord): Node | undefined {
    const name = hostNameOf(record);
    return name === null ? undefined : this.nodesByName.get(name);
  }

  private resolve(record: PodRecord, hardware: Hardware | undefined): Pod {
    return resolvePod(
      record,
      this.jobs?.jobIdOf(record) ?? null,
      hardware,
      this.dra.claimsOf(record),
      hardware && this.cardNamesByNode.get(hardware.host.name),
      !hardware && this.tables.hidesNodes,
    );
  }

  private derive(
    hardware: Hardware,
    requested = requestedBy(this.podsOn(hardware.host.name)),
    cardNames = this.cardNamesByNode.get(hardware.host.name),
  ): Node {
    const { name } = hardware.host;
    const occupants = { pods: [...this.gpuPodsOn(name)], claims: this.dra.claimsOn(name), requested, cardNames };
    return deriveNode(hardware, occupants, this.nodesByName.get(name));
  }

  private refreshNode(name: string): void {
    const [known, record] = [this.nodesByName.get(name)?.record, this.nodeRecords.named(name)];
    if (known && known.uid !== record?.uid) {
      // The next node of this name may be another machine.
      this.exported.delete(name);
      this.setHost(name, undefined);
      // A fault that stands against that key ends with its next derivation.
      this.output.markDirty(`occupancy/${name}`);
    }
    if (record) this.setHost(name, record);
  }

  private setHost(name: string, record: NodeRecord | undefined): void {
    const hardware = record && this.dra.hardwareOf(record);
    const cardNames = hardware && this.cardNamesOf(hardware);
    if (cardNames) this.cardNamesByNode.set(name, cardNames);
    else this.cardNamesByNode.delete(name);
    const replaced = [...this.podsOn(name)]
      .filter((pod) => pod.vendors.length > 0 || pod.record.claims.length > 0)
      .map((pod) => [pod, this.resolve(pod.record, hardware)] as const);
    for (const [before, after] of replaced) this.indexPod(before, after);
    this.setNode(this.nodesByName.get(name) ?? null, hardware ? this.derive(hardware) : null);
    for (const [before, after] of replaced) this.output.announce(() => podChanges(before, after));
  }

  private refreshPod(uid: string): void {
    const record = this.podRecords.byUid.get(uid);
    const [before, after] = [this.podsByUid.get(uid) ?? null, record ? this.previewPod(record) : null];
    this.indexPod(before, after);
    const [from, to] = [before && this.hostOf(before.record), after && this.hostOf(after.record)];
    if (from) this.occupy(from, before, from === to ? after : null);
    if (to && to !== from) this.occupy(to, null, after);
    this.output.announce(() =>
      podChanges(before, after, (before && after && this.jobs?.changedPodFields(before.record, after.record)) ?? NONE),
    );
  }

  /** Notes a change to one of a node's pods, so that the node is derived once for all those of a slice. */
  private occupy(node: Node, before: Pod | null, after: Pod | null): void {
    const { name } = node.record;
    const touchesCards = Boolean(before?.charges.length) || Boolean(after?.charges.length);
    if (!touchesCards && requestsOf(before) === requestsOf(after)) return;
    const earlier = this.occupancies.get(name);
    this.occupancies.set(name, {
      requested: requestedAfter((earlier ?? node).requested, before, after) ?? requestedBy(this.podsOn(name)),
      touchesCards: touchesCards || (earlier?.touchesCards ?? false),
    });
    this.output.markDirty(`occupancy/${name}`);
  }

  private refreshOccupancy(name: string): void {
    const [node, occupancy] = [this.nodesByName.get(name), this.occupancies.get(name)];
    if (!node || !occupancy) return;
    const { id, record, hardware, devices, groups, capacity, problems } = node;
    const { requested, touchesCards } = occupancy;
    this.setNode(
      node,
      touchesCards
        ? this.derive(hardware, requested)
        : { id, record, hardware, requested, devices, groups, capacity, problems },
    );
  }

  private setNode(before: Node | null, after: Node | null): void {
    if (!before || !after) this.sortedNodeNames = null;
    this.cardKinds.replace(before?.groups, after?.groups);
    if (before) {
      this.capacity.add(before.capacity, -1);
      this.occupancies.delete(before.record.name);
    }
    if (after) {
      this.capacity.add(after.capacity);
      this.nodesByName.set(after.record.name, after);
      this.nodesByUid.set(after.record.uid, after);
    } else if (before) {
      this.nodesByName.delete(before.record.name);
      if (this.nodesByUid.get(before.record.uid) === before) this.nodesByUid.delete(before.record.uid);
    }
    this.output.announce(() => nodeChanges(before, after));
    this.observer?.replaceNode(before, after);
  }

  private indexPod(before: Pod | null, after: Pod | null): void {
    this.podsByHost.replace(before, after, hostKeysOf);
    const [was, is] = [before && isGpuPod(before) ? before : null, after && isGpuPod(after) ? after : null];
    this.gpuPodsByHost.replace(was, is, hostKeysOf);
    if (was ?? is) this.observer?.replaceGpuPod(was, is);
    if (before) {
      if (!after) this.podsByUid.delete(before.record.uid);
      if (isGpuPod(before)) this.gpuPods.delete(before);
      if (before.problems.length > 0) this.podsWithProblems.delete(before);
    }
    if (after) {
      this.podsByUid.set(after.record.uid, after);
      if (isGpuPod(after)) this.gpuPods.add(after);
      if (after.problems.length > 0) this.podsWithProblems.add(after);
    }
    if (before?.jobId ?? after?.jobId) this.jobs?.replacePod(before, after);
  }
}

function hostKeysOf({ record }: Pod): string[] {
  const name = hostNameOf(record);
  return name === null ? [] : [name];
}
