import type { Registry } from 'prom-client';
import type { Cluster } from '../store/cluster.js';
import { contentsOf, type ClusterContents } from '../features/cards/derive/cluster-index.js';
import type { Fleet } from '../store/fleet.js';
import { OWN_METRICS } from '../features/telemetry/accounts.js';
import { hasKnownShare } from '../features/telemetry/known-shares.js';
import { JOBS_ON_NODES } from '../features/telemetry/past/past.js';
import { accountGauges, type UseOf } from './account-metrics.js';
import type { Config } from './config-schema.js';
import { clusterMetrics, type Reading, type Sample } from './fleet-metrics.js';
import { NODE_JOB_LABELS, nodeJobSamples } from './node-job-metrics.js';
import { teamLabelOf } from './telemetry.js';
import { PODS } from '../features/cards/kinds/pods.js';

/** A series for each card of a larger cluster would hold up the gateway at every scrape. */
const MAX_CARDS_EXPORTED_SINGLY = 10_000;

/**
 * What card-hours and ALLOCATED_CARDS are later read from. Only current allocations are exported: a gap is honest, and lowers
 * `coverage`, while the last known state or a snapshot would be billed as if it had lasted.
 */
export function registerAllocationMetrics(fleet: Fleet, config: Config, registry: Registry, useOf?: UseOf): void {
  const register = clusterMetrics(fleet, registry);
  const whileLive =
    (samplesOf: (contents: ClusterContents) => Reading) =>
    (cluster: Cluster): Reading => {
      const contents = areAllocationsCurrent(cluster) && contentsOf(cluster);
      return contents ? samplesOf(contents) : [];
    };

  register(
    OWN_METRICS.known,
    '1 while the allocations of the cluster are current, and absent otherwise.',
    [],
    whileLive(() => [[{}, 1]]),
  );
  for (const { name, help, labelNames, samplesOf } of accountGauges(teamLabelOf(config), useOf))
    register(name, help, labelNames, whileLive(samplesOf));
  // Their labels have a prefix so that a scrape target's own, such as "node", cannot displace them.
  register(
    OWN_METRICS.byNode,
    'What is allocated on the node, in whole cards.',
    ['gpu_node', 'gpu_vendor', 'gpu_model'],
    whileLive(({ nodesByName }) =>
      [...nodesByName].flatMap(([name, { groups }]) =>
        groups.map(({ vendor, model, capacity }): Sample => [
          { gpu_node: name, gpu_vendor: vendor, gpu_model: model ?? '' },
          capacity.allocatedCards,
        ]),
      ),
    ),
  );
  register(
    JOBS_ON_NODES,
    'What the job holds on the node, in whole cards.',
    NODE_JOB_LABELS,
    whileLive(nodeJobSamples),
  );
  register(
    OWN_METRICS.byDevice,
    'What is allocated of the card, in whole cards.',
    ['gpu_device'],
    whileLive(({ nodesByName, capacity }) =>
      (capacity.cards > MAX_CARDS_EXPORTED_SINGLY ? [] : [...nodesByName.values()])
        .flatMap((node) => node.devices.filter((device) => hasKnownShare(device, node)))
        .flatMap(({ id, allocated }): Sample[] => (allocated ? [[{ gpu_device: id }, allocated.cards]] : [])),
    ),
  );
}

/** Allocations that come a little late still add up to the right card-hours, where a gap would lose them. */
const MAX_BEHIND_MS = 60_000;

/** A failing optional kind matters only if it is one that pods' cards are read from, and some pod has a claim. */
function areAllocationsCurrent({ state, behindMs, watches, data }: Cluster): boolean {
  const [claim] = data?.of(PODS).keysOf('claim') ?? [];
  const failing = watches.filter(({ error }) => error && error.failure !== 'forbidden').map(({ kind }) => kind.need);
  const isRecent = state === 'LIVE' || (behindMs !== null && behindMs <= MAX_BEHIND_MS);
  return isRecent && (claim === undefined || !failing.some((need) => need !== 'required' && need.essential));
}
