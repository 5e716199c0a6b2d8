import type { FitRequest, FitResourceInput, TolerationInput } from '../generated/schema.js';
import { groupMatcher, namesCards } from '../cards/filters.js';
import { InputError, quote } from '../../base/errors.js';
import { isLabelKey, isLabelValue } from '../../kube/selector.js';
import type { Device, Node } from '../cards/model/node.js';
import type { SharingTerms, Card, PooledUnit, UnitPool } from '../cards/model/card.js';
import type { Toleration } from '../cards/model/needs.js';
import type { ResourceRequest } from '../cards/model/pod.js';
import { DEFAULT_SETTINGS } from '../cards/providers/provider.js';
import { vendorOfResource } from '../cards/providers/registry.js';
import { compareText } from '../../base/values.js';
import { isWholeCard, noteSharing, offersWhole, shareAsk, wholeAsk } from './demand.js';
import type { Ask, CardDemand, Demand, Part, FitContext } from './demand.js';
import { cardSetsOf } from './card-sets.js';
import { isInteger, NodeRules } from './node-rules.js';
import { namesExtended } from './other-room.js';
import type { PooledSet } from './pool-use.js';
import { freeUnits } from './unit-room.js';

const MAX_TOLERATIONS = 100;
const MAX_RESOURCES = 32;
/** The resources that other fields of a request stand for. */
const OWN_FIELDS = new Map([
  ['cpu', 'cpuCores'],
  ['memory', 'hostMemoryBytes'],
  ['pods', 'pods'],
]);
const OPERATORS = ['Equal', 'Exists', 'Gt', 'Lt'];
const EFFECTS = ['NoSchedule', 'PreferNoSchedule', 'NoExecute'];
const UNKNOWN_MEMORY = 'cards that publish or reserve no memory, which are left out';

/** Throws an `InputError` that names the field at fault. */
export function demandOfRequest(request: FitRequest): Demand {
  for (const field of ['cards', 'memoryMiB', 'corePercent', 'cpuCores', 'hostMemoryBytes'] as const) {
    const amount = request[field];
    if (amount != null && !(amount > 0)) throw new InputError(`"${field}" must be above zero, and is ${amount}.`);
  }
  const { cards = 1, memoryMiB = null, corePercent = null, vendors, models, families, clusters } = request;
  if (corePercent !== null && corePercent > 100)
    throw new InputError(`"corePercent" is of one card, so it cannot be above 100, and is ${corePercent}.`);
  if ((request.tolerations?.length ?? 0) > MAX_TOLERATIONS)
    throw new InputError(`"tolerations" can have at most ${MAX_TOLERATIONS} entries.`);
  const tolerations = (request.tolerations ?? []).map(checkedToleration);
  const others = checkedResources(request.resources ?? []);
  const selector = request.nodeSelector ?? [];
  // Rounded up as Kubernetes does, but 2.007 cores are 2007 thousandths, whatever the product comes to.
  const milliCpu = Math.ceil(Number(((request.cpuCores ?? 0) * 1000).toPrecision(15)));
  const memoryBytes = Math.ceil(request.hostMemoryBytes ?? 0);

  const lists = [vendors, models, families, clusters].map((list) => list && [...new Set(list)].sort());
  const kinds = { vendors, models, families };
  return {
    key: JSON.stringify(
      [cards, memoryMiB, corePercent, lists, selector, tolerations, milliCpu, memoryBytes, others],
      (_, value: unknown) => (typeof value === 'bigint' ? String(value) : value),
    ),
    rules: new NodeRules(selector, null, tolerations),
    milliCpu,
    memoryBytes,
    others,
    cards: cardDemand(cards, memoryMiB, corePercent, namesCards(kinds) ? groupMatcher(kinds) : null, others),
    unchecked: [],
  };
}

/** A share that an allocator cannot cut is served by the whole card, or by a slice that is large enough. */
function cardDemand(
  cards: number,
  memoryMiB: number | null,
  corePercent: number | null,
  admits: Ask['admits'],
  others: readonly ResourceRequest[],
): CardDemand {
  const wantsShare = memoryMiB !== null || corePercent !== null;
  const whole: Part['asks'] = [wholeAsk(cards, admits, memoryMiB)];
  const claimed: Part['asks'] = [
    wholeAsk(cards, (card) => (card.wholeSlice ?? offersWhole(card)) && (admits?.(card) ?? true), memoryMiB),
  ];
  const asked = { cards, memoryMiB, memoryPercent: null, corePercent, use: 'share', init: false, admits } as const;
  const slice: Part['asks'] = [shareAsk({ counts: [] }, asked)];
  const shares = new Map<SharingTerms, Part['asks']>();
  const shareOf = (terms: SharingTerms): Part['asks'] => {
    let asks = shares.get(terms);
    if (!asks) shares.set(terms, (asks = [shareAsk(terms, asked)]));
    return asks;
  };
  const isUnsized = (size: Card['memoryMiB']): boolean => memoryMiB !== null && size === null;

  return {
    needs: 'any',
    stepwise: false,
    description: `${wantsShare ? '' : 'whole '}cards${admits ? ' of the given vendor or model' : ''}`,
    namedCards: [],
    partsOn(node, context) {
      const parts: Part[] = [];
      for (const { devices, card, pool } of cardSetsOf(node)) {
        if (admits && !devices.some((device) => admits(device.card))) continue;
        if (!pool) {
          if (isUnsized(card.memoryMiB)) context.unchecked.add(UNKNOWN_MEMORY);
          if (wantsShare && card.sharing) noteSharing(card, context);
          else if (wantsShare && card.slots !== 1) context.unchecked.add('slices and shares of DRA cards');
          const asks = !card.sharing ? claimed : wantsShare ? shareOf(card.sharing) : whole;
          parts.push({ devices, asks, unit: null });
          continue;
        }
        if (wantsShare) notePacking(node, { pool, devices }, context);
        for (const unit of distinctUnits(pool)) {
          const isCard = isWholeCard(unit);
          // Two slices may lie on one card, and no slice has all of a card's memory.
          if (!isCard && (cards > 1 || memoryMiB === null)) continue;
          if (isUnsized(unit.memoryMiB)) context.unchecked.add(UNKNOWN_MEMORY);
          const part = { devices, asks: isCard ? whole : slice, unit, pool };
          const condition = conditionOn(card);
          if (condition !== null && freeUnits(node, part, context) >= cards) context.unchecked.add(condition);
          parts.push(part);
        }
      }
      return parts;
    },
    asksFor({ unit, devices }, resource, context) {
      if (namesExtended(others, resource)) return true;
      if (unit) return unit.resource === resource;
      const device = devices[0] as Device;
      const { sharing, vendor } = device.card;
      if (!sharing) {
        const offer = context.classesIn(device.host.cluster)?.offerForExtended(resource);
        return offer?.vendor === vendor && offer.whole;
      }
      return (
        sharing.counts.includes(resource) ||
        (memoryMiB !== null && resource === sharing.memory) ||
        (corePercent !== null && resource === sharing.cores)
      );
    },
  };
}

/** Where several names mean the same unit, the first stands for all. */
function distinctUnits({ units, overlapping }: UnitPool): readonly PooledUnit[] {
  return overlapping ? units.filter((unit) => unit === units.find(({ cards }) => cards === unit.cards)) : units;
}

/** What else a pod must meet to use such a card, which a request does not say. */
function conditionOn({ vendor, mode }: Card): string | null {
  if (mode === 'vfio' || mode === 'vgpu')
    return 'whether the pod is a virtual machine, which passed-through cards and vGPUs need';
  return vendor === 'GOOGLE' ? "TPU topology, which may need a pod to take all of a node's chips" : null;
}

function notePacking(node: Node, cardSet: PooledSet, context: FitContext): void {
  if (cardSet.pool.memoryUnitsPerCard !== null || context.useOf(node, cardSet).schedulers.length > 0)
    context.unchecked.add('shares that another scheduler could pack onto counted cards; each copy takes a free card');
}

/** In the order of their names, and rounded up as Kubernetes does. */
function checkedResources(resources: readonly FitResourceInput[]): ResourceRequest[] {
  if (resources.length > MAX_RESOURCES) throw new InputError(`"resources" can have at most ${MAX_RESOURCES} entries.`);
  return resources
    .map(({ resource, quantity }, index) => {
      const refuse = (rule: string): never => {
        throw new InputError(`"resources[${index}].resource" is ${quote(resource)}, which ${rule}.`);
      };
      const field = OWN_FIELDS.get(resource) ?? (vendorOfResource(resource, DEFAULT_SETTINGS) && 'cards');
      if (!isLabelKey(resource)) refuse('is not the name of a resource');
      if (field !== undefined) refuse(`is asked for with "${field}"`);
      if (resources.findIndex((other) => other.resource === resource) < index) refuse('is listed twice');
      if (!(quantity > 0))
        throw new InputError(`"resources[${index}].quantity" must be above zero, and is ${quantity}.`);
      return { resource, quantity: Math.ceil(quantity) };
    })
    .sort((a, b) => compareText(a.resource, b.resource));
}

/** Checks a toleration by the API server's own rules, and fills in its defaults. */
function checkedToleration(input: TolerationInput, index: number): Toleration {
  const [key, value, effect] = [input.key ?? '', input.value ?? '', input.effect ?? ''];
  const operator = input.operator == null || input.operator === '' ? 'Equal' : input.operator;
  const refuse = (field: keyof Toleration, rule: string): never => {
    throw new InputError(`"tolerations[${index}].${field}" ${rule}, and is ${quote(input[field] ?? undefined)}.`);
  };
  if (!OPERATORS.includes(operator)) refuse('operator', `must be one of ${OPERATORS.join(', ')}`);
  if (key === '' && operator !== 'Exists') refuse('operator', 'must be Exists when there is no key');
  if (key !== '' && !isLabelKey(key)) refuse('key', 'must be a label key');
  if (operator === 'Exists' && value !== '') refuse('value', 'must be empty with Exists');
  if (operator === 'Equal' && !isLabelValue(value)) refuse('value', 'must be a label value');
  if ((operator === 'Gt' || operator === 'Lt') && !isInteger(value)) refuse('value', 'must be a whole number');
  if (effect !== '' && !EFFECTS.includes(effect)) refuse('effect', `must be one of ${EFFECTS.join(', ')}`);
  return { key, operator, value, effect };
}
