import type { RawPod } from '../kube/objects.js';

export interface DrainRules {
  readonly force?: boolean;
  readonly deleteEmptyDirData?: boolean;
  readonly gpuPodsOnly?: boolean;
}

export interface Verdict {
  readonly outcome:
    | 'TO_EVICT'
    | 'SKIPPED_DAEMON_SET'
    | 'SKIPPED_MIRROR'
    | 'SKIPPED_NO_CARDS'
    | 'BLOCKS_UNMANAGED'
    | 'BLOCKS_LOCAL_DATA';
  readonly message: string | null;
}

/** What is known of a pod beyond the object itself. */
export interface PodFacts {
  readonly usesCards: boolean;
  /** Of the one that `daemonSetOf` names. */
  readonly daemonSetExists: boolean;
}

/** The name of the DaemonSet that would keep a pod on its node. Another API group's is just a controller. */
export function daemonSetOf(pod: RawPod): string | null {
  const controller = controllerOf(pod);
  return controller?.kind === 'DaemonSet' && controller.apiVersion === 'apps/v1' && !hasFinished(pod)
    ? controller.name
    : null;
}

/** What `kubectl drain --ignore-daemonsets` would do with a pod, by its filters in their order. */
export function verdictOn(pod: RawPod, { usesCards, daemonSetExists }: PodFacts, rules: DrainRules): Verdict {
  const daemonSet = daemonSetOf(pod);
  if (daemonSet !== null && daemonSetExists) return { outcome: 'SKIPPED_DAEMON_SET', message: null };
  if (pod.metadata.annotations?.['kubernetes.io/config.mirror'] !== undefined)
    return { outcome: 'SKIPPED_MIRROR', message: null };
  if (rules.gpuPodsOnly && !usesCards) return { outcome: 'SKIPPED_NO_CARDS', message: null };
  if (hasFinished(pod)) return { outcome: 'TO_EVICT', message: null };
  if (daemonSet !== null && !rules.force) {
    return { outcome: 'BLOCKS_UNMANAGED', message: 'Its DaemonSet is gone. Set "force" to evict it.' };
  }
  if (pod.spec?.volumes?.some(({ emptyDir }) => emptyDir) && !rules.deleteEmptyDirData) {
    return {
      outcome: 'BLOCKS_LOCAL_DATA',
      message: 'Its emptyDir data would be lost. Set "deleteEmptyDirData" to evict it.',
    };
  }
  if (!controllerOf(pod) && !rules.force) {
    return { outcome: 'BLOCKS_UNMANAGED', message: 'No controller would recreate it. Set "force" to evict it.' };
  }
  return { outcome: 'TO_EVICT', message: null };
}

function controllerOf({ metadata }: RawPod): { apiVersion: string; kind: string; name: string } | undefined {
  return metadata.ownerReferences?.find(({ controller }) => controller === true);
}

function hasFinished({ status }: RawPod): boolean {
  return status?.phase === 'Succeeded' || status?.phase === 'Failed';
}
