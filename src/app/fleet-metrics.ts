import { setImmediate as nextTurn } from 'node:timers/promises';
import { Counter, Gauge, type Registry } from 'prom-client';
import type { Cluster } from '../store/cluster.js';
import { CLUSTER_STATES } from '../store/cluster-health.js';
import type { Fleet } from '../store/fleet.js';
import { problemsOf } from '../features/cards/problems.js';
import { groupBy } from '../base/values.js';
import type { Work } from '../query/work.js';
import { clusterUidOf } from './cluster-uid.js';

export type Sample = readonly [labels: Record<string, string>, value: number];

/** These take about a millisecond to write out. */
const FEW_SERIES = 100;

/** Work is for samples that take long to work out. It runs in later turns, so it must have a copy of what it reads. */
export type Reading = Sample[] | Work<Sample[]>;

type Register = (name: string, help: string, labelNames: string[], read: (cluster: Cluster) => Reading) => void;

/** Gives the way to register a metric that is read off the clusters at each scrape. */
export function clusterMetrics(fleet: Fleet, registry: Registry): Register {
  return (name, help, labelNames, read) => {
    const metric = new (name.endsWith('_total') ? Counter : Gauge)({
      name,
      help,
      labelNames: ['cluster', 'gpu_cluster', 'gpu_cluster_uid', ...labelNames],
      registers: [registry],
      async collect() {
        // All metrics are read at one instant. Writing them out takes far longer, so large ones take turns at it.
        const begun = fleet.clusters.map((cluster) => ({ own: labelsOf(cluster), reading: read(cluster) }));
        const readings = await Promise.all(
          begun.map(async ({ own, reading }) => ({ own, samples: await samplesIn(reading, registry) })),
        );
        if (readings.reduce((sum, { samples }) => sum + samples.length, 0) > FEW_SERIES) await turnOf(registry);
        metric.reset();
        for (const { own, samples } of readings)
          for (const [labels, value] of samples) metric.inc(Object.assign({}, own, labels), value);
      },
    }) as Gauge;
  };
}

/** A scrape reads all metrics before any promise settles, so they share one reading of each source, and agree. */
export function oncePerScrape<Source, T>(read: (source: Source) => T): (source: Source) => T {
  const readings = new Map<Source, T>();
  return (source) => {
    if (readings.size === 0) queueMicrotask(() => readings.clear());
    if (!readings.has(source)) readings.set(source, read(source));
    return readings.get(source) as T;
  };
}

async function samplesIn(reading: Reading, registry: Registry): Promise<Sample[]> {
  if (Array.isArray(reading)) return reading;
  for (;;) {
    await turnOf(registry);
    const step = reading.next();
    if (step.done) return step.value;
  }
}

const lastTurns = new WeakMap<Registry, Promise<void>>();

/** Resolves in a turn of the event loop that no other metric of the registry has. */
function turnOf(registry: Registry): Promise<void> {
  const turn = Promise.resolve(lastTurns.get(registry)).then(() => nextTurn());
  lastTurns.set(registry, turn);
  return turn;
}

/** Stores overwrite `cluster` with their own name for it, and two installations can have one name. */
function labelsOf(cluster: Cluster): Record<string, string> {
  const uid = clusterUidOf(cluster);
  return { cluster: cluster.name, gpu_cluster: cluster.name, ...(uid !== null && { gpu_cluster_uid: uid }) };
}

export function registerFleetMetrics(fleet: Fleet, registry: Registry): void {
  const register = clusterMetrics(fleet, registry);
  register('gpugraph_cluster_state', "1 for the cluster's state, and 0 for the others.", ['state'], (cluster) =>
    CLUSTER_STATES.map((state) => [{ state }, Number(state === cluster.state)]),
  );
  register('gpugraph_feature_stale', '1 for a feature that is stale in a live cluster.', ['feature'], (cluster) =>
    cluster.staleFeatures.map(({ name }) => [{ feature: name }, 1]),
  );
  register('gpugraph_watch_up', 'Whether the resource is being kept current.', ['resource'], ({ watches }) =>
    watches.map(({ resource, current }) => [{ resource }, Number(current)]),
  );
  register(
    'gpugraph_watch_age_seconds',
    'Time since the API server was last heard from about the resource.',
    ['resource'],
    ({ watches }) =>
      watches.flatMap(({ resource, lastContactAt }) =>
        lastContactAt === null ? [] : [[{ resource }, Math.max(0, fleet.clock.now() - lastContactAt) / 1000]],
      ),
  );
  register(
    'gpugraph_watch_lag_seconds',
    'How far what is served of the resource is behind the API server.',
    ['resource'],
    ({ watches }) => watches.flatMap(({ resource, lagMs }) => (lagMs === null ? [] : [[{ resource }, lagMs / 1000]])),
  );
  register('gpugraph_watch_relists_total', 'Whole lists after the first.', ['resource'], ({ watches }) =>
    watches.map(({ resource, lists }) => [{ resource }, Math.max(0, lists - 1)]),
  );
  register('gpugraph_watch_failures_total', 'Lists and watches that failed.', ['resource', 'reason'], ({ watches }) =>
    watches.flatMap(({ resource, failures }) =>
      [...failures].map(([reason, count]): Sample => [{ resource, reason }, count]),
    ),
  );
  register('gpugraph_problems', 'Entries in Cluster.problems.', ['kind'], (cluster) => {
    const byKind = groupBy(problemsOf(cluster), ({ kind }) => kind);
    return [...new Set(['Node', 'Pod', ...byKind.keys()])].map((kind) => [{ kind }, byKind.get(kind)?.length ?? 0]);
  });
}
