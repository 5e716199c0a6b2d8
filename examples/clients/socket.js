// The socket for subscriptions. It runs in a browser as it is.
import { createClient } from 'graphql-ws';

/** `getToken` is asked each time, so that a renewed token is used. Without `--auth kubernetes`, leave it out. */
export function credentials(getToken) {
  const token = getToken?.();
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** A socket that reconnects for as long as it is wanted. `onConnection` hears whether it is up. */
export function createSocket({ url, getToken, onConnection, pingMs = 10_000 }) {
  let pongDeadline;
  const socket = createClient({
    url: url.replace(/^http/, 'ws'),
    connectionParams: () => credentials(getToken),
    // By default it gives up after five tries, and at once when a connection is refused.
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait(retries) {
      const ms = Math.min(250 * 2 ** retries, 5_000) * (1 + Math.random());
      return new Promise((resolve) => setTimeout(resolve, ms));
    },
    // A dead connection looks like a quiet cluster, unless it is asked.
    keepAlive: pingMs,
    on: {
      ping(received) {
        if (!received) pongDeadline = setTimeout(() => socket.terminate(), pingMs);
      },
      pong(received) {
        if (received) clearTimeout(pongDeadline);
      },
      connected: () => onConnection?.(true),
      closed() {
        clearTimeout(pongDeadline);
        onConnection?.(false);
      },
    },
  });
  return socket;
}
