// How many copies of a pod fit on one node, and what the node is like once one has moved in.
import type { PooledUnit } from '../model/device.js';
import type { Node } from '../model/node.js';
import { roomOnCards, takeCards } from './card-room.js';
import { rankOf, type Ask, type CardDemand, type Demand, type Miss, type Part, type Survey } from './demand.js';

/** A node, with the counted units that a plan has added to those of its pods. */
export type PlannedNode = Node & { readonly plannedUnits?: ReadonlyMap<string, number> };

/** Of a node's own tests, in the meter's units. */
const COST_PER_NODE = 3;

const NO_SUCH_CARDS: Miss = { reason: 'CARD_MODEL' };

/** Pods with several containers on shared cards are counted one by one, and no further than `enough`. */
export function roomOnNode(node: PlannedNode, demand: Demand, survey: Survey, enough: number): number | Miss {
  const { record, requested } = node;
  survey.meter.scan(COST_PER_NODE + demand.rules.costOn(record));
  const reason = demand.rules.obstacleOn(record);
  if (reason) return { reason };

  const { milliCpu, memoryBytes, pods } = record.hostAllocatable;
  const byCpu = timesIn(milliCpu, requested.milliCpu, demand.milliCpu, survey);
  const byMemory = timesIn(memoryBytes, requested.memoryBytes, demand.memoryBytes, survey);
  const byHost = Math.min(byCpu, byMemory, timesIn(pods, requested.pods, 1, survey));
  const byCards = demand.cards
    ? roomForCards(node, demand.cards, survey, Math.max(1, Math.min(byHost, enough)))
    : Infinity;
  if (typeof byCards !== 'number') return byCards;
  if (byHost === 0) return { reason: byCpu === 0 ? 'HOST_CPU' : byMemory === 0 ? 'HOST_MEMORY' : 'HOST_PODS' };
  const copies = Math.min(byCards, byHost);
  // Where nothing known sets a limit, all that can be said is that it fits.
  return copies === Infinity ? 1 : copies;
}

export function roomForCards(node: PlannedNode, cards: CardDemand, survey: Survey, enough: number): number | Miss {
  survey.meter.scan(node.devices.length);
  const needsAll = cards.needs === 'all';
  let copies = 0;
  let nearest = NO_SUCH_CARDS;
  for (const part of cards.partsOn(node, survey)) {
    const room = roomInPart(node, part, survey, enough);
    if (typeof room === 'number') copies = needsAll && copies > 0 ? Math.min(copies, room) : copies + room;
    else if (needsAll) return room;
    else if (nearest === NO_SUCH_CARDS || rankOf(room.reason) > rankOf(nearest.reason)) nearest = room;
  }
  return copies || nearest;
}

/** For a pod that fits. `used` has the ids of the cards that it takes, where those have names. */
export function moveIn(node: PlannedNode, demand: Demand, survey: Survey): { after: PlannedNode; used: Set<string> } {
  const fitting = (demand.cards?.partsOn(node, survey) ?? []).filter(
    (part) => typeof roomInPart(node, part, survey, 1) === 'number',
  );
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
  const requested = {
    ...node.requested,
    milliCpu: node.requested.milliCpu + demand.milliCpu,
    memoryBytes: node.requested.memoryBytes + demand.memoryBytes,
    pods: node.requested.pods + 1,
  };
  return { after: { ...node, requested, devices: [...devices.values()], plannedUnits }, used };
}

function roomInPart(node: PlannedNode, part: Part, survey: Survey, enough: number): number | Miss {
  return part.unit ? roomInUnits(node, part, part.unit, survey) : roomOnCards(part, enough, survey.meter);
}

/** As kube-scheduler counts an extended resource. */
function roomInUnits(node: PlannedNode, part: Part, unit: PooledUnit, survey: Survey): number | Miss {
  const [ask] = part.asks;
  const taken = survey.unitsTaken(node, unit) + (node.plannedUnits?.get(unit.resource) ?? 0);
  const free = Math.max(0, unit.allocatable - taken);
  const tooSmall = sizeObstacle(unit, ask);
  if (!tooSmall && free >= ask.cards) return Math.floor(free / ask.cards);
  const reason =
    unit.capacity < ask.cards
      ? 'TOO_FEW_CARDS'
      : unit.allocatable < ask.cards
        ? 'CARD_UNHEALTHY'
        : (tooSmall ?? 'CARD_IN_USE');
  const lack =
    unit.allocatable === 0
      ? 'CARD_UNHEALTHY'
      : free === 0 && ask.memoryMiB !== null
        ? 'CARD_MEMORY'
        : (tooSmall ?? 'CARD_IN_USE');
  const size = lack === 'CARD_CORES' ? unit.corePercent : unit.memoryMiB;
  const left = size === null || free > 0 ? size : 0;
  const available = tooSmall ? 0 : free;
  return { reason, at: { ask, unit, crowded: false, offered: unit.capacity, available, lack, left } };
}

function sizeObstacle(unit: PooledUnit, ask: Ask): 'CARD_MEMORY' | 'CARD_CORES' | null {
  if ((unit.memoryMiB ?? 0) < (ask.memoryMiB ?? 0)) return 'CARD_MEMORY';
  return ask.use === 'share' && (unit.corePercent ?? 0) < ask.corePercent ? 'CARD_CORES' : null;
}

/** A pod that asks for none of a resource fits even where it is overcommitted. */
function timesIn(allocatable: number | null, requested: number, amount: number, survey: Survey): number {
  if (amount === 0) return Infinity;
  if (allocatable !== null) return Math.max(0, Math.floor((allocatable - requested) / amount));
  survey.unchecked.add('host resources that a node does not publish');
  return Infinity;
}
