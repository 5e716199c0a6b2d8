import type { CardHealth } from '../ui/status.js';

/** Each has a sign of its own, so that none depends on colour. */
export type Mark = 'unhealthy' | 'unknown' | 'unusable' | 'over';

export const SIGNS: Record<Mark, string> = { unhealthy: '×', unknown: '?', unusable: '–', over: '+' };

/** The most pressing thing to say of a card. `share` is from 0 to 1 or above, and null when it is not known. */
export function markOf({ healthy, usable }: CardHealth, share: number | null): Mark | null {
  if (healthy === false) return 'unhealthy';
  if (usable === false) return 'unusable';
  if (healthy === null || share === null) return 'unknown';
  return share > 1.001 ? 'over' : null;
}

/** How much of the cell to fill, in percent. A sliver stays visible, and so does a sliver of room. */
export function fillOf(share: number | null): number {
  if (share === null || share <= 0) return 0;
  return share >= 0.999 ? 100 : Math.min(Math.max(share * 100, 10), 90);
}
