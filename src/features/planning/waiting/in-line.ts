// Why a queue has not let a job in.
import { matchesSelector } from '../../../kube/selector.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import { chargeOf } from '../../jobs/kinds/kueue-workloads.js';
import { NAMESPACES } from '../../jobs/kinds/namespaces.js';
import { readable } from '../../jobs/kinds/tables.js';
import { namesInQueueId } from '../../jobs/model/ids.js';
import { amountIn, type GangRecord, type PodSet } from '../../jobs/model/records.js';
import type { GpuJobWaitReason } from '../../generated/schema.js';
import { kindOf } from '../../queues/kinds.js';
import { FLAVORS, type Flavor } from '../../queues/kueue/flavors.js';
import type { Queue } from '../../queues/model.js';
import { QueueIndex } from '../../queues/queue-index.js';
import { fitQuota, shortCardsOf, suitsFlavor, type QuotaAsk, type QuotaFit } from '../quota-fit.js';
import { gangPastCeiling } from './capped.js';
import { asClause, cards, incompleteGang, isShort, quotaCause, type Cause } from './cause.js';
import type { Contents } from './contents.js';

/** How a job in line stands with its queue. */
export interface InLine {
  /** The queue that holds the quota, and so has the line. */
  readonly holder: Queue | null;
  /** Null when there is quota for it. */
  readonly cause: Cause | null;
  /** For each pod set of its first Workload, the flavors that have quota for it. */
  readonly flavors?: readonly (readonly Flavor[])[];
}

/** What a queue's own words mean, for when its objects cannot be read. The first that matches counts. */
const VERDICTS: readonly (readonly [RegExp, GpuJobWaitReason])[] = [
  [/insufficient unused quota|Pending the preemption|OverLimit|OverQuota/, 'QUOTA_IN_USE'],
  [/maximum capacity/, 'QUOTA_TOO_SMALL'],
  [
    /doesn't exist|is inactive|doesn't match|unavailable in ClusterQueue|untolerated taint|QueueDoesNotExist/,
    'QUEUE_UNAVAILABLE',
  ],
];

export function standingInLine(contents: Contents, data: ClusterData): InLine {
  const { job } = contents;
  const gang = contents.gangs.find(({ state }) => state === 'queued');
  const index = data.derived(QueueIndex);
  const submitted = job.queueId === null ? undefined : index.withId(job.queueId);
  const needs = `Needs ${cards(job.waiting?.ticket?.cards ?? job.waitingCards)}`;
  const unavailable = (why: string): Cause => ({ reason: 'QUEUE_UNAVAILABLE', words: `${needs}; ${why}` });
  const unread = (what: string): Cause => {
    const said = `${gang?.reason ?? ''} ${gang?.message ?? ''}`;
    const reason = VERDICTS.find(([pattern]) => pattern.test(said))?.[1] ?? 'UNKNOWN';
    return { reason, words: `${needs}; ${what} cannot be read, so what is left is not known` };
  };

  if (job.queueId === null) return { holder: null, cause: unavailable('it names no queue') };
  if (!submitted) {
    const ref = namesInQueueId(job.queueId);
    const kind = kindOf(ref);
    const isMissing = kind && readable(data, kind);
    return {
      holder: null,
      cause: isMissing ? unavailable(`queue ${ref.name} does not exist`) : unread(`queue ${ref.name}`),
    };
  }
  const holder = (submitted.kind === 'LocalQueue' ? index.withId(submitted.parentId ?? '') : submitted) ?? null;
  if (!submitted.active) {
    const notActive = ({ name, message }: Queue): string => `queue ${name} is not active: ${asClause(message ?? '')}`;
    const fullWords = `${needs}; ${notActive(holder?.active === false ? holder : submitted)}`;
    return { holder, cause: { ...unavailable(notActive(submitted)), fullWords } };
  }
  if (!holder) return { holder, cause: unread(`the quota of queue ${submitted.name}`) };

  const refusal = holder.system === 'KUEUE' ? kueueRefusal(contents, gang, holder, data) : kaiRefusal(holder);
  if (refusal !== null) return { holder, cause: unavailable(`queue ${submitted.name} ${refusal}`) };
  if (holder.system !== 'KUEUE') return { holder, cause: gangPastCeiling(contents, gang, holder) };
  if (!gang) {
    // Kueue makes a pod group's Workload once all of its pods exist.
    const words = `${needs}; no Workload of Kueue's is known for it`;
    return { holder, cause: incompleteGang(contents.groups) ?? { reason: 'UNKNOWN', words } };
  }

  const flavorOf = (name: string): Flavor | undefined => readable(data, FLAVORS)?.named(name);
  const askOf = (set: PodSet, pods: number): QuotaAsk => {
    const charge = { pods: 1000 * set.count, ...chargeOf(set) };
    return {
      amountOf: ({ resource }) => Math.round(((amountIn(charge, resource) ?? 0) * pods) / (set.count || 1)),
      accepts(name) {
        const flavor = flavorOf(name);
        return !flavor || suitsFlavor(set.template.pod.needs, flavor);
      },
    };
  };
  const fitOf = (asks: QuotaAsk[]): QuotaFit => fitQuota(holder.quotas, holder.record?.resourceGroups, asks);
  // The least that Kueue would admit next decides the reason, and all that is in line what is short.
  const fit = fitOf(gang.podSets.map((set) => askOf(set, set.minCount)));
  if (fit.lacksFlavor)
    return {
      holder,
      cause: unavailable(`no flavor of queue ${submitted.name} suits its node selector and tolerations`),
    };
  if (isShort(fit.needs)) {
    const sets = contents.gangs.flatMap((it) =>
      it.state === 'queued' && it.queueId === gang.queueId ? it.podSets : [],
    );
    const isLeast = sets.length > gang.podSets.length || sets.some(({ minCount, count }) => minCount < count);
    const cause = quotaCause(fit.needs, { submitted: submitted.name, holder }, isLeast);
    if (!isLeast) return { holder, cause };
    return {
      holder,
      cause: { ...cause, shortCards: shortCardsOf(fitOf(sets.map((set) => askOf(set, set.count))).needs) },
    };
  }
  if (fit.needs.some(({ quota }) => quota.available === null))
    return { holder, cause: unread(`the cohort of queue ${submitted.name}`) };
  return { holder, cause: null, flavors: fit.flavors.map((names) => names.flatMap((name) => flavorOf(name) ?? [])) };
}

/** Why a ClusterQueue that is active does not take a job. */
function kueueRefusal({ job }: Contents, gang: GangRecord | undefined, queue: Queue, data: ClusterData): string | null {
  const { namespaceSelector: selector, resourceGroups = [] } = queue.record ?? {};
  const labels = readable(data, NAMESPACES)?.named(job.namespace)?.labels;
  const message = gang?.message ?? null;
  if (!selector || (labels ? !matchesSelector(selector, labels) : message?.includes('ClusterQueue selector')))
    return 'does not take this namespace';
  // Kueue can be set to rename or overlook resources, so a template alone does not show that one is not covered.
  const isCertain = message?.includes('unavailable in ClusterQueue') ?? false;
  const charged = (gang?.podSets ?? []).filter((set) => isCertain || (set.isCharged && message === null));
  const uncovered = charged
    .flatMap((set) => Object.entries(chargeOf(set)))
    .find(([resource, amount]) => amount > 0 && !resourceGroups.some((group) => group.includes(resource)));
  return uncovered ? `has no quota for ${uncovered[0]}` : null;
}

function kaiRefusal({ system, childIds }: Queue): string | null {
  return system === 'KAI' && childIds.length > 0 ? 'has queues below it, and takes no jobs itself' : null;
}
