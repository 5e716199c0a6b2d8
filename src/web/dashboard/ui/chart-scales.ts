export interface Point {
  readonly at: number;
  readonly value: number | null;
}

export type KnownPoint = Point & { readonly value: number };

/** The stretches that a line may join. A null or a missing step breaks it, so that an outage never looks like data. */
export function runsOf(points: readonly Point[]): KnownPoint[][] {
  const step = Math.min(...points.slice(1).map(({ at }, index) => at - (points[index]?.at ?? at)));
  const runs: KnownPoint[][] = [];
  for (const { at, value } of points) {
    if (value === null) continue;
    const run = runs.at(-1);
    if (run && at - (run.at(-1)?.at ?? at) <= step * 1.5) run.push({ at, value });
    else runs.push([{ at, value }]);
  }
  return runs;
}

/** The top of an axis that starts at zero: a round figure whose half is round too. Memory is round in powers of 1,024. */
export function axisTop(highest: number, base: 1000 | 1024): number {
  if (highest <= 0) return 1;
  const unit = base ** Math.max(0, Math.floor(Math.log(highest) / Math.log(base)));
  const decade = 10 ** Math.floor(Math.log10(highest / unit)) * unit;
  return ([1, 1.2, 1.6, 2, 3, 4, 5, 6, 8, 10].find((size) => size * decade >= highest) ?? 20) * decade;
}

const MINUTE_MS = 60_000;
export const DAY_MS = 1_440 * MINUTE_MS;
const TICK_STEPS_MS = [1, 5, 10, 15, 30, 60, 120, 180, 360, 720, 1_440, 2_880].map((minutes) => minutes * MINUTE_MS);

/** At most `count` round times of the local clock between two instants. */
export function timeTicks(from: number, to: number, count: number): { step: number; ticks: number[] } {
  const step = TICK_STEPS_MS.find((size) => (to - from) / size < count) ?? 7 * DAY_MS;
  const offset = new Date(to).getTimezoneOffset() * MINUTE_MS;
  const ticks = [];
  for (let at = Math.ceil((from - offset) / step) * step + offset; at <= to; at += step) ticks.push(at);
  return { step, ticks };
}
