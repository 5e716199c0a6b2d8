// The totals that go with a table.
import { amount, counted } from './cells.js';
import type { CardTotals } from './document.js';
import type { Reading } from './reader.js';
import { isOfCards, sum, type View } from './view.js';

const MAX_FAMILY_LINES = 20;

export function summary(view: View, reading: Reading): string {
  const { totalCount, capacity, held = [], waiting = [] } = reading;
  const count = counted(totalCount, view.noun, view.plural);
  if (view.noun === 'issue' && totalCount === 0) return noIssues(reading);
  if (capacity) return `${count}: ${totalsText(capacity, taintedEmptyCards(view, reading))}`;
  const parts = view.totals?.(reading, reading.rows) ?? [
    ...held.map(({ cards }) => `${counted(cards, 'card')} held`),
    ...waiting.flatMap(({ waitingCards }) => (waitingCards > 0 ? `${counted(waitingCards, 'card')} wanted` : [])),
  ];
  return parts.length === 0 ? count : `${count}: ${parts.join(', ')}`;
}

/** While one of these is stale, an issue can be missed. */
const SOURCES_OF_ISSUES = ['DRA', 'card errors'];

function noIssues({ clusters, staleClusters, staleFeatures, errors, narrowing }: Reading): string {
  const isKnown =
    staleClusters.length + errors.length === 0 &&
    clusters.every(({ access }) => access.seesNodes) &&
    !staleFeatures.some(({ name }) => SOURCES_OF_ISSUES.includes(name));
  if (!isKnown) return 'It is not known whether there are issues';
  return (narrowing.severity ?? narrowing.kind ?? narrowing.node ?? narrowing.names) ? 'No issue matches' : 'No issues';
}

/** Beside nodes or cards, a line for the faults, which their counts may not show. */
export function faultLines(view: View, { health }: Reading): string[] {
  if (!health?.faults || !isOfCards(view)) return [];
  const open = health.schedulableFaults > 0 ? `, of which ${health.schedulableFaults} can still be given work` : '';
  return [`${counted(health.faults, 'fault')}${open}. See "top issues"`];
}

/** The same in a few words, to start the summary on a screen, whose end can be cut. */
export function faultsOf(view: View, { health }: Reading): string {
  return health?.faults && isOfCards(view) ? `${counted(health.faults, 'fault')}  ` : '';
}

/** A line for each of the largest families. A single family would only repeat the summary. */
export function familyTotals({ capacityBy }: Reading): string[] {
  if (!capacityBy || capacityBy.length < 2) return [];
  const lines = capacityBy
    .toSorted((a, b) => b.capacity.cards - a.capacity.cards)
    .map(({ key, capacity }) => `${key ?? 'Unknown family'}: ${totalsText(capacity, null)}`);
  if (lines.length <= MAX_FAMILY_LINES) return lines;
  return [...lines.slice(0, MAX_FAMILY_LINES - 1), `And ${lines.length - MAX_FAMILY_LINES + 1} smaller families`];
}

/** A missing card is not counted again as unhealthy. */
function totalsText(totals: CardTotals, taintedEmpty: number | null): string {
  const { allocatedCards, cards, emptyCards, unhealthyCards, missingCards } = totals;
  return [
    `${amount(allocatedCards, '', 2) ?? ''} of ${counted(cards, 'card')} allocated`,
    `${emptyCards} empty${taintedEmpty ? ` (${taintedEmpty} on tainted nodes)` : ''}`,
    `${unhealthyCards - missingCards} unhealthy`,
    ...(missingCards > 0 ? [`${missingCards} missing`] : []),
  ].join(', ');
}

/** The graph has no such total, so it is known only when every row has been read. */
function taintedEmptyCards(view: View, { rows, totalCount, narrowing }: Reading): number | null {
  if (rows.length < totalCount) return null;
  return sum(rows.map((row) => view.taintedEmptyCards?.(row, narrowing.family !== undefined)));
}
