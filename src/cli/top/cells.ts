export type Tone = 'good' | 'warning' | 'bad' | 'heading';

/** Null is a value that is not known. A tone only repeats what the text says, so nothing is lost without colour. */
export type Cell =
  | string
  | null
  | {
      readonly text: string;
      readonly tone: Tone;
      /** Drawn before the text, where the screen has room. */
      readonly bar?: string;
    };

const BAR_WIDTH = 10;
const NEARLY_FULL = 0.9;

/** Only nothing looks empty, and only all looks full. A `+` follows when there is more than all. */
export function bar(fraction: number): string {
  const nearest = Math.min(Math.max(Math.round(fraction * BAR_WIDTH), 1), BAR_WIDTH - 1);
  const filled = fraction <= 0 ? 0 : fraction >= 1 ? BAR_WIDTH : nearest;
  return `${'█'.repeat(filled)}${'░'.repeat(BAR_WIDTH - filled)}${fraction > 1 ? '+' : ' '}`;
}

/** A bar with its percentage, for a share of something that can run out. */
export function gauge(part: number | null, whole: number): Cell {
  if (part === null || whole === 0) return null;
  const fraction = part / whole;
  const tone = fraction > 1 ? 'bad' : fraction >= NEARLY_FULL ? 'warning' : 'good';
  return { bar: bar(fraction), text: `${Math.round(fraction * 100)}%`.padStart(4), tone };
}

export function cardsCell({ cards, waitingCards }: Record<'cards' | 'waitingCards', number>, mostCards: number): Cell {
  const held = amount(cards, '', 2) ?? '';
  const drawn = bar(cards / Math.max(1, mostCards));
  if (waitingCards === 0) return { bar: drawn, text: held, tone: 'good' };
  return {
    bar: drawn,
    text: `${cards > 0 ? `${held}, ` : ''}wants ${amount(waitingCards, '', 2) ?? ''}`,
    tone: 'warning',
  };
}

/** A value of one of the schema's enums, as kubectl would print it. */
export function capitalized(value: string): string {
  return value.charAt(0) + value.slice(1).toLowerCase();
}

export function amount(value: number | null, unit = '', digits = 0): string | null {
  return value === null ? null : `${Number(value.toFixed(digits))}${unit}`;
}

/** It rounds down, so that a request for the figure shown fits. */
export function gibibytes(mebibytes: number | null): string | null {
  if (mebibytes === null) return null;
  const digits = mebibytes < 100 * 1024 ? 1 : 0;
  return amount(Math.floor((10 ** digits * mebibytes) / 1024) / 10 ** digits, '', digits);
}

/** A time-sliced replica comes with no memory of its own, so none counted on a held card means that it is not known. */
export function memoryHeld(cards: number | null, mebibytes: number | null): string | null {
  return mebibytes === 0 && cards !== 0 ? null : gibibytes(mebibytes);
}

/** Cards that nothing names a model for are still known by their vendor. */
export function familyOrVendor({ family, vendor }: Record<'family' | 'vendor', string | null>): Cell {
  return family ?? (vendor && `unknown (${vendor})`);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${amount(count, '', 2) ?? ''} ${count === 1 ? noun : plural}`;
}

export function outOf(part: string | null, whole: string | null): Cell {
  return part === null && whole === null ? null : `${part ?? '-'}/${whole ?? '-'}`;
}

export function status(text: string, { good, bad }: { good: RegExp; bad: RegExp }): Cell {
  return good.test(text) ? text : { text, tone: bad.test(text) ? 'bad' : 'warning' };
}

const AGE_UNITS = [
  ['d', 86_400],
  ['h', 3_600],
  ['m', 60],
] as const;

export function age(since: string | null, now: number): string | null {
  if (since === null) return null;
  const seconds = Math.max(0, (now - Date.parse(since)) / 1000);
  const [unit, length] = AGE_UNITS.find(([, size]) => seconds >= 2 * size) ?? ['s', 1];
  return `${Math.floor(seconds / length)}${unit}`;
}
