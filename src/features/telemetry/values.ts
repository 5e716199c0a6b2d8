import type { Hold, Pod } from '../cards/model/pod.js';
import { gravityOf } from '../health/xids.js';
import type { Grid, Measure, Subject, Total, Values } from './telemetry.js';

export const HOUR_MS = 3_600_000;

export function instantsOf({ from, step, count }: Grid): number[] {
  return Array.from({ length: count }, (_, position) => from + position * step);
}

export const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
export const highest = (values: readonly number[]): number => values.reduce((most, value) => Math.max(most, value));
export const mean = (values: readonly number[]): number => sum(values) / values.length;
const gravest = (codes: readonly number[]): number =>
  codes.reduce((worst, code) => (gravityOf(code) > gravityOf(worst) ? code : worst));

/** Reduces the series instant by instant, over those that have a sample. Null when there are no series. */
export function merge(series: readonly Values[], reduce: (values: number[]) => number): Values | null {
  if (series.length <= 1) return series[0] ?? null;
  return (series[0] ?? []).map((_, position) => {
    const known = series.map((values) => values[position]).filter((value) => value != null);
    return known.length === 0 ? null : reduce(known);
  });
}

export function isSummed(measure: Measure): boolean {
  return measure === 'MEMORY_USED_MIB' || measure === 'POWER_WATTS';
}

/** One figure for several cards. An error code is no amount, so the gravest stands for them. */
export function overCards(measure: Measure, cards: readonly Values[]): Values | null {
  return merge(cards, isSummed(measure) ? sum : measure === 'LAST_ERROR_CODE' ? gravest : mean);
}

/** One figure for the several series of one card. */
export function overSeries(measure: Measure, series: readonly Values[]): Values | null {
  return merge(series, measure === 'LAST_ERROR_CODE' ? gravest : highest);
}

/** As `overCards`, for cards that come already added up. Each card weighs the same, whichever total it is in. */
export function overTotals(measure: Measure, totals: readonly Total[]): Values | null {
  const added = (part: keyof Total): Values | null =>
    merge(
      totals.map((total) => total[part]),
      sum,
    );
  const [sums, counts] = [added('sums'), added('counts')];
  if (!sums || isSummed(measure)) return sums;
  return sums.map((value, position) => (value === null ? null : value / (counts?.[position] ?? 1)));
}

/** Since when a pod has had its cards. */
export function placedAt({ record }: Pod): number | null {
  return record.scheduledAt ?? record.createdAt;
}

/** When each of some pods was placed, reduced to one time. Null unless that is known of them all. */
export function placedOver(pods: readonly Pod[], reduce: (a: number, b: number) => number): number | null {
  const times = pods.flatMap((pod) => placedAt(pod) ?? []);
  return times.length === 0 || times.length < pods.length ? null : times.reduce((a, b) => reduce(a, b));
}

/** Blanks the values from before the pod was scheduled, when the card and even the pod's name may have been another's. */
export function whileHeld({ pod }: Hold, values: Values, grid: Grid | null): Values {
  if (!grid) return values;
  const since = placedAt(pod) ?? -Infinity;
  return values.map((value, position) => (grid.from + position * grid.step < since ? null : value));
}

export function clusterOf(subject: Subject): string {
  return 'card' in subject ? subject.host.cluster : ('pod' in subject ? subject.pod : subject).record.cluster;
}
