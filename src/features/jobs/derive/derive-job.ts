import { greatestOf, keysOf, leastOf } from '../../../base/bag.js';
import { reusing } from '../../../base/values.js';
import { fromTicks } from '../../cards/model/share.js';
import { internData, internText } from '../../cards/providers/interning.js';
import type { GpuJobState } from '../../generated/schema.js';
import { namesInJobId, namesInQueueId } from '../model/ids.js';
import { MAX_JOB_CARDS, type Job, type JobWait, type Standing, type Submission } from '../model/job.js';
import type { Attribution } from '../model/records.js';
import { rankInLine, scopeIn, withoutSource, type Tally } from './tally.js';

/** What a job takes from outside itself. */
export interface Surroundings {
  attributionIn(namespace: string): Attribution | undefined;
  standingOf(submission: Submission): Standing;
}

/** A job from the sums of its parts. It shares what it can with the version `before`. */
export function deriveJob(id: string, tally: Tally, surroundings: Surroundings, before: Job | null): Job {
  const { cluster, namespace, apiGroup, kind, name } = before ?? namesInJobId(id);
  const queueId = internText(withoutSource(leastOf(tally.queueIds)));
  const resources = shared(before?.resources, keysOf(tally.resources));
  const scope = shared(before?.scope, scopeIn(leastOf(tally.scopes)));
  const standing = shared(before?.standing, surroundings.standingOf({ namespace, queueId, resources, scope }));
  const fallback = surroundings.attributionIn(namespace);
  const createdAt = leastOf(tally.createdAt);
  const priority = greatestOf(tally.gangPriorities) ?? greatestOf(tally.podPriorities);

  const demand = demandOf(tally, queueId, standing);
  const { state, waits, isInLine, waitingTicks, lineTicks } = demand;
  const waiting: JobWait | null = waits
    ? {
        since: leastOf(tally.waitingSince),
        ticket: isInLine
          ? { rank: leastOf(tally.ranks) ?? rankInLine(priority, createdAt, id), cards: asked(lineTicks) }
          : null,
        missingPods: demand.missingPods,
        missingCards: asked(demand.missingTicks),
        verdicts: tally.verdicts,
      }
    : null;
  return {
    id,
    cluster,
    namespace,
    apiGroup,
    kind,
    name,
    state,
    createdAt,
    startedAt: leastOf(tally.placedAt),
    owner: internText(withoutSource(leastOf(tally.owners))) ?? fallback?.owner ?? null,
    team: internText(withoutSource(leastOf(tally.teams))) ?? fallback?.team ?? null,
    priority,
    queueId,
    resources,
    scope,
    standing,
    cards: fromTicks(tally.heldTicks),
    waitingCards: asked(waitingTicks),
    families: shared(before?.families, keysOf(tally.families)),
    minPods: leastOf(tally.minPods),
    podCount: tally.pods,
    placedPods: tally.placedPods,
    nodeNames: reusing(before?.nodeNames, tally.nodeNames),
    waiting: reusing(before?.waiting, waiting),
  };
}

interface Demand {
  readonly state: GpuJobState;
  readonly waits: boolean;
  readonly isInLine: boolean;
  readonly waitingTicks: number;
  readonly lineTicks: number;
  /** Of what its controllers are trying to make. */
  readonly missingPods: number;
  readonly missingTicks: number;
}

function demandOf(tally: Tally, queueId: string | null, { isLimited }: Standing): Demand {
  // A controller's status lags behind its pods, which must not be counted twice meanwhile.
  const [counted, countedTicks] =
    tally.missingPods > 0 ? [tally.missingPods, tally.missingTicks] : [tally.wantedPods, tally.wantedTicks];
  // It can also be ahead of them, and a job whose pods are yet to be heard of is not finished.
  const uncounted = tally.pods === 0 ? tally.wantedPods : tally.missingPods + tally.claimlessPods;
  const unmade = Math.max(0, Math.min(uncounted, tally.wantedPods - tally.livePods));
  const unmadeTicks = unmade && Math.round(countedTicks * (unmade / counted));
  const unstartedTicks = tally.pods === 0 ? tally.admittedTicks : 0;
  // Pods, controllers and gangs describe the same demand, each perhaps only in part.
  const waitingTicks = Math.max(
    tally.waitingTicks + unmadeTicks,
    tally.unadmittedTicks + tally.waitingTicks - tally.heldBackTicks,
    tally.queuedGroupTicks,
    unstartedTicks,
  );
  const waits = waitingTicks + tally.waitingPods > 0;

  const workloads =
    tally.queuedWorkloads + tally.suspendedWorkloads + tally.reservedWorkloads + tally.admittedWorkloads;
  // Kueue suspends a job before it makes the Workload, which we may also not be allowed to read.
  const awaitsWorkload =
    workloads === 0 &&
    tally.suspendedControllers + tally.heldBackPods > 0 &&
    queueId !== null &&
    namesInQueueId(queueId).system === 'KUEUE';
  const isInLine = waits && (tally.queuedWorkloads + tally.queuedGroups > 0 || awaitsWorkload);
  const isSuspended =
    waits &&
    !isInLine &&
    tally.reservedWorkloads === 0 &&
    (tally.suspendedWorkloads > 0 || (tally.suspendedControllers > 0 && tally.admittedWorkloads === 0));
  const isMaking = tally.suspendedControllers === 0 && tally.unadmittedTicks + tally.queuedGroups === 0;
  // Its quotas' usage is left out of this, or each pod that ended would change the state of every job that is refused.
  const isRefused = isMaking && unmade > 0 && isLimited && tally.waitingPods === tally.claimlessPods;
  const isQueued = isInLine || isRefused || tally.reservedWorkloads + tally.heldBackPods > 0;

  let state: GpuJobState;
  // Pods that are being deleted still hold their cards, but their job is already back in line.
  if (tally.workingPods === 0 && waits && (isSuspended || isQueued)) state = isSuspended ? 'SUSPENDED' : 'QUEUED';
  else if (tally.placedPods > 0) state = waits ? 'PARTIAL' : 'RUNNING';
  else state = waits ? 'PENDING' : 'FINISHED';
  return {
    state,
    waits,
    isInLine,
    waitingTicks,
    lineTicks: tally.queuedWorkloads > 0 ? tally.lineTicks : waitingTicks,
    missingPods: isMaking ? unmade : 0,
    missingTicks: isMaking ? unmadeTicks : 0,
  };
}

function asked(ticks: number): number {
  return Math.min(fromTicks(ticks), MAX_JOB_CARDS);
}

function shared<T extends object>(known: T | undefined, value: T): T {
  const kept = reusing(known, value);
  return kept === known ? kept : internData(kept);
}
