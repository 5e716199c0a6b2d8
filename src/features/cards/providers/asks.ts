// What a request comes to in whole cards, before it is known which node will serve it.
import type { ResourceRequest, ShareRequest } from '../model/pod.js';
import { migSliceOf } from './mig.js';
import { partitionsOf } from './plugins/amd.js';
import { ascendSliceCards } from './plugins/ascend.js';
import { FEWEST_NEURON_CORES, NEURON_CORE } from './plugins/neuron.js';
import { MIG_RESOURCES } from './plugins/nvidia-mig.js';
import { isShareResource } from './shares/schedulers.js';

/** These resources say how much of each card is wanted, and not how many cards. */
const AMOUNT = /(?:mem|memory|cores?|percentage)$/i;
const MEMORY_PERCENT = /mem(?:ory)?-percentage$/;
/** The resources for cores that go with a percentage of memory, and are percentages too. */
const CORE_PERCENT = /^(?:nvidia\.com\/gpucores|volcano\.sh\/vgpu-cores)$/;

/** One container's requests of one vendor. Those of a scheduler of shares are left to `cardsOfShare`. */
export function cardsOfRequests(requests: readonly ResourceRequest[]): number {
  const asked = requests.filter(({ resource, quantity }) => quantity > 0 && !isShareResource(resource));
  const amounts = asked.filter(({ resource }) => resource !== NEURON_CORE && AMOUNT.test(resource));
  const counts = asked.filter((request) => !amounts.includes(request));
  const cards = counts.reduce((sum, request) => sum + cardsOfUnits(request), 0) || Math.min(1, amounts.length);

  const percentIn = (pattern: RegExp): number => amounts.find((it) => pattern.test(it.resource))?.quantity ?? 0;
  // Memory in MiB outranks a percentage, and is an unknown part of the card.
  const inPercent = amounts.every(({ resource }) => MEMORY_PERCENT.test(resource) || CORE_PERCENT.test(resource));
  const memory = (inPercent && percentIn(MEMORY_PERCENT)) || 100;
  return (cards * Math.min(100, Math.max(memory, percentIn(CORE_PERCENT)))) / 100;
}

/** What one unit of a resource comes to. Null for a resource that says how much of each card is wanted. */
export function cardsPerUnit(resource: string): number | null {
  if (resource === NEURON_CORE) return 1 / FEWEST_NEURON_CORES;
  return AMOUNT.test(resource) || isShareResource(resource) ? null : cardsOfUnits({ resource, quantity: 1 });
}

export function cardsOfShare(share: ShareRequest): number {
  const { count, profile, memoryPercent, memoryMiB, memoryUnits, corePercent } = share;
  if (profile !== null) return count * (migSliceOf(profile, null)?.cards ?? 1);
  if (memoryMiB !== null || memoryUnits !== null) return count;
  return (count * Math.min(100, Math.max(memoryPercent ?? 0, corePercent ?? 0))) / 100;
}

/** A replica, or a vGPU, is a share of unknown size. */
function cardsOfUnits({ resource, quantity }: ResourceRequest): number {
  if (resource === NEURON_CORE) return Math.ceil(quantity / FEWEST_NEURON_CORES);
  const profile = MIG_RESOURCES.exec(resource)?.[1];
  if (profile !== undefined) return quantity * (migSliceOf(profile, null)?.cards ?? 1);
  if (resource.startsWith('amd.com/')) return quantity / partitionsOf(resource.slice('amd.com/'.length), null);
  return quantity * (ascendSliceCards(resource) ?? 1);
}
