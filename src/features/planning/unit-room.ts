// How many times an ask fits in the units of a device plugin's resource.
import type { PooledUnit } from '../cards/model/card.js';
import type { Node } from '../cards/model/node.js';
import type { Ask, CountedPart, Miss, FitContext } from './demand.js';
import { ROUNDING } from './pool-use.js';

/** A node, with the counted units that a plan has added to those of its pods, or taken from them. */
export type PlannedNode = Node & { readonly plannedUnits?: ReadonlyMap<string, number> };

/** The free units as kube-scheduler counts an extended resource, less the cards that are in use without its knowledge. */
export function freeUnits(node: PlannedNode, part: CountedPart, context: FitContext): number {
  const { unit, pool } = part;
  const use = context.useOf(node, part);
  let free = unit.allocatable;
  let otherCards = use.sharedCards;
  pool.units.forEach((each, i) => {
    const taken = (use.units[i] ?? 0) + (node.plannedUnits?.get(each.resource) ?? 0);
    if (each === unit) free -= taken;
    else if (pool.overlapping) otherCards += taken * each.cards;
  });
  return Math.max(0, otherCards > 0 ? free - Math.ceil(otherCards / unit.cards - ROUNDING) : free);
}

export function roomInUnits(node: PlannedNode, part: CountedPart, context: FitContext): number | Miss {
  const { unit, asks } = part;
  const [ask] = asks;
  const free = freeUnits(node, part, context);
  const tooSmall = sizeObstacle(unit, ask);
  if (!tooSmall && free >= ask.cards) return Math.floor(free / ask.cards);
  // Missing cards count as failed ones. A pool that offers nothing has no others, whatever its labels say.
  const missing = unit.capacity === 0 ? part.devices.length : part.pool.missingCards;
  const offered = unit.capacity + Math.round(missing / unit.cards);
  const reason =
    offered < ask.cards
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
  return { reason, at: { ask, unit, crowded: false, offered, available, lack, left } };
}

function sizeObstacle(unit: PooledUnit, ask: Ask): 'CARD_MEMORY' | 'CARD_CORES' | null {
  if ((unit.memoryMiB ?? 0) < (ask.memoryMiB ?? 0)) return 'CARD_MEMORY';
  return ask.use === 'share' && (unit.corePercent ?? 0) < ask.corePercent ? 'CARD_CORES' : null;
}
