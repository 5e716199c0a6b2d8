// The API server's quota admission, and the ResourceQuotas as their controller leaves them.
import { RESOURCE_QUOTAS } from '../../features/queues/resource-quotas.js';
import { isUnfinished, memoryAsked, type SimulatedJob, type SimulatedPod } from './objects.js';
import { GPU } from './operator-hardware.js';
import type { Published } from './publisher.js';
import type { Scenario, WorkloadTemplate } from './scenario.js';

const NAME = 'gpus';
const KEY = `requests.${GPU}`;

/** Null when the job may make another pod. */
export function refusalOf(
  { template }: SimulatedJob,
  scenario: Scenario,
  pods: readonly SimulatedPod[],
): string | null {
  const hard = scenario.resourceQuotas?.[template.namespace];
  if (hard === undefined) return null;
  const [asked, used] = [unitsOf(template), usedIn(template.namespace, pods)];
  if (used + asked <= hard) return null;
  return `exceeded quota: ${NAME}, requested: ${KEY}=${asked}, used: ${KEY}=${used}, limited: ${KEY}=${hard}`;
}

export function quotaObjects({ name, resourceQuotas = {} }: Scenario, pods: readonly SimulatedPod[]): Published[] {
  return Object.entries(resourceQuotas).map(([namespace, limit]) => {
    const [hard, used] = [{ [KEY]: String(limit) }, { [KEY]: String(usedIn(namespace, pods)) }];
    const metadata = { name: NAME, namespace, uid: `quota-${name}-${namespace}` };
    return [RESOURCE_QUOTAS, { metadata, spec: { hard }, status: { hard, used } }];
  });
}

/** Pods that wait for a node count too. */
function usedIn(namespace: string, pods: readonly SimulatedPod[]): number {
  return pods
    .filter((pod) => pod.template.namespace === namespace && isUnfinished(pod))
    .reduce((sum, { template }) => sum + unitsOf(template), 0);
}

function unitsOf(template: WorkloadTemplate): number {
  return Number(template.hardware?.limits(template.cards, memoryAsked(template), template.corePercent)[GPU] ?? 0);
}
