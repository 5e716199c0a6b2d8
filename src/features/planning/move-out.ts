// What a node is like once some of its pods have gone.
import { groupBy } from '../../base/values.js';
import { requestedAfter } from '../cards/derive/requested.js';
import type { Device } from '../cards/model/node.js';
import type { Charge, Pod } from '../cards/model/pod.js';
import { allocatedShare, freeShare, type Amounts } from '../cards/model/share.js';
import { unitsHeld } from './pool-use.js';
import type { PlannedNode } from './unit-room.js';

/** What other pods may still need stays taken: a claim that they share, and a counted card that carries shares. */
export function moveOut(node: PlannedNode, pods: readonly Pod[]): PlannedNode {
  const plannedUnits = new Map(node.plannedUnits);
  const charges: Charge[] = [];
  let { requested } = node;
  for (const pod of pods) {
    requested = requestedAfter(requested, pod, null) ?? requested;
    for (const charge of pod.charges)
      if (charge.pool === undefined && !isShared(charge, pod, node)) charges.push(charge);
    if (pod.charges.length === 0 || pod.record.shares.length > 0) continue;
    for (const { units } of node.hardware.pools) {
      for (const unit of units) {
        const held = unitsHeld(pod, unit);
        if (held > 0) plannedUnits.set(unit.resource, (plannedUnits.get(unit.resource) ?? 0) - held);
      }
    }
  }
  const byDevice = groupBy(charges, ({ deviceId }) => deviceId);
  const devices = charges.length > 0 ? node.devices.map((it) => released(it, byDevice.get(it.id))) : node.devices;
  return { ...node, requested, devices, plannedUnits };
}

function isShared({ sharedAs }: Charge, { record }: Pod, { devices }: PlannedNode): boolean {
  const shares = (pod: Pod): boolean =>
    pod.record.uid !== record.uid && pod.charges.some((its) => its.sharedAs === sharedAs);
  return sharedAs !== undefined && devices.some(({ holds }) => holds?.some(({ pod }) => shares(pod)));
}

function released(device: Device, charges: readonly Charge[] | undefined): Device {
  const { card, allocated: before } = device;
  if (!before || !charges || card.pool !== undefined) return device;
  const allocated = allocatedShare(card, [before, ...charges.map(negated)]);
  return { ...device, allocated, free: freeShare(card, allocated) };
}

function negated({ memoryMiB, corePercent, slots }: Amounts): Amounts {
  return { memoryMiB: -(memoryMiB ?? 0), corePercent: -(corePercent ?? 0), slots: -slots };
}
