// Jobs, gangs and queues, with only what a test cares about.
import { container, node, pod } from './objects.js';

export const GPU = 'nvidia.com/gpu';
export const KUEUE = 'kueue.x-k8s.io/v1beta2';

export function object(apiVersion: string, kind: string, name: string, { namespace, metadata, ...rest } = {}) {
  const uid = `uid-${apiVersion.split('/')[0]}-${kind}-${namespace ?? ''}-${name}`;
  return { apiVersion, kind, metadata: { name, namespace, uid, ...metadata }, ...rest };
}

export const ownedBy = (apiVersion: string, kind: string, name: string, uid = `uid-${name}`) => ({
  ownerReferences: [{ apiVersion, kind, name, uid, controller: true }],
});

export const condition = (type: string, status = 'True', more = {}) => ({ type, status, ...more });

export const cardNode = (name: string, cards: number, labels = {}) =>
  node(name, { resources: { [GPU]: cards }, labels });

/** A pod that asks for whole cards. Without `on` it waits. */
export const cardPod = (name: string, cards: number, options = {}) =>
  pod(name, {
    phase: options.on ? 'Running' : 'Pending',
    containers: [container('main', cards ? { [GPU]: cards } : undefined)],
    ...options,
  });

export const UNSCHEDULABLE = { conditions: [condition('PodScheduled', 'False', { reason: 'Unschedulable' })] };

export const template = (limits: number | object, spec = {}, metadata = {}) => ({
  metadata,
  spec: { containers: [container('main', typeof limits === 'number' ? { [GPU]: limits } : limits)], ...spec },
});

export const batchJob = (name: string, podTemplate: object, { namespace = 'default', spec, ...rest } = {}) =>
  object('batch/v1', 'Job', name, { namespace, spec: { template: podTemplate, ...spec }, ...rest });

/** Of the batch Job of the same name. */
export const workload = (name: string, podTemplate: object, { namespace = 'default', count = 1, spec, ...rest } = {}) =>
  object(KUEUE, 'Workload', `job-${name}`, {
    namespace,
    spec: { queueName: 'main', podSets: [{ name: 'main', count, template: podTemplate }], ...spec },
    ...rest,
    metadata: { ...ownedBy('batch/v1', 'Job', name), ...rest.metadata },
  });

/** `quotas` and `used` are by resource, in the one flavor `default`. */
export function clusterQueue(name: string, quotas: object, { used = {}, spec } = {}) {
  const flavor = (amounts, field) => [
    { name: 'default', resources: Object.entries(amounts).map(([name, amount]) => ({ name, [field]: amount })) },
  ];
  return object(KUEUE, 'ClusterQueue', name, {
    spec: {
      namespaceSelector: {},
      resourceGroups: [{ coveredResources: Object.keys(quotas), flavors: flavor(quotas, 'nominalQuota') }],
      ...spec,
    },
    status: { flavorsReservation: flavor(used, 'total') },
  });
}

export const localQueue = (clusterQueue: string, namespace = 'default', name = 'main') =>
  object(KUEUE, 'LocalQueue', name, { namespace, spec: { clusterQueue } });

export const resourceQuota = (name: string, hard: object, { namespace = 'default', used, spec } = {}) =>
  object('v1', 'ResourceQuota', name, { namespace, spec: { hard, ...spec }, status: { used } });
