import type { DocumentTypeDecoration } from '@graphql-typed-document-node/core';
import type { Client } from 'graphql-ws';

/** How the warning of a gateway without Prometheus begins. */
export const NO_USAGE = 'Usage and history are not known';

/** A generated document: its text, and the types of its result and variables. */
export type Operation<Data, Variables> = DocumentTypeDecoration<Data, Variables> & { toString(): string };

export interface Failure {
  readonly message: string;
  readonly extensions?: { readonly code?: unknown; readonly retryAfterMs?: number };
}

/** There can be both data and errors, as when Prometheus is down and the inventory answers. */
export interface Result<Data> {
  readonly data: Data | null;
  readonly errors: readonly Failure[];
  readonly staleClusters?: readonly string[] | undefined;
  readonly staleFeatures?: readonly { readonly cluster: string; readonly name: string }[] | undefined;
  /** Sentences about an answer that is right but may mislead, as when a filter's value matches nothing that exists. */
  readonly warnings?: readonly string[] | undefined;
}

export interface Listener<Data> {
  next(result: Result<Data>): void;
  /** The gateway has ended the operation, or the socket has closed under it. */
  end(cause: 'done' | 'disconnected'): void;
}

/** How long the gateway has asked to be left alone, if that is why a result has no data. */
export function retryAfterMsOf({ data, errors }: Result<unknown>): number | undefined {
  return data === null ? errors[0]?.extensions?.retryAfterMs : undefined;
}

/**
 * Runs an operation of any kind, and returns the way to stop it. Nothing is heard after that. With `refreshMs`, the gateway
 * runs a query again that often, and sends each answer that differs.
 */
export function listen<Data, Variables>(
  client: Client,
  operation: Operation<Data, Variables>,
  variables: Variables,
  listener: Listener<Data>,
  refreshMs?: number,
): () => void {
  let stopped = false;
  const stop = client.subscribe<Data, Omit<Result<Data>, 'data' | 'errors'>>(
    {
      query: operation.toString(),
      variables: variables as Record<string, unknown>,
      ...(refreshMs && { extensions: { refreshMs } }),
    },
    {
      next({ data, errors = [], extensions }) {
        // The charts and the map say this themselves, and other panels stand without the use.
        const warnings = extensions?.warnings?.filter((it) => !it.startsWith(NO_USAGE));
        if (!stopped) listener.next({ ...extensions, warnings, data: data ?? null, errors });
      },
      error(cause) {
        if (stopped) return;
        if (Array.isArray(cause)) listener.next({ data: null, errors: cause as Failure[] });
        listener.end(Array.isArray(cause) ? 'done' : 'disconnected');
      },
      complete() {
        if (!stopped) listener.end('done');
      },
    },
  );
  return () => {
    stopped = true;
    stop();
  };
}

/** A query or mutation. It resolves to null when the socket closes before the answer. */
export function request<Data, Variables>(
  client: Client,
  operation: Operation<Data, Variables>,
  variables: Variables,
): Promise<Result<Data> | null> {
  return new Promise((resolve) => listen(client, operation, variables, { next: resolve, end: () => resolve(null) }));
}
