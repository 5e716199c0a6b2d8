import { own, type StringMap } from '../../kube/objects.js';
import { internText } from '../cards/providers/interning.js';
import { nameText } from '../cards/providers/project.js';
import type { ProviderSettings } from '../cards/providers/provider.js';
import { JOB_ANNOTATIONS } from '../cards/model/job-annotations.js';
import { submittedTo } from './model/ids.js';
import type { Attribution } from './model/records.js';

/** An object's labels and annotations. Frameworks move keys from one to the other, so a key is looked for in both. */
export interface Marks {
  readonly labels: StringMap;
  readonly annotations: StringMap;
}

export function mark({ labels, annotations }: Marks, key: string): string | null {
  return nameText(own(labels, key) ?? own(annotations, key));
}

export function firstMark(marks: Marks, keys: readonly string[]): string | null {
  for (const key of keys) {
    const value = mark(marks, key);
    if (value !== null) return value;
  }
  return null;
}

/** A whole number that fits the schema's `Int`. Null for anything else. */
export function countOf(value: unknown): number | null {
  const number = typeof value === 'string' && /^\d{1,10}$/.test(value) ? Number(value) : value;
  return typeof number === 'number' && number >= 0 && (number | 0) === number ? number | 0 : null;
}

export function attributionOf(marks: Marks, { ownerKeys, teamKeys }: ProviderSettings): Attribution {
  return { owner: internText(firstMark(marks, ownerKeys)), team: internText(firstMark(marks, teamKeys)) };
}

const VOLCANO_QUEUE = ['volcano.sh/queue-name', JOB_ANNOTATIONS.volcanoQueue];

/** The queue that an object's labels ask for. */
export function markedQueueOf(marks: Marks, object: { cluster: string; namespace: string }): string | null {
  return (
    submittedTo('KUEUE', object, mark(marks, 'kueue.x-k8s.io/queue-name')) ??
    submittedTo('VOLCANO', object, firstMark(marks, VOLCANO_QUEUE)) ??
    submittedTo('KAI', object, mark(marks, 'kai.scheduler/queue'))
  );
}
