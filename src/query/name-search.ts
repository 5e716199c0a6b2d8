// Finds an object by its name as people have it to hand: from our lists, or from kubectl's output.
import type { Predicate } from './entity.js';

export interface Naming<T> {
  /** The namespace, or for a node its cluster. */
  scopeOf(item: T): string;
  nameOf(item: T): string;
  /** Whether a word in lower case, such as `pod`, names the item's kind. */
  isKind(word: string, item: T): boolean;
}

/**
 * Matches a search that has a slash: part of `scope/name`, or `kind/` and then part of the name or of `scope/name`. The
 * kind may be plural and have its group, as in `jobs.batch/`. Null for any other search, which is the caller's to match.
 */
export function qualifiedName<T>(search: string | null | undefined, naming: Naming<T>): Predicate<T> | null {
  const whole = search?.trim().toLowerCase() ?? '';
  const slash = whole.indexOf('/');
  if (slash < 0) return null;
  const [kind = ''] = whole.slice(0, slash).split('.', 1);
  const [singular, rest] = [kind.replace(/s$/, ''), whole.slice(slash + 1)];
  const isRestQualified = rest.includes('/');
  return (item) => {
    const name = naming.nameOf(item).toLowerCase();
    const full = `${naming.scopeOf(item).toLowerCase()}/${name}`;
    if (full.includes(whole)) return true;
    return (
      (naming.isKind(kind, item) || naming.isKind(singular, item)) && (isRestQualified ? full : name).includes(rest)
    );
  };
}
