import { isRecord } from '../../base/json.js';

const MAX_TEXT_LENGTH = 4_000;
const MAX_NOTES = 5;

/**
 * Shortens the longest lists and texts of a value until its JSON has at most `maxLength` characters. Each of `notes` names a
 * place that was cut, by its path below `name`. Null when lists of one item are still too long.
 */
export function bounded<T>(name: string, whole: T, maxLength: number): { value: T; notes: string[] } | null {
  if (JSON.stringify(whole).length <= maxLength) return { value: whole, notes: [] };
  for (let maxItems = 500; maxItems >= 1; maxItems = Math.floor(maxItems * 0.8)) {
    const notes = new Map<string, string>();
    const cut = (value: unknown, path: string): unknown => {
      if (typeof value === 'string' && value.length > MAX_TEXT_LENGTH) {
        notes.set(path, `the first ${MAX_TEXT_LENGTH} of ${value.length} characters`);
        return `${value.slice(0, MAX_TEXT_LENGTH).replace(/[\ud800-\udbff]$/, '')}…`;
      }
      if (Array.isArray(value)) {
        if (value.length > maxItems) notes.set(path, `the first ${maxItems} of ${value.length} items`);
        return value.slice(0, maxItems).map((item) => cut(item, `${path}[]`));
      }
      if (!isRecord(value)) return value;
      // The cursor of a page that was cut would skip what was left out.
      const isCutPage = Object.values(value).some((it) => Array.isArray(it) && it.length > maxItems);
      const entries = Object.entries(value).filter(([key]) => !(isCutPage && key === 'pageInfo'));
      return Object.fromEntries(entries.map(([key, it]) => [key, cut(it, `${path}.${key}`)]));
    };
    const value = cut(whole, name) as T;
    if (JSON.stringify(value).length > maxLength) continue;
    const all = [...notes].map(([path, kept]) => `${path.slice(0, 200)} has only ${kept}.`);
    const more = all.length > MAX_NOTES ? [`${all.length - MAX_NOTES} more places were cut.`] : [];
    return { value, notes: [...all.slice(0, MAX_NOTES), ...more] };
  }
  return null;
}
