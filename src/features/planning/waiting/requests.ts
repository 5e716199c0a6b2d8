import { resourcesAsked, unitsAsked } from '../../cards/derive/requested.js';
import type { PodRecord } from '../../cards/model/pod.js';
import type { Amounts } from '../../jobs/model/records.js';

/** What a pod asks for of CPU, memory and accelerators. */
export function requestsOf({ requests, containers }: PodRecord): Amounts {
  const accelerators = resourcesAsked(containers).map((name) => [name, 1000 * unitsAsked(containers, name)] as const);
  return { cpu: requests.milliCpu, memory: 1000 * requests.memoryBytes, ...Object.fromEntries(accelerators) };
}
