// What a node is like once one of its pods has gone.
import { requestedAfter } from '../cards/derive/requested.js';
import type { Device } from '../cards/model/node.js';
import type { Charge, Pod } from '../cards/model/pod.js';
import { allocatedShare, freeShare } from '../cards/model/share.js';
import { unitsHeld } from './pool-use.js';
import type { PlannedNode } from './unit-room.js';

/** What other pods may still need stays taken: a claim that they share, and a counted card that carries shares. */
export function moveOut(node: PlannedNode, pod: Pod): PlannedNode {
  const plannedUnits = new Map(node.plannedUnits);
  for (const unit of pod.record.shares.length === 0 ? node.hardware.pools.flatMap(({ units }) => units) : []) {
    const held = pod.charges.length > 0 ? unitsHeld(pod, unit) : 0;
    if (held > 0) plannedUnits.set(unit.resource, (plannedUnits.get(unit.resource) ?? 0) - held);
  }
  return {
    ...node,
    requested: requestedAfter(node.requested, pod, null) ?? node.requested,
    devices: node.devices.map((device) => (device.card.pool === undefined ? releasedBy(pod, device) : device)),
    plannedUnits,
  };
}

function releasedBy(pod: Pod, device: Device): Device {
  const { id, card, allocated: before, holds } = device;
  const isShared = ({ sharedAs }: Charge): boolean =>
    sharedAs !== undefined &&
    (holds ?? []).some(
      (hold) => hold.pod.record.uid !== pod.record.uid && hold.pod.charges.some((its) => its.sharedAs === sharedAs),
    );
  const released = pod.charges.filter((charge) => charge.deviceId === id && !isShared(charge));
  if (!before || released.length === 0) return device;
  const allocated = allocatedShare(card, [
    before,
    ...released.map(({ memoryMiB, corePercent, slots }) => ({
      memoryMiB: -(memoryMiB ?? 0),
      corePercent: -(corePercent ?? 0),
      slots: -slots,
    })),
  ]);
  return { ...device, allocated, free: freeShare(card, allocated) };
}
