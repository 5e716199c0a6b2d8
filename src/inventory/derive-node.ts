import { Tally, type CardBatch } from '../model/capacity.js';
import type { Device, UnitPool } from '../model/device.js';
import type { ClaimRecord } from '../model/dra.js';
import { deviceId, nodeId } from '../model/ids.js';
import type { CardGroup, Hardware, HostResources, Node, NodeRecord } from '../model/node.js';
import { isFinished, type Charge, type Hold, type Pod } from '../model/pod.js';
import { allocatedShare, freeShare, sumFractions } from '../model/share.js';
import { compact, compareText, groupBy } from '../model/values.js';
import { resultsOn } from './resolve/claims.js';

/** By the id of the device, or the key of the pool, that they are on. */
type Charges = ReadonlyMap<string | null, readonly Charge[]>;

/** Works out a node's cards and totals from scratch. The result does not depend on the order of the lists. */
export function deriveNode(hardware: Hardware, pods: readonly Pod[], claims: readonly ClaimRecord[]): Node {
  const { host } = hardware;
  const holders = pods.filter((pod) => pod.charges.length > 0).sort(byName);
  const holds = groupBy(
    holders.flatMap((pod) => pod.allocations.map((allocation): Hold => ({ pod, allocation }))),
    ({ allocation }) => allocation.deviceId,
  );
  const charges = groupBy(
    [
      ...holders.flatMap((pod) => pod.charges.filter(({ sharedAs }) => sharedAs === undefined)),
      ...claims.flatMap((claim) => resultsOn(hardware, claim).map(({ charge }) => charge)),
    ],
    (charge) => charge.pool ?? charge.deviceId,
  );

  const devices = hardware.cards.map((card): Device => {
    const id = deviceId(host, card);
    const usable = isInService(host) && !card.cordoned && card.healthy;
    // A pod that was only counted could be on any card that no other pod has named.
    const unknown = card.pool !== undefined && (card.uuid === null || (charges.has(card.pool) && !charges.has(id)));
    if (unknown) return { id, card, host, usable, allocated: null, free: null, holds: null };
    const allocated = allocatedShare(card, charges.get(id) ?? []);
    return { id, card, host, usable, allocated, free: freeShare(card, allocated), holds: compact(holds.get(id) ?? []) };
  });
  const groups = groupsOf(hardware, devices, charges);
  return {
    id: nodeId(host),
    record: host,
    hardware,
    requested: requestedBy(pods),
    devices,
    groups,
    capacity: nodeTotal(groups),
  };
}

/** A node that is gone, and so has no cards and no pods. */
export function departedNode(host: NodeRecord): Node {
  return deriveNode({ host, cards: [], pools: [], displacedPools: [], claimTargets: new Map(), problems: [] }, [], []);
}

/** As kube-scheduler counts: every pod that is bound and has not finished, terminating or not. */
export function requestedBy(pods: Iterable<Pod>): HostResources {
  const total = { milliCpu: 0, memoryBytes: 0, ephemeralStorageBytes: 0, pods: 0 };
  for (const { record } of pods) {
    if (record.nodeName === null || isFinished(record)) continue;
    total.milliCpu += record.requests.milliCpu;
    total.memoryBytes += record.requests.memoryBytes;
    total.ephemeralStorageBytes += record.requests.ephemeralStorageBytes;
    total.pods++;
  }
  return total;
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
  return [...groupBy(devices, ({ card }) => `${card.vendor}/${card.model ?? ''}`).values()].map((members) => {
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

function byName({ record: a }: Pod, { record: b }: Pod): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
