import type { CardFaceFragment } from '../generated/operations.js';
import { isHeldBack, type CardCounts } from '../states.js';

/** Each mark has a sign of its own, so that none depends on colour. */
export type Mark = 'missing' | 'unhealthy' | 'erring' | 'unknown' | 'unusable' | 'withdrawn' | 'over';

export const SIGNS: Record<Mark, string> = {
  missing: '∅',
  unhealthy: '×',
  erring: 'E',
  unknown: '?',
  unusable: '–',
  withdrawn: '!',
  over: '+',
};

/** The most pressing thing to say of a card. `share` is from 0 to 1 or above, and null when it is not known. */
export function markOf(
  card: CardFaceFragment,
  share: number | null,
  isNodeWithdrawn = false,
  hasIssue = false,
): Mark | null {
  if (card.missing) return 'missing';
  if (card.healthy === false) return 'unhealthy';
  if (hasIssue) return 'erring';
  if (card.usable === false || isHeldBack(card)) return 'unusable';
  if (card.healthy === null) return 'unknown';
  if (card.empty && isNodeWithdrawn) return 'withdrawn';
  return share !== null && share > 1.001 ? 'over' : null;
}

/** How much of a card cannot be given out. A usable card comes to 0 exactly when the totals count it as empty. */
export function takenShareOf({ empty, usable, allocated, free }: CardFaceFragment): number | null {
  if (empty) return 0;
  if (allocated === null) return null;
  return usable ? Math.max(allocated.cards, 1 - (free?.cards ?? 1), Number.MIN_VALUE) : allocated.cards;
}

/** How much of the cell to fill, in percent. A sliver stays visible, and so does a sliver of room. */
export function fillOf(share: number | null): number {
  if (share === null || share <= 0) return 0;
  return share >= 0.999 ? 100 : Math.min(Math.max(share * 100, 10), 90);
}

/** The totals of some of a node's cards. */
export function totalsOf(cards: readonly CardFaceFragment[]): CardCounts {
  return {
    cards: cards.length,
    allocatedCards: cards.reduce((sum, { allocated }) => sum + (allocated?.cards ?? 0), 0),
    unhealthyCards: cards.filter(({ healthy }) => healthy === false).length,
    missingCards: cards.filter(({ missing }) => missing).length,
  };
}
