import { createTransport, type SubscriptionClient } from '@graphiql/toolkit';
import { createClient, type Client, type ClientOptions } from 'graphql-ws';
import type { ClosableTransport } from '../sign-in/caller-transport.js';
import { MAX_SILENCE_MS, PROBE_EVERY_MS } from './connection-status.js';

/** GraphiQL prints an error's stack, which for minified code tells the reader nothing. */
class ShownError extends Error {
  constructor(message: string) {
    super(message);
    this.stack = undefined;
  }
}

interface TransportHooks {
  readonly on: Pick<NonNullable<ClientOptions['on']>, 'connected' | 'closed'>;
  onResponse(response: Response): void;
}

/** Queries and mutations over HTTP, and subscriptions over a socket. A failure of either is told in a sentence. */
export function openTransport(
  endpoint: string,
  credentials: Record<string, string>,
  hooks: TransportHooks,
): ClosableTransport {
  const socket = createClient({
    url: endpoint.replace(/^http/, 'ws'),
    // Reconnecting would drop the events in between without a word.
    retryAttempts: 0,
    connectionParams: credentials,
    keepAlive: PROBE_EVERY_MS,
    connectionAckWaitTimeout: 6 * MAX_SILENCE_MS,
    on: hooks.on,
  });
  endWhenSilent(socket);
  const transport = createTransport({
    url: endpoint,
    // The gateway takes a GET only with a header that a page of another site could not have sent.
    headers: { ...credentials, 'apollo-require-preflight': 'true' },
    async fetch(url, request) {
      const response = await fetch(url, request).catch((error: unknown) => {
        throw request?.signal?.aborted ? error : new ShownError(unanswered(error, request));
      });
      hooks.onResponse(response);
      return response;
    },
    enableIncrementalDelivery: false,
    subscriptionClient: withShownErrors(socket),
  });
  return { transport, close: () => void Promise.resolve(socket.dispose()).catch(() => {}) };
}

function unanswered(error: unknown, request: RequestInit | undefined): string {
  const detail = error instanceof Error ? ` (${error.message})` : '';
  const doubt = request?.method === 'POST' ? ' If this was a mutation, it may still have been made.' : '';
  return `The gateway did not answer${detail}.${doubt}`;
}

/** A subscription to a gateway that has frozen would otherwise look like a quiet cluster. */
function endWhenSilent(socket: Client): void {
  let deadline: ReturnType<typeof setTimeout> | undefined;
  socket.on('ping', (received) => {
    if (!received) deadline = setTimeout(() => socket.terminate(), 2 * MAX_SILENCE_MS);
  });
  socket.on('pong', (received) => {
    if (received) clearTimeout(deadline);
  });
  socket.on('closed', () => clearTimeout(deadline));
}

/** A socket fails with one of the browser's events, which prints as `{ "isTrusted": true }`. */
function withShownErrors(socket: Client): SubscriptionClient {
  return {
    iterate(request) {
      const results = socket.iterate(request);
      const next = results.next.bind(results);
      return Object.assign(results, {
        next: () =>
          next().catch((cause: unknown) => {
            // The gateway's own errors come as a list.
            throw Array.isArray(cause) ? (cause as unknown) : new ShownError(endOf(cause));
          }),
      }) as ReturnType<SubscriptionClient['iterate']>;
    },
  };
}

function endOf(cause: unknown): string {
  const { code, reason } = cause as Partial<CloseEvent>;
  // With this code, graphql-ws reports a call of `terminate`.
  if (code === 4499) return 'The gateway has stopped answering, so the subscription has ended. Run it again.';
  if (reason) return `The connection was closed, so the subscription has ended. The reason given is: ${reason}`;
  return 'There is no connection to the gateway, so the subscription has ended. Run it again.';
}
