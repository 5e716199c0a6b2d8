import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DateTime } from '../../src/graph/scalars.js';

const read = (text) => DateTime.serialize(DateTime.parseValue(text));

it.each([
  ['2026-12-01', '2026-12-01T00:00:00Z'],
  ['2026-12', '2026-12-01T00:00:00Z'],
  ['2028-02-29', '2028-02-29T00:00:00Z'],
  ['1970-01-01', '1970-01-01T00:00:00Z'],
  ['2026-12-01T00:30+01:00', '2026-11-30T23:30:00Z'],
  ['2026-12-01 09:30:15.123456789z', '2026-12-01T09:30:15.123Z'],
])('a DateTime of %j is %s', (text, instant) => {
  expect(read(text)).toBe(instant);
});

it.each(['2026-02-29', '2026-13', '2026-12-00', '2026', '1969-12-31', '2026-12-01T09:30', '2026-12-01T24:00Z', ''])(
  'a DateTime of %j is refused, with the forms that are taken',
  (text) => expect(() => read(text)).toThrow('Write a date such as 2026-03-01, which is midnight UTC'),
);

it('reads every DateTime that it writes', () => {
  fc.assert(
    fc.property(fc.integer({ min: 0, max: Date.UTC(9999, 0) }), (instant) => {
      expect(DateTime.parseValue(DateTime.serialize(instant))).toBe(instant);
    }),
  );
});
