import { useScope } from '../fleet.js';
import { REFRESH_MS, useRefreshed } from '../gateway/hooks.js';
import { QueueNamesDocument, type GpuQueueFilter, type QueueNamesQuery } from '../generated/operations.js';
import { useParams } from '../navigation.js';
import { listOf } from '../routes.js';

/** A namespace leaves out the queues that are in none, so only a tenant, who may have to name theirs, is held to it. */
export function useQueueFilter(): GpuQueueFilter {
  const { clusters, seesAllPods } = useScope();
  const { namespace } = useParams();
  return { clusters, namespaces: seesAllPods ? undefined : listOf(namespace) };
}

/** For a menu, which offers none until they are known. */
export function useQueueNames(): QueueNamesQuery['gpuQueues']['items'] {
  return useRefreshed(QueueNamesDocument, { filter: useQueueFilter() }, REFRESH_MS.history).data?.gpuQueues.items ?? [];
}
