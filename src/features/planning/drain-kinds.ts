// What decides a pod's eviction, beside the pod itself.
import type { V1LabelSelector } from '@kubernetes/client-node';
import { type RawObject } from '../../kube/objects.js';
import { selectorIn, type Selector } from '../../kube/selector.js';
import { watchedKind, type StoredRecord } from '../../store/kind.js';
import { IDENTITY, keep, skip } from '../../store/shape.js';
import { projectSafely } from '../cards/providers/project.js';

type RawBudget = RawObject & {
  spec?: { selector?: V1LabelSelector; unhealthyPodEvictionPolicy?: string };
  status?: Partial<Record<'observedGeneration' | 'disruptionsAllowed' | 'currentHealthy' | 'desiredHealthy', number>>;
};

export interface DisruptionBudget extends StoredRecord {
  readonly namespace: string;
  /** Null selects no pod, and an empty one every pod of the namespace. */
  readonly selector: Selector | null;
  /** How many of its pods may be evicted now. None while its status is behind its spec. */
  readonly allowed: number;
  /** A pod that is not ready may be evicted without using up the allowance. */
  readonly releasesUnready: boolean;
  readonly problems: readonly string[];
}

const feature = 'Drain planning';

export const DISRUPTION_BUDGETS = watchedKind({
  group: 'policy',
  kind: 'PodDisruptionBudget',
  plural: 'poddisruptionbudgets',
  versions: ['v1'],
  namespaced: true,
  need: { feature, without: 'Plans do not see disruption budgets.' },
  shape: {
    metadata: { ...IDENTITY, generation: true },
    spec: keep('selector', 'unhealthyPodEvictionPolicy'),
    status: keep('observedGeneration', 'disruptionsAllowed', 'currentHealthy', 'desiredHealthy'),
  },
  project: (raw: RawBudget) => projectSafely(raw, projectBudget),
});

/** Only whether one exists is kept: a drain leaves its pods alone for as long as it does. */
export const DAEMON_SETS = watchedKind({
  group: 'apps',
  kind: 'DaemonSet',
  plural: 'daemonsets',
  versions: ['v1'],
  namespaced: true,
  need: { feature, without: 'Plans take every DaemonSet to exist.' },
  shape: { metadata: IDENTITY, spec: skip('containers', 'initContainers', 'volumes') },
  project: ({ metadata: { uid, name, namespace = 'default' } }: RawObject) => ({ uid, name, namespace }),
});

export const DRAIN_KINDS = [DISRUPTION_BUDGETS, DAEMON_SETS];

function projectBudget({ metadata, spec, status }: RawBudget, problems: readonly string[]): DisruptionBudget {
  const { uid, name, namespace = 'default', generation = 0 } = metadata;
  const { observedGeneration = 0, disruptionsAllowed = 0, currentHealthy = 0, desiredHealthy = 0 } = status ?? {};
  return {
    uid,
    name,
    namespace,
    selector: spec?.selector ? selectorIn(spec.selector) : null,
    allowed: observedGeneration < generation ? 0 : Math.max(0, disruptionsAllowed | 0),
    releasesUnready:
      spec?.unhealthyPodEvictionPolicy === 'AlwaysAllow' || (desiredHealthy > 0 && currentHealthy >= desiredHealthy),
    problems,
  };
}
