import { InputError } from '../kube/errors.js';

type KeyPart = string | number;
type Key = readonly KeyPart[];

/** A total order: items are compared by each part in turn, ascending, and no two agree on all of them. */
export interface Order<T> {
  /** Written into cursors, so that one is never used with another order. */
  readonly name: string;
  readonly parts: readonly (
    | { readonly type: 'string'; readonly of: (item: T) => string }
    | { readonly type: 'number'; readonly of: (item: T) => number }
  )[];
}

export interface PageRequest {
  readonly first: number;
  readonly after?: string | null | undefined;
}

export interface Page<T> {
  readonly items: readonly T[];
  readonly hasNextPage: boolean;
  readonly hasPreviousPage: boolean;
  readonly totalCount: number;
  cursorOf(item: T): string;
}

/**
 * The `first` items after a cursor, found in one pass without sorting the rest. A cursor holds a sort key, and not a
 * position or an object, so it stays good after its item has gone and on any replica.
 */
export function pageOf<T>(items: Iterable<T>, order: Order<T>, { first, after }: PageRequest): Page<T> {
  const start = after == null ? null : decodeCursor(order, after);
  const best: T[] = [];
  /** Once there are enough candidates, an item must come before this to be one. */
  let bound: Key | null = null;
  let totalCount = 0;
  let earlier = 0;

  for (const item of items) {
    totalCount++;
    if (start && compareWithKey(order, item, start) <= 0) {
      earlier++;
    } else if (first > 0 && (!bound || compareWithKey(order, item, bound) < 0) && best.push(item) >= 2 * first) {
      sortItems(best, order).length = first;
      bound = keyOf(order, best[first - 1] as T);
    }
  }
  return {
    items: sortItems(best, order).slice(0, first),
    hasNextPage: totalCount - earlier > first,
    hasPreviousPage: earlier > 0,
    totalCount,
    cursorOf: (item) => Buffer.from(JSON.stringify([order.name, ...keyOf(order, item)])).toString('base64url'),
  };
}

/** Sorts in place. */
export function sortItems<T>(items: T[], order: Order<T>): T[] {
  return items.sort((a, b) => {
    for (const part of order.parts) {
      const [left, right] = [part.of(a), part.of(b)];
      if (left !== right) return left < right ? -1 : 1;
    }
    return 0;
  });
}

function keyOf<T>(order: Order<T>, item: T): Key {
  return order.parts.map((part) => part.of(item));
}

function compareWithKey<T>(order: Order<T>, item: T, key: Key): number {
  let position = 0;
  for (const part of order.parts) {
    const left = part.of(item);
    const right = key[position++] ?? left;
    if (left !== right) return left < right ? -1 : 1;
  }
  return 0;
}

function decodeCursor<T>(order: Order<T>, cursor: string): Key {
  const [name, ...key] = parseCursor(cursor);
  if (
    name === order.name &&
    key.length === order.parts.length &&
    order.parts.every(({ type }, i) => typeof key[i] === type)
  ) {
    return key as Key;
  }
  throw new InputError(
    `"after" is not a cursor of ${order.name}. Pass a cursor from the same field with the same order, or leave it out.`,
  );
}

function parseCursor(cursor: string): unknown[] {
  try {
    const value: unknown = JSON.parse(Buffer.from(cursor, 'base64url').toString('utf8'));
    return Array.isArray(value) ? value : [];
  } catch {
    return [];
  }
}
