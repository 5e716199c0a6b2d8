// The objects that decide what a drain does with a pod.
import { container } from './objects.js';

/** A pod's metadata. */
export const ownedBy = (kind = 'ReplicaSet', name = 'owner', apiVersion = 'apps/v1') => ({
  ownerReferences: [{ apiVersion, kind, name, uid: `uid-${kind}-${name}`, controller: true }],
});

/** A pod's status. */
export const READY = { conditions: [{ type: 'Ready', status: 'True' }] };

/** With no kubelet, only a pod with this in its spec goes away when it is evicted. */
export const NO_GRACE = { terminationGracePeriodSeconds: 0 };

export const disruptionBudget = (name: string, spec: object, status?: object, namespace = 'default') => ({
  apiVersion: 'policy/v1',
  kind: 'PodDisruptionBudget',
  metadata: { name, namespace, uid: `uid-budget-${namespace}-${name}`, generation: 1 },
  spec,
  status: status && { observedGeneration: 1, ...status },
});

export const controller = (kind: string, name: string, namespace: string, spec: object, podSpec: object) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { name, namespace, uid: `uid-${kind}-${name}` },
  spec: {
    selector: { matchLabels: { app: name } },
    template: { metadata: { labels: { app: name } }, spec: { containers: [container('main')], ...podSpec } },
    ...spec,
  },
});

export const daemonSet = (name: string, namespace = 'default') => controller('DaemonSet', name, namespace, {}, {});
