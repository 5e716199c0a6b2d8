import type { EntityType } from '../../../query/entity.js';
import { least, most, orders, text } from '../../../query/orders.js';
import type { Order } from '../../../query/paging.js';
import { ClusterIndex } from '../derive/cluster-index.js';
import type { PodFilter, PodOrder } from '../../generated/schema.js';
import { podMatcher } from '../filters.js';
import { PODS } from '../kinds/pods.js';
import { podId } from '../model/ids.js';
import { isFinished, type ContainerInPod, type Pod } from '../model/pod.js';
import { POD_FIELDS } from './fields.js';

export const POD: EntityType<Pod, PodFilter, PodOrder> = {
  name: 'Pod',
  right: PODS,
  fields: POD_FIELDS,
  orders: orders(
    'pods',
    [text(({ record }) => record.name), text(({ record }) => record.namespace), text(({ record }) => record.cluster)],
    {
      NAME: [],
      NEWEST: [most(({ record }) => record.createdAt)],
      OLDEST: [least(({ record }) => record.createdAt)],
      MOST_CARDS: [most(({ cards }) => cards)],
    },
  ),
  idOf: ({ record }) => podId(record),
  clusterOf: ({ record }) => record.cluster,
  namespaceOf: ({ record }) => record.namespace,
  withId: (data, [uid = '']) => data.derived(ClusterIndex).podsByUid.get(uid),
  uidOf: ({ record }) => record.uid,
  withUid: (data, uid) => data.derived(ClusterIndex).podsByUid.get(uid),
  candidates(data, { jobIds, nodeNames, namespaces, gpuOnly }) {
    const index = data.derived(ClusterIndex);
    if (jobIds) return [...new Set(jobIds)].map((id) => index.jobs?.podsOf(id) ?? []);
    if (nodeNames) return [...new Set(nodeNames)].map((name) => index.podsOn(name));
    const all = gpuOnly ? index.gpuPods : index.podsByUid;
    const named = [...new Set(namespaces)].flatMap((name) => data.of(PODS).byNamespace.get(name) ?? []);
    // Looking a pod up costs a few times as much as passing over one.
    if (!namespaces || 4 * named.reduce((sum, { size }) => sum + size, 0) > all.size) return [all];
    return named.map((uids) => [...uids.values()].flatMap((uid) => index.podsByUid.get(uid) ?? []));
  },
  matcher: podMatcher,
  scopeOf: ({ gpuOnly }) => (gpuOnly ? 'gpu' : 'all'),
  finishes: ({ record }, changedFields) => isFinished(record) && changedFields.includes('phase'),
};

export const CONTAINER_ORDER: Order<ContainerInPod> = {
  name: 'containers',
  parts: [
    text(({ pod }) => pod.record.name),
    text(({ pod }) => pod.record.namespace),
    text(({ pod }) => pod.record.cluster),
    least(({ pod, container }) => pod.record.containers.indexOf(container)),
  ],
};
