// Finds the queue that a caller means by a name. One that they may not see is treated exactly as one that does not exist.
import { InputError, quote } from '../../../base/errors.js';
import { nearestName } from '../../../base/nearest.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import { queueId } from '../../jobs/model/ids.js';
import { KAI_QUEUES } from '../../queues/kai.js';
import { CLUSTER_QUEUES, LOCAL_QUEUES } from '../../queues/kueue/kinds.js';
import type { Queue } from '../../queues/model.js';
import type { QueueView } from '../../queues/view.js';
import { VOLCANO_QUEUES } from '../../queues/volcano.js';
import { listOf } from '../known-names.js';

/** The kinds that take jobs, by the word that may come before a name. */
const KINDS = Object.entries({
  LocalQueue: LOCAL_QUEUES,
  ClusterQueue: CLUSTER_QUEUES,
  Volcano: VOLCANO_QUEUES,
  KAI: KAI_QUEUES,
});

/** By cluster, for those that have it. Throws an `InputError` if none has, or one has several. */
export function queuesNamed(
  typed: string,
  namespace: string | null,
  clusters: readonly ClusterData[],
  view: QueueView,
): Map<string, Queue> {
  const slash = typed.indexOf('/');
  const name = typed.slice(slash + 1);
  const kinds = KINDS.filter(([word]) => slash < 0 || word.toLowerCase() === typed.slice(0, slash).toLowerCase());
  const asked = `"queue" is ${quote(typed, 512)}`;
  if (kinds.length === 0)
    throw new InputError(`${asked}. Before a "/" it takes ${KINDS.map(([word]) => word).join(', ')}.`);
  const refsIn = (cluster: string, called: string): { word: string; queue: Queue }[] =>
    kinds
      .map(([word, { system, kind, namespaced }]) => ({
        word,
        ref: { system, kind, name: called, namespace: namespaced ? (namespace ?? '') : null },
      }))
      .flatMap(({ word, ref }) => {
        const queue = view.withId(queueId(cluster, ref));
        return queue ? { word, queue } : [];
      });

  const found = new Map<string, Queue>();
  for (const { cluster } of clusters) {
    const all = refsIn(cluster, name);
    // A LocalQueue is often named after its ClusterQueue, and is what a job names.
    const meant = all.filter(({ word }) => word !== 'ClusterQueue' || all[0]?.word !== 'LocalQueue');
    if (meant.length > 1)
      throw new InputError(
        `${asked}, which several queues in ${cluster} are called. Write one of: ${listOf(meant.map(({ word }) => `${word}/${name}`))}.`,
      );
    if (meant[0]) found.set(cluster, meant[0].queue);
  }
  if (found.size > 0) return found;

  const names = clusters.map(({ cluster }) => cluster);
  const seen = kinds.flatMap(([, { system, kind, namespaced }]) => {
    if (namespaced && namespace === null) return [];
    const namespaces = namespaced ? [namespace ?? ''] : null;
    return view.list({ clusters: names, systems: [system], kinds: [kind], namespaces });
  });
  const known = [...new Set(seen.map((queue) => queue.name))];
  const unread = kinds.filter(([, kind]) => clusters.some((data) => data.of(kind).status === 'unread'));
  const sentences = [
    `${asked}, and you can see no queue of that name${namespace === null ? '' : ` for the namespace ${quote(namespace)}`}.`,
    known.length > 0 && `There are: ${listOf(known)}.`,
    known.length > 1 && `The nearest is ${quote(nearestName(name, known), 512)}.`,
    namespace === null && kinds.some(([, kind]) => kind.namespaced) && 'A LocalQueue needs "namespace" too.',
    unread.length > 0 && `These cannot be read: ${unread.map(([, { id }]) => id).join(', ')}.`,
  ];
  throw new InputError(sentences.filter(Boolean).join(' '));
}
