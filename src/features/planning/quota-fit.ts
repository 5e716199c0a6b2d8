// Whether a queue has quota for some pods, and in which of its flavors.
import { own } from '../../kube/objects.js';
import { meets } from '../../kube/selector.js';
import type { PodNeeds } from '../cards/model/needs.js';
import { sumFractions } from '../cards/model/share.js';
import { cardsInUnitOf } from '../queues/accelerators.js';
import type { Flavor } from '../queues/kueue/flavors.js';
import type { Quota } from '../queues/model.js';
import { NodeRules } from './node-rules.js';

/** Pods that must all take one flavor. */
export interface QuotaAsk {
  /** What they need of a quota together, in thousandths. */
  amountOf(quota: Quota): number;
  /** What their fellows have of it already, which counts towards the most that the queue could ever give. */
  heldOf?(quota: Quota): number;
  accepts(flavor: string): boolean;
}

/** One quota, with what is needed of it in the resource's own units. */
export interface QuotaNeed {
  readonly quota: Quota;
  readonly need: number;
  /** What their fellows have of it already. */
  readonly held: number;
  /** How much more quota it would take. */
  readonly short: number;
  /** It is more than the queue could ever give. */
  readonly isTooLarge: boolean;
}

export interface QuotaFit {
  /** The gravest first. */
  readonly needs: readonly QuotaNeed[];
  /** For each ask, the flavors that have enough for its accelerators. */
  readonly flavors: readonly (readonly string[])[];
  /** Some pods accept none of the flavors that offer what they need. */
  readonly lacksFlavor: boolean;
}

/**
 * Gives each ask, in turn, the first flavor that has enough, as Kueue does, or else the one that comes nearest. The resources
 * of one of `groups` come from one flavor.
 */
export function fitQuota(
  quotas: readonly Quota[],
  groups: readonly (readonly string[])[] | undefined,
  asks: readonly QuotaAsk[],
): QuotaFit {
  const taken = new Map<Quota, QuotaNeed & { readonly thousandths: number }>();
  const grouped = groups?.map((group) => quotas.filter(({ resource }) => group.includes(resource)));
  let lacksFlavor = false;

  const flavors = asks.map((ask) =>
    (grouped ?? quotas.map((quota) => [quota])).flatMap((group) => {
      const wanted = group.filter((quota) => ask.amountOf(quota) > 0);
      const options = [...new Set(wanted.map(({ flavor }) => flavor))]
        .filter((flavor) => flavor === null || ask.accepts(flavor))
        .map((flavor) => {
          const needs = wanted
            .filter((quota) => quota.flavor === flavor)
            .map((quota) => {
              const thousandths = (taken.get(quota)?.thousandths ?? 0) + ask.amountOf(quota);
              return { thousandths, ...needOf(quota, thousandths, ask.heldOf?.(quota) ?? 0) };
            })
            .sort(byGravity);
          return { flavor, needs, worst: needs[0] as QuotaNeed };
        });
      lacksFlavor ||= wanted.length > 0 && options.length === 0;
      const enough = options.filter(({ worst }) => worst.short === 0);
      const chosen = enough[0] ?? options.sort((a, b) => byGravity(b.worst, a.worst))[0];
      for (const need of chosen?.needs ?? []) taken.set(need.quota, need);
      return wanted.some(({ isAccelerator }) => isAccelerator) ? enough.flatMap(({ flavor }) => flavor ?? []) : [];
    }),
  );
  return { needs: [...taken.values()].sort(byGravity), flavors, lacksFlavor };
}

function needOf(quota: Quota, thousandths: number, held: number): QuotaNeed {
  const short = Math.max(0, thousandths - Math.round(1000 * ((quota.available ?? Infinity) - quota.excess))) / 1000;
  const isTooLarge = short > 0 && (thousandths + held) / 1000 > (quota.potential ?? Infinity);
  return { quota, need: thousandths / 1000, held: held / 1000, short, isTooLarge };
}

/** What can never be had comes first, then what is short, accelerators before the rest, and then what leaves the least. */
export function byGravity(a: QuotaNeed, b: QuotaNeed): number {
  const left = ({ quota, need }: QuotaNeed): number => (quota.available ?? Number.MAX_VALUE) - need;
  return (
    Number(b.isTooLarge) - Number(a.isTooLarge) ||
    Number(b.short > 0) - Number(a.short > 0) ||
    Number(b.quota.isAccelerator) - Number(a.quota.isAccelerator) ||
    left(a) - left(b)
  );
}

/** Null when what is short is not counted in cards. */
export function shortCardsOf(needs: readonly QuotaNeed[]): number | null {
  return sumFractions(needs, ({ quota, short }) => short * (cardsInUnitOf(quota) ?? 0)) || null;
}

/** Kueue holds a pod only to those of its rules that are about a label that the flavor has. */
export function suitsFlavor({ nodeSelector, affinity, tolerations }: PodNeeds, flavor: Flavor): boolean {
  const { nodeLabels } = flavor;
  const rules = new NodeRules([], affinity, [...tolerations, ...flavor.tolerations]);
  return (
    !flavor.taints.some(rules.bars) &&
    Object.entries(nodeSelector).every(([key, value]) => (own(nodeLabels, key) ?? value) === value) &&
    (rules.terms?.some(({ labels }) =>
      labels.every((rule) => !Object.hasOwn(nodeLabels, rule.key) || meets(rule, own(nodeLabels, rule.key))),
    ) ??
      true)
  );
}
