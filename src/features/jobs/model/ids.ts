import { makeId, partsOfId } from '../../../query/ids.js';
import { internText } from '../../cards/providers/interning.js';
import type { GpuQueueSystem } from '../../generated/schema.js';

/** An object in the namespace of whatever refers to it. Anyone can write such a reference, so none leaves a namespace. */
export interface ObjectRef {
  readonly apiGroup: string;
  readonly kind: string;
  readonly name: string;
}

interface Located {
  readonly cluster: string;
  readonly namespace: string;
}

/** The id that a job has if this object is its top. It is made of names, since pods' labels give no UID. */
export function jobId({ cluster, namespace }: Located, { apiGroup, kind, name }: ObjectRef): string {
  return makeId('job', cluster, namespace, apiGroup, kind, name);
}

export function namesInJobId(id: string): Located & ObjectRef {
  const [cluster = '', namespace = '', apiGroup = '', kind = '', name = ''] = partsOfId(id);
  return {
    cluster: internText(cluster),
    namespace: internText(namespace),
    apiGroup: internText(apiGroup),
    kind: internText(kind),
    name,
  };
}

export interface QueueRef {
  readonly system: GpuQueueSystem;
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
}

export function queueId(cluster: string, { system, kind, namespace, name }: QueueRef): string {
  return internText(makeId('queue', cluster, system, kind, namespace ?? '', name));
}

export function namesInQueueId(id: string): QueueRef {
  const [, system, kind = '', namespace = '', name = ''] = partsOfId(id);
  return { system: system as GpuQueueSystem, kind, namespace: namespace || null, name };
}

/** The id of the queue that a job means by a name. */
export function submittedTo(system: 'KUEUE' | 'VOLCANO' | 'KAI', job: Located, name: string | null): string | null {
  if (name === null) return null;
  const [kind, namespace] = system === 'KUEUE' ? ['LocalQueue', job.namespace] : ['Queue', null];
  return queueId(job.cluster, { system, kind, namespace, name });
}

export function isPod({ apiGroup, kind }: ObjectRef): boolean {
  return kind === 'Pod' && apiGroup === '';
}
