// Puts a trouble of cards into words, and says whom it hits.
import { NONE } from '../../../base/values.js';
import type { Pod } from '../../cards/model/pod.js';
import { FIND_XID } from '../sources/cards.js';
import { bearsOnHealth, byWeight, type CardName, type Finding } from '../sources/finding.js';
import { needsNoReset } from '../xids.js';
import { ofWholeNode, sentences, sumOf, type Draft, type Subject } from './draft.js';
import { severityOf, shortageOf, type Trouble } from './troubles.js';

const ADVICE = {
  outage: "Check the node's driver, and its device plugin or DRA driver.",
  missing: "Look for XID 79 in the node's kernel log. Then drain the node and restart the machine.",
  neverBack: 'NVIDIA asks for no reset, but the card is offered again only when its plugin or DRA driver restarts.',
};

export function cardIssueOf(trouble: Trouble, subject: Subject): Draft {
  const { stock, device, findings, missing, unhealthy, isOutage } = trouble;
  const [whole, sum, shortage] = [ofWholeNode(subject), sumOf(findings), shortageOf(trouble)];
  const isWithdrawn =
    shortage > 0 || isUnlisted(trouble) || findings.some((it) => it.isWithdrawal && (it.card ?? findings.length === 1));
  const isOfAll = findings.some((it) => it.about === 'cards' && (!it.isSymptom || (!trouble.card && shortage === 0)));
  const counts = stock.signals.filter(({ source }) => (source === 'capacity' ? missing : unhealthy) > 0);
  return {
    ...sum,
    kind: missing > 0 ? 'CARDS_MISSING' : unhealthy > 0 ? 'CARD_UNHEALTHY' : sum.kind,
    severity: severityOf(trouble) ?? 'WARNING',
    deviceId: device?.id ?? null,
    deviceIds: isOfAll ? null : devicesOf(trouble),
    cards: isOfAll && !isOutage ? whole.cards : shortage || 1,
    summary: summaryOf(trouble, isWithdrawn),
    advice: adviceOf(trouble, sum, isWithdrawn),
    stillSchedulable: whole.stillSchedulable && ((isOfAll && !isOutage) || !(isWithdrawn || device?.card.cordoned)),
    signals: [...counts, ...sum.signals],
    jobIds: trouble.card && !isOutage ? jobsOn(trouble, subject) : whole.jobIds,
  };
}

/** The node names all of its cards, and this is none of them. */
function isUnlisted({ stock, card }: Trouble): boolean {
  return stock.devices.every((device) => areApart(device.card.uuid, card?.uuid));
}

/** Only NVIDIA's UUIDs are the same in every source. Other names that differ can be of one card. */
function areApart(a: string | null, b: string | null | undefined): boolean {
  return a !== b && [a, b].every((name) => name?.startsWith('GPU-'));
}

/** A card that has no name in the node's list shows as one of its failed placeholders. */
function devicesOf(trouble: Trouble): readonly string[] | null {
  const { stock, device, isOutage } = trouble;
  if (isOutage) return stock.devices.map(({ id }) => id);
  if (device) return [device.id];
  if (shortageOf(trouble) === 0) return isUnlisted(trouble) ? NONE : null;
  return stock.devices.flatMap(({ id, card }) => (card.healthy === false && card.uuid === null ? id : []));
}

/** The card's holders. While those are not all known, a pod is spared only if it is known to be on other cards. */
function jobsOn({ stock, card, device, findings }: Trouble, { holders }: Subject): string[] {
  const isKnown = device?.holds != null;
  const mayHold = ({ allocations }: Pod): boolean =>
    allocations.length === 0
      ? !isKnown
      : allocations.some(({ vendor, deviceId, deviceUuid }) => {
          if (deviceId === device?.id || (deviceUuid !== null && deviceUuid === card?.uuid)) return true;
          return (
            !isKnown && vendor === stock.vendor && (device ? deviceId === null : !areApart(deviceUuid, card?.uuid))
          );
        });
  return [...holders.filter(mayHold), ...findings].flatMap(({ jobId }) => jobId ?? []);
}

function summaryOf(trouble: Trouble, isWithdrawn: boolean): string {
  const { card, findings, missing, isOutage } = trouble;
  const [lead] = findings.filter(bearsOnHealth).sort(byWeight);
  const cause = lead && !lead.isSymptom ? lead : undefined;
  if (!card || isOutage) {
    const told = shortageOf(trouble) > 0 ? cause : lead;
    return sentences(countSentence(trouble), told && sentenceOf(told, card));
  }
  if (lead?.about === 'card' && (cause ?? shortageOf(trouble) === 0)) {
    // A condition does not say that it means this card, so it does not speak for one that has another code.
    const isOwn = lead.card ?? findings.every((it) => !it.card || it.xid === undefined || it.xid === lead.xid);
    const own = isOwn ? lead : (findings.filter((it) => it.card).sort(byWeight)[0] ?? lead);
    const others = own === lead ? null : sentenceOf(lead, null);
    return sentences(sentenceOf(own, card), cause && isWithdrawn && 'It is no longer offered.', others);
  }
  return `${labelOf(card)} is ${missing > 0 ? 'missing' : 'unhealthy, and is no longer offered'}.`;
}

export function sentenceOf({ about, says }: Finding, card: CardName | null | undefined): string {
  return about === 'card' ? `${card ? labelOf(card) : 'A card'} ${says}` : says;
}

function labelOf({ uuid, index }: CardName): string {
  return `Card ${index ?? uuid ?? ''}`;
}

function countSentence(trouble: Trouble): string | null {
  const { stock, missing, unhealthy } = trouble;
  const [out, total] = [shortageOf(trouble), stock.devices.length];
  if (out === 0) return null;
  if (total === 0) return 'Its labels say that it has cards, and it offers none.';
  const state = missing === 0 ? 'unhealthy' : unhealthy === 0 ? 'missing' : 'missing or unhealthy';
  if (out < total) return `${out} of its ${total} cards ${out === 1 ? 'is' : 'are'} ${state}.`;
  return total === 1 ? `Its only card is ${state}.` : `None of its ${total} cards is offered.`;
}

/** The allocator's verdict and NVIDIA's advice can conflict, so each is given as it is. */
function adviceOf(
  trouble: Trouble,
  { code, advice }: Pick<Draft, 'code' | 'advice'>,
  isWithdrawn: boolean,
): string | null {
  const { stock, findings, missing } = trouble;
  const causes = findings.filter((finding) => bearsOnHealth(finding) && !finding.isSymptom);
  if (causes.length === 0 && shortageOf(trouble) > 0) {
    if (stock.vendor !== 'NVIDIA' || trouble.isOutage || missing >= stock.devices.length) return ADVICE.outage;
    return missing > 0 ? ADVICE.missing : FIND_XID;
  }
  if (advice === FIND_XID && stock.vendor !== 'NVIDIA') return ADVICE.outage;
  const isSpared = code !== null && needsNoReset(code) && causes.every(({ xid }) => xid !== undefined);
  return isWithdrawn && isSpared ? sentences(advice, ADVICE.neverBack) : advice;
}
