// The totals that go with a table.
import { amount, counted } from './cells.js';
import type { CardTotals } from './document.js';
import type { Reading } from './reader.js';
import { sum, type View } from './view.js';

const MAX_FAMILY_LINES = 20;

export function summary(view: View, reading: Reading): string {
  const { totalCount, capacity, held = [], waiting = [] } = reading;
  const count = counted(totalCount, view.noun);
  if (capacity) return `${count}: ${totalsText(capacity, taintedEmptyCards(view, reading))}`;
  const parts = view.totals?.(reading, reading.rows) ?? [
    ...held.map(({ cards }) => `${counted(cards, 'card')} held`),
    ...waiting.flatMap(({ waitingCards }) => (waitingCards > 0 ? `${counted(waitingCards, 'card')} wanted` : [])),
  ];
  return parts.length === 0 ? count : `${count}: ${parts.join(', ')}`;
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
