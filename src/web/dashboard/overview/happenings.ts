import type {
  CardFailuresSubscription,
  NodeChangesSubscription,
  PodChangesSubscription,
} from '../generated/operations.js';
import type { Tone } from '../ui/status.js';

// Events in an operator's words. Each function gives null for one that is not worth a line.

export type Happening = readonly [tone: Tone, text: string];

export function podHappening({
  type,
  reason,
  changedFields,
  pod,
}: PodChangesSubscription['podChanged']): Happening | null {
  if (type === 'ADDED') return ['plain', 'created'];
  if (reason === 'FINISHED') return pod.phase === 'FAILED' ? ['bad', 'failed'] : ['plain', 'finished'];
  if (type === 'DELETED') return reason === 'REMOVED' ? ['plain', 'deleted'] : null;
  const where = pod.nodeName === null ? '' : ` on ${pod.nodeName}`;
  if (changedFields.includes('terminating') && pod.terminating) return ['plain', 'is stopping'];
  if (changedFields.includes('phase') && pod.phase === 'RUNNING') return ['good', `started${where}`];
  if (changedFields.includes('phase') && pod.phase === 'UNKNOWN') return ['warn', `is out of touch${where}`];
  return changedFields.includes('nodeName') ? ['plain', `was placed${where}`] : null;
}

export function nodeHappening({ type, changedFields, node }: NodeChangesSubscription['nodeChanged']): Happening | null {
  if (type === 'ADDED') return ['good', 'appeared'];
  if (type === 'DELETED') return ['warn', 'is no longer a GPU node'];
  if (changedFields.includes('ready')) return node.ready ? ['good', 'is ready'] : ['bad', 'is not ready'];
  if (changedFields.includes('schedulable'))
    return node.schedulable ? ['good', 'was uncordoned'] : ['warn', 'was cordoned'];
  return null;
}

/** Of a stream of the unhealthy cards. */
export function cardHappening({ type, reason, device }: CardFailuresSubscription['deviceChanged']): Happening | null {
  if (type === 'ADDED') return ['bad', 'is unhealthy'];
  if (reason !== 'LEFT_FILTER') return null;
  return device.healthy ? ['good', 'has recovered'] : ['warn', 'is of unknown health'];
}
