import { compareText } from '../model/values.js';
import type { ChangeLog } from './change-log.js';
import { WatchedCluster, type Cluster, type ClusterOptions, type ClusterSource } from './cluster.js';

/** Every cluster that this process follows, and what has changed in them. */
export interface Fleet {
  /** By name. */
  readonly clusters: readonly Cluster[];
  readonly log: ChangeLog;
}

export interface RunningFleet extends Fleet {
  /** Resolves once every cluster's first sync has finished or failed. */
  readonly settled: Promise<unknown>;
  stop(): Promise<void>;
}

export function startFleet(sources: readonly ClusterSource[], options: ClusterOptions): RunningFleet {
  const clusters = sources
    .map((source) => new WatchedCluster(source, options))
    .sort((a, b) => compareText(a.name, b.name));
  return {
    clusters,
    log: options.log,
    settled: Promise.all(clusters.map((cluster) => cluster.settled)),
    async stop() {
      await Promise.all(clusters.map((cluster) => cluster.stop()));
    },
  };
}

/** At least one cluster has synced, and the rest have synced or failed. */
export function isReady({ clusters }: Fleet): boolean {
  return clusters.some(({ contents }) => contents !== null) && clusters.every(({ state }) => state !== 'SYNCING');
}

/** The clusters whose part of an answer may be old or missing. A snapshot is as current as it ever claimed to be. */
export function staleClusterNames({ clusters }: Fleet): string[] {
  return clusters.filter(({ state }) => state !== 'LIVE' && state !== 'SNAPSHOT').map(({ name }) => name);
}
