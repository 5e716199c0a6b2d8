import type { Period } from '../telemetry.js';
import type { SeriesSource } from './client.js';
import { equalities, firstOf, literal, selector } from './promql.js';

/** The client is for the Prometheus that scrapes the gateway. */
export interface OwnSource extends Omit<SeriesSource, 'records'> {
  readonly cluster: string;
  /** Null while it is unknown. */
  readonly uid: () => string | null;
}

/** One cluster's series of the gateway's own metrics, in a store that may have other clusters' too. */
export interface OwnSeries {
  /** PromQL for the series of every replica. `read` wraps each selector, as a range or an offset has to. */
  select(metric: string, conditions?: readonly string[], read?: (selector: string) => string): string;
  /** What could not be told apart, or was left out. */
  readonly warnings: readonly string[];
}

/** Which series are a cluster's depends on the period, since clusters are renamed and rebuilt. */
export function ownSeries({ cluster, uid, matchers }: OwnSource, _period: Period): Promise<OwnSeries> {
  const name = literal(cluster);
  const known = uid();
  const choices = [
    ...(known === null ? [] : [[`gpu_cluster_uid=${literal(known)}`]]),
    [`gpu_cluster=${name}`, ...(known === null ? [] : ['gpu_cluster_uid=""'])],
    ['gpu_cluster=""', `exported_cluster=${name}`],
    ['gpu_cluster=""', 'exported_cluster=""', `cluster=${name}`],
  ];
  return Promise.resolve({
    select: (metric, conditions = [], read = String) =>
      firstOf(choices.map((choice) => read(selector(metric, [...equalities(matchers), ...conditions, ...choice])))),
    warnings: [],
  });
}
