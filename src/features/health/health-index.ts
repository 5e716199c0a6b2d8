import { Multimap } from '../../base/multimap.js';
import { equal, NONE } from '../../base/values.js';
import type { EntityChange } from '../../store/change-log.js';
import type { ClusterData, Derived, DerivedOutput } from '../../store/cluster-data.js';
import { ClusterIndex, type Observer } from '../cards/derive/cluster-index.js';
import type { Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import { internData } from '../cards/providers/interning.js';
import type { CardError } from './card-error.js';
import { issuesOf, podsShowSigns, showsSigns } from './derive/issues.js';
import { changedIssueFields } from './fields.js';
import type { Issue } from './model.js';
import { Moment } from './sources/moment.js';
import { Peers } from './sources/peers.js';
import { isRejected } from './sources/rejections.js';

/** As users see it in `staleFeatures`. */
export const CARD_ERRORS = 'card errors';

/**
 * Works out a cluster's issues, a node at a time. It follows the dirty keys of nodes, and has `health/NAME` for what only
 * it reads. No caller's rights have been applied to it.
 */
export class HealthIndex implements Derived, Observer {
  private readonly issues = new Map<string, Issue>();
  private readonly byNode = new Map<string, readonly Issue[]>();
  private readonly byJob = new Multimap<Issue>();
  private readonly errors = new Map<string, readonly CardError[]>();
  /** By node, the pods that its kubelet has refused. */
  private readonly rejected = new Multimap<Pod>();
  private readonly peers = new Peers();
  private readonly cards: ClusterIndex;

  constructor(
    data: ClusterData,
    private readonly output: DerivedOutput,
  ) {
    this.cards = data.derived(ClusterIndex);
    this.cards.observer = this;
  }

  get byId(): ReadonlyMap<string, Issue> {
    return this.issues;
  }

  on(nodeName: string): readonly Issue[] {
    return this.byNode.get(nodeName) ?? NONE;
  }

  hitting(jobId: string): ReadonlySet<Issue> {
    return this.byJob.get(jobId);
  }

  /** What a node's exporter reports, in any order. It is kept until it is replaced, or taken away with null. */
  setCardErrors(nodeName: string, errors: readonly CardError[] | null): void {
    if (equal(errors ?? NONE, this.errors.get(nodeName) ?? NONE)) return;
    if (errors?.length) this.errors.set(nodeName, errors);
    else this.errors.delete(nodeName);
    this.output.markDirty(`health/${nodeName}`);
  }

  /** Says in sentences why the exporters' errors are old or unread, or with null that they are current. Any caller sees it. */
  setErrorsProblem(message: string | null): void {
    this.output.setStale(CARD_ERRORS, message);
  }

  replaceNode(before: Node | null, after: Node | null): void {
    const suspects = this.peers.replace(before, after);
    if (suspects.length > 0) this.output.markAllDirty(new Set(suspects.map((name) => `health/${name}` as const)));
  }

  replaceGpuPod(before: Pod | null, after: Pod | null): void {
    const hostsOf = ({ record }: Pod): readonly string[] => (record.nodeName === null ? NONE : [record.nodeName]);
    const [was, is] = [before && isRejected(before) ? before : null, after && isRejected(after) ? after : null];
    if (was ?? is) this.rejected.replace(was, is, hostsOf);
    // Beside rejected pods, even one that holds nothing matters: it may show that the kubelet admits pods again.
    for (const name of [before?.record.nodeName, after?.record.nodeName])
      if (name && (was || this.rejected.get(name).size > 0)) this.output.markDirty(`health/${name}`);
  }

  refresh(scope: string, key: string): void {
    if (scope === 'node' || scope === 'health' || (scope === 'occupancy' && this.followsPods(key)))
      this.refreshNode(key);
  }

  private followsPods(name: string): boolean {
    const node = this.cards.nodesByName.get(name);
    return node !== undefined && (this.byNode.has(name) || podsShowSigns(node, this.cards.gpuPodsOn(name)));
  }

  private refreshNode(name: string): void {
    const node = this.cards.nodesByName.get(name);
    const [gpuPods, errors] = [this.cards.gpuPodsOn(name), this.errors.get(name) ?? NONE];
    const ofPeers = node ? this.peers.findingsOf(node) : NONE;
    const isSuspect = errors.length + ofPeers.length + this.rejected.get(name).size > 0;
    const moment = node && (isSuspect || showsSigns(node, gpuPods)) ? new Moment(this.output.now()) : null;
    this.replace(name, node && moment ? issuesOf({ node, gpuPods, errors, ofPeers }, moment) : NONE);
    this.output.markDirtyAt(`health/${name}`, moment?.expiresAt ?? null);
  }

  private replace(nodeName: string, issues: readonly Issue[]): void {
    const known = this.on(nodeName);
    if (known.length + issues.length === 0) return;
    if (issues.length > 0) this.byNode.set(nodeName, issues);
    else this.byNode.delete(nodeName);
    for (const before of known) if (!issues.some(({ id }) => id === before.id)) this.replaceIssue(before, null);
    for (const after of issues) this.replaceIssue(this.issues.get(after.id) ?? null, after);
  }

  private replaceIssue(before: Issue | null, after: Issue | null): void {
    if (after) this.issues.set(after.id, after);
    else if (before) this.issues.delete(before.id);
    this.byJob.replace(before, after, ({ jobIds }) => jobIds);
    this.output.announce((): readonly EntityChange[] => {
      const fields = before && after ? internData(changedIssueFields(before, after)) : NONE;
      return before && after && fields.length === 0
        ? NONE
        : [{ type: 'HealthIssue', scope: 'gpu', before, after, fields }];
    });
  }
}
