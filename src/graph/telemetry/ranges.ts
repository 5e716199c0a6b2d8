import { InputError, quote } from '../../kube/errors.js';
import type { Grid, Period } from '../../telemetry/telemetry.js';
import { HOUR_MS } from '../../telemetry/values.js';

const DEFAULT_STEPS = 120;
/** Prometheus' own limit. */
const MAX_STEPS = 11_000;
const MAX_PERIOD_DAYS = 366;
const MAX_WINDOW_DAYS = 31;
const MIN_WINDOW_SECONDS = 60;
const DAY_MS = 24 * HOUR_MS;

const RFC_3339 = /^(\d{4}-\d\d-\d\d)[T ]([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{1,9})?(Z|[+-]\d\d:\d\d)$/i;

/** Instants are as the caller wrote them. */
export interface MetricRange {
  readonly from?: unknown;
  readonly to?: unknown;
  readonly stepSeconds?: number | null | undefined;
}

/** The instants of a range that have come to pass. Null when none has. */
export function gridOf(range: MetricRange, now: number): Grid | null {
  const to = range.to == null ? now : instantOf('to', range.to);
  const from = range.from == null ? to - HOUR_MS : instantOf('from', range.from);
  checkPeriod({ from, to });
  const stepSeconds = range.stepSeconds ?? Math.max(1, Math.ceil((to - from) / 1000 / DEFAULT_STEPS));
  if (stepSeconds < 1) throw new InputError(`"stepSeconds" must be at least 1, and is ${stepSeconds}.`);
  const step = stepSeconds * 1000;
  if ((to - from) / step > MAX_STEPS) {
    const least = Math.ceil((to - from) / 1000 / MAX_STEPS);
    throw new InputError(`A range has at most ${MAX_STEPS} steps. Shorten it, or raise "stepSeconds" to ${least}.`);
  }
  // On round instants, a chart that polls keeps its old samples, and shares its query with every other one.
  const shift = range.from == null && range.to == null ? now % step : 0;
  const count = Math.floor((Math.min(to, now) - from) / step) + 1;
  if (count < 1) return null;
  return { from: range.from == null ? Math.min(to, now) - shift - (count - 1) * step : from, step, count };
}

export function periodOf(range: Pick<MetricRange, 'from' | 'to'>): Period {
  const period = { from: instantOf('from', range.from), to: instantOf('to', range.to) };
  checkPeriod(period);
  if (period.to - period.from < 1000) throw new InputError('"to" must be at least a second after "from".');
  return period;
}

export function checkWindow(seconds: number): void {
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

function instantOf(name: string, value: unknown): number {
  const text = typeof value === 'string' ? value : '';
  const day = RFC_3339.exec(text)?.[1];
  const instant = Date.parse(text.toUpperCase().replace(' ', 'T'));
  // Date.parse takes 30 February for a day in March.
  if (day !== undefined && instant >= 0 && new Date(day).toISOString().startsWith(day)) return instant;
  throw new InputError(
    `"${name}" must be an instant since 1970, such as 2026-03-01T00:00:00Z, and is ${quote(value)}.`,
  );
}
