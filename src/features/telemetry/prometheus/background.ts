import type { CardSink, ErrorSink } from '../telemetry.js';
import { CardReader, type ErrorsOn } from './card-reader.js';
import type { SeriesSource } from './client.js';
import { ErrorReader } from './error-reader.js';

/** Half of dcgm-exporter's own interval. A large fleet is read less often, so that the share of time spent stays the same. */
const MIN_REFRESH_MS = 15_000;
const REFRESH_MS_PER_SERIES = 1;
const MAX_REFRESH_MS = 60_000;
/** How often to look again while there are no cards, as before the first sync. Prometheus is not asked then. */
const IDLE_MS = 2_000;

export interface BackgroundReads {
  /** Resolves once the exporters have been read, or could not be. Call it when the cluster has synced. */
  firstRead(): Promise<void>;
  /** Whether the last read found an exporter that reports errors. */
  readsErrors(): boolean;
  stop(): void;
}

/** Reads one cluster's exporters for its cards' errors and its counted cards' names, until `stop`. */
export function readExporters(source: SeriesSource, cardSink: CardSink, errorSink: ErrorSink): BackgroundReads {
  const names = new CardReader({ ...source, sink: cardSink });
  const errors = new ErrorReader({ ...source, sink: errorSink });
  let running: Promise<void> | null = null;
  let [hasAsked, stopped] = [false, false];
  let cancel = source.clock.after(IDLE_MS, () => void refresh());

  /** Resolves to how long to wait before the next refresh. */
  async function readBoth(): Promise<number> {
    const errorsRead = errors.refresh();
    const errorsOn: ErrorsOn = (nodeName) => errors.on(nodeName);
    const [cards, series] = await Promise.all([errorsRead, names.refresh(errorsRead.then(() => errorsOn))]);
    if (cards === null && series === null) return IDLE_MS;
    hasAsked = true;
    return Math.min(
      MAX_REFRESH_MS,
      Math.max(MIN_REFRESH_MS, Math.max(cards ?? 0, series ?? 0) * REFRESH_MS_PER_SERIES),
    );
  }

  function refresh(): Promise<void> {
    cancel();
    if (stopped) return Promise.resolve();
    return (running ??= readBoth().then((waitMs) => {
      running = null;
      if (!stopped) cancel = source.clock.after(waitMs, () => void refresh());
    }));
  }

  return {
    async firstRead() {
      await running;
      if (!hasAsked) await refresh();
    },
    readsErrors: () => errors.isExported,
    stop() {
      stopped = true;
      cancel();
      names.stop();
      errors.stop();
    },
  };
}
