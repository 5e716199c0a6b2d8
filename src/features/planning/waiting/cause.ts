// Why a job waits, and the words for it.
import type { GpuJobWaitReason } from '../../generated/schema.js';
import type { Place } from '../../queues/lines.js';
import type { Queue } from '../../queues/model.js';
import { count } from '../explain.js';
import { cardsInUnitOf } from '../../queues/accelerators.js';
import { shortCardsOf, type QuotaNeed } from '../quota-fit.js';
import type { PodGroup } from './contents.js';

export interface Cause {
  readonly reason: GpuJobWaitReason;
  /** A sentence without its full stop. It names only the job's own queue, and of that only what is left. */
  readonly words: string;
  /** The same, for a caller who may see the queue that holds the quota. */
  readonly fullWords?: string;
  readonly shortCards?: number | null;
}

/** A queue as a sentence calls it: by the name that the job gave, and by that of the queue that holds its quota. */
export interface Named {
  readonly submitted: string;
  readonly holder: Queue;
}

export function cards(number: number): string {
  return count(rounded(number), 'card');
}

/** `needs` has the gravest first, and that one is short. With `isLeast`, they are those of a part that can start alone. */
export function quotaCause(
  needs: readonly [QuotaNeed, ...QuotaNeed[]],
  { submitted, holder }: Named,
  isLeast = false,
): Cause {
  const [{ quota, need, held, isTooLarge }] = needs;
  const { available, excess, potential, nominal, limit, used, flavor, resource } = quota;
  const noun = holder.system === 'RESOURCE_QUOTA' ? 'quota' : 'queue';
  const amount = (number: number | null): string => `${rounded((number ?? 0) / (isBytes(resource) ? 2 ** 30 : 1))}`;
  const hasFlavors = holder.quotas.some((other) => other.resource === resource && other.flavor !== flavor);
  const beside = isTooLarge && held > 0 ? ` beside the ${amount(held)} that it has` : '';
  const needed = `Needs ${isLeast ? 'at least ' : ''}${described(need, quota)}${hasFlavors ? ' of one flavor' : ''}${beside}`;
  const over = excess > 0 ? `; ${amount(excess)} must be given back first` : '';
  const [where, left] = [hasFlavors ? ` in ${flavor ?? ''}` : '', `has ${amount(available)} left`];
  const most = limit ?? (nominal === null ? potential : null);
  const share =
    most === null
      ? `${where} with borrowing, and uses ${amount(used)} against its own ${amount(nominal)}`
      : ` of ${amount(most)}${where}`;
  const fullWords = isTooLarge
    ? `${needed}; ${noun} ${holder.name} can never have more than ${amount(potential)}${where}, and ${left}`
    : `${needed}; ${noun} ${holder.name} ${left}${share}${over}`;
  const words = isTooLarge
    ? `${needed}, which is more than ${noun} ${submitted} can ever have; it ${left}${where}`
    : `${needed}; ${noun} ${submitted} ${left}${where}${over}`;
  return {
    reason: isTooLarge ? 'QUOTA_TOO_SMALL' : 'QUOTA_IN_USE',
    shortCards: shortCardsOf(needs),
    // A ResourceQuota is the namespace's own, and the API server's refusals tell its figures to anyone who makes a pod.
    words: holder.namespace === null ? words : fullWords,
    fullWords,
  };
}

export function isShort(needs: readonly QuotaNeed[]): needs is readonly [QuotaNeed, ...QuotaNeed[]] {
  return (needs[0]?.short ?? 0) > 0;
}

/** Null when every gang has the pods that it needs. */
export function incompleteGang(groups: readonly PodGroup[]): Cause | null {
  const group = groups.find(({ minPods, waiting, placedOn }) => waiting.length + placedOn.length < minPods);
  return group ? { reason: 'UNKNOWN', words: `Its gang cannot start: ${tooFewPods(group)}` } : null;
}

export function tooFewPods({ minPods, waiting, placedOn }: PodGroup): string {
  return `it needs ${count(minPods, 'pod')}, and has only ${waiting.length + placedOn.length}`;
}

/** A clause to follow another. */
export function whoIsAhead({ position, cardsAhead }: Place): string {
  return position === 1 ? 'it is first in line' : `${count(position - 1, 'job')} and ${cards(cardsAhead)} are ahead`;
}

/** A sentence as a clause of another. */
export function asClause(sentence: string): string {
  return sentence.replace(/\.$/, '').replace(/^(?!Kueue)[A-Z](?=[a-z]*\b)/, (letter) => letter.toLowerCase());
}

function described(need: number, quota: QuotaNeed['quota']): string {
  const { resource } = quota;
  if (cardsInUnitOf(quota) === 1) return cards(need);
  if (resource === 'cpu') return count(rounded(need), 'CPU core');
  if (resource === 'pods') return count(need, 'pod');
  return isBytes(resource) ? `${rounded(need / 2 ** 30)} GiB of ${resource}` : `${rounded(need)} of ${resource}`;
}

function isBytes(resource: string): boolean {
  return /^(memory|ephemeral-storage|hugepages-.*)$/.test(resource);
}

function rounded(number: number): number {
  return Number(number.toFixed(2));
}
