// The parts of a filter's matcher. A field that is null or left out does not filter, and an empty list matches nothing.
import type { StringMap } from '../kube/objects.js';
import { matchesSelector, type Selector } from '../kube/selector.js';
import type { Predicate } from './entity.js';

export function allOf<T>(...candidates: (Predicate<T> | null)[]): Predicate<T> {
  const tests = candidates.filter((test) => test !== null);
  return (item) => {
    for (const test of tests) if (!test(item)) return false;
    return true;
  };
}

export function oneOf<T>(
  values: readonly string[] | null | undefined,
  read: (item: T) => string | null,
): Predicate<T> | null {
  if (!values) return null;
  const wanted = new Set<string | null>(values);
  return (item) => wanted.has(read(item));
}

export function is<T>(wanted: boolean | null | undefined, read: (item: T) => boolean | null): Predicate<T> | null {
  return wanted == null ? null : (item) => read(item) === wanted;
}

export function selects<T>(selector: Selector | null | undefined, read: (item: T) => StringMap): Predicate<T> | null {
  if (!selector) return null;
  // A node's cards come one after another, and have the same labels.
  let last: StringMap | undefined;
  let verdict = false;
  return (item) => (read(item) === last ? verdict : (verdict = matchesSelector(selector, (last = read(item)))));
}

export function contains<T>(
  search: string | null | undefined,
  read: (item: T) => (string | null)[],
): Predicate<T> | null {
  const part = search?.trim().toLowerCase();
  return part ? (item) => read(item).some((text) => text?.toLowerCase().includes(part)) : null;
}
