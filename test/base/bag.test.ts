import fc from 'fast-check';
import { expect, it } from 'vitest';
import { changed, greatestOf, keysOf, leastOf } from '../../src/base/bag.js';

const ascending = (a, b) => (a < b ? -1 : a > b ? 1 : 0);
const bagOf = (keys) => keys.reduce((bag, key) => changed(bag, key, 1), null);
const depthOf = (bag) => (bag ? 1 + Math.max(depthOf(bag.left), depthOf(bag.right)) : 0);

it.each([
  ['numbers', fc.integer({ min: -10, max: 10 })],
  ['texts', fc.string({ unit: fc.constantFrom('a', 'b', 'c'), maxLength: 3 })],
])('every version of a bag of %s equals a sorted array, and a bag that was filled in order', (_, anyKey) => {
  fc.assert(
    fc.property(fc.array(fc.tuple(anyKey, fc.boolean()), { maxLength: 50, size: 'max' }), (steps) => {
      const versions = [{ bag: null, keys: [] }];
      for (const [key, removes] of steps) {
        const { bag, keys } = versions.at(-1);
        versions.push(
          removes && keys.includes(key)
            ? { bag: changed(bag, key, -1), keys: keys.toSpliced(keys.indexOf(key), 1) }
            : { bag: changed(bag, key, 1), keys: [...keys, key].sort(ascending) },
        );
      }
      const actual = versions.map(({ bag }) => [keysOf(bag), leastOf(bag), greatestOf(bag), bag]);
      const expected = versions.map(({ keys }) => [
        [...new Set(keys)],
        keys[0] ?? null,
        keys.at(-1) ?? null,
        bagOf(keys),
      ]);
      expect(JSON.stringify(actual)).toBe(JSON.stringify(expected));
    }),
  );
});

it('a bag stays shallow when its keys come in order', () => {
  const times = Array.from({ length: 5000 }, (_, i) => 1_767_225_600_000 + 1000 * i);
  for (const keys of [times, times.map((_, i) => `node-${10_000 + i}`)]) expect(depthOf(bagOf(keys))).toBeLessThan(60);
});
