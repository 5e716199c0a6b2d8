const QUANTITY = /^([+-]?)(?:(\d+)\.?(\d*)|\.(\d+))(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,4}))?$/;
const MAX_LENGTH = 100;
const MAX_REMEMBERED = 2_000;
const MAX_BINARY = 2 ** 63;

const POWER_OF_2: Readonly<Record<string, number>> = { Ki: 10, Mi: 20, Gi: 30, Ti: 40, Pi: 50, Ei: 60 };
const POWER_OF_10: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** A Kubernetes quantity in whole units, rounded away from zero as `Value()` does. Null when it is not one. */
export const parseQuantity = parserOf(0);

/** A Kubernetes quantity in thousandths, rounded away from zero as `MilliValue()` does. Null when it is not one. */
export const parseMilliQuantity = parserOf(3);

/** A cluster has the same few quantities over and over, so they are remembered. */
function parserOf(decimals: number): (quantity: unknown) => number | null {
  const known = new Map<unknown, number>();
  return (quantity) => {
    const remembered = known.get(quantity);
    if (remembered !== undefined) return remembered;
    const parsed = parseScaled(quantity, decimals);
    // As a small integer it takes no room of its own in a record.
    const amount = parsed !== null && (parsed | 0) === parsed ? parsed | 0 : parsed;
    if (known.size >= MAX_REMEMBERED) known.clear();
    if (amount !== null) known.set(quantity, amount);
    return amount;
  };
}

/** The arithmetic is on integers, so that `0.07` is 70 thousandths and not 71. */
function parseScaled(quantity: unknown, decimals: number): number | null {
  // YAML reads an unquoted `2` as a number, and the API server accepts that too.
  const text = typeof quantity === 'number' ? String(quantity) : quantity;
  if (typeof text !== 'string' || text.length > MAX_LENGTH) return null;

  const match = QUANTITY.exec(text);
  if (!match) return null;
  const [, sign, whole = '', afterWhole, afterPoint, binarySuffix = '', decimalSuffix = '', exponent = '0'] = match;
  const fraction = afterWhole ?? afterPoint ?? '';

  const twos = POWER_OF_2[binarySuffix] ?? 0;
  const tens = (POWER_OF_10[decimalSuffix] ?? Number(exponent)) + decimals - fraction.length;
  const exact = roundedUp(whole + fraction, twos, tens);

  const magnitude = binarySuffix ? Math.min(exact, MAX_BINARY * 10 ** decimals) : exact;
  if (!Number.isFinite(magnitude)) return null;
  return sign === '-' && magnitude > 0 ? -magnitude : magnitude;
}

/** digits × 2^twos × 10^tens, rounded up. Nearly all are small whole numbers, which need no big integers. */
function roundedUp(digits: string, twos: number, tens: number): number {
  const product = Number(digits) * 2 ** twos * 10 ** tens;
  if (tens >= 0 && Number.isSafeInteger(product)) return product;
  const [scaled, factor] = [BigInt(digits) << BigInt(twos), 10n ** BigInt(Math.abs(tens))];
  return Number(tens >= 0 ? scaled * factor : (scaled + factor - 1n) / factor);
}
