import { compareText, groupBy } from '../../../base/values.js';
import type { Pod } from '../../cards/model/pod.js';
import { isFinished } from '../../cards/model/pod.js';
import type { JobIndex } from '../../jobs/derive/job-index.js';
import type { ClaimAsks, Controller } from '../../jobs/derive/parts.js';
import { rankInLine } from '../../jobs/derive/tally.js';
import { gangObjectOf, gangPartOf, markedGangSizeOf } from '../../jobs/membership.js';
import type { Job } from '../../jobs/model/job.js';
import type { GangRecord, Replicas } from '../../jobs/model/records.js';
import type { PodSet } from '../gang-demand.js';

/** Those of a job's unfinished pods that are in one gang, or in none. */
export interface PodGroup {
  readonly gang: GangRecord | null;
  /** The fewest of them that can start. */
  readonly minPods: number;
  readonly waiting: readonly Pod[];
  /** A node's name for each of those that are placed. */
  readonly placedOn: readonly string[];
}

export interface JobReplicas extends Replicas {
  readonly claimAsks: ClaimAsks;
}

/** What a waiting job is made of, in an order that is the same on every replica. */
export interface Contents {
  readonly job: Job;
  /** Those that are not finished, next in line first. */
  readonly gangs: readonly GangRecord[];
  readonly controllers: readonly Controller[];
  readonly replicas: readonly JobReplicas[];
  readonly waiting: readonly Pod[];
  /** Only those with a waiting pod. */
  readonly groups: readonly PodGroup[];
}

export function contentsOfJob(job: Job, index: JobIndex): Contents {
  const parts = index.partsOf(job.id);
  const rankOf = ({ priority, queuedAt, uid }: GangRecord): string => rankInLine(priority, queuedAt, uid);
  const gangs = parts
    .flatMap((part) =>
      'gang' in part && part.gang.state !== 'finished' ? { gang: part.gang, rank: rankOf(part.gang) } : [],
    )
    .sort((a, b) => compareText(a.rank, b.rank))
    .map(({ gang }) => gang);
  const pods = parts
    .filter((part) => 'record' in part)
    .filter(({ record }) => record.phase === 'SUCCEEDED' || (!isFinished(record) && !record.terminating))
    .sort((a, b) => compareText(a.record.name, b.record.name));
  // Not every pod that Kueue admits names its Workload.
  const only = gangs.length === 1 && gangs[0]?.system === 'KUEUE' && gangs[0].controller?.uid == null ? gangs[0] : null;
  const gangOf = ({ record }: Pod): GangRecord | null => index.owners.gangOf(record)?.gang ?? only ?? null;
  const groups = [...groupBy(pods, (pod) => `${gangOf(pod)?.uid ?? ''} ${gangPartOf(pod.record)}`).values()].map(
    (all) => {
      const [gang, members] = [gangOf(all[0]), all.filter(({ record }) => !isFinished(record))];
      const size = gang?.minPods ?? markedGangSizeOf(all[0].record) ?? 1;
      // Nothing holds these back for pods that are yet to be made, or that have ended.
      const startsAsMade = gang ? gang.system === 'KUEUE' && gang.state === 'admitted' : !gangObjectOf(all[0].record);
      return {
        gang,
        minPods: startsAsMade ? Math.min(size, members.length) : size - (all.length - members.length),
        waiting: members.filter(({ record }) => record.waiting),
        placedOn: members.flatMap(({ record }) => record.nodeName ?? []),
      };
    },
  );
  const controllers = parts
    .filter((part) => 'controller' in part)
    .sort((a, b) => compareText(a.controller.id, b.controller.id));
  return {
    job,
    gangs,
    controllers,
    replicas: replicasOf(job, controllers),
    waiting: pods.filter(({ record }) => record.waiting),
    groups: groups.filter(({ waiting }) => waiting.length > 0),
  };
}

/** A status can count fewer pods than there are. Those that are really missing are then taken to be of the last templates. */
function replicasOf({ waiting }: Job, controllers: readonly Controller[]): JobReplicas[] {
  const all = controllers.flatMap(({ controller, claimAsks }) =>
    controller.replicas.map((it) => ({ ...it, claimAsks })),
  );
  // None counts as missing while the job is suspended.
  let left = waiting?.missingPods || Infinity;
  for (const replicas of all.toReversed()) {
    replicas.missing = Math.min(replicas.missing, left);
    left -= replicas.missing;
  }
  return all;
}

/** Pods that ask for the same are one set. */
export function podSetsOf(pods: readonly Pod[]): PodSet[] {
  const askOf = ({ record, waitingCards, charges }: Pod): string =>
    JSON.stringify([record.requests, record.containers.map((it) => it.deviceRequests), waitingCards, charges.length]);
  return [...groupBy(pods, ({ record }) => record.needs).values()]
    .flatMap((alike) => [...groupBy(alike, askOf).values()])
    .map((members) => ({ pod: members[0].record, count: members.length, within: null }));
}
