import { groupBy } from '../../../base/values.js';
import { IN_CLUSTER } from '../../../kube/cluster-api.js';
import { OWN_METRICS, RECORDED_HOURS } from '../accounts.js';
import type { Grid, Period } from '../telemetry.js';
import { instantsOf } from '../values.js';
import type { Series } from './answers.js';
import type { PrometheusClient, SeriesSource } from './client.js';
import { indistinct, lineageOf, type Claim, type Sighting } from './lineage.js';
import { aggregate, anyOf, equalities, firstOf, selector, withExported } from './promql.js';
import { LABEL, sources } from './queries.js';

export const ACCOUNT_LABELS = withExported(['namespace', 'model', 'team']);
const CLUSTER_LABELS = ['cluster', 'exported_cluster', 'gpu_cluster', 'gpu_cluster_uid'];
const MINUTE_MS = 60_000;
/** How long Prometheus carries a sample forward. */
const LOOKBACK_MS = 5 * MINUTE_MS;
/** The period is searched whole, in so many windows. The time since is only looked at, so many times. */
const WINDOWS = 400;
const LOOKS_SINCE = 200;
const COMPARISONS = 24;
/** Replicas of one installation differ only between their scrapes. Two that share no account give 2. */
const MAX_DISAGREEMENT = 1.1;

/** The client is for the Prometheus that scrapes the gateway. */
export interface OwnSource extends Omit<SeriesSource, 'records'> {
  readonly cluster: string;
  /** Null while it is unknown. */
  readonly uid: () => string | null;
  /** Names and UIDs that the configuration says were the cluster's. */
  readonly formerly?: readonly string[] | undefined;
  /** Another cluster's gauges are read with the same matchers. */
  readonly shared?: boolean;
}

/** `read` wraps each selector, as a range or an offset has to. */
type Select = (metric: string, conditions?: readonly string[], read?: (selector: string) => string) => string;

/** Series that are replicas of one another. */
export interface Replicas extends Omit<Claim, 'conditions'> {
  readonly select: Select;
  /** PromQL for their number, which has no value at the times when others count in their place. */
  count(read?: (selector: string) => string): string;
}

/** One cluster's series of the gateway's own metrics, in a store that may have other clusters' too. */
export interface OwnSeries {
  /** At any instant at most one of these counts. */
  readonly replicas: readonly Replicas[];
  /** What could not be told apart, or was left out. */
  readonly warnings: readonly string[];
}

/** Which series are a cluster's depends on the period, since gateways are upgraded, and clusters renamed and rebuilt. */
export async function ownSeries(source: OwnSource, period: Period): Promise<OwnSeries> {
  const { cluster: name, formerly = [], shared = false, clock } = source;
  // A store that keeps our own `cluster` calls the exporters' series something else, so that matcher cannot simply apply.
  const { cluster: storedAs, ...matchers } = source.matchers;
  const [uid, always] = [source.uid(), equalities(matchers)];
  const grids = gridsOf(period, clock.now());
  const search = (names: readonly string[]): Promise<Sighting[]> =>
    sight(source, grids, [
      [...always, `gpu_cluster_uid=~${anyOf([uid ?? '', ...formerly])}`],
      [...always, `gpu_cluster=~${anyOf(names)}`],
      [...always, 'gpu_cluster=""'],
    ]);

  const names = [name, IN_CLUSTER, ...formerly];
  const found = await search(names);
  const aliases = found.flatMap((it) => (uid !== null && it.uid === uid && !names.includes(it.name) ? it.name : []));
  const { from, step, count } = grids.within;
  const { claims, warnings } = lineageOf(
    { name, uid, formerly, storedAs, shared, hasMatchers: always.length > 0 },
    aliases.length === 0 ? found : await search([...names, ...aliases]),
    { to: from + (count - 1) * step, windowMs: step },
  );

  const selecting =
    (own: readonly string[]): Select =>
    (metric, conditions = [], read = String) =>
      read(selector(metric, [...always, ...own, ...conditions]));
  const selects = claims.map(({ conditions }) => selecting(conditions));
  const replicas = claims.map((claim, position): Replicas => {
    const count = (read?: (selector: string) => string): string => {
      const counts = selects.slice(0, position + 1).map((select) => `count(${select(OWN_METRICS.known, [], read)})`);
      const inTurn = counts.reverse().join(' unless ');
      return claim.until === Infinity ? `(${inTurn})` : `(${inTurn} and (vector(time()) < ${claim.until / 1000}))`;
    };
    return { ...claim, select: selecting(claim.conditions), count };
  });
  const past = { from: period.from, to: Math.min(period.to, clock.now()) };
  const mixed = await Promise.all(replicas.map((it, at) => disagree(source.client, it, replicas.slice(0, at), past)));
  return { replicas, warnings: [...new Set([...warnings, ...(mixed.includes(true) ? [indistinct(name)] : [])])] };
}

/** Whether series that pass for replicas have, for minutes on end, told of different holders. */
async function disagree(
  client: PrometheusClient,
  replicas: Replicas,
  preferred: readonly Replicas[],
  period: Period,
): Promise<boolean> {
  const from = Math.max(period.from, replicas.since);
  const successor = Math.min(...preferred.map(({ since }) => (since > from ? since : Infinity)));
  const to = Math.min(period.to, successor);
  if (replicas.hasUid || to <= from) return false;
  // A subquery would be evaluated at each minute of the whole period.
  const differences = ['1m', '3m', '5m'].map((offset) => {
    const earlier = (one: string): string => `${one} offset ${offset}`;
    const accounts = replicas.select(OWN_METRICS.byAccount, [], earlier);
    const highest = `sum(${aggregate('max', ACCOUNT_LABELS, accounts)})`;
    return `${highest} * ${replicas.count(earlier)} / sum(${accounts}) > ${MAX_DISAGREEMENT}`;
  });
  const step = Math.ceil((to - from) / COMPARISONS);
  const grid = { from: to - (COMPARISONS - 1) * step, step, count: COMPARISONS };
  return (await client.query(differences.join(' and '), grid)).length > 0;
}

interface Grids {
  /** The ends of windows that cover the period. */
  readonly within: Grid;
  /** Instants after the period. The last is the present, which is all that there is for a period that ends now. */
  readonly since: Grid;
}

/** On round instants, so that requests share their queries. */
function gridsOf({ from, to }: Period, now: number): Grids {
  const stepFor = (ms: number, parts: number): number => Math.max(1, Math.ceil(ms / parts / MINUTE_MS)) * MINUTE_MS;
  const end = Math.min(to, now);
  const step = stepFor(end - from, WINDOWS);
  const [first, last] = [Math.ceil((from - LOOKBACK_MS) / step), Math.ceil(end / step)];
  const present = now - (now % MINUTE_MS);
  const stride = stepFor(present - end, LOOKS_SINCE);
  const looks = Math.max(1, Math.ceil((present - last * step) / stride));
  return {
    within: { from: first * step, step, count: Math.max(1, last - first + 1) },
    since: { from: present - (looks - 1) * stride, step: stride, count: looks },
  };
}

/** The gauges that pass any of some lists of conditions. */
async function sight(
  { client }: OwnSource,
  { within, since }: Grids,
  choices: readonly string[][],
): Promise<Sighting[]> {
  const seen = (metric: string, more: string[], read: (one: string) => string): string =>
    aggregate('count', CLUSTER_LABELS, firstOf(choices.map((choice) => read(selector(metric, [...choice, ...more])))));
  const inWindow = (one: string): string => `count_over_time(${one}[${within.step}ms])`;
  const recorded = seen(RECORDED_HOURS.metric, [`${RECORDED_HOURS.label}="${RECORDED_HOURS.covered}"`], inWindow);
  const [early, late] = await Promise.all([
    client.query(sources([seen(OWN_METRICS.known, [], inWindow), recorded]), within),
    client.query(seen(OWN_METRICS.known, [], String), since),
  ]);
  const end = within.from + (within.count - 1) * within.step;
  const byLabels = groupBy([...early, ...late], ({ labels }) => JSON.stringify(CLUSTER_LABELS.map((it) => labels[it])));
  return [...byLabels.values()].flatMap((same) => {
    const from = (source: string | undefined): Series | undefined =>
      same.find(({ labels }) => labels[LABEL.source] === source);
    const instants = (source: string | undefined, grid: Grid): number[] =>
      instantsOf(grid).filter((_, position) => from(source)?.values[position] != null);
    const scraped = [...instants('0', within), ...instants(undefined, since).filter((at) => at > end)];
    // A store may keep what the rule recorded for longer than the gauges themselves.
    const seenAt = [...instants('1', within).filter((at) => at < (scraped[0] ?? Infinity)), ...scraped];
    const { labels } = same[0];
    const label = (['gpu_cluster', 'exported_cluster', 'cluster'] as const).find((it) => labels[it]);
    if (label === undefined || seenAt.length === 0) return [];
    const isLive = from(undefined)?.values.at(-1) != null;
    return {
      uid: labels.gpu_cluster_uid ?? null,
      label,
      name: labels[label] ?? '',
      stored: labels.cluster ?? '',
      seenAt,
      isLive,
    };
  });
}
