import type { Registry } from 'prom-client';
import type { Cluster } from '../../store/cluster.js';
import type { Fleet } from '../../store/fleet.js';
import { clusterMetrics, oncePerScrape, type Sample } from '../fleet-metrics.js';
import { CAPACITY } from './capacity.js';
import { DEMAND } from './demand.js';
import { ISSUES } from './issues.js';
import { QUEUES } from './queues.js';
import { isCurrent, type Gauges, type Row } from './table.js';

const GAUGES: Readonly<Record<string, Gauges>> = { capacity: CAPACITY, demand: DEMAND, queues: QUEUES, issues: ISSUES };

/** What alerts and Grafana read. Gauges that are not current are left out, so the last known state never passes for the present. */
export function registerGauges(fleet: Fleet, registry: Registry): void {
  const register = clusterMetrics(fleet, registry);
  const readers = Object.entries(GAUGES).map(([name, gauges]) => {
    const read = oncePerScrape((cluster: Cluster) =>
      cluster.data && isCurrent(cluster, gauges.features) ? gauges.read(cluster.data, fleet.clock.now()) : null,
    );
    return { name, tables: gauges.tables, read };
  });

  register(
    'gpugraph_gauges_current',
    '1 while those gauges are exported, and 0 while they are stale.',
    ['gauges'],
    (cluster) => readers.map(({ name, read }) => [{ gauges: name }, Number(read(cluster) !== null)]),
  );
  for (const { tables, read } of readers) {
    for (const [table, { prefix, labelNames, helpByColumn }] of Object.entries(tables)) {
      for (const [column, help] of Object.entries(helpByColumn))
        register(`gpugraph_${prefix}_${column}`, help, [...labelNames], (cluster) =>
          samplesOf(read(cluster)?.[table] ?? [], column),
        );
    }
  }
}

function samplesOf(rows: readonly Row[], column: string): Sample[] {
  return rows.flatMap(({ labels, values: { [column]: value } }): Sample[] => (value == null ? [] : [[labels, value]]));
}
