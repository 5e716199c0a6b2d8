// urql: queries and mutations over HTTP, and subscriptions over a WebSocket.
// npm install @urql/core graphql graphql-ws
import { Client, createRequest, fetchExchange, mapExchange, subscriptionExchange } from '@urql/core';
import { applyBatch, EMPTY_VIEW } from './live-view.js';
import { createSocket, credentials } from './socket.js';

/** `onStale` hears, with each answer over HTTP, which clusters are not live, and which features are stale. */
export function connect({ url, getToken, onStale, ...socketOptions }) {
  const socket = createSocket({ url, getToken, ...socketOptions });
  const client = new Client({
    url,
    fetchOptions: () => ({ headers: credentials(getToken) }),
    // The gateway refuses a GET that any web page could have sent.
    preferGetMethod: false,
    // There is no cacheExchange: the cluster changes all the time, and the gateway answers from memory.
    exchanges: [
      subscriptionExchange({
        forwardSubscription: (request) => ({
          subscribe: (sink) => ({ unsubscribe: socket.subscribe(request, withOwnErrors(sink)) }),
        }),
      }),
      mapExchange({
        onResult({ data, extensions }) {
          if (data) onStale?.(extensions?.staleClusters ?? [], extensions?.staleFeatures ?? []);
        },
      }),
      fetchExchange,
    ],
  });
  return { client, close: () => socket.dispose() };
}

/** urql repeats a subscription's last errors with every later result that does not list its own. */
function withOwnErrors(sink) {
  let failed = false;
  return {
    ...sink,
    next(result) {
      sink.next(failed ? { errors: [], ...result } : result);
      failed = result.errors !== undefined;
    },
  };
}

export async function query(client, document, variables) {
  const { data, error } = await client.query(document, variables);
  if (error) throw error;
  return data;
}

let views = 0;

/** Follows a live view, given as text or as a generated document. Returns the way to stop. */
export function watch(client, document, variables, { onView, onError }) {
  let view = EMPTY_VIEW;
  // Requests with one key are shared, and whoever joined late would miss the opening state.
  const request = { ...createRequest(document, variables), key: ++views };
  const { unsubscribe } = client.executeSubscription(request).subscribe(({ data, error }) => {
    // A subscription has one root field.
    if (data) onView((view = applyBatch(view, Object.values(data)[0])));
    if (error) onError(error);
  });
  return unsubscribe;
}
