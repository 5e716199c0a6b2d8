import { equal } from '../../../base/values.js';
import { isFinished, type CommonPodFields, type Pod, type PodRecord } from '../../cards/model/pod.js';

/** What changes as a pod's containers start and stop, and no job reads. */
const OF_CONTAINERS = new Set<keyof CommonPodFields>(['phase', 'ready', 'initialized', 'runtimeScheme', 'statusUnits']);

/** Whether two versions of a pod are the same to its job. Most of a pod's events are only of its containers' states. */
export function areAlike(a: Pod, b: Pod): boolean {
  return (
    a.jobId === b.jobId &&
    a.cards === b.cards &&
    a.waitingCards === b.waitingCards &&
    equal(a.vendors, b.vendors) &&
    equal(a.charges, b.charges) &&
    (a.record === b.record || areRecordsAlike(a.record, b.record))
  );
}

function areRecordsAlike(a: PodRecord, b: PodRecord): boolean {
  let field: keyof CommonPodFields;
  if (a.common !== b.common)
    for (field in a.common) if (!equal(a.common[field], b.common[field]) && !OF_CONTAINERS.has(field)) return false;
  return (
    a.nodeName === b.nodeName &&
    a.createdAt === b.createdAt &&
    a.scheduledAt === b.scheduledAt &&
    isFinished(a) === isFinished(b) &&
    equal(a.labels, b.labels) &&
    equal(a.annotations, b.annotations) &&
    a.containers.length === b.containers.length &&
    a.containers.every(({ deviceRequests }, i) => equal(deviceRequests, b.containers[i]?.deviceRequests))
  );
}
