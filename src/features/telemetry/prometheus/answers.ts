import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { printable, quote } from '../../../base/errors.js';
import { isRecord, jsonIn } from '../../../base/json.js';
import { TelemetryFailure, type Grid, type Values } from '../telemetry.js';

/** Over twice what the default `limits.cost` lets one operation ask for. Series that are mostly gaps count in full. */
const MAX_SAMPLES = 5_000_000;
const MAX_DETAIL_LENGTH = 300;
/** A few milliseconds of parsing. */
const SLICE_BYTES = 256 * 1024;
/** No string can hold these, since its quotes would be escaped. */
const FIRST_SERIES = '"result":[{"metric":';
const NEXT_SERIES = ',{"metric":';

export interface Series {
  readonly labels: Readonly<Record<string, string | undefined>>;
  readonly values: Values;
  /** The instant of each value, in an answer of `samples`. */
  readonly times?: readonly number[];
}

/** What an answer has of each series: a value for each instant of a grid, every sample that is stored, or one value. */
export type Layout = Grid | 'samples' | null;

/** As `parseAnswer`, but lets others run while a large answer is parsed. One that is laid out otherwise is parsed at once. */
export async function parseInSlices(
  status: number,
  body: Buffer,
  grid: Layout,
  sliceBytes = SLICE_BYTES,
): Promise<Series[]> {
  const [opening, last] = body.length > sliceBytes ? [body.indexOf(FIRST_SERIES), body.lastIndexOf(NEXT_SERIES)] : [];
  if (opening === undefined || last === undefined || opening < 0 || last < opening)
    return parseAnswer(status, body.toString(), grid);

  const first = opening + FIRST_SERIES.indexOf('{');
  // With only its last series left in it, the answer still has its status and its warnings.
  const end = parseAnswer(status, body.toString('utf8', 0, first) + body.toString('utf8', last + 1), grid);
  const series: Series[] = [];
  let from = first;
  while (from < last) {
    const to = body.indexOf(NEXT_SERIES, Math.min(from + sliceBytes, last));
    const slice = jsonIn(`[${body.toString('utf8', from, to)}]`);
    if (!Array.isArray(slice)) throw unusable('a result that is not JSON');
    checkSize(series.length + slice.length + end.length, grid);
    for (const one of slice) series.push(parseSeries(one, grid));
    from = to + 1;
    await yieldToEventLoop();
  }
  return series.concat(end);
}

/** The whole of an answer, or a `TelemetryFailure`. Part of one would give wrong totals. */
export function parseAnswer(status: number, text: string, grid: Layout): Series[] {
  const body = jsonIn(text);
  if (status === 401 || status === 403) throw new TelemetryFailure('refused the credentials', `status ${status}`);
  if (isRecord(body) && body.status === 'error') {
    const timedOut = body.errorType === 'timeout';
    const detail = quote(body.error, MAX_DETAIL_LENGTH);
    throw new TelemetryFailure(timedOut ? 'did not answer in time' : 'could not run the query', detail);
  }
  if (status !== 200 || !isRecord(body) || body.status !== 'success' || !isRecord(body.data))
    throw unusable(`status ${status}, ${printable(text.slice(0, 80)) || 'no body'}`);

  // Some versions put remarks on a query's style among the warnings.
  const warning = [body.warnings ?? []].flat().find((entry) => !/^"PromQL info/.test(quote(entry)));
  if (warning !== undefined || body.isPartial === true)
    throw new TelemetryFailure('has only part of the data', quote(warning ?? 'isPartial', MAX_DETAIL_LENGTH));

  const { resultType, result } = body.data;
  if (resultType !== (grid ? 'matrix' : 'vector') || !Array.isArray(result))
    throw unusable(`a result of type ${quote(resultType)}`);
  checkSize(result.length, grid);
  return result.map((series) => parseSeries(series, grid));
}

function checkSize(series: number, grid: Layout): void {
  if (grid !== 'samples' && series * (grid?.count ?? 1) > MAX_SAMPLES)
    throw new TelemetryFailure('sent too large an answer', `over ${MAX_SAMPLES} samples`);
}

function parseSeries(series: unknown, grid: Layout): Series {
  if (!isRecord(series) || !isRecord(series.metric)) throw unusable('a series without labels');
  if (!Object.values(series.metric).every((value) => typeof value === 'string'))
    throw unusable('a label that is not text');
  const samples = grid ? series.values : [series.value];
  if (!Array.isArray(samples)) throw unusable('a series without samples');
  if (grid === 'samples') {
    const parsed = samples.map(parseSample);
    const values = parsed.map(([, value]) => (Number.isFinite(value) ? value : null));
    return { labels: series.metric as Series['labels'], values, times: parsed.map(([at]) => Math.round(at)) };
  }

  const values = new Array<number | null>(grid?.count ?? 1).fill(null);
  for (const sample of samples) {
    const [at, value] = parseSample(sample);
    // A query frontend may move the instants to multiples of the step.
    const position = grid ? Math.round((at - grid.from) / grid.step) : 0;
    if (position >= 0 && position < values.length && Number.isFinite(value)) values[position] = value;
  }
  return { labels: series.metric as Series['labels'], values };
}

function parseSample(sample: unknown): [at: number, value: number] {
  const [seconds, text] = Array.isArray(sample) ? (sample as unknown[]) : [];
  if (typeof seconds !== 'number' || typeof text !== 'string') throw unusable(`the sample ${quote(sample)}`);
  return [seconds * 1000, Number.parseFloat(text)];
}

function unusable(detail: string): TelemetryFailure {
  return new TelemetryFailure('sent an unusable answer', detail);
}
