import { createClient } from 'graphql-ws';
import { WebSocket } from 'ws';
import type { Clock } from '../kube/clock.js';
import { refusalOf, silence } from './failures.js';
import { MAX_ANSWER_BYTES } from './wire.js';

const PING_INTERVAL_MS = 10_000;

export interface SubscriptionTarget {
  /** The http or https one. */
  readonly url: string;
  readonly headers: Record<string, string>;
  readonly query: string;
  readonly clock: Clock;
  readonly timeoutMs: number;
}

/**
 * One subscription on a socket of its own, until `signal` aborts, which `onLost` must see to. It resolves when the
 * handshake is over, however that went.
 */
export function openSubscription(
  { url, headers, query, clock, timeoutMs }: SubscriptionTarget,
  { onNext, onLost }: { onNext: (result: unknown) => void; onLost: (cause: unknown) => void },
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return Promise.resolve();
  return new Promise((handshakeOver) => {
    const awaitAnswer = (): (() => void) => clock.after(timeoutMs, () => onLost(silence(timeoutMs)));
    let stopWaiting = awaitAnswer();
    const heard = (): void => {
      stopWaiting();
      handshakeOver();
    };
    signal.addEventListener('abort', heard);

    class AgentSocket extends WebSocket {
      constructor(address: string, protocol: string) {
        super(address, protocol, { headers, maxPayload: MAX_ANSWER_BYTES, perMessageDeflate: false });
        // graphql-ws would pass on neither an error's code nor the reason for a refusal.
        this.on('error', onLost).on('unexpected-response', (_, response) => {
          const refuse = (body: unknown = ''): void => onLost(refusalOf(response.statusCode ?? 0, String(body)));
          response.once('data', refuse).once('close', refuse).on('error', onLost);
        });
        if (signal.aborted) this.terminate();
        else signal.addEventListener('abort', () => this.terminate());
      }
    }

    createClient({
      url: url.replace(/^http/i, 'ws'),
      webSocketImpl: AgentSocket,
      retryAttempts: 0,
      keepAlive: PING_INTERVAL_MS,
      on: {
        connected: heard,
        ping(received) {
          if (!received && !signal.aborted) stopWaiting = awaitAnswer();
        },
        pong(received) {
          if (received) heard();
        },
      },
    }).subscribe({ query }, { next: onNext, error: onLost, complete: () => onLost(null) });
  });
}
