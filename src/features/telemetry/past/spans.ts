// Stretches of time, made from the instants of scrapes. Both ends belong to a stretch.

/** In milliseconds. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

/** A stretch in which every scrape found the same thing. `step` is the time between scrapes. */
export interface Run extends Span {
  readonly step: number;
}

/** A gap of more than this many steps has a scrape missing. */
const MISSED = 1.5;
/** Nothing is taken to have lasted through a longer silence. Prometheus carries a sample forward for as long. */
export const MAX_SILENCE_MS = 5 * 60_000;
const DEFAULT_STEP_MS = 60_000;
const GAPS_LOOKED_AT = 20;

/** The usual time between the samples of some series. */
export function stepOf(series: readonly (readonly number[])[]): number {
  const gaps = series
    .flatMap((times) => times.slice(1, GAPS_LOOKED_AT).map((at, before) => at - (times[before] ?? at)))
    .filter((gap) => gap <= MAX_SILENCE_MS)
    .sort((a, b) => a - b);
  return gaps[Math.floor(gaps.length / 2)] ?? DEFAULT_STEP_MS;
}

/** A series' samples as runs. With `values`, a run also ends where they change. */
export function runsOf(
  times: readonly number[],
  step: number,
  values?: readonly (number | null)[],
): (Run & { readonly value: number })[] {
  const runs: { from: number; to: number; step: number; value: number }[] = [];
  times.forEach((at, position) => {
    const [last, value] = [runs.at(-1), values?.[position] ?? 0];
    if (last?.value === value && at - last.to <= MISSED * step) last.to = at;
    else runs.push({ from: at, to: at, step, value });
  });
  return runs;
}

export type Joined<Part> = Span & { readonly parts: readonly [Part, ...Part[]] };

/** Joins stretches that overlap, and those with a gap between them that `bridges`. The result is in order. */
export function joined<Part extends Span>(
  parts: readonly Part[],
  bridges: (gap: Span, next: Part) => boolean = () => false,
): Joined<Part>[] {
  const all: { from: number; to: number; parts: [Part, ...Part[]] }[] = [];
  for (const part of parts.toSorted((a, b) => a.from - b.from)) {
    const last = all.at(-1);
    if (last && (part.from <= last.to || bridges({ from: last.to, to: part.from }, part))) {
      last.to = Math.max(last.to, part.to);
      last.parts.push(part);
    } else all.push({ from: part.from, to: part.to, parts: [part] });
  }
  return all;
}

/** Joins across every silence that is too short to matter. */
export function lasting<Part extends Span>(parts: readonly Part[]): Joined<Part>[] {
  return joined(parts, (gap) => lengthOf(gap) <= MAX_SILENCE_MS);
}

/**
 * The stays that one holder's runs make. It has left only if a scrape in `scraped` found the node without it, or after a
 * long silence. So a failed scrape, or a restart of whatever is scraped, does not split a stay.
 */
export function staysIn<Part extends Run>(runs: readonly Part[], scraped: readonly Span[]): Joined<Part>[] {
  return joined(runs, (gap, { step }) => {
    if (lengthOf(gap) <= MISSED * step) return true;
    const inside = widened(gap, -step / 2);
    return lengthOf(gap) <= MAX_SILENCE_MS && !scraped.some((run) => overlap(run, inside));
  });
}

/** The parts of a stretch that none of `others` covers. */
export function without(whole: Span, others: readonly Span[]): Span[] {
  const rest: Span[] = [];
  let { from } = whole;
  for (const other of joined(others.filter((one) => overlap(one, whole)))) {
    if (other.from > from) rest.push({ from, to: other.from });
    from = other.to;
    if (from >= whole.to) return rest;
  }
  return [...rest, { from, to: whole.to }];
}

export function overlap(a: Span, b: Span): boolean {
  return a.from <= b.to && b.from <= a.to;
}

export function clipped<T extends Span>(part: T, { from, to }: Span): T {
  return { ...part, from: Math.max(part.from, from), to: Math.min(part.to, to) };
}

export function widened({ from, to }: Span, ms: number): Span {
  return { from: from - ms, to: to + ms };
}

export function lengthOf({ from, to }: Span): number {
  return to - from;
}
