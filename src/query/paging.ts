import { InputError } from '../base/errors.js';
import { Foremost } from '../base/foremost.js';
import { jsonIn } from '../base/json.js';
import { COSTS } from './budget.js';
import type { Fold, Folding } from './fold.js';
import { finish, ready, type Work } from './work.js';

type KeyPart = string | number;
type Key = readonly KeyPart[];

/** A total order: items are compared by each part in turn, ascending, and no two agree on all of them. */
export interface Order<T> {
  /** Written into cursors, so that one is never used with another order. */
  readonly name: string;
  readonly parts: readonly (
    { readonly type: 'string'; of(item: T): string } | { readonly type: 'number'; of(item: T): number }
  )[];
}

export interface PageRequest {
  readonly first: number;
  readonly after?: string | null | undefined;
}

export interface Page<T> {
  readonly items: readonly T[];
  /** Gives an item's latest version. A running page hears only of events, and a change in a node's requested CPU is none. */
  readonly latest?: (item: T) => T;
  readonly hasNextPage: boolean;
  /** These three are promises only in a walked page, whose items are counted when one is read. */
  readonly hasPreviousPage: boolean | Promise<boolean>;
  readonly totalCount: number | Promise<number>;
  /** How many items come before the page. */
  readonly offset: number | Promise<number>;
  cursorOf(item: T): string;
}

/** The items that a page keeps beyond its own, to take the place of those that leave it. */
const SPARE_ITEMS = 64;
const BYTES_PER_ITEM = 50;

/**
 * The `first` items after a cursor, found in one pass without sorting the rest. A cursor holds a sort key, and not a
 * position or an object, so it stays good after its item has gone and on any replica.
 */
export function paging<T>(order: Order<T>, { first, after }: PageRequest): Folding<T, Page<T>> {
  const start = after == null ? null : decodeCursor(order, after);
  return {
    key: [order.name, first, start],
    costPerItem: COSTS.placing,
    start: () => new PageFold(order, first, start),
  };
}

class PageFold<T> implements Fold<T, Page<T>> {
  private total = 0;
  /** The number of items after the cursor. */
  private later = 0;
  private readonly foremost: Foremost<T>;

  constructor(
    private readonly order: Order<T>,
    private readonly first: number,
    private readonly start: Key | null,
  ) {
    this.foremost = new Foremost(first && first + Math.min(SPARE_ITEMS, 8 * first), comparerBy(order), (bound) => {
      const key = keyOf(order, bound);
      return (item) => compareWithKey(order, item, key) <= 0;
    });
  }

  get isExact(): boolean {
    return this.foremost.size >= Math.min(this.first, this.later);
  }

  get bytes(): number {
    return this.foremost.size * BYTES_PER_ITEM;
  }

  add(item: T): void {
    if (this.count(item, 1)) this.foremost.add(item);
  }

  remove(item: T): void {
    if (this.count(item, -1)) this.foremost.remove(item);
  }

  read(): Work<Page<T>> {
    const { order, first, later, total } = this;
    return ready({
      items: this.foremost.first(first),
      hasNextPage: later > first,
      hasPreviousPage: later < total,
      totalCount: total,
      offset: total - later,
      cursorOf: (item) => Buffer.from(JSON.stringify([order.name, ...keyOf(order, item)])).toString('base64url'),
    });
  }

  /** Says whether the item comes after the cursor. */
  private count(item: T, sign: 1 | -1): boolean {
    this.total += sign;
    const isLater = !this.start || compareWithKey(this.order, item, this.start) > 0;
    if (isLater) this.later += sign;
    return isLater;
  }
}

/** A page of a list that is short. */
export function pageOf<T>(items: readonly T[], order: Order<T>, request: PageRequest): Page<T> {
  const fold = paging(order, request).start();
  for (const item of items) fold.add(item);
  return finish(fold.read());
}

/**
 * The same page, for an order that begins with a name by which the items are indexed. `near` gives at least the first
 * `count` items from a name on. `counted` gives an empty page of all, and is called only for what needs every item.
 */
export function walkedPageOf<T>(
  items: {
    near(from: string, count: number): readonly T[];
    counted(after: PageRequest['after']): Page<T> | Promise<Page<T>>;
  },
  order: Order<T>,
  request: PageRequest,
): Page<T> {
  const { first, after } = request;
  const from = after == null ? '' : String(decodeCursor(order, after)[0]);
  // One may be the cursor's own, and one more tells whether there is a next page.
  const page = pageOf(items.near(from, first + 2), order, request);
  function fromAll<Value>(
    cursor: typeof after,
    read: (page: Page<T>) => Value | Promise<Value>,
  ): Value | Promise<Value> {
    const all = items.counted(cursor);
    return all instanceof Promise ? all.then(read) : read(all);
  }
  let totalCount: Page<T>['totalCount'] | undefined;
  let offset: Page<T>['offset'] | undefined;
  let hasPreviousPage: Page<T>['hasPreviousPage'] | undefined;
  return {
    items: page.items,
    hasNextPage: page.hasNextPage,
    get hasPreviousPage() {
      return (hasPreviousPage ??=
        page.hasPreviousPage || (after != null && fromAll(after, (it) => it.hasPreviousPage)));
    },
    get totalCount() {
      return (totalCount ??= fromAll(null, (it) => it.totalCount));
    },
    get offset() {
      return (offset ??= after == null ? 0 : fromAll(after, (it) => it.offset));
    },
    cursorOf: (item) => page.cursorOf(item),
  };
}

/** The position at which `name` is, or would go. */
export function firstNotBefore(sorted: readonly string[], name: string): number {
  return partitionPoint(sorted, (other) => other < name);
}

/** How many items at the start of a sorted list come before some point. */
export function partitionPoint<T>(sorted: readonly T[], isBefore: (item: T) => boolean): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (isBefore(sorted[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function comparerBy<T>(order: Order<T>): (a: T, b: T) => number {
  return (a, b) => {
    for (const part of order.parts) {
      const [left, right] = [part.of(a), part.of(b)];
      if (left !== right) return left < right ? -1 : 1;
    }
    return 0;
  };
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
  const value = jsonIn(Buffer.from(cursor, 'base64url').toString('utf8'));
  const [name, ...key] = Array.isArray(value) ? (value as unknown[]) : [];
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
