import type { RawObject } from '../../../kube/objects.js';
import type { StoredRecord, Table, Tables, WatchedKind } from '../../../store/kind.js';
import { WORKLOADS } from './kueue-workloads.js';
import {
  COSCHEDULING_GROUPS,
  KAI_GROUPS,
  KUBERNETES_GROUPS,
  KUBERNETES_WORKLOADS,
  VOLCANO_GROUPS,
} from './pod-groups.js';

export const GANG_KINDS = [
  WORKLOADS,
  VOLCANO_GROUPS,
  KAI_GROUPS,
  COSCHEDULING_GROUPS,
  KUBERNETES_GROUPS,
  KUBERNETES_WORKLOADS,
];

/** Null while a kind is not served, may not be read, or has yet to be listed in full. */
export function readable<Kept extends StoredRecord, Index extends string>(
  tables: Tables,
  kind: WatchedKind<RawObject, Kept, Index>,
): Table<Kept, Index> | null {
  const table = tables.of(kind);
  return table.status === 'read' ? table : null;
}
