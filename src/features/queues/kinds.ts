import type { QueueRef } from '../jobs/model/ids.js';
import { KAI_QUEUES } from './kai.js';
import { CLUSTER_QUEUES, COHORTS, LOCAL_QUEUES } from './kueue/kinds.js';
import type { QueueKind } from './queue-kind.js';
import { RESOURCE_QUOTAS } from './resource-quotas.js';
import { VOLCANO_QUEUES } from './volcano.js';

export const QUEUE_KINDS = [COHORTS, CLUSTER_QUEUES, LOCAL_QUEUES, VOLCANO_QUEUES, KAI_QUEUES, RESOURCE_QUOTAS];

/** Undefined only for an id that we did not make. */
export function kindOf({ system, kind }: QueueRef): QueueKind | undefined {
  return QUEUE_KINDS.find((it) => it.system === system && it.kind === kind);
}
