import { randomInt } from 'node:crypto';

/**
 * A sorted multiset that never changes. Adding or removing a key makes another in logarithmic time, which shares most of
 * it. It is a treap whose priorities are the keys' hashes, so bags with the same contents are `equal`. Null is empty.
 */
export type Bag<Key extends string | number> = Branch<Key> | null;

interface Branch<Key extends string | number> {
  readonly key: Key;
  readonly count: number;
  readonly priority: number;
  readonly left: Bag<Key>;
  readonly right: Bag<Key>;
}

/** Tenants choose some of the keys, and must not be able to choose the shape. */
const SEED = randomInt(2 ** 30);

/** It is the same for the same key only within one process. */
export function hashOf(key: string | number): number {
  if (typeof key === 'number') return mixed(mixed(mixed(SEED, key), key / 2 ** 32), 0) >>> 2;
  let hash = SEED;
  for (let at = 0; at < key.length; at++) hash = mixed(hash, key.charCodeAt(at));
  return hash >>> 2;
}

function mixed(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The bag with a key put in, or taken out of a bag that has it. A null key changes nothing. */
export function changed<Key extends string | number>(bag: Bag<Key>, key: Key | null, by: 1 | -1): Bag<Key> {
  if (key === null) return bag;
  if (!bag) return { key, count: 1, priority: hashOf(key), left: null, right: null };
  if (key === bag.key)
    return bag.count + by === 0 ? joined(bag.left, bag.right) : copy(bag, bag.left, bag.right, bag.count + by);
  if (key < bag.key) {
    const left = changed(bag.left, key, by);
    if (left && isAbove(left, bag)) return copy(left, left.left, copy(bag, left.right, bag.right));
    return copy(bag, left, bag.right);
  }
  const right = changed(bag.right, key, by);
  if (right && isAbove(right, bag)) return copy(right, copy(bag, bag.left, right.left), right.right);
  return copy(bag, bag.left, right);
}

export function leastOf<Key extends string | number>(bag: Bag<Key>): Key | null {
  return bag && (leastOf(bag.left) ?? bag.key);
}

export function greatestOf<Key extends string | number>(bag: Bag<Key>): Key | null {
  return bag && (greatestOf(bag.right) ?? bag.key);
}

/** Each key once, in order. */
export function keysOf<Key extends string | number>(bag: Bag<Key>, keys: Key[] = []): Key[] {
  if (!bag) return keys;
  keysOf(bag.left, keys).push(bag.key);
  return keysOf(bag.right, keys);
}

/** Changes the bag of one name. A name goes with its last key. */
export function changeIn<Key extends string | number>(
  bags: Map<string, Bag<Key>>,
  name: string,
  key: Key | null,
  by: 1 | -1,
): void {
  const bag = changed(bags.get(name) ?? null, key, by);
  if (bag) bags.set(name, bag);
  else bags.delete(name);
}

function joined<Key extends string | number>(left: Bag<Key>, right: Bag<Key>): Bag<Key> {
  if (!left || !right) return left ?? right;
  return isAbove(left, right)
    ? copy(left, left.left, joined(left.right, right))
    : copy(right, joined(left, right.left), right.right);
}

function isAbove<Key extends string | number>(a: Branch<Key>, b: Branch<Key>): boolean {
  return a.priority === b.priority ? a.key < b.key : a.priority > b.priority;
}

function copy<Key extends string | number>(
  { key, count: known, priority }: Branch<Key>,
  left: Bag<Key>,
  right: Bag<Key>,
  count = known,
): Branch<Key> {
  return { key, count, priority, left, right };
}
