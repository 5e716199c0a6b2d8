import { groupBy } from '../../../base/values.js';
import { OWN_METRICS } from '../accounts.js';
import { JOBS_ON_NODES, type NodePast, type Past } from '../past/past.js';
import { lengthOf, MAX_SILENCE_MS, runsOf, stepOf, widened } from '../past/spans.js';
import { pastOf, type JobRun, type PodRun, type Sightings } from '../past/stays.js';
import type { Period } from '../telemetry.js';
import { sum } from '../values.js';
import type { Series } from './answers.js';
import type { PrometheusClient, SeriesSource } from './client.js';
import { NODE_LABELS } from './exporters.js';
import { exportersIn, HOLDER_SOURCES, holderReader, mayNameExporter, targetOf } from './holder-series.js';
import type { HolderSource } from './holder-series.js';
import { ownSeries, type OwnSource } from './own-series.js';
import { aggregate, anyOf, equalities, literal, selector } from './promql.js';
import { LABEL, sources } from './queries.js';

/** A few megabytes of JSON. */
const SAMPLES_PER_QUERY = 100_000;

interface PastOptions {
  readonly exporters: Pick<SeriesSource, 'client' | 'matchers'>;
  readonly gateway: OwnSource;
}

/** A selector, and how many samples it has in a period. */
interface Read {
  readonly client: PrometheusClient;
  readonly selector: string;
  readonly period: Period;
  readonly samples: number;
}

/** A series, with its samples boiled down. */
interface Trace {
  readonly labels: Series['labels'];
  readonly runs: Sightings['totals'];
}

/**
 * Reads a node's series sample by sample. A query that looks at instants would miss what lies between them, and would
 * carry each holder on for five minutes after its last sample.
 */
export class PrometheusPast implements Past {
  constructor(private readonly options: PastOptions) {}

  async of(nodeName: string, asked: Period, admit: (samples: number) => void): Promise<NodePast> {
    const { exporters, gateway } = this.options;
    // The scrapes on either side show who was there at the very start and end.
    const period = widened(asked, MAX_SILENCE_MS);
    const [found, series] = await Promise.all([this.exportersOf(nodeName, period), ownSeries(gateway, period)]);
    const own = async (metric: string): Promise<Read[]> => {
      const reads = series.replicas.map(({ select, until }) =>
        counted(gateway.client, [select(metric, [`gpu_node=${literal(nodeName)}`])], {
          ...period,
          to: Math.min(period.to, until),
        }),
      );
      return (await Promise.all(reads)).flat();
    };
    const [ofExporters, ofJobs, ofTotals] = await Promise.all([
      counted(exporters.client, [...found.keys()], period),
      own(JOBS_ON_NODES),
      own(OWN_METRICS.byNode),
    ]);
    admit(sum([...ofExporters, ...ofJobs, ...ofTotals].map(({ samples }) => samples)));

    const pods: PodRun[][] = [];
    const exported: Trace[][] = [];
    for (const read of ofExporters) {
      const traces = await tracesOf([read], false);
      exported.push(traces);
      pods.push(await this.podsIn(found.get(read.selector) as HolderSource, traces, period));
    }
    const past = pastOf({
      pods: pods.flat(),
      exported: exported.flat().flatMap(({ runs }) => runs),
      jobs: (await tracesOf(ofJobs, true)).flatMap(jobRunsOf),
      totals: (await tracesOf(ofTotals, true)).flatMap(({ runs }) => runs),
    });
    return { ...past, warnings: series.warnings };
  }

  /** By selector, the sources that have series of the node. Of a source's metrics, the one with the most is read. */
  private async exportersOf(nodeName: string, period: Period): Promise<Map<string, HolderSource>> {
    const { client, matchers } = this.options.exporters;
    // A series' node is in the first of these labels that it has.
    const onNode = NODE_LABELS.map((label, position) => [
      ...equalities(matchers),
      ...NODE_LABELS.slice(0, position).map((earlier) => `${earlier}=""`),
      `${label}=${literal(nodeName)}`,
    ]);
    const names = `__name__=~${anyOf(HOLDER_SOURCES.flatMap(({ metrics }) => metrics))}`;
    const counts = onNode.map((conditions) =>
      aggregate('count', ['__name__'], `last_over_time(${over(selector('', [names, ...conditions]), period)})`),
    );
    const answer = await client.query(sources(counts), period.to);
    const found = new Map<string, HolderSource>();
    for (const [position, series] of groupBy(answer, ({ labels }) => Number(labels[LABEL.source]))) {
      const countOf = (metric: string): number => series.find((it) => it.labels.__name__ === metric)?.values[0] ?? 0;
      for (const source of HOLDER_SOURCES) {
        const [best = ''] = source.metrics.toSorted((a, b) => countOf(b) - countOf(a));
        if (countOf(best) > 0) found.set(selector(best, onNode[position] ?? []), source);
      }
    }
    return found;
  }

  private async podsIn(source: HolderSource, traces: readonly Trace[], period: Period): Promise<PodRun[]> {
    const all = traces.map(({ labels }) => labels);
    const own = new Set(exportersIn(all));
    const doubtful = all.filter((labels) => mayNameExporter(source, labels) && !own.has(targetOf(labels)));
    for (const { labels } of await this.targetsOf(doubtful, period)) own.add(targetOf(labels));
    const holderOf = holderReader(source, all);
    return traces.flatMap(({ labels, runs }) => {
      const holder = mayNameExporter(source, labels) && own.has(targetOf(labels)) ? undefined : holderOf(labels);
      return holder ? runs.map((run) => ({ ...run, ...holder })) : [];
    });
  }

  /** Prometheus' own series about a scrape has the labels of the pod that was scraped, and never a holder's. */
  private async targetsOf(series: readonly Series['labels'][], period: Period): Promise<readonly Series[]> {
    if (series.length === 0) return [];
    const { client, matchers } = this.options.exporters;
    const among = ['job', 'instance'].map((label) => `${label}=~${anyOf(series.map((it) => it[label] ?? ''))}`);
    const up = over(selector('up', [...equalities(matchers), ...among]), period);
    return client.query(aggregate('count', ['namespace', 'pod'], `last_over_time(${up})`), period.to);
  }
}

function over(series: string, period: Period): string {
  return `${series}[${lengthOf(period)}ms]`;
}

/** Those of some selectors that have samples. */
async function counted(client: PrometheusClient, selectors: readonly string[], period: Period): Promise<Read[]> {
  if (selectors.length === 0 || lengthOf(period) <= 0) return [];
  const counts = selectors.map((one) => `sum(count_over_time(${over(one, period)}))`);
  return (await client.query(sources(counts), period.to)).flatMap(({ labels, values }) => {
    const one = selectors[Number(labels[LABEL.source])];
    return one === undefined ? [] : { client, selector: one, period, samples: values[0] ?? 0 };
  });
}

/** The period is read in pieces, one after another, so that only one piece's samples are in memory. */
async function tracesOf(reads: readonly Read[], byValue: boolean): Promise<Trace[]> {
  const traces: Trace[][] = [];
  for (const { client, selector: series, period, samples } of reads) {
    const length = Math.ceil(lengthOf(period) / Math.ceil(Math.max(1, samples) / SAMPLES_PER_QUERY));
    for (let from = period.from; from < period.to; from += length) {
      // The pieces overlap, so that a run that crosses from one into the next has no gap.
      const piece = { from: Math.max(period.from, from - MAX_SILENCE_MS), to: Math.min(period.to, from + length) };
      const answer = await client.querySamples(series, piece);
      const step = stepOf(answer.map(({ times = [] }) => times));
      traces.push(
        answer.map(({ labels, times = [], values }) => ({
          labels,
          runs: runsOf(times, step, byValue ? values : undefined),
        })),
      );
    }
  }
  return traces.flat();
}

function jobRunsOf({ labels, runs }: Trace): JobRun[] {
  const { gpu_namespace: namespace, gpu_job_kind: kind, gpu_job: name } = labels;
  if (namespace === undefined || kind === undefined || name === undefined) return [];
  return runs.map(({ value, ...run }) => ({ ...run, namespace, kind, name, cards: value }));
}
