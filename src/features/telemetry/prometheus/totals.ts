import pLimit from 'p-limit';
import { groupBy } from '../../../base/values.js';
import type { Grid } from '../telemetry.js';
import type { Series } from './answers.js';
import type { PrometheusClient } from './client.js';

/** Cards times steps. Prometheus takes about a second over this many, on one core. */
const MAX_READINGS_AT_ONCE = 250_000;
const PARTS = 8;
/** Finding the series costs as much as a few steps, and each part does it again. */
const STEPS_UNIT = 16;
/** Half of the client's turns, so that present usage does not wait behind a chart. */
const MAX_RUNNING_PARTS = 4;

export interface TotalQuery {
  /** Reads every card. */
  readonly raw: string;
  /** Gives the same series from recording rules, at the instants that they cover. */
  readonly recorded: string | null;
}

/**
 * The answer to a query that adds up `cards` cards. A large one is split into at most nine stretches of time. Those that
 * were not recorded in full are read raw, side by side. They start at fixed instants, so a chart that polls finds the
 * earlier ones in the cache.
 */
export async function queryTotal(
  client: PrometheusClient,
  { raw, recorded }: TotalQuery,
  grid: Grid,
  cards: number,
): Promise<readonly Series[]> {
  const { from, step, count } = grid;
  if (cards * count <= MAX_READINGS_AT_ONCE || count <= STEPS_UNIT) return client.query(raw, grid);

  const known = recorded === null ? [] : await client.query(recorded, grid);
  const isKnown = Array.from({ length: count }, (_, position) => known.some(({ values }) => values[position] != null));
  const length = STEPS_UNIT * Math.ceil(count / PARTS / STEPS_UNIT);
  const lead = Math.floor(from / step) % length;
  const starts = Array.from({ length: Math.ceil((lead + count) / length) }, (_, part) => part * length - lead);
  const unknown = starts.filter((start) => isKnown.slice(Math.max(0, start), start + length).includes(false));
  const read = await pLimit(MAX_RUNNING_PARTS).map(unknown, async (start) => {
    const stretch = { from: from + start * step, step, count: Math.min(length, count - start) };
    return (await client.queryPast(raw, stretch)).map((series) => ({ ...series, start }));
  });
  const parts = [...known.map((series) => ({ ...series, start: 0 })), ...read.flat()];
  return [...groupBy(parts, ({ labels }) => JSON.stringify(labels)).values()].map((same) => {
    const whole = new Array<number | null>(count).fill(null);
    for (const { start, values } of same)
      for (const [position, value] of values.entries()) if (start + position >= 0) whole[start + position] ??= value;
    return { labels: same[0].labels, values: whole };
  });
}
