import type { IncomingHttpHeaders } from 'node:http';
import { SplitCookie } from './cookies.js';
import type { Tokens } from './issuer.js';
import { Seal, type Secrets } from './seal.js';

/** What stays the same from a sign-in to its end. */
export interface SignIn {
  /** The digest of the browser's key. */
  readonly keyDigest: string;
  readonly startedAt: number;
}

/** A few minutes for which the issuer's word holds. It is all that there is of a session, and the browser keeps it. */
export interface Lease extends SignIn, Tokens {
  readonly renewAt: number;
  readonly endsAt: number;
}

/** What an open socket needs of a later lease. */
export type Ticket = Pick<Lease, 'keyDigest' | 'startedAt' | 'idToken' | 'endsAt'>;

export interface LeaseOptions {
  readonly publicUrl: URL;
  readonly secrets: Secrets;
  /** Names the installation, so that another with the same secret opens none of ours. */
  readonly realm: string;
  readonly maxCookieBytes: number;
}

/** Hands leases to browsers, as cookies and as tickets, and reads them back. A page can read neither. */
export class Leases {
  readonly tickets: Seal<Ticket>;
  private readonly seal: Seal<Lease>;
  private readonly cookie: SplitCookie;

  constructor({ publicUrl, secrets, realm, maxCookieBytes }: LeaseOptions) {
    this.tickets = new Seal(secrets, `ticket ${realm}`);
    this.seal = new Seal(secrets, `lease ${realm}`);
    this.cookie = new SplitCookie({ name: 'gpugraph', scope: publicUrl, sameSite: 'strict', maxBytes: maxCookieBytes });
  }

  /** The request's lease, which may have ended. */
  async read(headers: IncomingHttpHeaders): Promise<Lease | null> {
    const lease = await this.seal.open(this.cookie.read(headers));
    return lease && withPayload(lease, (text) => Buffer.from(text, 'latin1').toString('base64url'));
  }

  async write(lease: Lease, lifeMs: number): Promise<string[]> {
    // Groups compress several times better as text than as base64.
    const plain = withPayload(lease, (payload) => Buffer.from(payload, 'base64url').toString('latin1'));
    return this.cookie.write(await this.seal.close(plain), lifeMs);
  }

  clear(): string[] {
    return this.cookie.clear();
  }
}

/** Changes what lies between the first and the last dot of the ID token. */
function withPayload(lease: Lease, change: (payload: string) => string): Lease {
  return { ...lease, idToken: lease.idToken.replace(/(?<=\.).*(?=\.)/s, change) };
}
