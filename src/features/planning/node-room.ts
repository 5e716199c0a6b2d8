// How many copies of a pod fit on one node, and what the node is like once one has moved in.
import { sumOfOthers } from '../cards/derive/requested.js';
import { withOthers, type HostRequests } from '../cards/model/node-record.js';
import { admissionTo } from './admission.js';
import { roomOnCards, takeCards } from './card-room.js';
import {
  rankOf,
  UNPUBLISHED_HOST,
  type CardDemand,
  type Demand,
  type Miss,
  type Part,
  type FitContext,
} from './demand.js';
import { EPHEMERAL_STORAGE, timesInOthers } from './other-room.js';
import { roomInUnits, type PlannedNode } from './unit-room.js';
import { COSTS } from '../../query/budget.js';

const NO_SUCH_CARDS: Miss = { reason: 'CARD_MODEL' };

/** Pods with several containers on shared cards are counted one by one, and no further than `enough`. */
export function roomOnNode(node: PlannedNode, demand: Demand, context: FitContext, enough: number): number | Miss {
  const { record, requested } = node;
  context.budget.charge(COSTS.nodeFit + demand.rules.costOn(record));
  const reason = demand.rules.obstacleOn(record);
  const admitted = reason === 'TAINT' ? admissionTo(node, demand, context) : null;
  if (reason && !admitted) return { reason };

  const { milliCpu, memoryBytes, pods } = record.hostAllocatable;
  const byCpu = timesIn(milliCpu, requested.milliCpu, demand.milliCpu, context);
  const byMemory = timesIn(memoryBytes, requested.memoryBytes, demand.memoryBytes, context);
  const byHost = Math.min(byCpu, byMemory, timesIn(pods, requested.pods, 1, context));
  const byCards = demand.cards
    ? roomForCards(node, demand.cards, context, Math.max(1, Math.min(byHost, enough)), admitted?.parts)
    : Infinity;
  if (typeof byCards !== 'number') return byCards;
  if (byHost === 0) return { reason: byCpu === 0 ? 'HOST_CPU' : byMemory === 0 ? 'HOST_MEMORY' : 'HOST_PODS' };
  const byOthers = timesInOthers(node, demand.others, context);
  if (byOthers === 0) return { reason: 'HOST_RESOURCE' };
  if (admitted) for (const { key } of admitted.taints) context.admittedTaints.add(key);
  const copies = Math.min(byCards, byHost, byOthers);
  // Where nothing known sets a limit, all that can be said is that it fits.
  return copies === Infinity ? 1 : copies;
}

/** How many copies a node's cards have room for. With `open`, only those ways to serve the pod are tried. */
export function roomForCards(
  node: PlannedNode,
  cards: CardDemand,
  context: FitContext,
  enough: number,
  open?: readonly Part[],
): number | Miss {
  context.budget.charge(node.devices.length);
  const needsAll = cards.needs === 'all';
  let copies = 0;
  // The room under several names for the same cards does not add up.
  let underOneName = 0;
  let nearest = NO_SUCH_CARDS;
  for (const part of open ?? cards.partsOn(node, context)) {
    const room = roomInPart(node, part, context, enough);
    if (typeof room !== 'number') {
      if (needsAll) return room;
      if (nearest === NO_SUCH_CARDS || rankOf(room.reason) > rankOf(nearest.reason)) nearest = room;
    } else if (needsAll) copies = Math.min(copies || room, room);
    else if (part.unit && part.pool.overlapping) underOneName = Math.max(underOneName, room);
    else copies += room;
  }
  return copies + underOneName || nearest;
}

/** The parts that have room for a pod that is known to fit. */
export function fittingParts(node: PlannedNode, demand: Demand, context: FitContext): Part[] {
  const admitted = demand.rules.obstacleOn(node.record) === 'TAINT' ? admissionTo(node, demand, context) : null;
  const parts = admitted?.parts ?? demand.cards?.partsOn(node, context) ?? [];
  return parts.filter((part) => typeof roomInPart(node, part, context, 1) === 'number');
}

/** Places a pod that is known to fit. `used` has the ids of the cards that it takes, where those have names. */
export function moveIn(
  node: PlannedNode,
  demand: Demand,
  context: FitContext,
): { after: PlannedNode; used: Set<string> } {
  const fitting = fittingParts(node, demand, context);
  const plannedUnits = new Map(node.plannedUnits);
  const devices = new Map(node.devices.map((device) => [device.id, device]));
  const used = new Set<string>();
  for (const part of demand.cards?.needs === 'any' ? fitting.slice(0, 1) : fitting) {
    if (part.unit) {
      plannedUnits.set(part.unit.resource, (plannedUnits.get(part.unit.resource) ?? 0) + part.asks[0].cards);
      continue;
    }
    const taken = takeCards(part);
    for (const device of taken.devices) devices.set(device.id, device);
    for (const id of taken.used) used.add(id);
  }
  const requested = requestedWith(node.requested, demand);
  return { after: { ...node, requested, devices: [...devices.values()], plannedUnits }, used };
}

function requestedWith(before: HostRequests, { milliCpu, memoryBytes, others }: Demand): HostRequests {
  const { [EPHEMERAL_STORAGE]: storage = 0, ...rest } = Object.fromEntries(
    others.map((it) => [it.resource, it.quantity]),
  );
  const requested = {
    milliCpu: before.milliCpu + milliCpu,
    memoryBytes: before.memoryBytes + memoryBytes,
    ephemeralStorageBytes: before.ephemeralStorageBytes + storage,
    pods: before.pods + 1,
  };
  return withOthers(requested, others.length > 0 ? sumOfOthers(before.others, rest, 1) : before.others);
}

function roomInPart(node: PlannedNode, part: Part, context: FitContext, enough: number): number | Miss {
  return part.unit ? roomInUnits(node, part, context) : roomOnCards(part, enough, context.budget);
}

/** A pod that asks for none of a resource fits even where it is overcommitted. */
function timesIn(allocatable: number | null, requested: number, amount: number, context: FitContext): number {
  if (amount === 0) return Infinity;
  if (allocatable !== null) return Math.max(0, Math.floor((allocatable - requested) / amount));
  context.unchecked.add(UNPUBLISHED_HOST);
  return Infinity;
}
