import type { Clock } from '../kube/clock.js';
import { NODES, PODS, type ClusterApi, type Resource } from '../kube/cluster-api.js';
import { withDeadline } from '../kube/deadline.js';
import type { RawObject } from '../kube/objects.js';
import { startReflector } from '../kube/reflector.js';
import type { ProviderSettings } from '../providers/provider.js';
import type { ChangeLog } from './change-log.js';
import { ClusterHealth, type ClusterState } from './cluster-health.js';
import { ClusterIndex, type ClusterContents } from './cluster-index.js';
import { tableStore, type Table } from './table-store.js';
import { nodeTable, podTable } from './tables.js';

export interface ClusterSource {
  readonly name: string;
  readonly api: ClusterApi;
  readonly origin: 'live' | 'simulated';
}

/** A cluster, for reading. */
export interface Cluster {
  readonly name: string;
  readonly simulated: boolean;
  readonly kubernetesVersion: string | null;
  readonly state: ClusterState;
  readonly stateMessage: string | null;
  readonly lastContactAt: number | null;
  /** Null until the first sync has finished. */
  readonly contents: ClusterContents | null;
}

export interface ClusterOptions {
  readonly settings: ProviderSettings;
  readonly log: ChangeLog;
  readonly clock: Clock;
  readonly random: () => number;
  /** Called when a cluster's state, or the reason for it, changes. */
  readonly onStateChange: (cluster: Cluster) => void;
}

const VERSION_DEADLINE_MS = 5_000;
/** A changed object makes about this many entries in the log: itself, its node and some cards. */
const ENTRIES_PER_OBJECT = 4;

/** Follows one cluster from its construction until `stop`. */
export class WatchedCluster implements Cluster {
  readonly name: string;
  readonly simulated: boolean;
  kubernetesVersion: string | null = null;
  /** Resolves once the first sync has finished or failed. */
  readonly settled: Promise<unknown>;

  private readonly index = new ClusterIndex();
  private readonly health: ClusterHealth;
  private readonly reflectors: { stop(): Promise<void> }[];
  private readonly stopping = new AbortController();
  /** Why changes are not being logged one by one. The first sync is such a reason. */
  private readonly mutedBy = new Set<unknown>(['first sync']);

  constructor(
    private readonly source: ClusterSource,
    private readonly options: ClusterOptions,
  ) {
    this.name = source.name;
    this.simulated = source.origin === 'simulated';
    let settle: (value?: unknown) => void;
    this.settled = Promise.all([new Promise((resolve) => (settle = resolve)), this.fetchVersion()]);
    this.health = new ClusterHealth(options.clock, () => {
      // A server that was away may have been upgraded.
      if (this.state === 'LIVE') void this.fetchVersion();
      if (this.health.synced) this.unmute('first sync');
      settle();
      options.onStateChange(this);
    });
    this.reflectors = [
      this.reflect(NODES, nodeTable(this.index, source.name, options.settings)),
      this.reflect(PODS, podTable(this.index, source.name, options.settings)),
    ];
  }

  get state(): ClusterState {
    return this.health.state;
  }

  get stateMessage(): string | null {
    return this.health.message;
  }

  get lastContactAt(): number | null {
    return this.health.lastContactAt;
  }

  get contents(): ClusterContents | null {
    return this.health.synced ? this.index : null;
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await Promise.all(this.reflectors.map((reflector) => reflector.stop()));
  }

  private reflect<Raw extends RawObject, Kept>(resource: Resource, table: Table<Raw, Kept>): { stop(): Promise<void> } {
    const { clock, random, log } = this.options;
    const store = tableStore(table, async (size, write) => {
      if (size * ENTRIES_PER_OBJECT > log.capacity) this.mute(table);
      await write().finally(() => this.unmute(table));
    });
    return startReflector({ api: this.source.api, resource, store, listener: this.health.track(), clock, random });
  }

  private mute(reason: unknown): void {
    this.mutedBy.add(reason);
    this.index.onChange = null;
  }

  /** One marker stands for all that happened while muted. It comes last, so whoever reads again sees all of it. */
  private unmute(reason: unknown): void {
    if (!this.mutedBy.delete(reason) || this.mutedBy.size > 0) return;
    const { log } = this.options;
    log.append({ kind: 'reset', cluster: this.name });
    this.index.onChange = (change) => log.append(change);
  }

  /** The version is a nicety, so failing to get it is not the cluster's failure. */
  private async fetchVersion(): Promise<void> {
    const limits = {
      clock: this.options.clock,
      ms: VERSION_DEADLINE_MS,
      signal: this.stopping.signal,
      action: 'get /version',
    };
    const version = await withDeadline(limits, ({ signal }) => this.source.api.version(signal)).catch(() => null);
    this.kubernetesVersion = version ?? this.kubernetesVersion;
  }
}
