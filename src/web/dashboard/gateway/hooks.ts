import type { Client } from 'graphql-ws';
import { createContext, use, useEffect, useEffectEvent, useMemo, useState, useSyncExternalStore } from 'react';
import { liveRows, type Batch } from './live-rows.js';
import { useOutdated } from './outdated.js';
import { listen, retryAfterMsOf, type Listener, type Operation, type Result } from './request.js';
import { useShown } from './shown-operations.js';

/** Null while the gateway is out of reach. Every hook here keeps its last answer then, and starts afresh afterwards. */
export const ClientContext = createContext<Client | null>(null);

export interface Answer<Data> extends Result<Data> {
  /** There is no present answer yet. `data` may be that of the variables before, or from before a gap. */
  readonly loading: boolean;
}

export const REFRESH_MS = {
  headline: 1_000,
  inventory: 3_000,
  /** Sums over every node or pod. */
  totals: 10_000,
  telemetry: 15_000,
  history: 60_000,
  /** Reads every sample of a node. */
  past: 300_000,
};
const RESUBSCRIBE_MS = 2_000;
const NOT_APPLIED = {
  message: 'Your change does not apply until the gateway is back. This is still what was shown before it.',
};

function useAnswer<Data>(key: string | null, hidden = false): [Answer<Data>, (result: Result<Data>) => void] {
  const client = use(ClientContext);
  // Stands for one unbroken spell of asking. An answer from another may be of any age, or from another gateway.
  const spell = useMemo(() => ({}), [client, hidden, key === null]);
  const [last, setLast] = useState<{ key: string | null; spell: object | null; result: Result<Data> } | null>(null);
  const kept = key === null ? null : last;
  // While there is no client, the banner says how old everything is.
  const outdated = client !== null && kept !== null && kept.spell !== spell;
  useOutdated(outdated);
  const isUnapplied = client === null && kept !== null && kept.key !== key;
  return [
    {
      ...(kept?.result ?? { data: null, errors: [] }),
      ...(isUnapplied && { errors: [NOT_APPLIED] }),
      loading: key !== null && (kept?.key !== key || outdated),
    },
    (result) =>
      setLast((before) =>
        // A gateway that is busy leaves the last answer on show, as one from before a gap.
        retryAfterMsOf(result) === undefined
          ? { key, spell, result }
          : { key, spell: null, result: { ...(before?.key === key ? before.result : result), errors: result.errors } },
      ),
  ];
}

const keyOf = (variables: unknown): string | null => (variables === null ? null : JSON.stringify(variables));

function onVisibilityChange(listener: () => void): () => void {
  document.addEventListener('visibilitychange', listener);
  return () => document.removeEventListener('visibilitychange', listener);
}

function useHidden(): boolean {
  return useSyncExternalStore(onVisibilityChange, () => document.hidden);
}

/** Loads whenever `key` changes, and `refreshMs` after each answer. It rests while the tab is hidden or `key` is null. */
export function usePolled<Data>(
  key: string | null,
  load: (client: Client, signal: AbortSignal) => Promise<Result<Data> | null>,
  refreshMs: number,
): Answer<Data> {
  const client = use(ClientContext);
  const hidden = useHidden();
  const [answer, setAnswer] = useAnswer<Data>(key, hidden);
  useEffect(() => {
    if (!client || key === null || hidden) return undefined;
    const stopping = new AbortController();
    let timer: ReturnType<typeof setTimeout> | undefined;
    const poll = async (): Promise<void> => {
      const result = await load(client, stopping.signal);
      if (!result || stopping.signal.aborted) return;
      setAnswer(result);
      timer = setTimeout(() => void poll(), retryAfterMsOf(result) ?? refreshMs);
    };
    void poll();
    return () => {
      stopping.abort();
      clearTimeout(timer);
    };
  }, [client, key, hidden, refreshMs]);
  return answer;
}

/** A query that the gateway keeps fresh, as part of the view. Null variables skip it. */
export function useQuery<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  refreshMs = REFRESH_MS.inventory,
): Answer<Data> {
  useShown(operation, variables);
  return useRefreshed(operation, variables, refreshMs);
}

/** The same outside the view. It rests while the tab is hidden, and is asked afresh whenever `cue` changes. */
export function useRefreshed<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  refreshMs: number,
  cue = '',
): Answer<Data> {
  const hidden = useHidden();
  const [answer, setAnswer] = useAnswer<Data>(keyOf(variables), hidden);
  useStream(operation, hidden ? null : variables, () => setAnswer, { refreshMs, cue });
  return answer;
}

/** Subscribes, and again whenever the stream ends. `open` is called each time, and gives the reader of that stream. */
export function useStream<Data, Variables>(
  operation: Operation<Data, Variables>,
  variables: NoInfer<Variables> | null,
  open: () => (result: Result<Data>) => void,
  { refreshMs, cue }: { readonly refreshMs?: number; readonly cue?: string } = {},
): void {
  const client = use(ClientContext);
  const onOpen = useEffectEvent(open);
  useEffect(() => {
    if (!client || variables === null) return undefined;
    let timer: ReturnType<typeof setTimeout> | undefined;
    let stop = (): void => {};
    const start = (): void => {
      const read = onOpen();
      let retryAfterMs: number | undefined;
      const listener: Listener<Data> = {
        next(result) {
          retryAfterMs = retryAfterMsOf(result);
          read(result);
        },
        end(cause) {
          if (cause === 'done') timer = setTimeout(start, retryAfterMs ?? refreshMs ?? RESUBSCRIBE_MS);
        },
      };
      stop = listen(client, operation, variables, listener, refreshMs);
    };
    start();
    return () => {
      stop();
      clearTimeout(timer);
    };
  }, [client, operation, keyOf(variables), refreshMs, cue]);
}

/** The rows of a live view, which the operation is to alias as `batch`. They are in no particular order. */
export function useLiveRows<Row extends { readonly id: string }, Variables>(
  operation: Operation<{ readonly batch: Batch<Row> }, Variables>,
  variables: NoInfer<Variables> | null,
): Answer<readonly Row[]> {
  const [answer, setAnswer] = useAnswer<readonly Row[]>(keyOf(variables));
  useShown(operation, variables);
  useStream(operation, variables, () => {
    const apply = liveRows<Row>();
    return ({ data, errors, warnings }) => {
      const rows = data && apply(data.batch);
      if (rows || !data) setAnswer({ data: rows, errors, warnings });
    };
  });
  return answer;
}
