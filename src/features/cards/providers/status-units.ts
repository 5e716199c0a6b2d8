import type { PodContainer } from '../../../kube/pod-requests.js';
import type { StatusUnit } from '../model/pod.js';
import { compact, compareText } from '../../../base/values.js';
import { internText } from './interning.js';
import { messageText, textOrNull } from './project.js';
import { MAX_GRANTS_PER_POD } from './provider.js';

const MAX_ID_LENGTH = 512;
const HEALTH = new Map<unknown, boolean>([
  ['Healthy', true],
  ['Unhealthy', false],
]);

/** The units in `allocatedResourcesStatus`. They are sorted, since the kubelet lists them in no fixed order. */
export function statusUnitsOf(containers: readonly PodContainer[]): readonly StatusUnit[] {
  const units: StatusUnit[] = [];
  for (const { spec, status } of containers) {
    for (const { name, resources } of status?.allocatedResourcesStatus ?? []) {
      for (const entry of resources ?? []) {
        const { resourceID, health, message }: typeof entry & { message?: unknown } = entry;
        const words = health === 'Unhealthy' ? messageText(message) : null;
        const [resource, id] = [internText(textOrNull(name)), textOrNull(resourceID)];
        if (resource !== null && id !== null && id.length <= MAX_ID_LENGTH)
          units.push({
            containerName: spec.name,
            resource,
            id,
            healthy: HEALTH.get(health) ?? null,
            ...(words !== null && { message: words }),
          });
      }
    }
  }
  return compact(units.sort((a, b) => compareText(a.id, b.id)).slice(0, MAX_GRANTS_PER_POD));
}
