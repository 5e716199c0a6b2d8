import { Tally, type CardBatch } from '../model/capacity.js';
import type { Device, UnitPool } from '../model/device.js';
import type { ClaimRecord } from '../model/dra.js';
import { nodeId } from '../model/ids.js';
import type { CardGroup, Hardware, HostResources, Node, NodeRecord } from '../model/node.js';
import type { Charge, Hold, Pod } from '../model/pod.js';
import { allocatedShare, freeShare, sumFractions } from '../model/share.js';
import { compact, compareText, equal, groupBy, NONE } from '../model/values.js';
import { requestedBy } from './requested.js';
import { resultsOn } from './resolve/claims.js';

/** By the id of the device, or the key of the pool, that they are on. */
type Charges = ReadonlyMap<string | null, readonly Charge[]>;

interface Occupants {
  /** Those that have to do with cards are enough. */
  readonly pods: readonly Pod[];
  readonly claims: readonly ClaimRecord[];
  readonly requested: HostResources;
}

/**
 * Works out a node's cards and totals. The result depends neither on the order of the lists nor on `previous`, whose
 * parts are kept where they are equal, so that a change makes little garbage and is found by identity.
 */
export function deriveNode(hardware: Hardware, { pods, claims, requested }: Occupants, previous?: Node): Node {
  const { host } = hardware;
  const held: Hold[] = [];
  const charged: Charge[] = [];
  for (const pod of pods) {
    if (pod.charges.length === 0) continue;
    for (const allocation of pod.allocations) held.push({ pod, allocation });
    for (const charge of pod.charges) if (charge.sharedAs === undefined) charged.push(charge);
  }
  for (const claim of claims) for (const { charge } of resultsOn(hardware, claim)) charged.push(charge);
  const holds = groupBy(held, ({ allocation }) => allocation.deviceId);
  const charges = groupBy(charged, (charge) => charge.pool ?? charge.deviceId);

  const devices = hardware.cards.map((card, i): Device => {
    const id = hardware.cardIds[i] as string;
    const usable = isInService(host) && !card.cordoned && card.healthy;
    // A pod that was only counted could be on any card that no other pod has named.
    const unknown = card.pool !== undefined && (card.uuid === null || (charges.has(card.pool) && !charges.has(id)));
    const allocated = unknown ? null : allocatedShare(card, charges.get(id) ?? NONE);
    const onCard = unknown ? null : (holds.get(id)?.sort(byPodName) ?? NONE);
    const earlier = previous?.devices[i];
    if (
      earlier?.card === card &&
      earlier.host === host &&
      areSame(earlier.holds, onCard) &&
      equal(earlier.allocated, allocated)
    )
      return earlier;
    return {
      id,
      card,
      host,
      usable,
      allocated,
      free: allocated && freeShare(card, allocated),
      holds: onCard && compact(onCard),
    };
  });
  const groups = groupsOf(hardware, devices, charges);
  return {
    id: previous?.record === host ? previous.id : nodeId(host),
    record: host,
    hardware,
    requested,
    devices,
    groups,
    capacity: groups.length === 1 ? (groups[0] as CardGroup).capacity : nodeTotal(groups),
  };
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
  total.nodes = Math.min(total.nodes, 1);
  return total;
}

function isInService({ ready, schedulable }: NodeRecord): boolean {
  return ready && schedulable;
}

function groupsOf({ pools }: Hardware, devices: readonly Device[], charges: Charges): CardGroup[] {
  const likeOf = ({ card }: Device): Device | undefined =>
    devices.find((it) => it.card.vendor === card.vendor && it.card.model === card.model);
  return [...groupBy(devices, likeOf).values()].map((members) => {
    const capacity = new Tally();
    capacity.nodes = 1;
    for (const [key, batch] of groupBy(members, ({ card }) => card.pool)) {
      const pool = pools.find((candidate) => candidate.key === key);
      if (pool) capacity.addCards(poolBatch(pool, batch, charges));
      else for (const device of batch) capacity.addCards(deviceBatch(device, charges));
    }
    return { vendor: members[0].card.vendor, model: members[0].card.model, capacity };
  });
}

function deviceBatch({ id, card, usable, allocated }: Device, charges: Charges): CardBatch {
  const known = allocated?.memoryMiB != null && allocated.corePercent !== null;
  const share = known ? allocated : { ...sumOf(charges.get(id) ?? []), cards: allocated?.cards ?? 0 };
  return {
    card,
    count: 1,
    usable: Number(usable),
    failed: Number(card.healthy === false),
    slots: card.slots,
    allocated: share,
  };
}

function poolBatch(pool: UnitPool, devices: readonly [Device, ...Device[]], charges: Charges): CardBatch {
  const [{ card, host }] = devices;
  return {
    card,
    count: devices.length,
    usable: isInService(host) ? devices.length - pool.failedCards : 0,
    failed: pool.failedCards,
    slots: pool.units.reduce((sum, unit) => sum + unit.capacity, 0),
    allocated: sumOf([pool.key, ...devices.map(({ id }) => id)].flatMap((key) => charges.get(key) ?? [])),
  };
}

/** Of the amounts that are known. */
function sumOf(charges: readonly Charge[]): CardBatch['allocated'] {
  return {
    memoryMiB: charges.reduce((sum, { memoryMiB }) => sum + (memoryMiB ?? 0), 0),
    corePercent: sumFractions(charges, ({ corePercent }) => corePercent ?? 0),
    slots: charges.reduce((sum, { slots }) => sum + slots, 0),
    cards: sumFractions(charges, ({ cards }) => cards),
  };
}

function byPodName({ pod: { record: a } }: Hold, { pod: { record: b } }: Hold): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
