import { LRUCache } from 'lru-cache';
import pLimit from 'p-limit';
import type { Clock } from '../../../base/clock.js';
import { messageOf } from '../../../base/errors.js';
import { HttpClient, ResponseTooLarge } from '../../../base/http-client.js';
import { throttled } from '../../../base/throttle.js';
import { unlessAborted, withTimeout } from '../../../base/timeout.js';
import { TelemetryFailure, type ClusterRecords, type Grid, type Period } from '../telemetry.js';
import { parseInSlices, type Layout, type Series } from './answers.js';
import type { Matchers } from './promql.js';

/** Where one cluster's series are, and the records that they are joined with. */
export interface SeriesSource {
  readonly client: PrometheusClient;
  readonly matchers: Matchers;
  readonly records: ClusterRecords;
  readonly clock: Clock;
}

export interface Connection {
  /** The server's address, with any path prefix, and without `/api/v1`. */
  readonly url: string;
  /** PEM certificates to trust in place of the system's. */
  readonly ca?: string | undefined;
  /** The headers are asked for at each request, since tokens are rotated. */
  readonly headers: () => Promise<Record<string, string>>;
  readonly timeoutMs: number;
  readonly cacheMs: number;
  readonly maxResponseBytes: number;
}

/** Prometheus runs 20 at once by default, and has other clients. */
const MAX_RUNNING = 8;
const MAX_WAITING = 1_000;
const MAX_CACHED_BYTES = 64 * 2 ** 20;
const BYTES_PER_SERIES = 300;
const REPORT_EVERY_MS = 60_000;
/** After this long every scrape has come in, unless remote write is far behind. */
const SETTLES_AFTER_MS = 5 * 60_000;
const KEEP_WINDOW_MS = 60_000;
const KEEP_PAST_MS = 15 * 60_000;

interface Settled {
  readonly answer: Promise<readonly Series[]>;
  readonly expiresAt: number;
}

/**
 * Queries one Prometheus. Equal queries share one request and, for `cacheMs`, the very same answer. A failure is kept
 * too, so that a server in trouble is not asked again for every event of every subscription.
 */
export class PrometheusClient {
  private readonly http: HttpClient;
  private readonly limit = pLimit(MAX_RUNNING);
  private readonly unsettled = new Map<string, Promise<readonly Series[]>>();
  private readonly settled = new LRUCache<string, Settled>({ maxSize: MAX_CACHED_BYTES });
  private readonly report: (failure: TelemetryFailure) => void;
  private stopped = false;

  /** `onFailure` hears of at most one failure a minute. */
  constructor(
    private readonly connection: Connection,
    private readonly clock: Clock,
    onFailure: (failure: TelemetryFailure) => void,
  ) {
    this.http = new HttpClient(connection.maxResponseBytes, { ca: connection.ca });
    this.report = throttled(clock, REPORT_EVERY_MS, onFailure);
  }

  /** Evaluates a query over a grid, at an instant, or now. */
  query(query: string, when: Grid | number | null): Promise<readonly Series[]> {
    return this.shared(query, when, this.connection.cacheMs);
  }

  /** Evaluates a costly query, whose answer is kept for longer when the whole grid is too old to change. */
  queryPast(query: string, grid: Grid): Promise<readonly Series[]> {
    const { cacheMs } = this.connection;
    const age = this.clock.now() - (grid.from + (grid.count - 1) * grid.step);
    return this.shared(query, grid, cacheMs > 0 && age >= SETTLES_AFTER_MS ? KEEP_PAST_MS : cacheMs);
  }

  /** Evaluates a costly query of a window that ends now. Its answer is kept until a sixtieth of the window is new. */
  queryWindow(query: string, windowSeconds: number): Promise<readonly Series[]> {
    const { cacheMs } = this.connection;
    return this.shared(
      query,
      null,
      cacheMs && Math.max(cacheMs, Math.min(KEEP_WINDOW_MS, (windowSeconds * 1000) / 60)),
    );
  }

  /** Evaluates a query over a grid or now, and neither shares nor keeps the answer. */
  queryAfresh(query: string, grid: Grid | null = null): Promise<readonly Series[]> {
    return this.send(this.formOf(query, grid), grid);
  }

  /** Every stored sample of a selector in a period. The answer is large, and so is neither shared nor kept. */
  querySamples(selector: string, { from, to }: Period): Promise<readonly Series[]> {
    return this.send(this.formOf(`${selector}[${to - from}ms]`, to), 'samples');
  }

  async stop(): Promise<void> {
    this.stopped = true;
    await this.http.stop();
  }

  private formOf(query: string, when: Grid | number | null): string {
    return new URLSearchParams({ query, ...timesOf(when), timeout: `${this.connection.timeoutMs}ms` }).toString();
  }

  private shared(query: string, when: Grid | number | null, keepMs: number): Promise<readonly Series[]> {
    const form = this.formOf(query, when);
    const cached = this.settled.get(form);
    if (cached && cached.expiresAt > this.clock.now()) return cached.answer;
    return this.unsettled.get(form) ?? this.start(form, typeof when === 'number' ? null : when, keepMs);
  }

  private start(form: string, grid: Grid | null, keepMs: number): Promise<readonly Series[]> {
    if (this.limit.pendingCount >= MAX_WAITING)
      return Promise.reject(new TelemetryFailure(`already has ${MAX_WAITING} queries waiting`));
    const answer = this.send(form, grid);
    const keep = (series: number, ms: number): void => {
      const size = form.length + series * (BYTES_PER_SERIES + 8 * (grid?.count ?? 1));
      this.unsettled.delete(form);
      this.settled.set(form, { answer, expiresAt: this.clock.now() + ms }, { size });
    };
    this.unsettled.set(form, answer);
    answer.then(
      ({ length }) => keep(length, keepMs),
      () => keep(0, this.connection.cacheMs),
    );
    return answer;
  }

  /** The deadline includes the time spent waiting for a turn. */
  private send(form: string, grid: Layout): Promise<readonly Series[]> {
    const { timeoutMs: ms, maxResponseBytes } = this.connection;
    const timedOut = (): Error => new TelemetryFailure('did not answer in time', `timeoutMs is ${ms}`);
    return withTimeout({ clock: this.clock, ms, timedOut }, ({ signal }) =>
      unlessAborted(
        this.limit(() => this.post(form, grid, signal)),
        signal,
      ),
    ).catch((error: unknown) => {
      if (error instanceof ResponseTooLarge)
        error = new TelemetryFailure('sent too large an answer', `maxResponseBytes is ${maxResponseBytes}`);
      const failure =
        error instanceof TelemetryFailure ? error : new TelemetryFailure('cannot be reached', messageOf(error));
      if (!this.stopped) this.report(failure);
      throw failure;
    });
  }

  private async post(form: string, grid: Layout, signal: AbortSignal): Promise<Series[]> {
    signal.throwIfAborted();
    const url = new URL(this.connection.url);
    url.pathname = `${url.pathname.replace(/\/+$/, '')}/api/v1/${grid && grid !== 'samples' ? 'query_range' : 'query'}`;
    const headers = { ...(await this.connection.headers()), 'content-type': 'application/x-www-form-urlencoded' };
    const { status, body } = await this.http.post(url, { headers, body: form }, signal);
    return parseInSlices(status, body, grid);
  }
}

function timesOf(when: Grid | number | null): Record<string, string> {
  const seconds = (ms: number): string => (ms / 1000).toFixed(3);
  if (when === null) return {};
  if (typeof when === 'number') return { time: seconds(when) };
  const { from, step, count } = when;
  return { start: seconds(from), end: seconds(from + (count - 1) * step), step: seconds(step) };
}
