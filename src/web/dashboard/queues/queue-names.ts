import type { GpuQueueSystem, QueueNameFragment } from '../generated/operations.js';

export const SYSTEMS: Record<GpuQueueSystem, string> = {
  KUEUE: 'Kueue',
  VOLCANO: 'Volcano',
  KAI: 'KAI',
  RESOURCE_QUOTA: 'ResourceQuota',
};

export function queueNameOf({ namespace, name }: QueueNameFragment): string {
  return namespace === null ? name : `${namespace}/${name}`;
}

/** Volcano and KAI call theirs by the same name. */
export function queueKindOf({ system, kind }: QueueNameFragment): string {
  return kind === 'Queue' ? `${SYSTEMS[system]} Queue` : kind;
}

/** Whether a search has part of the name as it is shown, perhaps after the kind as kubectl prints it. */
export function isQueueNamed(queue: QueueNameFragment, search = ''): boolean {
  const [name, whole] = [queueNameOf(queue).toLowerCase(), search.toLowerCase()];
  const [, kind, rest = ''] = /^(\w+?)s?(?:\.[^/]*)?\/(.*)$/.exec(whole) ?? [];
  return name.includes(whole) || ((kind === 'queue' || kind === queue.kind.toLowerCase()) && name.includes(rest));
}
