import type { IncomingHttpHeaders } from 'node:http';
import { parseCookie, stringifySetCookie, type SerializeOptions } from 'cookie';
import { Refusal } from '../../base/refusal.js';

/** A browser keeps 4,096 bytes of a cookie, its name included. */
const PART_BYTES = 4_000;

export interface CookieOptions {
  readonly name: string;
  /** The cookie is sent to this URL and to those under it. */
  readonly scope: URL;
  readonly sameSite: 'strict' | 'lax';
  readonly maxBytes: number;
}

/** An HttpOnly cookie whose value is split into as many numbered parts as it needs. */
export class SplitCookie {
  private readonly names: readonly string[];
  private readonly attributes: SerializeOptions;

  constructor(private readonly options: CookieOptions) {
    const { name, scope, sameSite, maxBytes } = options;
    const [secure, path] = [scope.protocol === 'https:', scope.pathname];
    // A sibling domain cannot set a `__Host-` cookie, but such a cookie has to be sent to every path.
    const prefix = secure ? (path === '/' ? '__Host-' : '__Secure-') : '';
    this.names = Array.from({ length: Math.ceil(maxBytes / PART_BYTES) }, (_, i) => `${prefix}${name}.${i}`);
    this.attributes = { httpOnly: true, secure, path, sameSite };
  }

  /** Empty if the request has none. */
  read({ cookie = '' }: IncomingHttpHeaders): string {
    const cookies = parseCookie(cookie);
    return this.names.map((name) => cookies[name] ?? '').join('');
  }

  /** The `Set-Cookie` values, which also remove the parts that are not needed. Throws a `Refusal` past `maxBytes`. */
  write(value: string, lifeMs: number): string[] {
    const { maxBytes } = this.options;
    if (value.length > maxBytes) {
      const message = `Your sign-in needs a cookie of ${value.length} bytes, and the limit is ${maxBytes} (oidc.maxCookieBytes). Have the issuer put fewer groups in the token.`;
      throw new Refusal('UNAUTHENTICATED', message);
    }
    return this.names.map((name, i) => {
      const part = value.slice(i * PART_BYTES, (i + 1) * PART_BYTES);
      return stringifySetCookie(name, part, { ...this.attributes, maxAge: part ? Math.ceil(lifeMs / 1000) : 0 });
    });
  }

  clear(): string[] {
    return this.write('', 0);
  }
}

/**
 * Whether a browser vouches that a page of `origin` sent a request. It sends `Origin` with a POST or a socket, and
 * `Sec-Fetch-Site` with any HTTP request. SameSite alone would let in a sibling domain, or another port.
 */
export function isSentFrom(origin: string, headers: IncomingHttpHeaders): boolean {
  const site = headers['sec-fetch-site'];
  if (site !== undefined && site !== 'same-origin') return false;
  return headers.origin === undefined ? site !== undefined : headers.origin === origin;
}
