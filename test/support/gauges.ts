// The gateway's gauges as a store has them, and card-hours read back from there.
import { DAY, HOUR, iso, MINUTE, NOW, series } from './telemetry.js';

/** Hour 0 of the tests' past. */
export const ORIGIN = Math.floor(NOW / HOUR) * HOUR - 3 * DAY;
export const hour = (hours: number) => ORIGIN + Math.round(hours * HOUR);
export const STILL = (NOW + 8 * MINUTE - ORIGIN) / HOUR;

/** The object that gives a cluster its UID. */
export const kubeSystem = (uid: string) => ({
  apiVersion: 'v1',
  kind: 'Namespace',
  metadata: { name: 'kube-system', uid },
});

export const labelled = (name: string, uid?: string) => ({
  cluster: name,
  gpu_cluster: name,
  ...(uid && { gpu_cluster_uid: uid }),
});

/**
 * A replica, scraped each minute during `spans` of hours. Each of `gauges` is a name, labels, and a value, which may depend
 * on the hour, and is then null while the series is absent.
 */
export function replica(target: object, spans: number[][], gauges: [string, object, unknown][], lateMs = 0) {
  const range = { from: hour(spans[0][0]), to: hour(spans.at(-1)[1]) };
  return [['gpugraph_allocation_known', {}, 1], ...gauges].map(([name, labels, value]) => {
    const valueAt = (ago) => {
      const at = NOW - ago * MINUTE;
      if (!spans.some(([from, to]) => at >= hour(from) && at < hour(to))) return 'stale';
      return (typeof value === 'function' ? value((at - ORIGIN) / HOUR) : value) ?? 'stale';
    };
    const one = series(name, { ...target, ...labels }, valueAt, range);
    return { ...one, samples: one.samples.map(([at, sample]) => [at + lateMs, sample]) };
  });
}

/** Each row as its values that are not null, and the warnings. */
export async function cardHours(
  graph,
  [from, to]: number[],
  { args = '', fields = 'namespace hours coverage', as } = {},
) {
  const query = `{ cardHours(from: "${iso(hour(from))}", to: "${iso(hour(to))}" ${args}) { ${fields} } }`;
  const { data, errors, extensions } = await graph.request(query, {}, undefined, as);
  if (errors) throw new Error(errors[0].message);
  const rows = data.cardHours?.map((row) => Object.values(row).filter((value) => value !== null)) ?? null;
  return { rows, warnings: extensions?.warnings ?? [] };
}
