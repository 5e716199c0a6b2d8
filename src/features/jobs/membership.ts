// What a pod itself says of its job and its gang.
import { JOB_ANNOTATIONS } from '../cards/model/job-annotations.js';
import type { PodRecord } from '../cards/model/pod.js';
import { frameworkObjectOf, type MarkedPod } from './frameworks.js';
import { countOf, mark } from './marks.js';
import type { ObjectRef } from './model/ids.js';
import type { GangSystem } from './model/records.js';

export const GANG_GROUPS: Readonly<Record<GangSystem, string>> = {
  KUEUE: 'kueue.x-k8s.io',
  VOLCANO: 'scheduling.volcano.sh',
  KAI: 'scheduling.run.ai',
  COSCHEDULING: 'scheduling.x-k8s.io',
  KUBERNETES: 'scheduling.k8s.io',
};

const GANG_LINKS: readonly (readonly [key: string, system: GangSystem, kind: string])[] = [
  [JOB_ANNOTATIONS.kueueGroup, 'KUEUE', 'Workload'],
  [JOB_ANNOTATIONS.volcanoGroup, 'VOLCANO', 'PodGroup'],
  [JOB_ANNOTATIONS.kaiGroup, 'KAI', 'PodGroup'],
  ['scheduling.x-k8s.io/pod-group', 'COSCHEDULING', 'PodGroup'],
];

/** Kubernetes' own controllers, each of which has one template. A snapshot may not say which group an owner is in. */
const BUILT_IN = new Map([
  ['Job', 'batch'],
  ['Deployment', 'apps'],
  ['ReplicaSet', 'apps'],
  ['StatefulSet', 'apps'],
  ['DaemonSet', 'apps'],
  ['ReplicationController', ''],
  ['Node', ''],
]);

/** A CronJob's Job is named for the minute at which it was due. A pod that is retried can come this much later. */
const CRON_DELAY_MS = 24 * 3_600_000;

export function markedPodOf({ name, labels, annotations, workload, common }: PodRecord): MarkedPod & { name: string } {
  // A static pod's mirror is owned by its node, which launched nothing.
  const controller = workload && workload.kind !== 'Node' ? workload : null;
  const apiGroup = controller && (common.workloadGroup ?? BUILT_IN.get(controller.kind) ?? '');
  return {
    name,
    labels,
    annotations,
    controller: controller && { apiGroup: apiGroup ?? '', kind: controller.kind, name: controller.name },
  };
}

/**
 * The highest of a pod's owners that the pod itself names. It is null for a pod without cards whose fellows can have none
 * either, so that most of a cluster's pods cost nothing here.
 */
export function claimedObjectOf(record: PodRecord): ObjectRef | null {
  // It holds a card for other pods' shares, which count for their own jobs.
  if (record.reservedMark !== null) return null;
  const pod = markedPodOf(record);
  const named = frameworkObjectOf(pod);
  if (named) return named;
  const mayHaveCards = record.vendors.length + record.claims.length > 0 || record.needs.awaitsClaim;
  const { controller } = pod;
  if (controller) return mayHaveCards || BUILT_IN.get(controller.kind) !== controller.apiGroup ? controller : null;
  const gang = gangObjectOf(record);
  // Volcano and KAI make a group for each lone pod, and name it after the pod's UID.
  if (gang && !gang.name.endsWith(record.uid)) return gang;
  return mayHaveCards ? { apiGroup: '', kind: 'Pod', name: record.name } : null;
}

/** The CronJob that a batch Job's name suggests, for while the Job itself is not known. */
export function guessedCronJobOf({ apiGroup, kind, name }: ObjectRef, { createdAt }: PodRecord): ObjectRef | null {
  const [, cronJob, minute] = (kind === 'Job' && apiGroup === 'batch' && /^(.+)-(\d{8})$/.exec(name)) || [];
  if (cronJob === undefined || createdAt === null) return null;
  const delay = createdAt - Number(minute) * 60_000;
  return delay >= 0 && delay <= CRON_DELAY_MS ? { apiGroup, kind: 'CronJob', name: cronJob } : null;
}

/** The Workload or PodGroup that a pod asks to be in. */
export function gangObjectOf(record: PodRecord): ObjectRef | null {
  for (const [key, system, kind] of GANG_LINKS) {
    const name = mark(record, key);
    if (name !== null) return { apiGroup: GANG_GROUPS[system], kind, name };
  }
  const group = record.common.schedulingGroup;
  return group && { apiGroup: GANG_GROUPS.KUBERNETES, kind: group.kind, name: group.name };
}

/** The Workload under which Kueue admitted a pod. */
export function admittedWorkloadOf(record: PodRecord): string | null {
  return mark(record, JOB_ANNOTATIONS.kueueWorkload);
}

/** The size of its gang, where the pod itself says. */
export function markedGangSizeOf(record: PodRecord): number | null {
  return countOf(mark(record, JOB_ANNOTATIONS.kueueGroupSize) ?? mark(record, JOB_ANNOTATIONS.leaderWorkerSize));
}

/** Tells apart gangs that have no object each: a LeaderWorkerSet's groups, and those of one of Kubernetes' Workloads. */
export function gangPartOf(record: PodRecord): string {
  return record.common.schedulingGroup?.part ?? mark(record, 'leaderworkerset.sigs.k8s.io/group-index') ?? '';
}

/** Whether a pod waits for a queue or a quota, and not for a node. */
export function isHeldBack({ waiting }: PodRecord): boolean {
  if (!waiting) return false;
  return (
    waiting.gates.includes('kueue.x-k8s.io/admission') || /ResourceQuotaNotFit/.test(waiting.schedulerMessage ?? '')
  );
}
