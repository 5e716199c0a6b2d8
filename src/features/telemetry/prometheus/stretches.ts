// Divides a period into stretches that one query each can add up: from the recording rule where it has them, or else
// from the gauges. deploy/helm/gpugraph/monitoring/card-hours.rules.yaml takes the same looks as `scraped` does.
import { OWN_METRICS, RECORDED_HOURS } from '../accounts.js';
import type { Period } from '../telemetry.js';
import { HOUR_MS } from '../values.js';
import type { PrometheusClient } from './client.js';
import type { Replicas } from './own-series.js';
import { aggregate, firstOf, literal } from './promql.js';
import { LABEL, sources } from './queries.js';

/** Times 5,000 accounts and a few replicas, this stays under the 50 million samples that one query may load. */
const STEPS_PER_QUERY = 1_440;
const MAX_QUERIES = 8;
/**
 * From this step up, a look stands for the mean of all of a step's scrapes. One instant of each step would always miss,
 * or always catch, a job that runs by the clock. A shorter step could lie between two scrapes.
 */
const STEP_MS = 5 * 60_000;
/** The finest that covers a stretch in `MAX_QUERIES` is used, so 5 minutes for up to 40 days. */
const LONG_STEPS_MS = [1, 3, 6, 12].map((times) => times * STEP_MS);
/** Periods up to these lengths are looked at every 15 s, and every second. */
const SHORT_MS = 6 * HOUR_MS;
const SHORTEST_MS = 15 * 60_000;
/** The rule waits a step for late scrapes, and runs within the step after that. */
const RULE_DELAY_MS = 2 * STEP_MS;
/** Prometheus gives at most 11,000 points of a series. */
const POINTS_PER_QUERY = 10_000;
const MAX_RUN_MS = 32 * 24 * HOUR_MS;
/** Each outage of the ruler costs two queries more. Past this many runs, the shortest are read from the gauges. */
const MAX_RUNS = 64;

export interface Stretch extends Period {
  readonly isRecorded: boolean;
  /** When to evaluate its queries. */
  readonly at: number;
  /** What 1 in their answers stands for. */
  readonly hoursPerUnit: number;
  /** PromQL for the time during which some replica knew the cluster. */
  readonly covered: string;
  /** PromQL for a gauge added up over the stretch, with replicas counted once. Series of equal labels are to be added. */
  total(gauge: string, by: readonly string[], conditions: readonly string[]): string;
}

/** In order, and without overlaps. The period must have passed. */
export async function stretchesOf(
  client: PrometheusClient,
  replicas: readonly Replicas[],
  period: Period,
): Promise<Stretch[]> {
  const { from, to } = period;
  if (to - from <= SHORT_MS) return sampled(replicas, period);
  const inner = { from: Math.ceil(from / STEP_MS) * STEP_MS, to: Math.floor(to / STEP_MS) * STEP_MS };
  const stretches = sampled(replicas, { from, to: inner.from });
  let reached = inner.from;
  for (const run of await recordedRuns(client, replicas, inner)) {
    if (run.from < reached) continue;
    stretches.push(...averaged(replicas, { from: reached, to: run.from }), recorded(run));
    reached = run.to;
  }
  return [
    ...stretches,
    ...averaged(replicas, { from: reached, to: inner.to }),
    ...sampled(replicas, { from: inner.to, to }),
  ];
}

/** Looks at each multiple of a short step, and lets each look stand for an equal part of the period. */
function sampled(replicas: readonly Replicas[], period: Period): Stretch[] {
  const { from, to } = period;
  if (to <= from) return [];
  const step = to - from < SHORTEST_MS ? 1_000 : 15_000;
  const end = Math.ceil(to / step);
  const looks = Math.max(1, end - Math.ceil(from / step));
  return [scraped(replicas, period, { last: (end - 1) * step, step, looks })];
}

/** The period's ends are multiples of `STEP_MS`. */
function averaged(replicas: readonly Replicas[], { from, to }: Period): Stretch[] {
  if (to <= from) return [];
  const step = LONG_STEPS_MS.find((ms) => ms * STEPS_PER_QUERY * MAX_QUERIES >= to - from) ?? HOUR_MS;
  const [first, end] = [Math.ceil(from / step) * step, Math.floor(to / step) * step];
  const stretches = averaged(replicas, { from, to: first });
  for (let start = first; start < end; start += STEPS_PER_QUERY * step) {
    const last = Math.min(end, start + STEPS_PER_QUERY * step);
    stretches.push(scraped(replicas, { from: start, to: last }, { last, step, looks: (last - start) / step }));
  }
  return [...stretches, ...averaged(replicas, { from: end, to })];
}

/**
 * The replicas' figures are averaged, which counts them once. The highest would too, but would charge a card that changes
 * hands between two replicas' scrapes to both of its holders.
 */
function scraped(
  replicas: readonly Replicas[],
  period: Period,
  { last, step, looks }: { last: number; step: number; looks: number },
): Stretch {
  const range = `[${(looks * step) / 1000}s:${step / 1000}s]`;
  // An averaged look is taken at the last millisecond of its step.
  const atEnd = (one: string): string => (step >= STEP_MS ? `${one} offset 1ms` : one);
  const read = (one: string): string => (step >= STEP_MS ? inStep('sum', one, step) : one);
  return {
    ...period,
    isRecorded: false,
    // Half a second on, neither end of the range is a look. Prometheus 2 and 3 disagree on whether its start counts.
    at: last + 500,
    hoursPerUnit: (period.to - period.from) / HOUR_MS / looks,
    covered: `count_over_time(${firstOf(replicas.map((it) => it.count(atEnd)))}${range})`,
    total: (gauge, by, conditions) =>
      sources(
        replicas.map((it) => {
          const scrapes = `sum(${it.select(OWN_METRICS.known, [], read)}) and ${it.count(atEnd)}`;
          // The comparison drops NaN, which would spoil the sum.
          return `sum_over_time((${aggregate('sum', by, it.select(gauge, conditions, read))} / scalar(${scrapes}) > 0)${range})`;
        }),
      ),
  };
}

/** Consecutive hours that the rule has recorded. */
interface Run extends Period {
  readonly replicas: Replicas;
}

function recorded({ from, to, replicas }: Run): Stretch {
  const read = (one: string): string => inStep('sum', one, to - from - HOUR_MS + STEP_MS);
  const of = (gauge: string, conditions: readonly string[] = []): string => ofRule(replicas, gauge, conditions, read);
  return {
    from,
    to,
    isRecorded: true,
    at: to + RULE_DELAY_MS,
    hoursPerUnit: 1,
    covered: `sum(${of(OWN_METRICS.known)})`,
    total: (gauge, by, conditions) => aggregate('sum', by, of(gauge, conditions)),
  };
}

/** In order of their starts. */
async function recordedRuns(client: PrometheusClient, all: readonly Replicas[], period: Period): Promise<Run[]> {
  const runs: Run[] = [];
  for (const [position, replicas] of all.entries()) {
    // Where others may count in their place for part of an hour, only the gauges can tell.
    const limit = Math.min(replicas.until, ...all.slice(0, position).map(({ since }) => since));
    let run: Run | undefined;
    for (const hour of await recordedHours(client, replicas, { from: period.from, to: Math.min(period.to, limit) })) {
      const isWhole = hour.isUsable && (all.length === 1 || hour.covered > 0.999);
      if (isWhole && run?.to === hour.from && run.to - run.from < MAX_RUN_MS) runs.pop();
      else run = undefined;
      if (isWhole) runs.push((run = { from: run?.from ?? hour.from, to: hour.to, replicas }));
    }
  }
  return runs
    .sort((a, b) => b.to - b.from - (a.to - a.from))
    .slice(0, MAX_RUNS)
    .sort((a, b) => a.from - b.from);
}

/**
 * The hours within a period for which the rule ran. Each replica has its part of an hour, so one is usable only if the parts
 * add up to the whole. They do not when the matchers pick some of the replicas, or when two rulers have recorded it.
 */
async function recordedHours(
  client: PrometheusClient,
  replicas: Replicas,
  { from, to }: Period,
): Promise<(Period & { covered: number; isUsable: boolean })[]> {
  const query = sources([
    `sum(${ofRule(replicas, OWN_METRICS.known, [], (one) => inStep('sum', one, STEP_MS))})`,
    `max(${ofRule(replicas, RECORDED_HOURS.covered, [], (one) => inStep('max', one, STEP_MS))})`,
  ]);
  const hours = [];
  for (let end = from + HOUR_MS; end <= to; end += POINTS_PER_QUERY * STEP_MS) {
    const count = Math.min(POINTS_PER_QUERY, Math.floor((to - end) / STEP_MS) + 1);
    const answer = await client.query(query, { from: end + RULE_DELAY_MS, step: STEP_MS, count });
    const [parts = [], wholes = []] = ['0', '1'].map(
      (it) => answer.find(({ labels }) => labels[LABEL.source] === it)?.values,
    );
    for (const [position, covered] of wholes.entries()) {
      const at = end + position * STEP_MS;
      if (covered !== null)
        hours.push({
          from: at - HOUR_MS,
          to: at,
          covered,
          isUsable: Math.abs((parts[position] ?? 0) - covered) < 1e-6,
        });
    }
  }
  return hours;
}

function ofRule(
  replicas: Replicas,
  gauge: string,
  conditions: readonly string[],
  read: (one: string) => string,
): string {
  return replicas.select(RECORDED_HOURS.metric, [`${RECORDED_HOURS.label}=${literal(gauge)}`, ...conditions], read);
}

/** Over the samples of the last `ms`, with those at its start and without those at its end. */
function inStep(operator: string, series: string, ms: number): string {
  return `${operator}_over_time(${series}[${ms - 1}ms] offset 1ms)`;
}
