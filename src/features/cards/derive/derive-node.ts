import { Tally, type CardBatch } from '../model/capacity.js';
import type { HostRequests, NodeRecord } from '../model/node-record.js';
import { isInService, type Device, type CardGroup, type Hardware, type Node } from '../model/node.js';
import type { Card } from '../model/card.js';
import type { ClaimRecord } from '../model/dra.js';
import { familyOf } from '../model/family.js';
import { nodeId } from '../model/ids.js';
import type { Charge, Hold, Pod } from '../model/pod.js';
import { allocatedShare, freeShare, sumOfShares, type Share } from '../model/share.js';
import { BoundedMap } from '../providers/interning.js';
import { compact, compareText, equal, groupBy, NONE, reusing } from '../../../base/values.js';
import type { CardNames } from './card-names.js';
import { poolCards } from './pool-cards.js';
import { requestedBy } from './requested.js';
import { resultsOn } from './resolve/claims.js';

interface Occupants {
  /** The pods that have to do with cards are enough. They were resolved with `cardNames`. */
  readonly pods: readonly Pod[];
  readonly claims: readonly ClaimRecord[];
  readonly requested: HostRequests;
  /** Given for every node that has pools. */
  readonly cardNames?: CardNames | undefined;
}

/** Some like cards, and their part of the totals. */
interface Batch extends CardBatch {
  readonly card: Card;
}

/**
 * Works out a node's cards and totals. The result depends neither on the order of the lists nor on `previous`, whose
 * parts are kept where they are equal, so that a change makes little garbage and is found by identity.
 */
export function deriveNode(hardware: Hardware, occupants: Occupants, previous?: Node): Node {
  const { host } = hardware;
  const { claims, requested, cardNames } = occupants;
  const pods = occupants.pods.filter(({ charges }) => charges.length > 0);
  const held: Hold[] = [];
  const charged: Charge[] = [];
  for (const pod of pods) {
    for (const allocation of pod.allocations) held.push({ pod, allocation });
    for (const charge of pod.charges) if (charge.sharedAs === undefined) charged.push(charge);
  }
  for (const claim of claims) for (const { charge } of resultsOn(hardware, claim)) charged.push(charge);
  const holds = groupBy(held, ({ allocation }) => allocation.deviceId);
  for (const [id, onCard] of holds) if (id !== null) onCard.sort(byPodName);
  const charges = groupBy(charged, ({ deviceId }) => deviceId);

  const found: Device[] = [];
  const batches: Batch[] = [];
  const problems = [...hardware.problems, ...(cardNames?.problems ?? NONE)];
  for (const pool of cardNames ? hardware.pools : NONE) {
    const cards = poolCards(hardware, pool, cardNames as CardNames, { pods, holds });
    found.push(...cards.devices);
    problems.push(...cards.problems);
    if (cards.batch.count > 0) batches.push({ ...cards.batch, card: pool.card });
  }
  hardware.cards.forEach((card, i) => {
    if (card.pool !== undefined) return;
    const id = hardware.cardIds[i] as string;
    const device = namedDevice(id, card, host, charges.get(id) ?? NONE, holds.get(id) ?? NONE);
    found.push(device);
    batches.push(batchOf(device, charges.get(id) ?? NONE));
  });

  const groups = groupsOf(batches);
  return {
    id: previous?.record === host ? previous.id : nodeId(host),
    record: host,
    hardware,
    requested,
    devices: found.map((device, i) => reusingDevice(previous?.devices[i], device)),
    groups,
    capacity: groups.length === 1 ? (groups[0] as CardGroup).capacity : nodeTotal(groups),
    problems: compact(problems),
  };
}

/** A card that its allocator names, and names in every grant. */
function namedDevice(
  id: string,
  card: Card,
  host: NodeRecord,
  charges: readonly Charge[],
  holds: readonly Hold[],
): Device {
  const usable = isInService(host) && !card.cordoned && card.healthy;
  const sum = allocatedShare(card, charges);
  // The slices of an evenly cut card are more than their memory and compute come to.
  const allocated = card.slicesOnly ? { ...sum, cards: Math.max(sum.cards, sumOfShares(charges).cards) } : sum;
  const empty = usable === true && allocated.slots === 0;
  return { id, card, host, usable, empty, allocated, free: freeShare(card, allocated), holds: compact(holds) };
}

function reusingDevice(earlier: Device | undefined, device: Device): Device {
  const card = reusing(earlier?.card, device.card);
  const same =
    earlier?.card === card &&
    earlier.host === device.host &&
    earlier.empty === device.empty &&
    areSame(earlier.holds, device.holds) &&
    equal(earlier.allocated, device.allocated) &&
    equal(earlier.free, device.free);
  return same
    ? earlier
    : Object.assign(device, { card, allocated: internShare(device.allocated), free: internShare(device.free) });
}

/** Cards are divided in few ways. Shares that get the same key only take each other's place. */
const shares = new BoundedMap<number, Share>(2_000);

function internShare(share: Share | null): Share | null {
  if (!share) return null;
  const key = (((share.memoryMiB ?? 0) * 128 + (share.corePercent ?? 0)) * 32 + share.slots + share.cards * 7919) | 0;
  const known = shares.get(key);
  if (known && equal(known, share)) return known;
  shares.set(key, share);
  return share;
}

function areSame(a: readonly Hold[] | null, b: readonly Hold[] | null): boolean {
  if (!a || !b) return a === b;
  return (
    a.length === b.length && a.every(({ pod, allocation }, i) => pod === b[i]?.pod && allocation === b[i].allocation)
  );
}

/** A node that is gone, and so has no cards and no pods. */
export function departedNode(host: NodeRecord): Node {
  return deriveNode(
    { host, cards: [], cardIds: [], pools: [], displacedPools: [], claimTargets: new Map(), problems: [] },
    { pods: [], claims: [], requested: requestedBy([]) },
  );
}

/** The total of some groups of one node, which counts as one node however many groups it has. */
export function nodeTotal(groups: readonly CardGroup[]): Tally {
  const total = new Tally();
  for (const group of groups) total.add(group.capacity);
  return countedAsOneNode(total);
}

function countedAsOneNode(tally: Tally): Tally {
  tally.nodes = Math.min(tally.cards, 1);
  tally.emptyNodes = tally.emptyCards === tally.cards ? tally.nodes : 0;
  return tally;
}

function groupsOf(batches: readonly Batch[]): CardGroup[] {
  const likeOf = ({ card }: Batch): Batch | undefined =>
    batches.find((it) => it.card.vendor === card.vendor && it.card.model === card.model);
  return [...groupBy(batches, likeOf).values()].map((members) => {
    const capacity = new Tally();
    for (const batch of members) capacity.addCards(batch);
    const { vendor, model } = members[0].card;
    return { vendor, model, family: familyOf(vendor, model), capacity: countedAsOneNode(capacity) };
  });
}

function batchOf({ card, usable, empty, allocated }: Device, charges: readonly Charge[]): Batch {
  const known = allocated?.memoryMiB != null && allocated.corePercent !== null;
  return {
    card,
    count: 1,
    usable: Number(usable),
    failed: Number(card.healthy === false),
    missing: Number(card.missing ?? false),
    empty: Number(empty),
    slots: card.slots,
    allocated: known ? allocated : { ...sumOfShares(charges), cards: allocated?.cards ?? 0 },
  };
}

function byPodName({ pod: { record: a } }: Hold, { pod: { record: b } }: Hold): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
