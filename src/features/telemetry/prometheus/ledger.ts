import type { Device, Node } from '../../cards/model/node.js';
import { VENDORS } from '../../cards/model/card.js';
import { NO_VALUE, OWN_METRICS } from '../accounts.js';
import type { Account, CardScope, Grid, Ledger, Period, Statement, Values } from '../telemetry.js';
import { HOUR_MS, merge, sum } from '../values.js';
import type { Series } from './answers.js';
import { ownSeries, type OwnSeries, type OwnSource } from './own-series.js';
import { aggregate, anyOf, withExported } from './promql.js';
import { LABEL, sources } from './queries.js';
import { RECORDED_ALLOCATIONS } from './recorded-totals.js';
import { queryTotal } from './totals.js';

/** Times 5,000 accounts and a few replicas, this stays under the 50 million samples that one query may load. */
const STEPS_PER_QUERY = 1_440;
const MAX_QUERIES = 8;
/** The finest that covers a period in that many queries is used: a minute for a week, and 5 minutes for a month. */
const STEPS_SECONDS = [15, 30, 60, 300, 900, 1_800, 3_600];
/**
 * From this step up, a look stands for the mean of all of a step's scrapes. One instant of each step would always miss,
 * or always catch, a job that runs by the clock. A shorter step could lie between two scrapes.
 */
const AVERAGED_FROM_MS = 5 * 60_000;
/** A shorter period is looked at every second. */
const SHORT_PERIOD_MS = 15 * 60_000;

/**
 * Reads back what the gateway's replicas exported. Their figures are averaged, which counts them once. The highest would
 * too, but would charge a card that changes hands between two replicas' scrapes to both of its holders.
 */
export class PrometheusLedger implements Ledger {
  constructor(private readonly options: OwnSource) {}

  async read(subjects: readonly (Device | Node)[], grid: Grid): Promise<(Values | null)[]> {
    const own = await ownSeries(this.options, { from: grid.from, to: grid.from + grid.step * grid.count });
    const find = async (metric: string, label: string, names: string[]): Promise<Map<unknown, Values>> => {
      if (names.length === 0) return new Map();
      const query = this.perReplica(own, aggregate('sum', [label], own.select(metric, [`${label}=~${anyOf(names)}`])));
      return new Map(
        (await this.options.client.query(query, grid)).map(({ labels, values }) => [labels[label], values]),
      );
    };
    const nodeNames = subjects.flatMap((subject) => ('devices' in subject ? subject.record.name : []));
    const deviceIds = subjects.flatMap((subject) => ('card' in subject ? subject.id : []));
    const [nodes, devices] = await Promise.all([
      find(OWN_METRICS.byNode, 'gpu_node', nodeNames),
      find(OWN_METRICS.byDevice, 'gpu_device', deviceIds),
    ]);
    return subjects.map(
      (subject) => ('card' in subject ? devices.get(subject.id) : nodes.get(subject.record.name)) ?? null,
    );
  }

  async total({ devices, everyNode, vendors, isOfKind }: CardScope, grid: Grid): Promise<Values | null> {
    const own = await ownSeries(this.options, { from: grid.from, to: grid.from + grid.step * grid.count });
    const nodes = everyNode ? null : devices.map(({ host }) => host.name);
    const conditions = Object.entries({ gpu_node: nodes, gpu_vendor: vendors }).flatMap(([label, names]) =>
      names ? `${label}=~${anyOf(names)}` : [],
    );
    // Models are matched here, since the past can have spellings that no node has today.
    const byKind = (metric: string): string =>
      `(${aggregate('sum', isOfKind ? ['gpu_vendor', 'gpu_model'] : [], own.select(metric, conditions))} or vector(0))`;
    const recordedReplicas = `count(count without (gpu_vendor,gpu_model) (${own.select(RECORDED_ALLOCATIONS)}))`;
    const query = {
      raw: this.perReplica(own, byKind(OWN_METRICS.byNode)),
      recorded: everyNode ? `${byKind(RECORDED_ALLOCATIONS)} / scalar(${recordedReplicas})` : null,
    };
    const answer = await queryTotal(this.options.client, query, grid, devices.length);
    const wanted = answer.filter(({ labels: { gpu_vendor: name, gpu_model: model = null } }) => {
      const vendor = VENDORS.find((candidate) => candidate === name) ?? 'OTHER';
      return name === undefined || isOfKind?.({ vendor, model });
    });
    return merge(
      wanted.map(({ values }) => values),
      sum,
    );
  }

  /** Looks at each multiple of a step within the period, and lets each look stand for an equal part of it. */
  async hours({ from, to }: Period): Promise<Statement> {
    const own = await ownSeries(this.options, { from, to });
    const step = stepFor(to - from) * 1000;
    const [first, end] = [Math.ceil(from / step), Math.ceil(to / step)];
    const hoursPerLook = (to - from) / HOUR_MS / (end - first);
    // Prometheus would carry the latest sample five minutes into the future.
    const past = Math.min(end, Math.floor(this.options.clock.now() / step) + (step < AVERAGED_FROM_MS ? 1 : 0));

    const entries: (Account & { hours: number })[] = [];
    let found = 0;
    // One after another, since each can be heavy.
    for (let start = first; start < past; start += STEPS_PER_QUERY) {
      const looks = Math.min(STEPS_PER_QUERY, past - start);
      for (const series of await this.sumOfLooks(own, (start + looks - 1) * step, step, looks)) {
        const value = series.values[0] ?? 0;
        if (series.labels[LABEL.source] === '1') found += value;
        else entries.push({ ...accountOf(series), hours: value * hoursPerLook });
      }
    }
    return { entries, coverage: found / (end - first) };
  }

  /** Each account's cards added over the looks, as source 0, and the number of looks that found a replica, as source 1. */
  private sumOfLooks(own: OwnSeries, last: number, step: number, looks: number): Promise<readonly Series[]> {
    const range = `[${(looks * step) / 1000}s:${step / 1000}s]`;
    const isAveraged = step >= AVERAGED_FROM_MS;
    // An averaged look is taken at the last millisecond of its step.
    const replicas = `count(${own.select(OWN_METRICS.known, [], (one) => (isAveraged ? `${one} offset 1ms` : one))})`;
    const scraped = (one: string): string => (isAveraged ? `sum_over_time(${one}[${step - 1}ms] offset 1ms)` : one);
    const scrapes = `sum(${own.select(OWN_METRICS.known, [], scraped)}) and ${replicas}`;
    const labels = withExported(['namespace', 'model', 'team']);
    const accounts = aggregate('sum', labels, own.select(OWN_METRICS.byAccount, [], scraped));
    const query = sources([
      // The comparison drops NaN, which would spoil the sum.
      `sum_over_time((${accounts} / scalar(${scrapes}) > 0)${range})`,
      `count_over_time(${replicas}${range})`,
    ]);
    // Half a second on, neither end of the range is a look. Prometheus 2 and 3 disagree on whether its start counts.
    return this.options.client.query(query, last + (isAveraged ? step : 0) + 500);
  }

  /** NaN while no replica knew the cluster. */
  private perReplica(own: OwnSeries, total: string): string {
    return `${total} / scalar(count(${own.select(OWN_METRICS.known)}))`;
  }
}

function stepFor(periodMs: number): number {
  if (periodMs < SHORT_PERIOD_MS) return 1;
  const needed = periodMs / 1000 / (STEPS_PER_QUERY * MAX_QUERIES);
  return STEPS_SECONDS.find((seconds) => seconds >= needed) ?? Math.ceil(needed);
}

function accountOf({ labels }: Series): Account {
  const read = (label: string): string | null => {
    const value = labels[`exported_${label}`] ?? labels[label] ?? NO_VALUE;
    return value === NO_VALUE ? null : value;
  };
  return { namespace: read('namespace') ?? NO_VALUE, model: read('model'), team: read('team') };
}
