import type { Report } from '../kube/amounts.js';
import { quote } from '../kube/errors.js';
import { peakDemand } from '../kube/pod-requests.js';
import type { Card } from '../model/device.js';
import { deviceId } from '../model/ids.js';
import type { NodeRecord } from '../model/node.js';
import type { Allocation, Charge, Grant, Pod, PodRecord } from '../model/pod.js';
import { fractionOfCard, sumFractions } from '../model/share.js';
import { compact, groupBy, NONE } from '../model/values.js';
import { problemCollector } from '../providers/project.js';

/** All that is known of a card that cannot be found. */
const UNKNOWN_CARD = { memoryMiB: null, corePercent: 100 };
/** A grant can outgrow its card when oversubscription is turned down, but not by this much. */
const ABSURD_CARDS = 10;

/** Joins a pod with the cards of its own node, and of no other. `host` is undefined while that node is not known. */
export function resolvePod(record: PodRecord, host: NodeRecord | undefined): Pod {
  if (record.grants.length === 0) {
    return { record, allocations: NONE, charges: NONE, cards: 0, problems: record.problems };
  }
  const { report, problems } = problemCollector(record.problems);
  const held = record.grants
    .map((grant) => ({ grant, card: host && findCard(grant, host, report) }))
    .filter(({ grant, card }) => !card || isPlausible(grant, card, report));

  const allocations: Allocation[] = [];
  for (const { grant, card } of held) {
    const position = allocations.filter(({ containerName }) => containerName === grant.containerName).length;
    allocations.push(allocationOf(grant, position, card, card && host ? deviceId(host, card) : null));
  }

  const charges = [...groupBy(held, ({ grant, card }) => card ?? grant.cardKey).values()].map((onCard) => {
    const [{ card }] = onCard;
    const grants = onCard.map(({ grant }) => grant);
    return chargeOf(record, grants, card, card && host ? deviceId(host, card) : null);
  });
  const cards = sumFractions(charges, (charge) => charge.cards);
  return { record, allocations: compact(allocations), charges, cards, problems: problems() };
}

function findCard(grant: Grant, host: NodeRecord, report: Report): Card | undefined {
  const card = host.cards.find(
    ({ vendor, key, formerKey }) => vendor === grant.vendor && (key === grant.cardKey || formerKey === grant.cardKey),
  );
  // When the node has none of the vendor's cards the fault is the node's, and is not repeated for each of its pods.
  if (!card && host.cards.some(({ vendor }) => vendor === grant.vendor)) {
    report(`The pod holds the card ${quote(grant.cardKey)}, which its node ${host.name} does not have.`);
  }
  return card;
}

function isPlausible(grant: Grant, card: Card, report: Report): boolean {
  const cards = fractionOfCard(grant, card);
  if (cards <= 1) return true;
  const verdict = cards > ABSURD_CARDS ? 'It is ignored.' : 'It is charged, as the scheduler charges it.';
  const amounts = `${grant.memoryMiB} MiB and ${grant.corePercent}% of the card ${quote(grant.cardKey)}`;
  report(`The pod claims ${amounts}, which is more than the card has. ${verdict}`);
  return cards <= ABSURD_CARDS;
}

function allocationOf(grant: Grant, position: number, card: Card | undefined, id: string | null): Allocation {
  return {
    key: `${grant.containerName ?? ''}.${position}`,
    containerName: grant.containerName,
    deviceId: id,
    deviceUuid: card ? card.uuid : grant.cardKey,
    vendor: grant.vendor,
    allocator: grant.allocator,
    memoryMiB: grant.memoryMiB,
    corePercent: grant.corePercent,
    cards: fractionOfCard(grant, card ?? UNKNOWN_CARD),
    profile: grant.profile,
    priority: grant.priority,
  };
}

/** Memory, cores and slots each peak separately, and not always at the same moment of the pod's start. */
function chargeOf(record: PodRecord, grants: readonly Grant[], card: Card | undefined, id: string | null): Charge {
  const byContainer = groupBy(grants, ({ containerName }) => containerName);
  const holders = [...record.containers, { name: null, role: 'APP' } as const];
  const peak = (amountOf: (grant: Grant) => number): number =>
    peakDemand(holders, ({ name }) => (byContainer.get(name) ?? []).reduce((sum, grant) => sum + amountOf(grant), 0));
  const memoryMiB = peak((grant) => grant.memoryMiB);
  const corePercent = peak((grant) => grant.corePercent);
  const cards = fractionOfCard({ memoryMiB, corePercent }, card ?? UNKNOWN_CARD);
  return { deviceId: id, memoryMiB, corePercent, slots: peak(() => 1), cards };
}
