import { credentialsOf } from './token.js';

/** What the routes under `auth/` answer. */
export interface Answer {
  /** Left out when the gateway could not tell. */
  readonly admitted?: boolean;
  readonly user?: string;
  readonly refusal?: string;
  /** Where single sign-on works, if the gateway has it. */
  readonly signOnUrl?: string;
  /** Where the browser is to go. */
  readonly location?: string;
  readonly ticket?: string;
  readonly renewInMs?: number;
}

export type Page = '' | 'graphiql';

/** Names what this gateway's tabs share, apart from another gateway's on the same host. */
export const SHARED_NAME = `gpugraph sign-in ${new URL('.', location.href).pathname}`;

const TIMEOUT_MS = 30_000;

/** Never fails: an answer that did not come has a `refusal`. The browser's key is read at once. */
export async function ask(route: string, page: Page, token = ''): Promise<Answer> {
  const key = storedKey();
  async function send(): Promise<Answer> {
    const response = await fetch(new URL(`auth/${route}`, location.href), {
      method: 'POST',
      headers: { ...credentialsOf(token), 'content-type': 'application/json' },
      body: JSON.stringify({ page, key }),
      // A renewed cookie has to arrive even if the page is reloaded meanwhile.
      keepalive: true,
      signal: AbortSignal.timeout(TIMEOUT_MS),
    });
    const answer = (await response.json()) as Answer;
    return response.ok ? answer : { refusal: `The gateway answered ${response.status}.`, ...answer };
  }
  // A refresh token may be good for one use, so tabs take turns, and each sends the cookie that the last one got.
  const sent = token === '' && key !== null ? navigator.locks.request(SHARED_NAME, send) : send();
  return sent.catch(() => ({ refusal: 'The gateway cannot be reached.' }));
}

// The cookie is renewed only beside this key. So a copy of the cookie dies with its lease, whatever the issuer can revoke.

export function storedKey(): string | null {
  try {
    return localStorage.getItem(SHARED_NAME);
  } catch {
    return null;
  }
}

/** False if the browser allows the site no storage. */
export function ensureKey(): boolean {
  try {
    localStorage.setItem(SHARED_NAME, storedKey() ?? crypto.randomUUID());
    return true;
  } catch {
    return false;
  }
}

export function dropKey(): void {
  if (storedKey() !== null) localStorage.removeItem(SHARED_NAME);
}

// The fragment stays in this tab while it visits the issuer. It can be long, and no server needs it.

export function leaveFor(url: string): void {
  sessionStorage.setItem(SHARED_NAME, location.hash);
  location.assign(url);
}

/** Puts back the fragment that the tab had when it left for the issuer, and says whether it had left. */
export function comeBack(): boolean {
  const fragment = storedKey() === null ? null : sessionStorage.getItem(SHARED_NAME);
  if (fragment === null) return false;
  sessionStorage.removeItem(SHARED_NAME);
  // A link that was opened in this tab meanwhile has its own.
  if (fragment !== '' && location.hash === '') history.replaceState(null, '', fragment);
  return true;
}
