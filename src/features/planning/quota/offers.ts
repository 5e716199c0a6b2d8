// How a gang would stand with a queue and with a namespace's ResourceQuotas, for each choice of flavors.
import { matchesSelector } from '../../../kube/selector.js';
import type { Budget } from '../../../query/budget.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import { ClusterIndex } from '../../cards/derive/cluster-index.js';
import { DEFAULT_SETTINGS } from '../../cards/providers/provider.js';
import { vendorOfResource } from '../../cards/providers/registry.js';
import { NAMESPACES } from '../../jobs/kinds/namespaces.js';
import { readable } from '../../jobs/kinds/tables.js';
import { cardsInUnitOf, isAccelerator } from '../../queues/accelerators.js';
import { FLAVORS, type Flavor } from '../../queues/kueue/flavors.js';
import type { Queue, Quota } from '../../queues/model.js';
import { QueueIndex } from '../../queues/queue-index.js';
import { byItself, isAmong, limitsOn, RESOURCE_QUOTAS } from '../../queues/resource-quotas.js';
import type { QueueView } from '../../queues/view.js';
import { count } from '../explain.js';
import { inFlavors, type GangDemand } from '../gang-demand.js';
import { byGravity, fitQuota, type QuotaNeed } from '../quota-fit.js';
import { asClause, isShort, quotaCause } from '../waiting/cause.js';
import { amountOf, type ChargedGang, type ChargedSet } from './charges.js';

/** One quota that was checked, as the caller may see it. */
export interface Checked extends QuotaNeed {
  readonly shown: Quota;
  /** The kind and name of the queue that `shown` is of. */
  readonly holder: string;
  /** Why it is short. A sentence without its full stop. */
  readonly words: string | null;
}

/** One way in which a gang could be let in. */
export interface Offer {
  readonly cluster: string;
  /** Kept to the nodes of `flavors`. */
  readonly gang: GangDemand;
  readonly flavors: readonly string[];
  readonly tightest: Checked | undefined;
  /** Why it would not be let in. A sentence without its full stop. */
  readonly refusal: string | null;
  readonly unchecked: readonly string[];
}

/** A set, and the quotas that it must take from one flavor. */
interface Slot {
  readonly set: ChargedSet;
  readonly quotas: readonly Quota[];
  readonly flavors: readonly (string | null)[];
}

const MAX_CHOICES = 64;

/** Judges one gang in one cluster. `data` is read unfiltered only for what is left, which names nobody. */
export class Admission {
  private readonly unchecked = new Set<string>();

  constructor(
    private readonly gang: ChargedGang,
    private readonly namespace: string | null,
    private readonly data: ClusterData,
    private readonly view: QueueView,
    private readonly budget: Budget,
  ) {}

  /** There is at least one. */
  offers(submitted: Queue | null): Offer[] {
    const ofNamespace = this.namespace === null ? [] : this.checkResourceQuotas(this.namespace);
    const offer = (gang: GangDemand, flavors: string[], checked: Checked[], refusal: string | null = null): Offer => {
      const [tightest] = [...checked, ...ofNamespace].sort(byGravity);
      const unchecked = [...this.unchecked];
      const { cluster } = this.data;
      return { cluster, gang, flavors, tightest, unchecked, refusal: refusal ?? tightest?.words ?? null };
    };
    if (!submitted) return [offer(this.gang, [], [])];

    const isLocal = submitted.kind === 'LocalQueue';
    const holder = isLocal ? this.data.derived(QueueIndex).withId(submitted.parentId ?? '') : submitted;
    const refusal = this.refusalBy(submitted, holder);
    if (!holder) {
      if (refusal === null)
        this.unchecked.add(`the quota and flavors of queue ${submitted.name}, which cannot be read`);
      return [offer(this.gang, [], [], refusal)];
    }
    this.noteDoubts(holder, submitted.name);
    const slots = this.slotsIn(holder);
    if (slots.some(({ flavors }) => flavors.length === 0))
      return [
        offer(
          this.gang,
          [],
          [],
          refusal ?? `Every flavor of queue ${submitted.name} has a taint that the pods do not tolerate`,
        ),
      ];
    return this.choicesOf(slots).map((choice) => {
      this.budget.charge(slots.length * holder.quotas.length);
      const asks = slots.map(({ set, quotas }, at) => ({
        amountOf: (quota: Quota) => (quotas.includes(quota) ? this.amountOf(set, quota, holder) : 0),
        accepts: (name: string) => name === choice[at],
      }));
      const { needs } = fitQuota(holder.quotas, holder.record?.resourceGroups, asks);
      this.noteNeeds(needs, submitted.name);
      const sets = this.gang.sets.map((set) =>
        this.keptTo(
          set,
          slots.flatMap((slot, at) => (slot.set === set && this.flavorOf(choice[at])) || []),
        ),
      );
      const gang = { ...this.gang, sets: sets as [ChargedSet, ...ChargedSet[]] };
      const flavors = [...new Set(choice)].filter((name) => name !== null);
      return offer(gang, flavors, this.checked(needs, submitted, holder), refusal);
    });
  }

  private checkResourceQuotas(namespace: string): Checked[] {
    const { data, gang, unchecked } = this;
    const { system, kind } = RESOURCE_QUOTAS;
    const isSeen = this.view.sees(data.cluster, { system, kind, namespace, name: '' });
    if (!isSeen || !readable(data, RESOURCE_QUOTAS)) {
      unchecked.add(`the ResourceQuotas of ${namespace}, which ${isSeen ? 'cannot be read' : 'you may not list'}`);
      return [];
    }
    const holders = data.derived(QueueIndex).quotasIn(namespace);
    const namespaces = readable(data, NAMESPACES);
    if (holders.length === 0 && namespaces?.byUid.size && !namespaces.named(namespace))
      unchecked.add(`the quotas of ${namespace}, since ${data.cluster} has no such namespace`);
    if (holders.length > 0) unchecked.add('LimitRanges, and quotas of CPU and memory limits or of numbers of objects');
    return holders.flatMap((holder) => {
      const { record } = holder;
      if (!record) return [];
      this.budget.charge(gang.sets.length * holder.quotas.length);
      const quotas = holder.quotas.map(byItself);
      const asks = gang.sets.map((set) => {
        const limits = limitsOn(record, set.charge.scope);
        if (limits.length < record.limits.length)
          unchecked.add(
            `the ResourceQuota ${holder.name}, whose scopes take only other pods, such as those of a priority class`,
          );
        const applies = (quota: Quota): boolean => isAmong(limits, quota);
        this.noteUnasked(quotas.filter(applies), holder, `quota ${holder.name}`);
        return {
          accepts: () => true,
          amountOf: (quota: Quota) => (applies(quota) ? this.amountOf(set, quota, holder) : 0),
        };
      });
      return this.checked(fitQuota(quotas, undefined, asks).needs, holder, holder);
    });
  }

  /** The gravest of a queue's needs. Whoever may not see a ClusterQueue gets its LocalQueue's figures. */
  private checked(needs: readonly QuotaNeed[], submitted: Queue, holder: Queue): Checked[] {
    const [gravest] = needs;
    if (!gravest) return [];
    const { kind, name, quotas } = this.view.sees(holder.cluster, holder) ? holder : submitted;
    const isWhole = kind === holder.kind;
    const cause = isShort(needs) ? quotaCause(needs, { submitted: submitted.name, holder }) : null;
    const { resource, flavor } = gravest.quota;
    const shown = isWhole ? gravest.quota : quotas.find((it) => it.resource === resource && it.flavor === flavor);
    const words = (isWhole ? cause?.fullWords : cause?.words) ?? null;
    return [{ ...gravest, shown: shown as Quota, holder: `${kind} ${name}`, words }];
  }

  /** Why a queue would not take the gang, whatever is left of its quota. */
  private refusalBy(submitted: Queue, holder: Queue | undefined): string | null {
    const called = `Queue ${submitted.name}`;
    if (!submitted.active) return `${called} is not active: ${asClause(submitted.message ?? '')}`;
    if (holder?.system === 'KAI' && holder.childIds.length > 0)
      return `${called} has queues below it, and takes no jobs itself`;
    if (holder?.system !== 'KUEUE') return null;
    const { namespace, data } = this;
    const selector = holder.record?.namespaceSelector;
    const labels = namespace === null ? undefined : readable(data, NAMESPACES)?.named(namespace)?.labels;
    if (!selector) return `${called} takes no namespace`;
    if (labels && !matchesSelector(selector, labels)) return `${called} does not take this namespace`;
    if (!labels && selector.length > 0) this.unchecked.add(`whether queue ${submitted.name} takes the namespace`);

    const covered = new Set(holder.quotas.map(({ resource }) => resource));
    // Kueue can be set to rename or overlook a resource. Only a name that no pod uses shows that it renames cards.
    const renames = holder.quotas.some((it) => it.isAccelerator && !vendorOfResource(it.resource, DEFAULT_SETTINGS));
    for (const [resource, amount] of this.gang.sets.flatMap(({ charge }) => Object.entries(charge.requests))) {
      if (amount === 0 || covered.has(resource)) continue;
      if (!renames && cardsInUnitOf({ resource, isAccelerator: isAccelerator(resource, DEFAULT_SETTINGS) }) !== null)
        return `${called} has no quota for ${resource}`;
      this.unchecked.add(
        `whether Kueue overlooks or renames ${resource}, for which queue ${submitted.name} has no quota`,
      );
    }
    return null;
  }

  private noteDoubts(holder: Queue, name: string): void {
    const { unchecked, gang } = this;
    this.noteUnasked(holder.quotas, holder, `queue ${name}`);
    if (holder.waitingJobCount > 0)
      unchecked.add(`the line of queue ${name}, which has ${count(holder.waitingJobCount, 'job')}`);
    if (holder.system === 'VOLCANO') unchecked.add(`the share that Volcano's scheduler works out for queue ${name}`);
    if (holder.system !== 'KUEUE') return;
    if (!readable(this.data, FLAVORS)) unchecked.add(`the nodes of queue ${name}, since flavors cannot be read`);
    if (gang.sets.some(({ charge }) => charge.claimed.length > 0))
      unchecked.add("the quota that Kueue's configuration charges for cards under DRA");
  }

  private noteNeeds(needs: readonly QuotaNeed[], name: string): void {
    for (const { quota, need, short } of needs) {
      if (quota.available === null && quota.flavor !== null)
        this.unchecked.add(`what is left to queue ${name}, since its cohort cannot be read`);
      if (short === 0 && need > (quota.withoutBorrowing?.available ?? Infinity))
        this.unchecked.add(`whether the job is preemptible, as it must be to go over the own quota of queue ${name}`);
    }
  }

  /** Real pods are given CPU and memory, and by HAMi all of a card's memory, even where the question names none. */
  private noteUnasked(quotas: readonly Quota[], holder: Queue, called: string): void {
    for (const quota of quotas) {
      if (quota.available === null || !(/^(cpu|memory)$/.test(quota.resource) || quota.isGranted)) continue;
      if (this.gang.sets.every((set) => this.amountOf(set, quota, holder) === 0))
        this.unchecked.add(`${quota.resource} in ${called}, since no amount of it is asked for`);
    }
  }

  private slotsIn(holder: Queue): Slot[] {
    const groups = holder.record?.resourceGroups ?? [holder.quotas.map(({ resource }) => resource)];
    return this.gang.sets.flatMap((set) =>
      groups.flatMap((group): Slot | [] => {
        const quotas = holder.quotas.filter((it) => group.includes(it.resource) && this.amountOf(set, it, holder) > 0);
        const flavors = [...new Set(quotas.map(({ flavor }) => flavor))].filter((name) => {
          const { taints = [], tolerations = [] } = this.flavorOf(name) ?? {};
          return !taints.some(set.demand.rules.narrowedTo([], tolerations).bars);
        });
        return quotas.length > 0 ? { set, quotas, flavors } : [];
      }),
    );
  }

  /** A flavor for each slot, in the queue's order. Of too many, those are kept in which sets agree. */
  private choicesOf(slots: readonly Slot[]): (string | null)[][] {
    let choices: (string | null)[][] = [[]];
    for (const { flavors } of slots) {
      choices = choices.flatMap((choice) => flavors.map((name) => [...choice, name]));
      this.budget.charge(choices.length * slots.length);
      if (choices.length <= MAX_CHOICES) continue;
      this.unchecked.add(`more than ${MAX_CHOICES} ways to give its pods flavors`);
      choices = choices.sort((a, b) => new Set(a).size - new Set(b).size).slice(0, MAX_CHOICES);
    }
    return choices;
  }

  private keptTo(set: ChargedSet, flavors: readonly Flavor[]): ChargedSet {
    const demand = flavors.reduce(
      (narrowed, { nodeLabels, tolerations }) =>
        inFlavors(narrowed, { nodeLabels: [nodeLabels], tolerations }, this.budget),
      set.demand,
    );
    return { ...set, demand };
  }

  private flavorOf(name: string | null | undefined): Flavor | undefined {
    return name == null ? undefined : readable(this.data, FLAVORS)?.named(name);
  }

  private amountOf(set: ChargedSet, quota: Quota, holder: Queue): number {
    return amountOf(set, quota, holder, this.data.derived(ClusterIndex).dra.classes);
  }
}
