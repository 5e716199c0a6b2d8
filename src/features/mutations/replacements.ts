import { groupBy } from '../../base/values.js';
import type { Table } from '../../store/kind.js';
import type { PodRecord } from '../cards/model/pod.js';
import { controllerOf, isReplacedAtOnce } from '../planning/drain-rules.js';

/**
 * Notes the fellows of some pods that are about to be evicted. Given those that then were, the result tells whether the
 * watch has brought as many new ones.
 */
export function expectReplacements(
  table: Table<PodRecord>,
  leaving: readonly PodRecord[],
): (evicted: readonly PodRecord[]) => boolean {
  const namespaces = [...new Set(leaving.filter(isReplacedAtOnce).map(({ namespace }) => namespace))];
  const uids = (): string[] =>
    namespaces.flatMap((namespace) => [...(table.byNamespace.get(namespace)?.values() ?? [])]);
  const before = new Set(uids());
  return (evicted) => {
    const newcomers = uids().flatMap((uid) => (before.has(uid) ? [] : (table.byUid.get(uid) ?? [])));
    const come = groupBy(newcomers, controllerOf);
    return [...groupBy(evicted.filter(isReplacedAtOnce), controllerOf)].every(
      ([controller, { length }]) => (come.get(controller)?.length ?? 0) >= length,
    );
  };
}
