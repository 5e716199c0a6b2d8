// Controllers and Kueue's objects that a real API server accepts.
import { container } from './objects.js';

export const GPU = 'nvidia.com/gpu';
const KUEUE = 'kueue.x-k8s.io';

/** A pod template that asks for whole cards. */
export const template = (name: string, cards: number, spec = {}) => ({
  metadata: { labels: { app: name } },
  spec: { containers: [container('main', { [GPU]: String(cards) })], ...spec },
});

export const batchJob = (namespace: string, name: string, cards: number, spec = {}, podSpec = {}) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { namespace, name },
  spec: { template: template(name, cards, { restartPolicy: 'Never', ...podSpec }), ...spec },
});

/** A Deployment or a StatefulSet. */
export const replicated = (kind: string, namespace: string, name: string, cards: number, replicas: number) => ({
  apiVersion: 'apps/v1',
  kind,
  metadata: { namespace, name },
  spec: { replicas, selector: { matchLabels: { app: name } }, template: template(name, cards) },
});

export const resourceQuota = (namespace: string, name: string, hard: object, spec = {}) => ({
  apiVersion: 'v1',
  kind: 'ResourceQuota',
  metadata: { namespace, name },
  spec: { hard, ...spec },
});

export const kueueObject = (kind: string, metadata: object, spec: object, status?: object) => ({
  apiVersion: `${KUEUE}/v1beta2`,
  kind,
  metadata,
  spec,
  status,
});

/** Kueue's CRDs at one version, without their schemas. */
export const kueueDefinitions = (version: string) =>
  ['ResourceFlavor', 'Cohort', 'ClusterQueue', 'LocalQueue', 'Workload'].map((kind) => ({
    apiVersion: 'apiextensions.k8s.io/v1',
    kind: 'CustomResourceDefinition',
    metadata: { name: `${kind.toLowerCase()}s.${KUEUE}` },
    spec: {
      group: KUEUE,
      scope: ['LocalQueue', 'Workload'].includes(kind) ? 'Namespaced' : 'Cluster',
      names: { kind, plural: `${kind.toLowerCase()}s` },
      versions: [
        {
          name: version,
          served: true,
          storage: true,
          subresources: { status: {} },
          schema: { openAPIV3Schema: { type: 'object', 'x-kubernetes-preserve-unknown-fields': true } },
        },
      ],
    },
  }));
