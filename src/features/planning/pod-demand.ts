import type { ClusterContents } from '../cards/derive/cluster-index.js';
import { amountOf, resourcesAsked, unitsAsked, type Asker } from '../cards/derive/requested.js';
import type { Budget } from '../../query/budget.js';
import { shareResources, type Card, type SharingTerms, type Vendor } from '../cards/model/card.js';
import type { ClaimRecord } from '../cards/model/dra.js';
import type { CardFilter } from '../cards/model/needs.js';
import type { PodRecord, ResourceRequest } from '../cards/model/pod.js';
import { chargeForKey, noteSharing, offersWhole, shareAsk, UNREAD_CLASSES, wholeAsk } from './demand.js';
import type { Ask, CardDemand, Demand, Part, FitContext } from './demand.js';
import { draDemandOf, unreadRequestsOf, type DraDemand } from './dra-demand.js';
import { cardSetsOf, type CardSet } from './card-sets.js';
import { NodeRules } from './node-rules.js';
import { EPHEMERAL_STORAGE, namesExtended } from './other-room.js';

/**
 * What a pod needs of the node that it would start on or move to. When that is not known, returns a sentence that says why.
 * A template's pods have yet to be given their tolerations by `ExtendedResourceToleration`.
 */
export function demandOfPod(
  record: PodRecord,
  contents: ClusterContents,
  budget: Budget,
  { isTemplate = false, templateClaims }: { isTemplate?: boolean; templateClaims?: readonly ClaimRecord[] } = {},
): Demand | string {
  const { cluster, needs, requests } = record;
  const doubt = whyUnknown(record, contents);
  if (doubt !== null) return doubt;
  const askers = record.containers
    .filter(({ deviceRequests }) => deviceRequests.some(({ quantity }) => quantity > 0))
    .map(({ role, deviceRequests }) => ({ role, deviceRequests }));
  const resources = resourcesAsked(askers);
  const dra = draDemandOf(record, resources, contents.dra, templateClaims);
  if (!dra) return 'What it needs is not known: one of its resource claims is missing or cannot be read.';
  const { others, unjudged } = othersOf(record, contents);
  const unchecked = [...needs.unchecked, ...dra.unchecked, ...unjudged.map((name) => `the resource ${name}`)];
  const { milliCpu, memoryBytes } = requests;

  const [claimed, offers] = [[...dra.claimed], [...dra.offers]];
  const key = JSON.stringify([
    cluster,
    needs,
    milliCpu,
    memoryBytes,
    others,
    askers,
    claimed,
    offers,
    unchecked,
    isTemplate,
  ]);
  chargeForKey(key, budget);
  const selector = Object.entries(needs.nodeSelector).map(
    ([label, value]) => ({ key: label, operator: 'in', values: [value] }) as const,
  );
  const cards = askers.length + dra.claimed.size > 0 ? cardDemand(askers, resources, dra, record) : null;
  const asksFor = (_: Part, name: string): boolean => resources.includes(name) || namesExtended(others, name);
  return {
    key,
    rules: new NodeRules(selector, needs.affinity, needs.tolerations),
    milliCpu,
    memoryBytes,
    others,
    cards: cards && isTemplate ? { ...cards, asksFor } : cards,
    unchecked,
  };
}

/** Nodes say nothing of a resource that a device class serves, nor of one without which the pod was placed all the same. */
function othersOf(
  { requests, nodeName }: PodRecord,
  { dra, nodesByName }: ClusterContents,
): { others: ResourceRequest[]; unjudged: string[] } {
  const listed = nodesByName.get(nodeName ?? '')?.record.otherAllocatable;
  const [others, unjudged]: [ResourceRequest[], string[]] = [[], []];
  for (const [resource, quantity] of Object.entries(requests.others ?? {})) {
    const isClassed = dra.classes.holdsNoCards(resource) || dra.classes.offerFor(resource) !== null;
    if (isClassed || (listed && !Object.hasOwn(listed, resource))) unjudged.push(resource);
    else others.push({ resource, quantity });
  }
  const quantity = requests.ephemeralStorageBytes;
  if (quantity > 0) others.push({ resource: EPHEMERAL_STORAGE, quantity });
  return { others, unjudged };
}

function whyUnknown(record: PodRecord, { dra }: ClusterContents): string | null {
  const unread = unreadRequestsOf(record, dra);
  if (unread.length > 0)
    return `Where it fits is not known: it asks for ${unread.join(' and ')}, which gpugraph does not count.`;
  const [share] = record.shares;
  if (share) return `Where it fits is not known: ${share.scheduler} places its share by rules that are not evaluated.`;
  return record.reservedMark === null ? null : "It only reserves a card for other pods' shares, and does not move.";
}

/** One name can mean a counted card on one node and a shared one on the next, so each node says what it means. */
function cardDemand(
  askers: readonly Asker[],
  resources: readonly string[],
  { claimed, offers, doubtful }: DraDemand,
  { needs }: PodRecord,
): CardDemand {
  const counted = new Map(resources.map((name) => [name, wholeAsk(unitsAsked(askers, name))]));
  const filterCost = needs.cardFilters.reduce((sum, { values }) => sum + values.length, 0);

  const shares = new Map<SharingTerms, { asks: Ask[]; served: string[] }>();
  function shareOf(terms: SharingTerms, vendor: Vendor): { asks: Ask[]; served: string[] } {
    let share = shares.get(terms);
    if (!share) {
      const admits = cardMatcher(needs.cardFilters.filter((filter) => filter.vendor === vendor));
      const asks = askers.flatMap((asker) => askOf(asker, terms, needs.exclusive, admits) ?? []);
      const names = [...terms.counts, ...shareResources(terms)];
      shares.set(terms, (share = { asks, served: resources.filter((name) => names.includes(name)) }));
    }
    return share;
  }

  /** Adds to `served` the resources that this set serves. Returns null when the pod wants nothing of these cards. */
  function draPart({ devices, card: { vendor } }: CardSet, served: Set<string>, context: FitContext): Part | null {
    let cards = claimed.get(vendor);
    if (cards !== undefined) served.add(vendor);
    for (const [resource, offer] of offers) {
      if (offer.vendor !== vendor || served.has(resource)) continue;
      if (offer.narrowed) context.unchecked.add(`the selectors of the device class for ${resource}`);
      if (!offer.whole) context.unchecked.add('DRA requests other than for a number of whole cards');
      cards = (cards ?? 0) + (offer.whole ? (counted.get(resource)?.cards ?? 0) : 0);
      served.add(resource);
    }
    if (doubtful.includes(vendor) && resources.some((name) => !served.has(name))) context.unchecked.add(UNREAD_CLASSES);
    return cards === undefined ? null : { devices, asks: [wholeAsk(cards, offersWhole)], unit: null };
  }

  const kinds = [...resources, ...[...claimed.keys()].map((vendor) => `${vendor} cards through DRA`)];
  return {
    needs: 'all',
    stepwise: askers.length > 1,
    description: kinds.join(', ') + (filterCost > 0 ? ' on cards that its annotations allow' : ''),
    namedCards: needs.cardFilters.flatMap(({ by, values }) => (by === 'key' ? values : [])),
    partsOn(node, context) {
      context.budget.charge(node.devices.length * filterCost);
      const parts: Part[] = [];
      const served = new Set<string>();
      const cardSets = cardSetsOf(node);
      for (const { devices, card, pool } of cardSets) {
        if (card.sharing) {
          const share = shareOf(card.sharing, card.vendor);
          if (share.asks.length === 0) continue;
          noteSharing(card, context);
          if (share.asks.length > 1) context.unchecked.add('other ways to pack several containers on the cards');
          const asks = share.asks as [Ask, ...Ask[]];
          parts.push({ devices, asks, unit: null });
          for (const name of share.served) served.add(name);
        } else if (pool) {
          for (const unit of pool.units) {
            const ask = counted.get(unit.resource);
            if (!ask) continue;
            parts.push({ devices, asks: [ask], unit, pool });
            served.add(unit.resource);
          }
        }
      }
      // The scheduler turns to DRA only for what a node's device plugins do not offer.
      for (const cardSet of cardSets) {
        const part = cardSet.card.allocator === 'DRA' && draPart(cardSet, served, context);
        if (part) parts.push(part);
      }
      return served.size === kinds.length ? parts : [];
    },
  };
}

function askOf(asker: Asker, terms: SharingTerms, exclusive: boolean, admits: Ask['admits']): Ask | null {
  const implied = terms.countImplied && shareResources(terms).some((name) => amountOf(asker, name));
  const cards = terms.counts.reduce((sum, name) => sum + (amountOf(asker, name) ?? 0), 0) || (implied ? 1 : 0);
  if (cards === 0) return null;
  // Asking for zero memory is the same as not asking, but asking for zero cores is a request of its own.
  const memory = (amountOf(asker, terms.memory) ?? 0) * (terms.mibPerUnit ?? 1);
  const percent = amountOf(asker, terms.memoryPercent) ?? 0;
  const cores = amountOf(asker, terms.cores);
  return shareAsk(terms, {
    cards,
    memoryMiB: memory || null,
    memoryPercent: Math.min(percent, 100) || null,
    corePercent: cores && (cores * 100) / (terms.unitsPerCard ?? 100),
    use: exclusive ? 'alone' : 'share',
    init: asker.role === 'INIT',
    admits,
  });
}

function cardMatcher(filters: readonly CardFilter[]): Ask['admits'] {
  if (filters.length === 0) return null;
  const tests = filters.map(({ by, wanted, values }) => {
    if (by !== 'model') return (card: Card) => values.includes(card[by] ?? '') === wanted;
    const fragments = values.map((value) => value.toUpperCase());
    const verdicts = new Map<string | null, boolean>();
    return ({ vendor, model }: Card) => {
      let verdict = verdicts.get(model);
      if (verdict === undefined) {
        // HAMi matches the registered type, which may have a prefix that the model has lost.
        const type = `${vendor === 'NVIDIA' ? 'NVIDIA-' : ''}${model ?? ''}`.toUpperCase();
        verdicts.set(model, (verdict = fragments.some((fragment) => type.includes(fragment)) === wanted));
      }
      return verdict;
    };
  });
  return (card) => tests.every((test) => test(card));
}
