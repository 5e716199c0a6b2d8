import { CloseCode, createClient, type Client } from 'graphql-ws';
import type { SignIn } from '../../sign-in/sign-in.js';
import { credentialsOf } from '../../sign-in/token.js';

export type Connection =
  /** Nothing that was read before may be shown: the page has just opened, or the caller's rights have changed. */
  | { readonly phase: 'opening' }
  | { readonly phase: 'open'; readonly client: Client }
  /** `heardAt` is null when the gateway has never answered, and `reason` is empty when it gave none. */
  | { readonly phase: 'lost'; readonly heardAt: number | null; readonly reason: string };

const PING_EVERY_MS = 5_000;
/** A path that drops packets closes nothing, so silence has to count as a loss. */
const MAX_SILENCE_MS = 10_000;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 5_000;

/**
 * Keeps one socket open until it is refused, and returns the way to stop. Each socket has a client of its own that never retries,
 * so that no mutation is sent twice and no stream goes on over a gap without its reader knowing.
 */
export function keepConnected(url: string, signIn: SignIn, report: (connection: Connection) => void): () => void {
  let heardAt: number | null = null;
  let retryMs = FIRST_RETRY_MS;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let hangUp = (): void => {};

  function after(ms: number, run: () => void): void {
    clearTimeout(timer);
    timer = setTimeout(run, ms);
  }

  function open(): void {
    let admitted = false;
    let ended = false;
    const expectAnswer = (): void => after(MAX_SILENCE_MS, () => end(null));
    const client = createClient({
      url,
      connectionParams: credentialsOf(signIn.current().token),
      lazy: false,
      retryAttempts: 0,
      keepAlive: PING_EVERY_MS,
      onNonLazyError: end,
      on: {
        connected(socket) {
          signIn.keepOpen(socket);
          [admitted, retryMs] = [true, FIRST_RETRY_MS];
          if (!ended) report({ phase: 'open', client });
        },
        ping(received) {
          if (!received && !ended) expectAnswer();
        },
        message() {
          if (ended) return;
          heardAt = Date.now();
          clearTimeout(timer);
        },
        closed: end,
      },
    });
    expectAnswer();

    hangUp = () => {
      ended = true;
      clearTimeout(timer);
      client.terminate();
      // It rejects when the socket never opened, which has been reported already.
      Promise.resolve(client.dispose()).catch(() => {});
    };

    function end(cause: unknown): void {
      if (ended) return;
      hangUp();
      const { code, reason } = cause instanceof CloseEvent ? cause : { code: null, reason: '' };
      if (code !== CloseCode.Forbidden) {
        report({ phase: 'lost', heardAt, reason });
        // The spread keeps the pages of a restarted gateway from all coming back at once.
        after(advisedMsIn(reason) + retryMs * (0.5 + Math.random() / 2), open);
        retryMs = Math.min(retryMs * 2, MAX_RETRY_MS);
      } else if (admitted) {
        heardAt = null;
        report({ phase: 'opening' });
        open();
      } else {
        signIn.doubt(reason);
      }
    }
  }

  report({ phase: 'opening' });
  open();
  return () => hangUp();
}

/** A close frame has room only for a sentence, so a busy gateway says there when to come back. */
function advisedMsIn(reason: string): number {
  return 1000 * Number(/Try again in (\d{1,3}) s/.exec(reason)?.[1] ?? 0);
}
