import { compareText } from '../../base/values.js';
import { COSTS, type Budget } from '../../query/budget.js';
import { eachOf, type Work } from '../../query/work.js';
import { isFinished, type Hold, type Pod } from '../cards/model/pod.js';
import type { CardView } from '../cards/view.js';
import type { GpuJobFilter } from '../generated/schema.js';
import { JOB } from '../jobs/entity.js';
import type { Job } from '../jobs/model/job.js';
import type { JobView } from '../jobs/view.js';
import { checkIdleness, type Idleness } from './ranges.js';
import type { HoldPeak } from './telemetry.js';
import { placedOver } from './values.js';
import type { TelemetryView } from './view.js';

export interface IdleJob {
  readonly job: Job;
  readonly peakUtilizationPercent: number;
  readonly heldSince: number;
}

interface Sources {
  readonly view: CardView;
  readonly jobs: JobView;
  readonly telemetry: TelemetryView;
  readonly budget: Budget;
}

/** The jobs of one cluster that have held the same cards for the whole window. Each has a stretch of `holds`. */
interface Candidates {
  readonly jobs: { readonly job: Job; readonly heldSince: number; readonly count: number }[];
  readonly holds: Hold[];
}

/** Finding one hold's series takes about as long as testing this many items. */
const COST_PER_HOLD = 20;

/** Most cards first. Null when none of the clusters has telemetry. */
export async function idleJobsOf(
  filter: GpuJobFilter,
  idleness: Idleness,
  sources: Sources,
): Promise<IdleJob[] | null> {
  const { telemetry, budget } = sources;
  checkIdleness(idleness);
  const clusters = telemetry.measuredAmong(filter.clusters, 'idle jobs');
  if (clusters.length === 0) return null;
  const from = telemetry.present() - idleness.windowSeconds * 1000;
  const byCluster = await budget.run(candidatesOf({ ...filter, clusters }, from, sources));
  const measured = await Promise.all(
    [...byCluster].map(async ([cluster, candidates]) => ({
      ...candidates,
      peakOf: await telemetry.holdPeaks(cluster, candidates.holds, idleness.windowSeconds),
    })),
  );

  const { idle, unknown } = await budget.run(judge(measured, idleness));
  if (unknown > 0)
    telemetry.warn(
      `${unknown === 1 ? '1 job is' : `${unknown} jobs are`} not listed, and may be idle too: the samples have gaps, or do not tell a job's use from that of others on its cards.`,
    );
  return idle.sort((a, b) => b.job.cards - a.job.cards || compareText(a.job.id, b.job.id));
}

function* candidatesOf(filter: GpuJobFilter, from: number, sources: Sources): Work<Map<string, Candidates>> {
  const { view, jobs, budget } = sources;
  const byCluster = new Map<string, Candidates>();
  for (const job of yield* view.listing(JOB, filter)) {
    if (job.cards === 0 || (job.startedAt ?? from) > from) continue;
    const pods = yield* jobs.podsOf(job);
    const holders = pods.filter(({ allocations }) => allocations.length > 0);
    const heldSince = placedOver(holders, Math.max);
    if (heldSince === null || heldSince > from || pods.some((pod) => gaveCardsBackAfter(pod, from))) continue;

    const holds = holders.flatMap((pod) => pod.allocations.map((allocation) => ({ pod, allocation })));
    budget.charge(holds.length * COSTS.field);
    const candidates = byCluster.get(job.cluster) ?? { jobs: [], holds: [] };
    byCluster.set(job.cluster, candidates);
    candidates.jobs.push({ job, heldSince, count: holds.length });
    for (const hold of holds) candidates.holds.push(hold);
  }
  return byCluster;
}

/** Such a pod may have been at work until it ended. */
function gaveCardsBackAfter({ record, vendors }: Pod, from: number): boolean {
  return isFinished(record) && vendors.length > 0 && (record.finishedAt ?? from) > from;
}

function* judge(
  clusters: readonly (Candidates & { peakOf: (hold: Hold) => HoldPeak | null })[],
  { belowPercent }: Idleness,
): Work<{ idle: IdleJob[]; unknown: number }> {
  const idle: IdleJob[] = [];
  let unknown = 0;
  for (const { jobs, holds, peakOf } of clusters) {
    const peaks: (HoldPeak | null)[] = [];
    yield* eachOf(holds, COST_PER_HOLD, (hold) => peaks.push(peakOf(hold)));
    let next = 0;
    yield* eachOf(jobs, COSTS.grouping, ({ job, heldSince, count }) => {
      const own = peaks.slice(next, (next += count));
      const percent = own.reduce((most, peak) => Math.max(most, peak?.percent ?? Infinity), 0);
      if (percent < belowPercent) idle.push({ job, heldSince, peakUtilizationPercent: percent });
      else if (!own.some((peak) => peak?.isOwn && peak.percent >= belowPercent)) unknown++;
    });
  }
  return { idle, unknown };
}
