// Which findings tell of the same card. Most sources name none, so they join the card that best explains them.
import { groupBy } from '../../../base/values.js';
import type { Device } from '../../cards/model/node.js';
import { nameOf } from '../sources/cards.js';
import { aside, bearsOnHealth, type CardName, type Finding } from '../sources/finding.js';
import { isWithdrawing, xidOf } from '../xids.js';
import type { Stock } from './stock.js';

/** What is known of one card, or of those of a stock that nothing names. */
export interface Trouble {
  readonly stock: Stock;
  readonly card: CardName | null;
  readonly device: Device | undefined;
  readonly findings: Finding[];
  /** Its part of the stock's counts. */
  missing: number;
  unhealthy: number;
  /** It takes in every card of the stock that has no trouble of its own. */
  isOutage: boolean;
}

export function shortageOf({ missing, unhealthy }: Trouble): number {
  return missing + unhealthy;
}

/** A card that is out of the counts is a fault, whatever its error is. Null when it is no issue. */
export function severityOf(trouble: Trouble): Finding['severity'] {
  const has = (severity: string): boolean => trouble.findings.some((finding) => finding.severity === severity);
  return shortageOf(trouble) > 0 || has('FAULT') ? 'FAULT' : has('WARNING') ? 'WARNING' : null;
}

/** The troubles of one stock that are issues. At most one has no name. */
export function troublesOf(stock: Stock, findings: readonly Finding[]): Trouble[] {
  const rest = troubleOf(stock, null, []);
  const unnamed = findings.filter(({ card }) => !card);
  let named = byCard(stock, findings);

  // A code that one card has too tells which card is meant, even if it is old.
  const unplaced = unnamed.filter((finding) => {
    const alike = named.filter(
      ({ findings }) => finding.xid !== undefined && findings.some(({ xid }) => xid === finding.xid),
    );
    const live = alike.filter((trouble) => severityOf(trouble) !== null);
    const meant = live.length > 0 || alike.length > 1 ? live : alike;
    for (const trouble of meant) trouble.findings.push(finding);
    return meant.length === 0;
  });

  if (stock.isDown && stock.devices.length !== 1) named = takeOutage(rest, named);
  else dealCounts(rest, named);

  // Those about all cards come last, so that they find the trouble that another has begun.
  for (const finding of unplaced.sort((a, b) => Number(a.about !== 'card') - Number(b.about !== 'card')))
    (explanationOf(finding, rest, named) ?? rest).findings.push(finding);
  return [...named, rest].filter((trouble) => severityOf(trouble) !== null);
}

function troubleOf(stock: Stock, card: CardName | null, findings: Finding[], device?: Device): Trouble {
  return { stock, card, device, findings, missing: 0, unhealthy: 0, isOutage: false };
}

/** A trouble for each card that a finding names, or on which the count's failure is known to be. */
function byCard(stock: Stock, findings: readonly Finding[]): Trouble[] {
  const listed = stock.devices.filter(({ card }) => card.uuid !== null);
  const deviceCalled = (name: string | null): Device | undefined =>
    listed.find(({ card }) => name !== null && [card.uuid, card.key, card.aliasId].includes(name));
  const blamed = listed.filter(({ card }) => card.healthy === false && card.pool !== undefined);
  const mentions = [
    ...findings.flatMap((finding) => (finding.card ? { name: finding.card, finding } : [])),
    ...blamed.map(({ card }) => ({ name: nameOf(card), finding: undefined })),
  ];
  // An index alone is the least reliable: a card that was swapped in has that of the one before it.
  const known = [...mentions.map(({ name }) => name), ...listed.map(({ card }) => nameOf(card))];
  const uuidOf = ({ uuid, index }: CardName): string | null => {
    const name = uuid ?? known.find((other) => other.uuid !== null && other.index === index)?.uuid ?? null;
    return deviceCalled(name)?.card.uuid ?? name;
  };
  return [...groupBy(mentions, ({ name }) => uuidOf(name) ?? name.index).values()].map((group) => {
    const uuid = uuidOf(group[0].name);
    const device = deviceCalled(uuid);
    const index = device?.card.index ?? group.find(({ name }) => name.index !== null)?.name.index ?? null;
    return troubleOf(
      stock,
      { uuid, index },
      group.flatMap(({ finding }) => finding ?? []),
      device,
    );
  });
}

/** When no card is offered, that is one trouble. Only cards with errors of their own stay apart, unless one explains it all. */
function takeOutage(rest: Trouble, named: readonly Trouble[]): Trouble[] {
  const { stock } = rest;
  const own = named.filter(({ findings }) => findings.some(({ severity, isSymptom }) => severity && !isSymptom));
  const [sole] = own;
  const outage = sole && own.length === 1 && severityOf(sole) === 'FAULT' ? sole : rest;
  const apart = own.filter((trouble) => trouble !== outage);
  for (const trouble of apart) trouble[stock.missing >= stock.devices.length ? 'missing' : 'unhealthy'] = 1;
  const left = Math.max(0, (stock.devices.length || 1) - apart.length);
  outage.missing = Math.min(left, stock.missing);
  outage.unhealthy = left - outage.missing;
  outage.isOutage = true;
  for (const { findings } of named.filter((trouble) => !own.includes(trouble)))
    for (const finding of findings.filter(bearsOnHealth))
      outage.findings.push(finding.isSymptom ? { ...finding, card: undefined } : aside(finding));
  return own;
}

/** Gives the counts' failures to the cards that are likeliest to be the failed ones, and what is left to `rest`. */
function dealCounts(rest: Trouble, named: readonly Trouble[]): void {
  rest.missing = rest.stock.missing;
  rest.unhealthy = rest.stock.unhealthy;
  // An allocator that names its cards has said of each one that it lists whether it is out.
  const candidates = named.filter(({ device }) => !device || device.card.pool !== undefined);
  const tiers = [...groupBy(candidates, suspicionOf)].sort(([a], [b]) => b - a);
  for (const [suspicion, troubles] of tiers) {
    if (suspicion === 0 || shortageOf(rest) === 0) return;
    // A card is not made an issue on a guess.
    if (troubles.length > shortageOf(rest) && suspicion <= OLD_FAULT) {
      rest.findings.push(...troubles.flatMap(({ findings }) => findings.filter(bearsOnHealth).map(aside)));
      return;
    }
    for (const trouble of troubles.slice(0, shortageOf(rest))) {
      const isListedAsPresent = trouble.device?.card.healthy === false && !trouble.device.card.missing;
      const count = rest.missing === 0 || (isListedAsPresent && rest.unhealthy > 0) ? 'unhealthy' : 'missing';
      rest[count]--;
      trouble[count]++;
    }
  }
}

const OLD_FAULT = 2;

/** How likely it is that a card is among those that the counts show to be out. 0 is no reason to think so. */
function suspicionOf(trouble: Trouble): number {
  const { device, findings } = trouble;
  const withdrawing = findings.flatMap(({ xid, severity }) => (xid && isWithdrawing(xid) ? { xid, severity } : []));
  if (device?.card.healthy === false) return 6;
  if (withdrawing.some(({ severity }) => severity === 'FAULT')) return 5;
  if (severityOf(trouble) === 'FAULT') return 4;
  if (withdrawing.some(({ severity }) => severity === 'WARNING')) return 3;
  if (withdrawing.some(({ xid }) => xidOf(xid).judgement === 'fault')) return OLD_FAULT;
  return Math.min(1, withdrawing.length);
}

/** The named trouble that a finding without a name belongs to, if there is one. */
function explanationOf(finding: Finding, rest: Trouble, named: readonly Trouble[]): Trouble | undefined {
  if (severityOf(rest) === 'FAULT') return undefined;
  const faults = named.filter((trouble) => severityOf(trouble) === 'FAULT');
  const [fault] = faults.sort((a, b) => Number(b.isOutage) - Number(a.isOutage) || shortageOf(b) - shortageOf(a));
  // A failed fabric or licence is not one card's doing, but refused pods can be.
  if (finding.about === 'cards' && !finding.isSymptom) return fault?.isOutage ? fault : undefined;
  if (fault) return fault;
  const suspects = named.filter((trouble) => suspicionOf(trouble) >= OLD_FAULT);
  const isAnyError = finding.kind === 'CARD_ERROR' && finding.xid === undefined;
  return isAnyError && suspects.length === 1 ? suspects[0] : undefined;
}
