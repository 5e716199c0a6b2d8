import { InputError } from '../../base/errors.js';
import type { Grid, Period } from './telemetry.js';
import { HOUR_MS } from './values.js';
import type { MetricRange } from '../generated/schema.js';

const DEFAULT_STEPS = 120;
/** Prometheus' own limit. */
const MAX_STEPS = 11_000;
const MAX_PERIOD_DAYS = 366;
const MAX_WINDOW_DAYS = 31;
const MIN_WINDOW_SECONDS = 60;
const DAY_MS = 24 * HOUR_MS;

/** The instants of a range that have come to pass. Null when none has. */
export function gridOf(range: MetricRange, now: number): Grid | null {
  const to = range.to ?? now;
  const from = range.from ?? to - HOUR_MS;
  checkPeriod({ from, to });
  const stepSeconds = range.stepSeconds ?? Math.max(1, Math.ceil((to - from) / 1000 / DEFAULT_STEPS));
  if (stepSeconds < 1) throw new InputError(`"stepSeconds" must be at least 1, and is ${stepSeconds}.`);
  const step = stepSeconds * 1000;
  if ((to - from) / step > MAX_STEPS) {
    const least = Math.ceil((to - from) / 1000 / MAX_STEPS);
    throw new InputError(`A range has at most ${MAX_STEPS} steps. Shorten it, or raise "stepSeconds" to ${least}.`);
  }
  // On round instants, a chart that polls keeps its old samples, and shares its query with every other one.
  const shift = range.from == null && range.to == null && step <= HOUR_MS ? now % step : 0;
  const count = Math.floor((Math.min(to, now) - from) / step) + 1;
  if (count < 1) return null;
  return { from: range.from == null ? Math.min(to, now) - shift - (count - 1) * step : from, step, count };
}

export function periodOf({ from, to }: Period): Period {
  const period = { from, to };
  checkPeriod(period);
  if (period.to - period.from < 1000) throw new InputError('"to" must be at least a second after "from".');
  return period;
}

/** What counts as idle. */
export interface Idleness {
  readonly belowPercent: number;
  readonly windowSeconds: number;
}

export function checkIdleness({ belowPercent, windowSeconds: seconds }: Idleness): void {
  if (belowPercent <= 0 || belowPercent > 100)
    throw new InputError(`"belowPercent" must be above 0 and at most 100, and is ${belowPercent}.`);
  const most = (MAX_WINDOW_DAYS * DAY_MS) / 1000;
  if (seconds >= MIN_WINDOW_SECONDS && seconds <= most) return;
  throw new InputError(
    `"windowSeconds" must be from ${MIN_WINDOW_SECONDS} to ${most} (${MAX_WINDOW_DAYS} days), and is ${seconds}.`,
  );
}

function checkPeriod({ from, to }: Period): void {
  if (to < from) {
    const [start, end] = [new Date(from).toISOString(), new Date(to).toISOString()];
    throw new InputError(`The range is reversed: "from" is ${start}, and "to" is ${end}.`);
  }
  if (to - from > MAX_PERIOD_DAYS * DAY_MS) throw new InputError(`A range spans at most ${MAX_PERIOD_DAYS} days.`);
}
