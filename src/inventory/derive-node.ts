import { Tally } from '../model/capacity.js';
import type { Card, Device } from '../model/device.js';
import { deviceId, nodeId } from '../model/ids.js';
import type { CardGroup, HostResources, Node, NodeRecord } from '../model/node.js';
import { isFinished, type Charge, type Hold, type Pod } from '../model/pod.js';
import { allocatedShare, freeShare } from '../model/share.js';
import { compact, compareText, groupBy } from '../model/values.js';

/** Works out a node's cards and totals from scratch. The result does not depend on the order of `pods`. */
export function deriveNode(record: NodeRecord, pods: readonly Pod[]): Node {
  const holders = pods.filter((pod) => pod.allocations.length > 0).sort(byName);
  const holds = groupBy(
    holders.flatMap((pod) => pod.allocations.map((allocation): Hold => ({ pod, allocation }))),
    ({ allocation }) => allocation.deviceId,
  );
  const charges = groupBy(
    holders.flatMap((pod) => pod.charges),
    (charge) => charge.deviceId,
  );
  const devices = record.cards.map((card) => {
    const id = deviceId(record, card);
    return deviceOf(id, record, card, holds.get(id) ?? [], charges.get(id) ?? []);
  });
  const groups = groupsOf(devices);
  return { id: nodeId(record), record, requested: requestedBy(pods), devices, groups, capacity: nodeTotal(groups) };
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

function deviceOf(
  id: string,
  host: NodeRecord,
  card: Card,
  holds: readonly Hold[],
  charges: readonly Charge[],
): Device {
  const allocated = allocatedShare(card, charges);
  const usable = host.ready && host.schedulable && !card.cordoned && card.healthy;
  return { id, card, host, usable, allocated, free: freeShare(card, allocated), holds: compact(holds) };
}

function groupsOf(devices: readonly Device[]): CardGroup[] {
  return [...groupBy(devices, ({ card }) => `${card.vendor}/${card.model ?? ''}`).values()].map((members) => {
    const capacity = new Tally();
    capacity.nodes = 1;
    for (const device of members) capacity.addDevice(device);
    return { vendor: members[0].card.vendor, model: members[0].card.model, capacity };
  });
}

function byName({ record: a }: Pod, { record: b }: Pod): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}
