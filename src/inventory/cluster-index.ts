import { Tally, type Capacity } from '../model/capacity.js';
import type { Node, NodeRecord } from '../model/node.js';
import { hostNameOf, isGpuPod, type Pod, type PodRecord } from '../model/pod.js';
import { nodeChanges, podChanges, type Change } from './change.js';
import { deriveNode, requestedBy } from './derive-node.js';
import { resolvePod } from './resolve-pod.js';

/** One cluster's current state, for reading. */
export interface ClusterContents {
  readonly nodesByName: ReadonlyMap<string, Node>;
  readonly nodesByUid: ReadonlyMap<string, Node>;
  readonly podsByUid: ReadonlyMap<string, Pod>;
  readonly gpuPods: ReadonlySet<Pod>;
  readonly podsWithProblems: ReadonlySet<Pod>;
  /** A running total: copy it to keep it. */
  readonly capacity: Capacity;
  podNamed(namespace: string, name: string): Pod | undefined;
  /** The pods bound or assigned to a node, whether or not the node exists. */
  podsOn(nodeName: string): ReadonlySet<Pod>;
}

const NO_PODS: ReadonlySet<Pod> = new Set();

/**
 * The one writer of a cluster's state. Each write derives again the node that it touches, and nothing else, so the
 * state depends only on which records are present and never on the order in which they came.
 */
export class ClusterIndex implements ClusterContents {
  readonly nodesByName = new Map<string, Node>();
  readonly nodesByUid = new Map<string, Node>();
  readonly podsByUid = new Map<string, Pod>();
  readonly gpuPods = new Set<Pod>();
  readonly podsWithProblems = new Set<Pod>();
  readonly capacity = new Tally();
  private readonly podsByNamespace = new Map<string, Map<string, Pod>>();
  private readonly podsByHost = new Map<string, Set<Pod>>();

  /** Receives every change. While it is null, changes are not even worked out. */
  onChange: ((change: Change) => void) | null = null;

  podNamed(namespace: string, name: string): Pod | undefined {
    return this.podsByNamespace.get(namespace)?.get(name);
  }

  podsOn(nodeName: string): ReadonlySet<Pod> {
    return this.podsByHost.get(nodeName) ?? NO_PODS;
  }

  putNode(record: NodeRecord): void {
    // The same name under a new UID is another object.
    const namesake = this.nodesByName.get(record.name);
    if (namesake && namesake.record.uid !== record.uid) this.removeNode(namesake.record.uid);
    if (this.nodesByUid.get(record.uid)?.record.name !== record.name) this.removeNode(record.uid);
    this.setHost(record.name, record);
  }

  removeNode(uid: string): void {
    const node = this.nodesByUid.get(uid);
    if (node) this.setHost(node.record.name, undefined);
  }

  putPod(record: PodRecord): void {
    const namesake = this.podNamed(record.namespace, record.name);
    if (namesake && namesake.record.uid !== record.uid) this.removePod(namesake.record.uid);
    this.setPod(this.podsByUid.get(record.uid) ?? null, resolvePod(record, this.hostOf(record)?.record));
  }

  removePod(uid: string): void {
    this.setPod(this.podsByUid.get(uid) ?? null, null);
  }

  private hostOf(record: PodRecord): Node | undefined {
    const name = hostNameOf(record);
    return name === null ? undefined : this.nodesByName.get(name);
  }

  private setHost(name: string, record: NodeRecord | undefined): void {
    const replaced = [...this.podsOn(name)]
      .filter((pod) => isGpuPod(pod.record))
      .map((pod) => [pod, resolvePod(pod.record, record)] as const);
    for (const [before, after] of replaced) this.indexPod(before, after);
    this.setNode(this.nodesByName.get(name) ?? null, record ? deriveNode(record, [...this.podsOn(name)]) : null);
    for (const [before, after] of replaced) this.announce(() => podChanges(before, after));
  }

  private setPod(before: Pod | null, after: Pod | null): void {
    this.indexPod(before, after);
    this.announce(() => podChanges(before, after));

    const touchesCards = [before, after].some((pod) => pod && pod.allocations.length > 0);
    for (const node of new Set([before, after].map((pod) => pod && this.hostOf(pod.record)))) {
      if (!node) continue;
      const pods = this.podsOn(node.record.name);
      this.setNode(node, touchesCards ? deriveNode(node.record, [...pods]) : { ...node, requested: requestedBy(pods) });
    }
  }

  private setNode(before: Node | null, after: Node | null): void {
    if (before) this.capacity.add(before.capacity, -1);
    if (after) {
      this.capacity.add(after.capacity);
      this.nodesByName.set(after.record.name, after);
      this.nodesByUid.set(after.record.uid, after);
    } else if (before) {
      this.nodesByName.delete(before.record.name);
      this.nodesByUid.delete(before.record.uid);
    }
    this.announce(() => nodeChanges(before, after));
  }

  private indexPod(before: Pod | null, after: Pod | null): void {
    if (before) {
      const { uid, namespace, name } = before.record;
      this.podsByUid.delete(uid);
      this.gpuPods.delete(before);
      this.podsWithProblems.delete(before);
      deleteNested(this.podsByNamespace, namespace, name);
      deleteNested(this.podsByHost, hostNameOf(before.record), before);
    }
    if (after) {
      const { uid, namespace, name } = after.record;
      const host = hostNameOf(after.record);
      this.podsByUid.set(uid, after);
      if (isGpuPod(after.record)) this.gpuPods.add(after);
      if (after.problems.length > 0) this.podsWithProblems.add(after);
      this.podsByNamespace.set(
        namespace,
        (this.podsByNamespace.get(namespace) ?? new Map<string, Pod>()).set(name, after),
      );
      if (host !== null) this.podsByHost.set(host, (this.podsByHost.get(host) ?? new Set<Pod>()).add(after));
    }
  }

  private announce(changes: () => readonly Change[]): void {
    if (this.onChange) for (const change of changes()) this.onChange(change);
  }
}

/** Drops an inner collection with its last member, so that short-lived names leave nothing behind. */
function deleteNested<Member>(
  outer: Map<string, { delete(member: Member): boolean; size: number }>,
  key: string | null,
  member: Member,
): void {
  if (key === null) return;
  const inner = outer.get(key);
  inner?.delete(member);
  if (inner?.size === 0) outer.delete(key);
}
