// What pods that are only asked about would be charged by a quota.
import { COSTS } from '../../../query/budget.js';
import { eachOf, type Work } from '../../../query/work.js';
import type { ClassIndex } from '../../cards/derive/device-classes.js';
import type { ClaimAsk } from '../../cards/model/dra.js';
import type { Device, Node } from '../../cards/model/node.js';
import { offerOfName } from '../../cards/providers/dra/classes.js';
import type { Scope } from '../../jobs/model/job.js';
import { amountIn, type Amounts } from '../../jobs/model/records.js';
import { classCountedBy } from '../../queues/accelerators.js';
import type { Queue, Quota } from '../../queues/model.js';
import type { Demand, FitContext, Part } from '../demand.js';
import type { GangDemand, SetDemand } from '../gang-demand.js';

/** What one pod asks for, by the names that quotas use. */
export interface PodCharge {
  readonly requests: Amounts;
  /** The memory and compute that HAMi would grant, summed over the pod's cards. */
  readonly granted: Amounts;
  /** The cards that it takes through DRA. */
  readonly claimed: readonly ClaimAsk[];
  /** In whole cards, as KAI counts. */
  readonly cards: number;
  readonly scope: Scope;
}

export interface ChargedSet extends SetDemand {
  readonly charge: PodCharge;
}

export interface ChargedGang extends GangDemand {
  readonly sets: readonly [ChargedSet, ...ChargedSet[]];
}

type CardCharge = Omit<PodCharge, 'scope'>;

const NO_CARDS: CardCharge = { requests: {}, granted: {}, claimed: [], cards: 0 };

/** What a set needs of one of a queue's quotas, in thousandths. */
export function amountOf(
  { charge, count }: ChargedSet,
  { resource, isAccelerator, isGranted }: Quota,
  { system }: Queue,
  classes: ClassIndex | undefined,
): number {
  if (resource === 'pods') return 1000 * count;
  if (isGranted) return count * (amountIn(charge.granted, resource) ?? 0);
  if (isAccelerator && system === 'KAI') return Math.round(1000 * count * charge.cards);
  const deviceClass = classCountedBy(resource);
  const offer = deviceClass === null ? classes?.offerForExtended(resource) : offerOfName(deviceClass);
  const claimed = charge.claimed.reduce(
    (sum, it) => sum + (offer?.vendor === it.vendor && offer.whole === (it.cards !== null) ? it.devices : 0),
    0,
  );
  return count * ((amountIn(charge.requests, resource) ?? 0) + 1000 * claimed);
}

/** A request names no resource, so it is a gang for each way in which some nodes serve it: as whole cards, as slices, through DRA. */
export function* formsOf(gang: GangDemand, nodes: readonly Node[], context: FitContext): Work<ChargedGang[]> {
  const [set] = gang.sets;
  const { demand } = set;
  const { cards } = demand;
  const forms = new Map<string, CardCharge>();
  context.budget.charge(nodes.length * COSTS.nodeFit);
  yield* eachOf(nodes, COSTS.nodeFit, (node) => {
    for (const part of cards?.partsOn(node, context) ?? [])
      if (!forms.has(formOf(part))) forms.set(formOf(part), chargeOf(part));
  });
  const charged = (charge: CardCharge, narrowed: Demand): ChargedGang => ({
    ...gang,
    sets: [{ ...set, demand: narrowed, charge: withHost(charge, demand) }],
  });
  if (!cards || forms.size <= 1) return [charged([...forms.values()][0] ?? NO_CARDS, demand)];
  return [...forms.keys()].sort().map((form) =>
    charged(forms.get(form) as CardCharge, {
      ...demand,
      key: demand.key + form,
      cards: { ...cards, partsOn: (node, it) => cards.partsOn(node, it).filter((part) => formOf(part) === form) },
    }),
  );
}

/** Parts of one demand that have the same form are charged the same. */
function formOf({ unit, devices, asks: [ask] }: Part): string {
  const { sharing, vendor, memoryMiB } = (devices[0] as Device).card;
  if (unit) return unit.resource;
  return sharing ? `${sharing.counts[0] ?? ''} ${ask.use === 'whole' || !ask.memoryMiB ? memoryMiB : ''}` : vendor;
}

function chargeOf({ unit, devices, asks: [ask] }: Part): CardCharge {
  const { sharing, vendor, memoryMiB: size } = (devices[0] as Device).card;
  const { cards } = ask;
  if (unit) return { ...NO_CARDS, requests: { [unit.resource]: 1000 * cards }, cards: cards * unit.cards };
  if (!sharing) return { ...NO_CARDS, claimed: [{ vendor, cards, devices: cards }], cards };
  const { counts, memory, cores, mibPerUnit = 1, unitsPerCard = 100 } = sharing;
  const memoryMiB = (ask.use === 'whole' ? null : ask.memoryMiB) ?? size ?? 0;
  const ofCards = (times: number): Amounts => ({
    ...(memory !== undefined && { [memory]: 1000 * times * Math.ceil(memoryMiB / mibPerUnit) }),
    ...(cores !== undefined && { [cores]: 10 * times * ask.corePercent * unitsPerCard }),
  });
  // A pod that takes whole cards need name only their number.
  const requests = { [counts[0] ?? '']: 1000 * cards, ...(ask.use !== 'whole' && ofCards(1)) };
  return { requests, granted: ofCards(cards), claimed: [], cards };
}

function withHost(charge: CardCharge, { milliCpu, memoryBytes, others }: Demand): PodCharge {
  const rest = Object.fromEntries(others.map(({ resource, quantity }) => [resource, 1000 * quantity]));
  return {
    ...charge,
    requests: { ...rest, cpu: milliCpu, memory: 1000 * memoryBytes, ...charge.requests },
    scope: { priorityClass: null, hasDeadline: false, bestEffort: milliCpu + memoryBytes === 0 },
  };
}
