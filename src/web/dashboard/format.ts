import type { CardFaceFragment } from './generated/operations.js';

type Figure = number | null | undefined;

/** Stands for a figure that is not known, which is never shown as zero. */
export const UNKNOWN = '—';

const decimals = (maximumFractionDigits: number): Intl.NumberFormat =>
  new Intl.NumberFormat('en', { maximumFractionDigits });
const [WHOLE, TENTHS, HUNDREDTHS] = [decimals(0), decimals(1), decimals(2)];

/** Counts and shares of cards. A small share is not rounded away to nothing. */
export function amount(value: Figure): string {
  if (value == null) return UNKNOWN;
  return value > 0 && value < 0.005 ? '<0.01' : (value < 1000 ? HUNDREDTHS : WHOLE).format(value);
}

export function withUnit(value: Figure, unit: string): string {
  return value == null ? UNKNOWN : `${WHOLE.format(value)}${unit}`;
}

export const percent = (value: Figure): string => withUnit(value, '%');

/** It rounds down, so that a request for the figure shown fits: 46,068 MiB is 44.9 GiB. */
export function memory(mebibytes: Figure): string {
  if (mebibytes == null) return UNKNOWN;
  if (mebibytes === 0) return '0 GiB';
  const units = ['MiB', 'GiB', 'TiB', 'PiB'];
  const power = Math.min(Math.floor(Math.log2(Math.max(mebibytes, 1)) / 10), units.length - 1);
  return `${TENTHS.format(Math.floor((10 * mebibytes) / 1024 ** power) / 10)} ${units[power] ?? ''}`;
}

export const bytes = (value: Figure): string => memory(value == null ? null : value / 2 ** 20);

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${amount(count)} ${count === 1 ? noun : plural}`;
}

const ORDINALS = new Intl.PluralRules('en', { type: 'ordinal' });
const SUFFIXES: Partial<Record<Intl.LDMLPluralRule, string>> = { one: 'st', two: 'nd', few: 'rd' };

export const ordinal = (place: number): string => `${amount(place)}${SUFFIXES[ORDINALS.select(place)] ?? 'th'}`;

/** A span of time, in the largest unit of which there are at least two. A clock that is a little ahead gives no negative age. */
export function duration(ms: number): string {
  const seconds = Math.max(0, Math.floor(ms / 1000));
  for (const [size, unit] of [
    [86_400, 'd'],
    [3_600, 'h'],
    [60, 'min'],
  ] as const) {
    if (seconds >= 2 * size) return `${Math.floor(seconds / size)} ${unit}`;
  }
  return `${seconds} s`;
}

const CLOCK = new Intl.DateTimeFormat('en-GB', { timeStyle: 'medium' });
const DATE_AND_CLOCK = new Intl.DateTimeFormat('en-GB', { dateStyle: 'medium', timeStyle: 'medium' });

/** A time in the browser's time zone, with the date unless it is today. */
export function instant(at: string | number): string {
  const date = new Date(at);
  return (date.toDateString() === new Date().toDateString() ? CLOCK : DATE_AND_CLOCK).format(date);
}

/** An enum's value as words. The graph may gain values that this page has no better name for. */
export function words(value: string): string {
  return value.charAt(0) + value.slice(1).toLowerCase().replaceAll('_', ' ');
}

export type CardIdentity = Pick<CardFaceFragment, 'index' | 'uuid'>;

/** A placeholder stands for any of the cards that its node only counts, so nothing links to it. */
export const isPlaceholder = ({ uuid, index }: CardIdentity): boolean => uuid === null && index === null;

/** An agent or a pod's status gives a counted card its UUID, but no index. */
export function cardName({ index, uuid }: CardIdentity): string {
  if (index !== null) return `Card ${index}`;
  if (uuid === null) return 'Unnamed card';
  return uuid.length > LONGEST_WHOLE_NAME ? `Card …${uuid.slice(-6)}` : `Card ${uuid}`;
}

/** Enough for a device plugin's own names, such as `nvidia0` and `0000:c1:00.0`. */
const LONGEST_WHOLE_NAME = 12;

/** The mean of the figures that are known, and how many those are. One silent card does not blank the others. */
export function meanOf(figures: readonly Figure[]): { mean: number | null; count: number } {
  const known = figures.filter((figure) => figure != null);
  const count = known.length;
  return { mean: count === 0 ? null : known.reduce((sum, figure) => sum + figure) / count, count };
}

/** The distinct values that are known, in the order in which they first appear. */
export function distinct(values: readonly (string | null)[]): string[] {
  return [...new Set(values)].filter((value) => value !== null);
}
