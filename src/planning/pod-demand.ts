import type { ClusterContents } from '../inventory/cluster-index.js';
import type { Meter } from '../inventory/view.js';
import { peakDemand } from '../kube/pod-requests.js';
import type { Card, Vendor } from '../model/device.js';
import type { CardFilter, SharingTerms } from '../model/needs.js';
import type { Container, PodRecord } from '../model/pod.js';
import { chargeForKey, noteSharing, offersWhole, shareAsk, wholeAsk } from './demand.js';
import type { Ask, CardDemand, Demand, Part } from './demand.js';
import { lanesOf } from './lanes.js';
import { NodeRules } from './node-rules.js';

type Asker = Pick<Container, 'role' | 'deviceRequests'>;

export const UNREADABLE_CLAIM = 'What it needs is not known: one of its resource claims is missing or cannot be read.';

/** What a pod would need on another node, or its first. Null while one of its claims is missing or cannot be read. */
export function demandOfPod(record: PodRecord, { dra }: ClusterContents, meter: Meter): Demand | null {
  const { cluster, needs, requests } = record;
  const claims = dra.claimsOf(record).map(({ claim }) => claim);
  if (needs.awaitsClaim || claims.length < record.claims.length) return null;

  const unchecked = [...needs.unchecked, ...claims.flatMap((claim) => claim.unchecked)];
  const claimed = new Map<Vendor, number>();
  for (const { asks, results, reservedFor } of claims) {
    // A claim keeps its cards while the pod waits, and when the pod leaves others behind on them.
    const kept = results.length > 0 && (record.nodeName === null || (reservedFor?.length ?? 0) > 1);
    if (kept) unchecked.push('the node that an allocated claim ties it to');
    for (const { vendor, cards } of asks)
      claimed.set(vendor, (claimed.get(vendor) ?? 0) + (kept && record.nodeName === null ? 0 : (cards ?? 0)));
  }
  const askers = record.containers
    .filter(({ deviceRequests }) => deviceRequests.some(({ quantity }) => quantity > 0))
    .map(({ role, deviceRequests }) => ({ role, deviceRequests }));
  const { milliCpu, memoryBytes } = requests;

  const key = JSON.stringify([cluster, needs, milliCpu, memoryBytes, askers, [...claimed], unchecked]);
  chargeForKey(key, meter);
  const selector = Object.entries(needs.nodeSelector).map(
    ([label, value]) => ({ key: label, operator: 'in', values: [value] }) as const,
  );
  return {
    key,
    rules: new NodeRules(selector, needs.affinity, needs.tolerations),
    milliCpu,
    memoryBytes,
    cards: askers.length + claimed.size > 0 ? cardDemand(askers, claimed, record) : null,
    unchecked,
  };
}

/** The most of a counted resource that a pod holds. */
export function unitsAsked(containers: readonly Asker[], resource: string): number {
  return peakDemand(containers, (container) => amountOf(container, resource) ?? 0);
}

/** One name can mean a counted card on one node and a shared one on the next, so each node says what it means. */
function cardDemand(
  askers: readonly Asker[],
  claimed: ReadonlyMap<Vendor, number>,
  { needs, vendors }: PodRecord,
): CardDemand {
  const requests = askers.flatMap(({ deviceRequests }) => deviceRequests.filter(({ quantity }) => quantity > 0));
  const resources = [...new Set(requests.map(({ resource }) => resource))];
  const counted = new Map(resources.map((name) => [name, wholeAsk(unitsAsked(askers, name))]));
  const claims = new Map([...claimed].map(([vendor, cards]) => [vendor, wholeAsk(cards, offersWhole)]));
  const namesCards = needs.cardFilters.some(({ by }) => by === 'key');
  const filterCost = needs.cardFilters.reduce((sum, { values }) => sum + values.length, 0);

  const shares = new Map<SharingTerms, { asks: Ask[]; served: number }>();
  function shareOf(terms: SharingTerms, vendor: Vendor): { asks: Ask[]; served: number } {
    let share = shares.get(terms);
    if (!share) {
      const admits = cardMatcher(needs.cardFilters.filter((filter) => filter.vendor === vendor));
      const asks = askers.flatMap((asker) => askOf(asker, terms, needs.exclusive, admits) ?? []);
      const names = [...terms.counts, ...shareResources(terms)];
      shares.set(terms, (share = { asks, served: resources.filter((name) => names.includes(name)).length }));
    }
    return share;
  }

  const kinds = [...resources, ...[...claimed.keys()].map((vendor) => `${vendor} cards through DRA`)];
  return {
    needs: 'all',
    stepwise: askers.length > 1,
    description: kinds.join(', ') + (filterCost > 0 ? ' on cards that its annotations allow' : ''),
    partsOn(node, survey) {
      survey.meter.scan(node.devices.length * filterCost);
      const parts: Part[] = [];
      let served = 0;
      for (const { devices, card, typical } of lanesOf(node)) {
        if (card.sharing) {
          const share = shareOf(card.sharing, card.vendor);
          if (share.asks.length === 0) continue;
          noteSharing(card, survey);
          if (share.asks.length > 1) survey.unchecked.add('other ways to pack several containers on the cards');
          parts.push({
            devices,
            typical: namesCards ? null : typical,
            asks: share.asks as [Ask, ...Ask[]],
            unit: null,
          });
          served += share.served;
        } else if (card.pool !== undefined) {
          for (const unit of node.hardware.pools.find(({ key }) => key === card.pool)?.units ?? []) {
            const ask = counted.get(unit.resource);
            if (!ask) continue;
            parts.push({ devices, typical, asks: [ask], unit });
            served++;
          }
        } else {
          const ask = claims.get(card.vendor);
          if (vendors.includes(card.vendor)) survey.unchecked.add('DRA cards that back a plain resource request');
          if (!ask) continue;
          parts.push({ devices, typical, asks: [ask], unit: null });
          served++;
        }
      }
      return served >= kinds.length ? parts : [];
    },
  };
}

function askOf(asker: Asker, terms: SharingTerms, exclusive: boolean, admits: Ask['admits']): Ask | null {
  const implied = terms.countImplied && shareResources(terms).some((name) => amountOf(asker, name));
  const cards = terms.counts.reduce((sum, name) => sum + (amountOf(asker, name) ?? 0), 0) || (implied ? 1 : 0);
  if (cards === 0) return null;
  // No memory at all is the same as not saying, but no cores at all is a request of its own.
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

function shareResources({ memory, memoryPercent, cores, unread = [] }: SharingTerms): string[] {
  return [memory, memoryPercent, cores, ...unread].filter((name) => name !== undefined);
}

function amountOf({ deviceRequests }: Asker, resource: string | undefined): number | null {
  return deviceRequests.find((request) => request.resource === resource)?.quantity ?? null;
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
