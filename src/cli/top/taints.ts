import type { NodeTaint } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';

export type Taint = Selected<NodeTaint, 'key' | 'value' | 'effect' | 'kind'>;

/** The kinds that are news, most pressing first. The others are on every GPU node, or repeat its conditions. */
const WORDS = [
  ['LEAVING', 'Leaving'],
  ['REPAIR', 'Repair'],
  ['ARRIVING', 'Arriving'],
  ['OTHER', 'Tainted'],
] as const;

/** A taint that only discourages the scheduler is no news, unless it tells of removal or repair. */
function news<T extends Pick<Taint, 'kind' | 'effect'>>(taints: readonly T[]): T[] {
  return WORDS.flatMap(([kind]) => taints.filter((taint) => taint.kind === kind)).filter(
    ({ kind, effect }) => kind !== 'OTHER' || effect !== 'PreferNoSchedule',
  );
}

/** One word for the most pressing of a node's taints, or null when none is news. */
export function taintStatusOf(taints: readonly Pick<Taint, 'kind' | 'effect'>[]): string | null {
  const [first] = news(taints);
  return WORDS.find(([kind]) => kind === first?.kind)?.[1] ?? null;
}

/** The taints that are news, as `kubectl taint` takes them. */
export function taintsText(taints: readonly Taint[]): string | null {
  return (
    news(taints)
      .map(({ key, value, effect }) => `${key}${value ? `=${value}` : ''}:${effect}`)
      .join(', ') || null
  );
}
