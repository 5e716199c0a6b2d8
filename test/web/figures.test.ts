import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { amount, cardName, duration, meanOf, memory, ordinal, percent } from '../../src/web/dashboard/format.js';
import { fillOf, markOf, takenShareOf } from '../../src/web/dashboard/map/card-look.js';
import { adviceOf } from '../../src/web/dashboard/scheduling/advice.js';
import { axisTop, runsOf, timeTicks } from '../../src/web/dashboard/ui/chart-scales.js';
import { rangeAt } from '../../src/web/dashboard/ui/ranges.js';

describe('the range of a chart', () => {
  it.each([
    ['6h', 6],
    ['24h', 24],
    ['7d', 168],
  ] as const)('covers %s on instants that stay the same as time passes', (name, hours) => {
    fc.assert(
      fc.property(fc.integer({ min: 1e12, max: 2e12 }), (now) => {
        const { from, stepSeconds } = rangeAt(name, now);
        const step = stepSeconds * 1000;
        expect(Date.parse(from) % step).toBe(0);
        expect(Math.floor((now - Date.parse(from)) / step) * step).toBe(hours * 3_600_000);
      }),
      { seed: 1 },
    );
  });
});

it.each([
  [[1, 1], 'Move these 2 pods with 2 cards in all, and it can start.'],
  [[0.25], 'Move this pod with 0.25 cards, and it can start.'],
  [[0], 'Move this pod, and it can start.'],
])('puts moves of pods that hold %j cards in a sentence', (cards, sentence) => {
  expect(adviceOf(cards)).toBe(sentence);
});

describe('a figure', () => {
  it('that is a place in line has its suffix', () => {
    expect([1, 2, 3, 4, 11, 22, 1013].map(ordinal).join(' ')).toBe('1st 2nd 3rd 4th 11th 22nd 1,013th');
  });

  it.each([amount, memory, percent])('that is unknown is a dash, and never a zero (%#)', (format) => {
    expect([format(null), format(undefined), format(0)[0]]).toEqual(['—', '—', '0']);
  });

  it('is the mean of the cards that report', () => {
    expect(meanOf([90, null, 0, undefined])).toEqual({ mean: 45, count: 2 });
    expect(meanOf([null])).toEqual({ mean: null, count: 0 });
  });

  it('is rounded without losing a small share', () => {
    expect([0.001, 1 / 7, 2, 19_990.4].map(amount)).toEqual(['<0.01', '0.14', '2', '19,990']);
    expect([0.5, 512, 30_000, 81_920, 3 * 2 ** 20].map(memory)).toEqual([
      '0.5 MiB',
      '512 MiB',
      '29.2 GiB',
      '80 GiB',
      '3 TiB',
    ]);
    expect([-5, 119, 120, 7_200, 172_799, 172_800].map((seconds) => duration(seconds * 1_000))).toEqual([
      '0 s',
      '119 s',
      '2 min',
      '2 h',
      '47 h',
      '2 d',
    ]);
  });
});

it('names a card by its index, or else by the end of its UUID', () => {
  const uuid = 'GPU-0123456789';
  expect(
    [
      { index: 0, uuid },
      { index: null, uuid },
      { index: null, uuid: 'nvidia0' },
      { index: null, uuid: null },
    ].map(cardName),
  ).toEqual(['Card 0', 'Card …456789', 'Card nvidia0', 'Unnamed card']);
});

describe('a card on the map', () => {
  it.each([
    [{ healthy: true, usable: true }, 1, null],
    [{ healthy: true, usable: true }, 1.5, 'over'],
    [{ healthy: true, usable: true }, null, null],
    [{ healthy: false, missing: true }, 1, 'missing'],
    [{ healthy: true, usable: true, allocated: { cards: 0 }, free: { cards: 0 } }, 1, 'unusable'],
    [{ healthy: null, usable: null }, 0, 'unknown'],
    [{ healthy: true, usable: false }, 0, 'unusable'],
    [{ healthy: false, usable: false }, null, 'unhealthy'],
  ])('that is %j with a share of %j has the mark %j', (card, share, mark) => {
    expect(markOf(card, share)).toBe(mark);
  });

  it('is marked on a node that is leaving or in repair only where it would pass for free room', () => {
    const marks = [true, false].map((empty) => markOf({ healthy: true, usable: true, empty }, Number(!empty), true));
    expect(marks).toEqual(['withdrawn', null]);
  });

  it('does not look empty under a holder that reserves nothing', () => {
    const card = { usable: true, allocated: { cards: 0 }, free: { cards: 1 } };
    expect([false, true].map((empty) => fillOf(takenShareOf({ ...card, empty })))).toEqual([10, 0]);
  });

  it('looks empty or full only when it is', () => {
    expect([0, 0.001, 0.5, 0.99, 1, 2].map(fillOf)).toEqual([0, 10, 50, 90, 100, 100]);
  });
});

describe('a chart', () => {
  it('breaks its line at a null and at a missing step, but not at a zero', () => {
    const points = [
      [0, 1],
      [10, 0],
      [20, null],
      [30, 2],
      [50, 3],
      [60, 4],
    ].map(([at, value]) => ({ at, value }));
    expect(runsOf(points).map((run) => run.map(({ value }) => value))).toEqual([[1, 0], [2], [3, 4]]);
  });

  it('has an axis that holds its highest value and wastes at most a third', () => {
    expect([axisTop(100, 1000), axisTop(81_000, 1024), axisTop(0, 1000)]).toEqual([100, 81_920, 1]);
    fc.assert(
      fc.property(fc.double({ min: 0.01, max: 1e10, noNaN: true }), fc.constantFrom(1000, 1024), (highest, base) => {
        expect(axisTop(highest, base)).toBeGreaterThanOrEqual(highest);
        expect(axisTop(highest, base)).toBeLessThanOrEqual(highest * 1.51);
      }),
    );
  });

  it('labels times within its period, and no more than there is room for', () => {
    fc.assert(
      fc.property(fc.nat(2e9), fc.nat(7 * 86_400), fc.integer({ min: 2, max: 12 }), (start, seconds, room) => {
        const [from, to] = [start * 1_000, (start + seconds) * 1_000];
        const { ticks } = timeTicks(from, to, room);
        expect(ticks.length).toBeLessThanOrEqual(room);
        expect(ticks.filter((at) => at < from || at > to)).toEqual([]);
      }),
    );
  });
});
