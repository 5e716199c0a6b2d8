import { groupBy } from '../../base/values.js';
import type { Table } from '../../store/kind.js';
import { isFinished, type PodRecord } from '../cards/model/pod.js';

/** Other controllers wait until a pod is gone, or back off, or make no replacement at all. */
const REPLACING_AT_ONCE = new Set<unknown>(['Deployment', 'ReplicaSet', 'ReplicationController']);

/**
 * Notes the fellows of some pods that are about to be evicted. Given those that then were, the result tells whether the
 * watch has brought as many new ones.
 */
export function expectReplacements(
  table: Table<PodRecord>,
  leaving: readonly PodRecord[],
): (evicted: readonly PodRecord[]) => boolean {
  const isReplaced = (pod: PodRecord): boolean =>
    REPLACING_AT_ONCE.has(pod.workload?.kind) && !pod.terminating && !isFinished(pod);
  const namespaces = [...new Set(leaving.filter(isReplaced).map(({ namespace }) => namespace))];
  const uids = (): string[] =>
    namespaces.flatMap((namespace) => [...(table.byNamespace.get(namespace)?.values() ?? [])]);
  const before = new Set(uids());
  return (evicted) => {
    const newcomers = uids().flatMap((uid) => (before.has(uid) ? [] : (table.byUid.get(uid) ?? [])));
    const come = groupBy(newcomers, controllerOf);
    return [...groupBy(evicted.filter(isReplaced), controllerOf)].every(
      ([controller, { length }]) => (come.get(controller)?.length ?? 0) >= length,
    );
  };
}

function controllerOf({ namespace, workload }: PodRecord): string {
  return JSON.stringify([namespace, workload]);
}
