// Puts the main obstacle and the nearest miss into one sentence. It names no node and no other pod.
import type { Card, PooledUnit } from '../model/device.js';
import type { Node } from '../model/node.js';
import { roomOnCard } from './card-room.js';
import { rankOf, type Ask, type Demand, type Miss, type Reason, type Survey } from './demand.js';
import { roomForCards, sizeObstacle } from './node-room.js';

export interface Refused {
  readonly node: Node;
  readonly miss: Miss;
}

type Shortfall = NonNullable<Miss['at']>;

interface CardMiss {
  readonly verdict: Reason;
  /** What the card could give. */
  readonly size: Pick<Card, 'memoryMiB' | 'corePercent'> | null;
  readonly ask: Ask;
}

const NOTHING = { memoryMiB: 0, corePercent: 0 };
const MIB = 2 ** 20;
/** Each card is tested again, and its verdict kept. */
const COST_PER_CARD = 2;

export function count(number: number, noun: string): string {
  return `${number} ${noun}${number === 1 ? '' : 's'}`;
}

/** The main obstacle is the last that any node reaches: the commonest is mostly that of nodes meant for other work. */
export function explain(demand: Demand, refused: readonly Refused[], survey: Survey): string {
  survey.meter.scan(refused.length);
  const lead = furthest(refused, ({ miss }) => miss.reason);
  if (!lead) return demand.cards ? 'There is no GPU node to go to.' : 'There is no node to go to.';
  const { reason, at } = lead.miss;
  const barred = rankOf(reason) <= rankOf('TOO_FEW_CARDS') ? explainBarred(demand, refused, survey) : null;
  if (barred !== null) return barred;
  if (at) return explainCards(reason, at, refused, survey);

  const where = demand.cards ? 'node with room for its cards' : 'usable node';
  const most = (resource: 'milliCpu' | 'memoryBytes'): number =>
    greatest(refused, ({ node, miss }) =>
      miss.reason === reason ? (node.record.hostAllocatable[resource] ?? 0) - node.requested[resource] : 0,
    );
  switch (reason) {
    case 'HOST_CPU':
      return `Needs ${count(demand.milliCpu / 1000, 'CPU core')}; the most free on any ${where} is ${most('milliCpu') / 1000}.`;
    case 'HOST_MEMORY': {
      const [need, have] = sizes(demand.memoryBytes / MIB, most('memoryBytes') / MIB);
      return `Needs ${need} of host memory; the most free on any node that otherwise has room is ${have}.`;
    }
    case 'HOST_PODS':
      return 'Every node that has room for it already runs as many pods as it may.';
    default:
      return `Needs ${demand.cards?.description ?? 'a node'}; no usable node offers that.`;
  }
}

/** For when the nodes that could ever take the pod are all closed to it. Null when there are no such nodes. */
function explainBarred({ cards, rules }: Demand, refused: readonly Refused[], survey: Survey): string | null {
  const quiet = { ...survey, unchecked: new Set<string>() };
  const suitable = refused.filter(({ node, miss }) => {
    if (rankOf(miss.reason) > rankOf('TAINT')) return false;
    const room = cards ? roomForCards(node, cards, quiet, 1) : 1;
    return typeof room === 'number' || rankOf(room.reason) > rankOf('TOO_FEW_CARDS');
  });
  if (suitable.length === 0) return null;
  const selected = suitable.filter(({ node }) => rules.selects(node.record));
  const lead = furthest(selected, ({ miss }) => miss.reason);
  if (!lead) return `No node ${cards ? 'with suitable cards ' : ''}matches its node selector and affinity.`;

  const alike = selected.filter(({ miss }) => miss.reason === lead.miss.reason).length;
  const [is, has] = alike === 1 ? ['is', 'has'] : ['are', 'have'];
  const subject =
    alike < selected.length
      ? `None of the ${selected.length} suitable nodes is open to it: ${alike}`
      : alike === 1
        ? 'The only suitable node'
        : `All ${alike} suitable nodes`;
  if (lead.miss.reason === 'NODE_NOT_READY') return `${subject} ${is} not ready.`;
  if (lead.miss.reason === 'NODE_CORDONED') return `${subject} ${is} cordoned.`;
  const { key = '', value = null, effect = '' } = rules.barringTaint(lead.node.record) ?? {};
  const taint = `${key}${value === null ? '' : `=${value}`}:${effect}`;
  return `${subject} ${has} a taint that it does not tolerate${alike === 1 ? ':' : ', such as'} ${taint}.`;
}

function explainCards(reason: Reason, lead: Shortfall, refused: readonly Refused[], { meter }: Survey): string {
  const { ask } = lead;
  const shortfalls = refused.flatMap(({ miss: { at } }) => (at?.ask.cards === ask.cards ? at : []));
  meter.scan(shortfalls.reduce((sum, { part }) => sum + part.devices.length * COST_PER_CARD, 0));
  const verdictsOn = ({ ask: own, part }: Shortfall): (number | Reason)[] =>
    part.devices.map((device) => roomOnCard(device, own));
  const { unit } = lead.part;
  const things = unit && unit.cards < 1 ? `${ask.cards} of ${unit.resource}` : count(ask.cards, 'card');

  if (reason === 'TOO_FEW_CARDS') {
    const most = greatest(
      shortfalls,
      (at) => at.part.unit?.capacity ?? verdictsOn(at).filter((verdict) => verdict !== 'CARD_MODEL').length,
    );
    return `Needs ${things} on one node; the most on any usable node is ${most}.`;
  }
  const most = greatest(shortfalls, (at) =>
    at.part.unit
      ? sizeObstacle(at.part.unit, at.ask)
        ? 0
        : at.freeUnits
      : verdictsOn(at).filter((verdict) => typeof verdict === 'number').length,
  );
  if (most > 0) {
    const each = ask.use === 'whole' ? '' : `, each with ${shareOf(ask)}`;
    return `Needs ${things} on one node${each}; the most available on any usable node is ${most}.`;
  }

  // No card at all would do, so the nearest miss is a card and not a node.
  const cards = shortfalls.flatMap<CardMiss>((at) =>
    at.part.unit
      ? { verdict: unitVerdict(at, at.part.unit), size: at.freeUnits > 0 ? at.part.unit : NOTHING, ask: at.ask }
      : at.part.devices.map((device) => ({
          verdict: roomOnCard(device, at.ask) as Reason,
          size: device.free,
          ask: at.ask,
        })),
  );
  const nearest = furthest(cards, ({ verdict }) => verdict);
  const peers = cards.filter(({ verdict }) => verdict === nearest?.verdict);
  const on = ask.cards === 1 ? 'one card' : `each of ${ask.cards} cards`;
  switch (nearest?.verdict) {
    case 'CARD_UNHEALTHY':
      return `Needs ${things}; every suitable card is unhealthy or cordoned.`;
    case 'CARD_SLOTS':
      return `Needs a slot on ${on}; every usable card has as many holders as it allows.`;
    case 'CARD_MEMORY': {
      const { memoryMiB } = nearest.ask;
      if (peers.every(({ size }) => size?.memoryMiB == null))
        return `Needs ${memoryOf(nearest.ask)} on ${on}; no usable card says how much memory it would give.`;
      const [need, have] = sizes(
        memoryMiB ?? 0,
        greatest(peers, ({ size }) => size?.memoryMiB),
      );
      return `Needs ${memoryMiB === null ? memoryOf(nearest.ask) : need} on ${on}; the most free on any usable card is ${have}.`;
    }
    case 'CARD_CORES': {
      const cores = nearest.ask.corePercent;
      if (cores === 0) return `Needs some compute on ${on}; all of it is reserved on every card with enough memory.`;
      const have = Math.floor(greatest(peers, ({ size }) => size?.corePercent));
      return `Needs ${cores}% of the compute on ${on}; the most free on any card with enough memory is ${have}%.`;
    }
    default:
      return `Needs ${things}${unit && unit.cards < 1 ? '' : ' to itself'}; every suitable one is in use.`;
  }
}

function unitVerdict({ ask }: Shortfall, unit: PooledUnit): Reason {
  return unit.allocatable === 0 ? 'CARD_UNHEALTHY' : (sizeObstacle(unit, ask) ?? 'CARD_IN_USE');
}

function shareOf(ask: Ask): string {
  return `${memoryOf(ask)}${ask.corePercent > 0 ? ` and ${ask.corePercent}% of its compute` : ''}`;
}

function memoryOf({ memoryMiB, memoryPercent }: Ask): string {
  return memoryMiB === null ? `${memoryPercent}% of the memory` : size(memoryMiB);
}

function size(mib: number): string {
  return mib < 1024 ? `${Number(mib.toFixed(1))} MiB` : `${Number((mib / 1024).toFixed(1))} GiB`;
}

/** Rounding must not make the two look the same. */
function sizes(need: number, have: number): [string, string] {
  return size(need) === size(have) ? [`${Math.ceil(need)} MiB`, `${Math.floor(have)} MiB`] : [size(need), size(have)];
}

function furthest<T>(items: readonly T[], reasonOf: (item: T) => Reason): T | undefined {
  let [found, rank] = [items[0], -1];
  for (const item of items) {
    const own = rankOf(reasonOf(item));
    if (own > rank) [found, rank] = [item, own];
  }
  return found;
}

function greatest<T>(items: readonly T[], amountOf: (item: T) => number | null | undefined): number {
  return items.reduce((most, item) => Math.max(most, amountOf(item) ?? 0), 0);
}
