const QUANTITY = /^([+-]?)(?:(\d+)\.?(\d*)|\.(\d+))(?:([KMGTPE]i)|([numkMGTPE])|[eE]([+-]?\d{1,4}))?$/;
const SMALL_WHOLE_NUMBER = /^\d{1,12}$/;
const MAX_LENGTH = 100;
const MAX_BINARY = 2n ** 63n - 1n;

const POWER_OF_1024: Readonly<Record<string, bigint>> = { Ki: 1n, Mi: 2n, Gi: 3n, Ti: 4n, Pi: 5n, Ei: 6n };
const POWER_OF_10: Readonly<Record<string, number>> = { n: -9, u: -6, m: -3, k: 3, M: 6, G: 9, T: 12, P: 15, E: 18 };

/** A Kubernetes quantity in whole units, rounded away from zero as `Value()` does. Null when it is not one. */
export function parseQuantity(quantity: unknown): number | null {
  return parseScaled(quantity, 0);
}

/** A Kubernetes quantity in thousandths, rounded away from zero as `MilliValue()` does. Null when it is not one. */
export function parseMilliQuantity(quantity: unknown): number | null {
  return parseScaled(quantity, 3);
}

/** The arithmetic is on integers, so that `0.07` is 70 thousandths and not 71. */
function parseScaled(quantity: unknown, decimals: number): number | null {
  // YAML reads an unquoted `2` as a number, and the API server accepts that too.
  const text = typeof quantity === 'number' ? String(quantity) : quantity;
  if (typeof text !== 'string' || text.length > MAX_LENGTH) return null;
  if (SMALL_WHOLE_NUMBER.test(text)) return Number(text) * 10 ** decimals;

  const match = QUANTITY.exec(text);
  if (!match) return null;
  const [, sign, whole = '', afterWhole, afterPoint, binarySuffix = '', decimalSuffix = '', exponent = '0'] = match;
  const fraction = afterWhole ?? afterPoint ?? '';

  const digits = BigInt(whole + fraction) * 1024n ** (POWER_OF_1024[binarySuffix] ?? 0n);
  const power = (POWER_OF_10[decimalSuffix] ?? Number(exponent)) + decimals - fraction.length;
  const factor = 10n ** BigInt(Math.abs(power));
  const exact = power >= 0 ? digits * factor : (digits + factor - 1n) / factor;
  const cap = MAX_BINARY * 10n ** BigInt(decimals);

  const magnitude = Number(binarySuffix && exact > cap ? cap : exact);
  if (!Number.isFinite(magnitude)) return null;
  return sign === '-' && magnitude > 0 ? -magnitude : magnitude;
}
