// Puts the main obstacle and the nearest miss into one sentence. It names no node and no other pod.
import type { ResourceRequest } from '../cards/model/pod.js';
import { furthest, rankOf, UNREAD_CLASSES } from './demand.js';
import type { Ask, Demand, Reason, Refused, Shortfall, FitContext } from './demand.js';
import { explainClosed, shortfallsIfOpen, withdrawnRoom } from './explain-closed.js';
import { EPHEMERAL_STORAGE, nearestShortage } from './other-room.js';

const MIB = 2 ** 20;

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** The main obstacle is the last that any node reaches: the commonest is mostly that of nodes meant for other work. */
export function explain(demand: Demand, refused: readonly Refused[], context: FitContext): string {
  context.budget.charge(refused.length);
  const lead = furthest(refused);
  if (!lead) return demand.cards ? 'There is no GPU node to go to.' : 'There is no node to go to.';
  const { reason, at } = lead.miss;
  const closed = rankOf(reason) <= rankOf('TOO_FEW_CARDS') ? explainClosed(demand, refused, context) : null;
  const classesUnread = context.unchecked.has(UNREAD_CLASSES);
  const doubt = 'cards under DRA may serve it, but device classes cannot be read';
  if (closed !== null) return `${closed}${classesUnread ? `; ${doubt}` : ''}.`;
  if (classesUnread && reason === 'CARD_MODEL') return `Needs ${demand.cards?.description ?? 'a node'}; ${doubt}.`;
  const lack = at
    ? explainCards(reason, at, refused)
    : ((rankOf(reason) < rankOf('TOO_FEW_CARDS') ? explainTooLarge(demand, refused, context) : null) ??
      explainHost(reason, demand, refused));
  return `${lack}${withdrawnRoom(demand, refused, context)}${classesUnread ? `; ${doubt}` : ''}.`;
}

/** Explains that only closed nodes have the right cards, and that each has too few. Returns null when that is not so. */
function explainTooLarge(demand: Demand, refused: readonly Refused[], context: FitContext): string | null {
  const shortfalls = shortfallsIfOpen(demand, refused, context);
  const most = greatest(shortfalls, ({ offered }) => offered);
  return shortfalls[0] ? `Needs ${askedCards(shortfalls[0])} on one node; the most on any node is ${most}` : null;
}

function explainHost(reason: Reason, demand: Demand, refused: readonly Refused[]): string {
  const where = demand.cards ? 'node with room for its cards' : 'usable node';
  const most = (resource: 'milliCpu' | 'memoryBytes'): number =>
    greatest(refused, ({ node, miss }) =>
      miss.reason === reason ? (node.record.hostAllocatable[resource] ?? 0) - node.requested[resource] : 0,
    );
  switch (reason) {
    case 'HOST_CPU':
      return `Needs ${count(demand.milliCpu / 1000, 'CPU core')}; the most free on any ${where} is ${most('milliCpu') / 1000}`;
    case 'HOST_MEMORY': {
      const [need, have] = sizes(demand.memoryBytes / MIB, most('memoryBytes') / MIB);
      return `Needs ${need} of host memory; the most free on any node that otherwise has room is ${have}`;
    }
    case 'HOST_PODS':
      return 'Every node that has room for it already runs as many pods as it may';
    case 'HOST_RESOURCE': {
      const nodes = refused.flatMap(({ node, miss }) => (miss.reason === reason ? [node] : []));
      const { index, free } = nearestShortage(nodes, demand.others);
      const { resource, quantity } = demand.others[index] as ResourceRequest;
      const inBytes = resource === EPHEMERAL_STORAGE || resource.startsWith('hugepages-');
      const [need, have] = inBytes ? sizes(quantity / MIB, free / MIB) : [quantity, free];
      return `Needs ${need} of ${resource}; the most free on any node that otherwise has room is ${have}`;
    }
    default:
      return `Needs ${demand.cards?.description ?? 'a node'}; no usable node offers that`;
  }
}

function explainCards(reason: Reason, lead: Shortfall, refused: readonly Refused[]): string {
  // A node that could take each of its containers alone is nearer than any that could not.
  let nearest = refused.find(({ miss }) => miss.at?.crowded)?.miss.at ?? lead;
  let offered = 0;
  for (const { miss } of refused) {
    if (miss.at?.ask.cards !== nearest.ask.cards || miss.at.crowded !== nearest.crowded) continue;
    offered = Math.max(offered, miss.at.offered);
    if (isNearer(miss.at, nearest)) nearest = miss.at;
  }
  if (reason === 'TOO_FEW_CARDS')
    return `Needs ${askedCards(lead)} on one node; the most on any usable node is ${offered}`;
  return `${nearest.crowded ? 'Once its earlier containers are placed, the next needs' : 'Needs'} ${needOf(nearest)}`;
}

function isNearer(a: Shortfall, b: Shortfall): boolean {
  if (a.available !== b.available) return a.available > b.available;
  return a.lack === b.lack ? (a.left ?? -1) > (b.left ?? -1) : rankOf(a.lack) > rankOf(b.lack);
}

/** What is needed and what is free. Both come from one part, since asks differ by container and by allocator. */
function needOf(shortfall: Shortfall): string {
  const { ask, unit, available, lack, left } = shortfall;
  const cards = askedCards(shortfall);
  if (available > 0) {
    const share = ask.use !== 'whole' ? shareOf(ask) : ask.memoryMiB === null ? null : memoryOf(ask);
    const each = share === null ? '' : `, each with ${share}`;
    return `${cards} on one node${each}; the most available on any usable node is ${available}`;
  }

  // No card at all would do, so the nearest miss is a card and not a node.
  const on = ask.cards === 1 ? 'one card' : `each of ${ask.cards} cards`;
  switch (lack) {
    case 'CARD_UNHEALTHY':
      return `${cards}; every suitable card is unhealthy or cordoned`;
    case 'CARD_SLOTS':
      return `a slot on ${on}; every usable card has as many holders as it allows`;
    case 'CARD_MEMORY': {
      if (left === null) return `${memoryOf(ask)} on ${on}; no usable card says how much memory it would give`;
      const [need, have] = sizes(ask.memoryMiB ?? 0, left);
      return `${ask.memoryMiB === null ? memoryOf(ask) : need} on ${on}; the most free on any usable card is ${have}`;
    }
    case 'CARD_CORES':
      return ask.corePercent === 0
        ? `some compute on ${on}; all of it is reserved on every card with enough memory`
        : `${ask.corePercent}% of the compute on ${on}; the most free on any card with enough memory is ${Math.floor(left ?? 0)}%`;
    default:
      return `${cards}${unit && unit.cards < 1 ? '' : ' to itself'}; every suitable one is in use`;
  }
}

function askedCards({ ask, unit }: Shortfall): string {
  return unit && unit.cards < 1 ? `${ask.cards} of ${unit.resource}` : count(ask.cards, 'card');
}

function shareOf(ask: Ask): string {
  return `${memoryOf(ask)}${ask.corePercent > 0 ? ` and ${ask.corePercent}% of its compute` : ''}`;
}

function memoryOf({ memoryMiB, memoryPercent }: Ask): string {
  return memoryMiB === null ? `${memoryPercent}% of the memory` : size(memoryMiB);
}

/** It rounds GiB down, so that a request for the room that it names fits. */
function size(mib: number): string {
  return mib < 1024 ? `${Number(mib.toFixed(1))} MiB` : `${Math.floor((10 * mib) / 1024) / 10} GiB`;
}

/** Formats two sizes so that rounding does not make them look the same. */
function sizes(need: number, have: number): [string, string] {
  return size(need) === size(have) ? [`${Math.ceil(need)} MiB`, `${Math.floor(have)} MiB`] : [size(need), size(have)];
}

function greatest<T>(items: readonly T[], amountOf: (item: T) => number | null | undefined): number {
  return items.reduce((most, item) => Math.max(most, amountOf(item) ?? 0), 0);
}
