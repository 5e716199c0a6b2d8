import { JOB_LABELS, NO_VALUE, OWN_METRICS } from '../accounts.js';
import { TelemetryFailure, type Entry, type Period, type Statement, type StatementScope } from '../telemetry.js';
import { HOUR_MS } from '../values.js';
import type { Series } from './answers.js';
import { ACCOUNT_LABELS, ownSeries, type OwnSource } from './own-series.js';
import { anyOf } from './promql.js';
import { stretchesOf, type Stretch } from './stretches.js';

/** Reads back the hours that the gateway's replicas exported. The period must have passed. */
export async function statementOf(source: OwnSource, period: Period, scope: StatementScope): Promise<Statement> {
  const { client, cluster } = source;
  const own = await ownSeries(source, period);
  const stretches = await stretchesOf(client, own.replicas, period);

  /** One query after another, since each can be heavy. */
  async function addUp(queryOf: (stretch: Stretch) => string): Promise<[Series['labels'], number][]> {
    const totals: [Series['labels'], number][] = [];
    for (const stretch of stretches) {
      for (const { labels, values } of await client.query(queryOf(stretch), stretch.at).catch(advise))
        totals.push([labels, (values[0] ?? 0) * stretch.hoursPerUnit]);
    }
    return totals;
  }
  async function entriesOf(ofAccounts: string, ofJobs: string): Promise<Entry[]> {
    const accounts = await addUp((stretch) => stretch.total(ofAccounts, ACCOUNT_LABELS, []));
    const entries = accounts.map(([labels, hours]) => ({ ...accountOf(labels), hours }));
    if (!scope.byJob) return entries;
    const narrowed = scope.namespaces ? [`${JOB_LABELS.namespace}=~${anyOf(scope.namespaces)}`] : [];
    const jobs = await addUp((stretch) => stretch.total(ofJobs, Object.values(JOB_LABELS), narrowed));
    const ofEachJob = jobs.map(([labels, hours]) => ({ ...jobOf(labels), hours }));
    // What no job's series has is left to the account, as are all hours from before there were such series.
    return [...entries, ...ofEachJob, ...ofEachJob.map((it) => ({ ...it, job: null, hours: -it.hours }))];
  }

  const covered = (await addUp((stretch) => stretch.covered)).reduce((total, [, hours]) => total + hours, 0);
  // The first scrape of all can come after the search for series, which then found no start.
  const start = Math.min(
    period.to,
    ...own.replicas.map(({ since }) => since),
    ...stretches.flatMap(({ from, isRecorded }) => (isRecorded ? from : [])),
  );
  return {
    entries: covered === 0 ? [] : await entriesOf(OWN_METRICS.byAccount, OWN_METRICS.byJob),
    coverage: (covered * HOUR_MS) / (period.to - period.from),
    warnings: [
      ...own.warnings,
      ...(covered === 0 ? [unrecorded(cluster, 'in this period')] : []),
      ...(covered > 0 && start > period.from ? [unrecorded(cluster, `before ${minuteOf(start)}`)] : []),
    ],
    use: async () => ({
      measured: await entriesOf(OWN_METRICS.measuredByAccount, OWN_METRICS.measuredByJob),
      used: await entriesOf(OWN_METRICS.usedByAccount, OWN_METRICS.usedByJob),
    }),
  };
}

function advise(error: unknown): never {
  if (!(error instanceof TelemetryFailure) || error.message !== 'did not answer in time') throw error;
  throw new TelemetryFailure(
    `${error.message}. Have the card-hours rule record the period, or raise prometheus.timeoutMs`,
  );
}

function unrecorded(cluster: string, when: string): string {
  return (
    `Prometheus has no card-hours of ${cluster} ${when}. That time is past its retention, or it did not then scrape ` +
    "the gateway's --metrics-port, or the cluster had another name."
  );
}

function minuteOf(at: number): string {
  return `${new Date(at).toISOString().slice(0, 16)}Z`;
}

function known(value: string | undefined): string | null {
  return value === undefined || value === NO_VALUE ? null : value;
}

function accountOf(labels: Series['labels']): Omit<Entry, 'hours'> {
  const read = (label: string): string | null => known(labels[`exported_${label}`] ?? labels[label]);
  return { namespace: read('namespace') ?? NO_VALUE, model: read('model'), team: read('team'), job: null };
}

function jobOf(labels: Series['labels']): Omit<Entry, 'hours'> {
  const read = (part: keyof typeof JOB_LABELS): string | null => known(labels[JOB_LABELS[part]]);
  const job = { kind: read('jobKind') ?? NO_VALUE, name: read('jobName') ?? NO_VALUE };
  return { namespace: read('namespace') ?? NO_VALUE, model: read('model'), team: read('team'), job };
}
