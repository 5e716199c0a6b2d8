import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseMilliQuantity, parseQuantity } from '../../src/kube/quantity.js';

describe('a quantity', () => {
  it.each([
    ['5', 5],
    ['5.', 5],
    ['.5', 1],
    ['+5.25', 6],
    ['-5.25', -6],
    ['-0', 0],
    ['1k', 1000],
    ['1.5Gi', 1536 * 2 ** 20],
    ['1E', 1e18],
    ['1E3', 1000],
    ['12e-1', 2],
    ['100m', 1],
    ['1n', 1],
    ['9Ei', 2 ** 63],
    ['90E', 9e19],
    [2, 2],
  ])('%j is %d whole units', (text, value) => expect(parseQuantity(text)).toBe(value));

  it.each([
    ['1', 1000],
    ['0.07', 70],
    ['1500m', 1500],
    ['100u', 1],
    [0.25, 250],
  ])('%j is %d thousandths', (text, value) => expect(parseMilliQuantity(text)).toBe(value));

  it.each(['', '.', '1K', '1KB', '1mi', '1 Gi', ' 1', 'Gi', '1e', '1e1.5', '1Gi2', '0x10', '1e9999', 'NaN', null, {}])(
    '%j is not one',
    (text) => expect(parseQuantity(text)).toBeNull(),
  );

  it('has the same value however it is spelled', () => {
    fc.assert(
      fc.property(fc.nat(1e9), (milli) => {
        const decimal = `${Math.floor(milli / 1000)}.${String(milli % 1000).padStart(3, '0')}`;
        for (const text of [`${milli}m`, `${milli}000u`, `${milli}e-3`, decimal]) {
          expect(parseMilliQuantity(text)).toBe(milli);
          expect(parseQuantity(text)).toBe(Math.ceil(milli / 1000));
        }
        expect(parseQuantity(`${milli}Mi`)).toBe(parseQuantity(`${milli * 1024}Ki`));
      }),
    );
  });

  it('is a whole number or null, whatever the text', () => {
    const unit = fc.constantFrom(...'0123456789.+-eEKMGikmn ');
    fc.assert(
      fc.property(fc.string({ unit, maxLength: 8 }), (text) => {
        expect(parseQuantity(text)).toSatisfy((value) => value === null || Number.isInteger(value));
      }),
      { numRuns: 2000 },
    );
  });
});
