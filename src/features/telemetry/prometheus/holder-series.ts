// Which of the exporters' series tell who was on a node, and how each is read.
import { migSliceOf } from '../../cards/providers/mig.js';
import type { PodRun } from '../past/stays.js';
import type { Series } from './answers.js';
import { firstLabel } from './hosts.js';
import { EXPORTERS, type Exporter, type Gauges, type HolderSeries, type VendorExporters } from './exporters.js';
import { withExported } from './promql.js';

type Labels = Series['labels'];

/** Metrics that have the same labels, so that one of them is enough. */
export interface HolderSource {
  readonly metrics: readonly string[];
  readonly vendor: VendorExporters;
  readonly exporter: Exporter;
  /** Absent where the series only show that the exporter was scraped. */
  readonly holder: HolderSeries | undefined;
}

/** Containers' own series are of shares of unknown size, but for these. */
const OF_WHOLE_CARDS = /^container_npu_/;
/** What exporters' own pods are called, for a store that has no `up` to tell them by. */
const EXPORTER_POD = /(?:^|-)(?:dcgm|npu|mlu|dcu|hcu|gpu-operator-metrics|device-metrics)-exporter(?:-|$)/;

function metricsOf({ MEMORY_USED_MIB = [], UTILIZATION_PERCENT = [] }: Gauges): string[] {
  return [...new Set([...MEMORY_USED_MIB, ...UTILIZATION_PERCENT].map(({ metric }) => metric))];
}

export const HOLDER_SOURCES: readonly HolderSource[] = EXPORTERS.flatMap((vendor) =>
  vendor.exporters.flatMap((exporter) => {
    const onCard = exporter.holders.find(({ gauges, linkedBy }) => !gauges && linkedBy === undefined);
    const apart = exporter.holders.filter((holder) => holder !== onCard && holder.replica === undefined);
    return [
      { metrics: metricsOf(exporter.gauges), holder: onCard },
      ...apart.map((holder) => ({
        metrics: holder.linkedBy === undefined ? metricsOf(holder.gauges ?? {}) : [holder.linkedBy],
        holder,
      })),
    ].map((source) => ({ ...source, vendor, exporter }));
  }),
);

/** Whether the series' pod may be the one that was scraped, whose labels an idle card is left with. */
export function mayNameExporter({ holder }: HolderSource, labels: Labels): boolean {
  const named = withExported(holder?.pod ?? []).find((label) => labels[label] !== undefined);
  return named === 'pod' && labels.exported_namespace === undefined;
}

/** The pods that some series show by themselves to be exporters, as `namespace/name`. */
export function exportersIn(all: readonly Labels[]): string[] {
  const isOwn = ({ pod = '', exported_pod, Hostname, hostname }: Labels): boolean =>
    exported_pod !== undefined || pod === (Hostname ?? hostname) || EXPORTER_POD.test(pod);
  return all.filter(isOwn).map(targetOf);
}

export function targetOf({ namespace = '', pod = '' }: Labels): string {
  return `${namespace}/${pod}`;
}

/** Gives the way to read who holds what from each of one source's series. */
export function holderReader(
  { vendor: { naming, idIsUnique }, exporter, holder }: HolderSource,
  all: readonly Labels[],
): (labels: Labels) => Omit<PodRun, 'from' | 'to' | 'step'> | undefined {
  const cardOf = (labels: Labels): string =>
    [firstLabel(labels, exporter.card), idIsUnique ? '' : firstLabel(labels, exporter.index)].join('/');
  // AMD gives a card that is not cut the partition 0.
  const cut = new Set(all.filter((labels) => /^[1-9]/.test(labels[naming.slice ?? ''] ?? '')).map(cardOf));
  return (labels) => {
    const namespace = firstLabel(labels, withExported(holder?.namespace ?? []));
    const name = firstLabel(labels, withExported(holder?.pod ?? []));
    if (namespace === undefined || name === undefined) return undefined;
    const [slice, profile, replica, uid] = [naming.slice, naming.profile, naming.replica, naming.podUid].map(
      (label) => labels[label ?? ''],
    );
    const isShare =
      replica !== undefined || (holder?.gauges !== undefined && !OF_WHOLE_CARDS.test(labels.__name__ ?? ''));
    const whole = cut.has(cardOf(labels)) ? null : 1;
    const part = profile === undefined ? whole : (migSliceOf(profile, labels.modelName ?? null)?.cards ?? null);
    return { namespace, name, uid, unit: `${cardOf(labels)}/${slice ?? ''}`, cards: isShare ? null : part };
  };
}
