import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Seeker } from '../../src/web/dashboard/map/seeker.js';

/** A list whose cursors are the counts of the items up to them. */
function listOf(size, pageSize = 1_000) {
  const asked = [];
  async function skip(after, count) {
    asked.push([after, count]);
    if (count > pageSize) return 'too far';
    const end = Math.min(Number(after) + count, size);
    return { endCursor: end > Number(after) ? String(end) : null, hasNextPage: end < size };
  }
  return { asked, skip };
}

it('finds any position, in any order of visits and under any page limit', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.nat(6_000),
      fc.integer({ min: 50, max: 1_000 }),
      fc.array(fc.nat(7_000)),
      async (size, pageSize, visits) => {
        const [seeker, { skip }] = [new Seeker(1, () => 0), listOf(size, pageSize)];
        for (const position of [...visits, size]) {
          expect(Number(await seeker.cursorAt(position, skip))).toBe(Math.min(position, size));
        }
      },
    ),
  );
});

it('goes on from the nearest cursor, until that is too old to trust', async () => {
  let now = 0;
  const [seeker, { asked, skip }] = [new Seeker(3_000, () => now), listOf(5_000)];
  for (const position of [0, 1_500, 1_520, 1_010]) await seeker.cursorAt(position, skip);
  now = 3_000;
  await seeker.cursorAt(1_010, skip);
  expect(asked).toEqual([
    [null, 1_000],
    ['1000', 500],
    ['1500', 20],
    ['1000', 10],
    [null, 1_000],
    ['1000', 10],
  ]);
});

it.each([null, 'too far'])('gives up when every answer is %j', async (answer) => {
  expect(await new Seeker(1).cursorAt(2_000, async () => answer)).toBeUndefined();
});
