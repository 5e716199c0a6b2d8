// The queueing systems that pods give away, and what to say when a snapshot has none of their objects.
import { NONE } from '../../base/values.js';
import { JOB_ANNOTATIONS } from '../../features/cards/model/job-annotations.js';
import { GANG_KINDS } from '../../features/jobs/kinds/tables.js';
import { marksOf } from '../../features/jobs/kinds/reading.js';
import { firstMark } from '../../features/jobs/marks.js';
import { GANG_GROUPS } from '../../features/jobs/membership.js';
import { QUEUE_KINDS } from '../../features/queues/kinds.js';
import { FLAVORS } from '../../features/queues/kueue/flavors.js';
import type { Resource } from '../../kube/cluster-api.js';
import type { RawMetadata } from '../../kube/objects.js';

export interface QueueGap {
  readonly group: string;
  /** Labels or annotations, any of which shows that a pod is the system's. */
  readonly keys: readonly string[];
  readonly kinds: readonly Resource[];
  readonly message: string;
}

function gapOf(system: string, group: string, keys: readonly string[]): QueueGap {
  const kinds = [...GANG_KINDS, ...QUEUE_KINDS, FLAVORS].filter((kind) => kind.group === group);
  const message =
    `The cluster uses ${system}, and the snapshot has none of its objects, so its queues and the jobs that have no pods are left out. ` +
    `Add the output of: kubectl get ${kinds.map(({ id }) => id).join()} -A -o json`;
  return { group, keys, kinds, message };
}

export const QUEUE_GAPS: readonly QueueGap[] = [
  gapOf('Kueue', GANG_GROUPS.KUEUE, [
    JOB_ANNOTATIONS.kueueWorkload,
    'kueue.x-k8s.io/queue-name',
    'kueue.x-k8s.io/podset',
  ]),
  gapOf('Volcano', GANG_GROUPS.VOLCANO, [JOB_ANNOTATIONS.volcanoGroup, 'volcano.sh/queue-name']),
  gapOf('KAI', GANG_GROUPS.KAI, [JOB_ANNOTATIONS.kaiGroup, 'kai.scheduler/queue']),
];

export function queueSystemsOf(metadata: RawMetadata): readonly QueueGap[] {
  const marks = marksOf(metadata);
  const found = QUEUE_GAPS.filter(({ keys }) => firstMark(marks, keys) !== null);
  return found.length > 0 ? found : NONE;
}
