// A token is a cluster credential. It is kept in memory alone, and never put in a URL or in storage.

const ASKING = 'gpugraph: token?';
const ANSWER_WAIT_MS = 1_000;

/** For HTTP headers and for `connection_init` alike. */
export function credentialsOf(token: string): Record<string, string> {
  return token ? { authorization: `Bearer ${token}` } : {};
}

/** Gives the token to the pages of this origin that this one opens. Returns the way to stop. */
export function lendToken(token: string): () => void {
  function answer({ origin, data, ports: [port] }: MessageEvent): void {
    if (origin === location.origin && data === ASKING) port?.postMessage(token);
  }
  addEventListener('message', answer);
  return () => removeEventListener('message', answer);
}

/** The token of the dashboard that opened this page, or none. */
export function borrowToken(): Promise<string> {
  const opener = window.opener as Window | null;
  if (!opener) return Promise.resolve('');
  const { port1, port2 } = new MessageChannel();
  return new Promise((resolve) => {
    port1.onmessage = ({ data }) => resolve(typeof data === 'string' ? data : '');
    setTimeout(() => resolve(''), ANSWER_WAIT_MS);
    opener.postMessage(ASKING, location.origin, [port2]);
  });
}
