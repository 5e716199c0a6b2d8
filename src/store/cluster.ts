import { setMaxListeners } from 'node:events';
import { every } from '../base/clock.js';
import { equal, NONE } from '../base/values.js';
import { ApiError, type ClusterApi, type Resource } from '../kube/cluster-api.js';
import { withDeadline } from '../kube/deadline.js';
import { ChangeGate } from './change-gate.js';
import type { ChangeLog } from './change-log.js';
import { ClusterStore, type ClusterData, type DataOptions } from './cluster-data.js';
import { ClusterHealth, type ClusterState, type Tracker } from './cluster-health.js';
import { Follower, type StaleFeature } from './follower.js';
import type { Problem } from './problem.js';
import type { Watch } from './watch.js';

export interface ClusterSource {
  readonly name: string;
  readonly api: ClusterApi;
  readonly simulated?: boolean;
  /** The ids of optional kinds that are not to be read, as if the server did not have them. */
  readonly skippedKinds?: readonly string[] | undefined;
  /** Hears that an optional kind is forbidden. It returns true if it tells of that itself, so that it is no problem. */
  readonly excuses?: (kind: Resource) => boolean;
  /** Whether nodes have turned out to be forbidden, and are read as none. */
  readonly hidesNodes?: () => boolean;
  /** Set for a source that never changes. */
  readonly snapshot?: { readonly takenAt: number | null; readonly problems: readonly Problem[] };
}

/** What any caller who may know of a cluster may know. It is all that resolvers get of one. */
export interface ClusterStatus {
  readonly name: string;
  readonly simulated: boolean;
  readonly kubernetesVersion: string | null;
  /** The first sync has finished. */
  readonly synced: boolean;
  readonly state: ClusterState;
  readonly stateMessage: string | null;
  /** How far it is behind, when that is the only reason that it is STALE. Its API server can then still be asked. */
  readonly behindMs: number | null;
  readonly lastContactAt: number | null;
  readonly staleFeatures: readonly StaleFeature[];
}

/** A cluster, for reading, with no caller's rights applied. */
export interface Cluster extends ClusterStatus {
  /** The UID of `kube-system` at the start. Undefined when it could not be read, and null when the source has none. */
  readonly identity: string | null | undefined;
  /** The problems that are no one object's, such as a missing permission. */
  readonly problems: readonly Problem[];
  readonly watches: readonly Readonly<Watch>[];
  /** Null until the first sync has finished. */
  readonly data: ClusterData | null;
}

export interface ClusterOptions extends DataOptions {
  readonly log: ChangeLog;
  readonly random: () => number;
  readonly watchSeconds?: number | undefined;
  /** Called when a cluster's state, or the reason for it, changes. */
  readonly onStateChange: (cluster: Cluster) => void;
  /** Called with anything else that an operator should hear, once. */
  readonly onNotice: (cluster: string, message: string) => void;
}

const PROBE_DEADLINE_MS = 5_000;
const BEAT_MS = 500;

/** Follows one cluster from its construction until `stop`. */
export class WatchedCluster implements Cluster {
  readonly name: string;
  readonly simulated: boolean;
  kubernetesVersion: string | null = null;
  staleFeatures: readonly StaleFeature[] = NONE;
  identity: string | null | undefined;
  /** Resolves once the first sync has finished or failed. */
  readonly settled: Promise<void>;
  /** For inputs other than the API server, such as agents, which write to a feature's derived state. */
  readonly store: ClusterStore;
  readonly gate: ChangeGate;

  private readonly health = new ClusterHealth(() => this.onHealthChange());
  private readonly stopping = new AbortController();
  private readonly inputProblems = new Map<string, Problem>();
  private readonly follower: Follower;
  private readonly probing: Promise<void>;
  private readonly stopBeating: (() => void) | null;
  /** Whether listeners were last told that it is behind. */
  private toldBehind = false;
  private kindProblems: readonly Problem[] = NONE;
  private contactAt: number | null = null;
  private visible = false;
  private settle = (): void => {};
  private onFirstContact = (): void => {};

  /** `onSynced` is called at the end of the first sync, before anything else hears of it. */
  constructor(
    private readonly source: ClusterSource,
    private readonly options: ClusterOptions,
    private readonly onSynced: (cluster: WatchedCluster) => void,
  ) {
    const { name, api, simulated = false, snapshot } = source;
    // Discovery asks about every group and version at once, and each call listens for the end.
    setMaxListeners(0, this.stopping.signal);
    this.name = name;
    this.simulated = simulated;
    this.settled = new Promise((resolve) => (this.settle = resolve));
    this.gate = new ChangeGate(name, options.log);
    this.store = new ClusterStore(name, this.gate, options, {
      takenAt: snapshot?.takenAt,
      hidesNodes: source.hidesNodes,
      onStaleInput: () => this.reviewKinds(),
    });
    this.probing = this.probe(this.health.track());
    this.follower = new Follower({
      ...options,
      kinds: options.kinds.filter(({ id }) => !source.skippedKinds?.includes(id)),
      excuses: source.excuses,
      cluster: name,
      api,
      store: this.store,
      health: this.health,
      listOnly: snapshot !== undefined,
      signal: this.stopping.signal,
      onContact: () => {
        this.contactAt = options.clock.now();
        this.onFirstContact();
      },
      onChange: () => this.reviewKinds(),
    });
    this.stopBeating = snapshot ? null : every(options.clock, BEAT_MS, () => this.beat());
  }

  get synced(): boolean {
    return this.health.synced;
  }

  get state(): ClusterState {
    if (this.behindMs !== null) return 'STALE';
    return this.source.snapshot && this.health.state === 'LIVE' ? 'SNAPSHOT' : this.health.state;
  }

  get stateMessage(): string | null {
    const { behindMs } = this;
    if (behindMs !== null) return `gpugraph is ${Math.round(behindMs / 1000)} s behind the API server.`;
    return this.state === 'SNAPSHOT' ? 'It was read from a file, and does not change.' : this.health.message;
  }

  get behindMs(): number | null {
    return this.health.state === 'LIVE' ? (this.follower.furthestBehind()?.lagMs ?? null) : null;
  }

  get lastContactAt(): number | null {
    if (this.source.snapshot) return this.source.snapshot.takenAt;
    return this.follower.furthestBehind()?.lastContactAt ?? this.contactAt;
  }

  get problems(): Problem[] {
    const problems = [...(this.source.snapshot?.problems ?? []), ...this.kindProblems, ...this.inputProblems.values()];
    const { size } = this.store.faulty;
    // The objects are named only in the log, since not everyone who sees this problem may see them.
    const message = `gpugraph failed to work out ${size} of the objects, so they and their totals may be wrong. Its log has the cause.`;
    return size === 0 ? problems : [{ kind: 'Gateway', namespace: null, name: 'gpugraph', message }, ...problems];
  }

  get watches(): Watch[] {
    return this.source.snapshot ? [] : this.follower.watches;
  }

  get data(): ClusterData | null {
    return this.health.synced ? this.store : null;
  }

  /** Puts the failure of an input, such as Prometheus, among the problems, or with null takes it away. */
  setInputProblem(name: string, message: string | null): void {
    if (message === null) this.inputProblems.delete(name);
    else this.inputProblems.set(name, { kind: 'Input', namespace: null, name, message });
  }

  /** Reads, from now on, the kinds that its source skipped, but for `stillSkipped`. Resolves once they have been read. */
  async readAllBut(stillSkipped: readonly string[]): Promise<void> {
    if (this.synced) await this.follower.include(this.options.kinds.filter(({ id }) => !stillSkipped.includes(id)));
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    this.stopBeating?.();
    this.store.alarms.stop();
    this.onFirstContact();
    await Promise.all([this.probing, this.follower.stopReflectors(), this.store.queue.drained]);
  }

  /** Stops for good, in a fleet that goes on without it. */
  retire(): void {
    if (this.visible) this.options.log.append({ reset: this.name });
    this.gate.close();
    void this.stop();
  }

  private onHealthChange(): void {
    const firstSync = this.health.synced && !this.visible && !this.stopping.signal.aborted;
    if (firstSync) this.onSynced(this);
    if (this.state !== 'SYNCING') this.settle();
    if (this.stopping.signal.aborted) return;
    if (firstSync) {
      this.visible = true;
      this.gate.open();
    } else if (this.health.state === 'LIVE' && !this.source.snapshot) {
      // A server that was away may have been upgraded.
      void this.fetchVersion();
      this.follower.discoverSoon();
    }
    this.announceState();
  }

  private beat(): void {
    // A reader may have seen it stale since the last beat, and must then hear of its recovery.
    this.reviewLag();
    this.follower.beat();
    this.reviewLag();
  }

  /** Tells of falling behind and of catching up, and not of each change in the figure. */
  private reviewLag(): void {
    if (this.toldBehind !== (this.behindMs !== null)) this.announceState();
    else if (this.staleFeatures.length > 0 || this.watches.some(({ behind }) => behind)) this.reviewKinds();
  }

  private announceState(): void {
    this.toldBehind = this.behindMs !== null;
    this.reviewKinds();
    this.options.log.wakeAll();
    this.options.onStateChange(this);
  }

  /** Takes the follower's report, and tells of what is new in it. */
  private reviewKinds(): void {
    const { problems, news, ...ofKinds } = this.follower.report(this.health.state === 'LIVE' && this.behindMs === null);
    const ofInputs = [...this.store.staleInputs].map(([name, message]) => ({ cluster: this.name, name, message }));
    const staleFeatures = [...ofKinds.staleFeatures, ...ofInputs];
    for (const message of news) this.options.onNotice(this.name, message);
    this.kindProblems = problems;
    if (equal(staleFeatures, this.staleFeatures)) return;
    this.staleFeatures = staleFeatures;
    this.options.log.wakeAll();
  }

  /** Learns what kind of cluster this is. That is part of the first sync, but cannot fail it. */
  private async probe(tracker: Tracker): Promise<void> {
    const contact = new Promise<void>((resolve) => (this.onFirstContact = resolve));
    // A list may take a minute, so only this small call can tell soon that a server is not answering at all.
    const failure = await this.fetchVersion();
    if (failure?.failure === 'unavailable' && this.contactAt === null && this.state === 'SYNCING')
      tracker.report(failure.message);
    await contact;
    tracker.report(null);
    if (failure) await this.fetchVersion();
    this.identity = await this.ask('get namespaces', (signal) => this.source.api.identity(signal)).catch(
      () => undefined,
    );
    await this.follower.discover();
    tracker.begin();
    await this.follower.run();
  }

  private async fetchVersion(): Promise<ApiError | null> {
    try {
      this.kubernetesVersion = await this.ask('get /version', (signal) => this.source.api.version(signal));
      return null;
    } catch (error) {
      return error instanceof ApiError ? error : null;
    }
  }

  private ask<T>(action: string, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const limits = { clock: this.options.clock, ms: PROBE_DEADLINE_MS, signal: this.stopping.signal, action };
    return withDeadline(limits, ({ signal }) => call(signal));
  }
}
