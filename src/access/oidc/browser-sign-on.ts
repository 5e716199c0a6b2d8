import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { LRUCache } from 'lru-cache';
import type { Clock } from '../../base/clock.js';
import { Refusal } from '../../base/refusal.js';
import { claimsOf, expiryOf } from '../jwt.js';
import { RateLimit } from '../rate-limit.js';
import type { Outcome, SignOn, Visit } from '../sign-on.js';
import { userOf, type ClaimRules } from './claims.js';
import { isSentFrom, SplitCookie } from './cookies.js';
import { newChallenge, type Challenge, type Issuer, type Tokens } from './issuer.js';
import type { Lease, LeaseOptions, Leases, SignIn } from './leases.js';
import { Seal } from './seal.js';

export interface SignOnOptions extends LeaseOptions {
  readonly issuer: Issuer;
  readonly leases: Leases;
  readonly rules: ClaimRules;
  readonly leaseMs: number;
  readonly maxSessionMs: number;
  readonly issuerSignOut: 'client-id' | 'id-token' | 'off';
  readonly clock: Clock;
  readonly onEvent: (event: 'Signed in.' | 'Signed out.', user: string) => void;
}

/** A visit to the issuer, kept in a cookie of its own until the browser is back. */
interface Attempt extends Challenge, Pick<Visit, 'page'>, Pick<SignIn, 'keyDigest'> {
  readonly endsAt: number;
  /** Set when it goes on with an earlier sign-in, whose age still counts. */
  readonly startedAt?: number | undefined;
}

const ATTEMPT_MS = 600_000;
/**
 * How long a renewal is kept, for a browser that lost the answer and whose refresh token has been used up. A failure is kept
 * too, so that an issuer in trouble is asked no more often.
 */
const RENEWAL_KEPT_MS = 10_000;
const MAX_RENEWALS = 1_000;
const RETRY_MS = 5_000;

/**
 * The code flow, and the leases that follow it. Only `renew` uses a refresh token, and a browser's tabs call it one at a
 * time, so a token that rotates is used once however many requests, tabs and replicas there are.
 */
export class BrowserSignOn implements SignOn {
  readonly publicUrl: string;
  private readonly callbackUrl: URL;
  private readonly attempts: Seal<Attempt>;
  private readonly codesByAddress: RateLimit;
  /** A cookie and its key can be shown again after sign-out, and each showing would be a call to the issuer. */
  private readonly signOutsByKey: RateLimit;
  /** By the digest of the token that was used. */
  private readonly renewals = new LRUCache<string, { at: number; lease: Promise<Lease | null> }>({ max: MAX_RENEWALS });

  constructor(private readonly options: SignOnOptions) {
    this.publicUrl = options.publicUrl.href;
    this.callbackUrl = new URL('auth/callback', options.publicUrl);
    this.attempts = new Seal(options.secrets, `attempt ${options.realm}`);
    this.codesByAddress = new RateLimit(options.clock, 50, 1_000);
    this.signOutsByKey = new RateLimit(options.clock, 0.1, 3);
  }

  isOwnPage(headers: IncomingHttpHeaders): boolean {
    return isSentFrom(this.callbackUrl.origin, headers);
  }

  async begin({ key, page }: Visit, startedAt?: number): Promise<Outcome> {
    const { issuer, clock } = this.options;
    const attempt = { ...newChallenge(), page, keyDigest: digestOf(key), startedAt, endsAt: clock.now() + ATTEMPT_MS };
    return {
      location: await issuer.authorizationUrl(this.callbackUrl, attempt, startedAt !== undefined),
      cookies: this.cookieOf(attempt.state).write(await this.attempts.close(attempt), ATTEMPT_MS),
    };
  }

  async finish(query: URLSearchParams, headers: IncomingHttpHeaders, address: string): Promise<Outcome> {
    const { issuer, clock, onEvent } = this.options;
    const cookie = this.cookieOf(query.get('state') ?? '');
    const attempt = await this.attempts.open(cookie.read(headers));
    if (!attempt || attempt.endsAt <= clock.now())
      throw new Refusal('UNAUTHENTICATED', 'This sign-in was not begun in this browser, is used up, or took too long.');
    if (!this.codesByAddress.take(address)) throw new Refusal('LIMIT_EXCEEDED', 'There are too many sign-ins.', 1_000);

    const { page, keyDigest, startedAt } = attempt;
    const back = { location: this.publicUrl + page, cookies: cookie.clear() };
    // The issuer would have had to ask something, so the page offers its Sign in button.
    if (startedAt !== undefined && query.has('error')) return back;
    const tokens = await issuer.redeem(new URL(`?${query.toString()}`, this.callbackUrl), attempt);
    const lease = this.leaseOf({ keyDigest, startedAt: startedAt ?? clock.now() }, tokens);
    const [user, cookies] = [this.nameIn(lease), await this.cookiesOf(lease)];
    onEvent('Signed in.', user);
    return { ...back, cookies: [...back.cookies, ...cookies] };
  }

  async renew(visit: Visit): Promise<Outcome> {
    const { leases, clock, maxSessionMs } = this.options;
    const signedOut = { cookies: leases.clear() };
    const held = await this.heldBy(visit);
    if (!held) return signedOut;
    if (clock.now() >= held.startedAt + maxSessionMs)
      return { ...signedOut, refusal: 'Your session has reached its time limit.' };
    try {
      if (clock.now() < held.renewAt) return await this.outcomeOf(held, []);
      const lease = await this.renewedOnce(held);
      if (lease) return await this.outcomeOf(lease, await this.cookiesOf(lease));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === 'UNAUTHENTICATED') return { ...signedOut, refusal: error.message };
      // The issuer is down, and the lease that it gave still holds.
      const renewAt = Math.min(clock.now() + RETRY_MS, held.endsAt);
      if (clock.now() < held.endsAt) return this.outcomeOf({ ...held, renewAt }, []);
      throw error;
    }
    // The tokens are spent, but the issuer may still know the browser.
    const resumed = await this.begin(visit, held.startedAt);
    return { ...resumed, cookies: [...signedOut.cookies, ...resumed.cookies] };
  }

  async end(visit: Visit): Promise<Outcome> {
    const { issuer, leases, issuerSignOut, publicUrl, onEvent } = this.options;
    const [cookies, held] = [leases.clear(), await this.heldBy(visit)];
    if (!held || !this.signOutsByKey.take(held.keyDigest)) return { cookies };
    onEvent('Signed out.', this.nameIn(held));
    // A failure has been logged. The browser drops its key all the same, so the cookie is never renewed.
    await issuer.revoke(held).catch(() => {});
    const hint = issuerSignOut === 'id-token' ? held.idToken : null;
    const location = issuerSignOut === 'off' ? null : await issuer.signOutUrl(publicUrl, hint).catch(() => null);
    return { cookies, ...(location && { location }) };
  }

  private async heldBy({ headers, key }: Visit): Promise<Lease | null> {
    const lease = await this.options.leases.read(headers);
    return lease?.keyDigest === digestOf(key) ? lease : null;
  }

  private renewedOnce(held: Lease): Promise<Lease | null> {
    const [id, now] = [digestOf(`${held.grant.token} ${held.renewAt}`), this.options.clock.now()];
    const known = this.renewals.get(id);
    if (known && now - known.at < RENEWAL_KEPT_MS) return known.lease;
    const lease = this.renewed(held);
    this.renewals.set(id, { at: now, lease });
    return lease;
  }

  /** Null if the issuer refuses, or gives no new ID token for one that is about to expire. */
  private async renewed(held: Lease): Promise<Lease | null> {
    const { issuer, clock, leaseMs } = this.options;
    const tokens = await issuer.confirm(held);
    const isExpiring = expiryOf(claimsOf(held.idToken)) - clock.now() < leaseMs / 10;
    return !tokens || (isExpiring && tokens.idToken === held.idToken) ? null : this.leaseOf(held, tokens);
  }

  private leaseOf({ keyDigest, startedAt }: SignIn, { idToken, grant }: Tokens): Lease {
    const { clock, leaseMs, maxSessionMs } = this.options;
    const [now, limit] = [clock.now(), startedAt + maxSessionMs];
    const expiry = expiryOf(claimsOf(idToken));
    // A lease that has ended already would send the page straight back to the issuer, again and again.
    if (expiry <= now)
      throw new Refusal(
        'UNAUTHENTICATED',
        "The issuer's ID token has expired already. Its clock, or the gateway's, may be wrong.",
      );
    const endsAt = Math.min(now + leaseMs, expiry, limit);
    // Half of the lease is left for a tab whose timers are slowed, or an issuer that is briefly down.
    return { keyDigest, startedAt, idToken, grant, endsAt, renewAt: endsAt === limit ? limit : (now + endsAt) / 2 };
  }

  private async outcomeOf(lease: Lease, cookies: readonly string[]): Promise<Outcome> {
    const { keyDigest, startedAt, idToken, endsAt, renewAt } = lease;
    const { leases, clock } = this.options;
    const ticket = await leases.tickets.close({ keyDigest, startedAt, idToken, endsAt });
    return { cookies, lease: { user: this.nameIn(lease), ticket, renewInMs: Math.ceil(renewAt - clock.now()) } };
  }

  private cookiesOf(lease: Lease): Promise<string[]> {
    const { leases, clock, maxSessionMs, leaseMs } = this.options;
    // The cookie outlasts the session a little, so that the page can be told why it has ended.
    return leases.write(lease, lease.startedAt + maxSessionMs + leaseMs - clock.now());
  }

  private nameIn({ idToken }: Lease): string {
    return userOf(claimsOf(idToken), this.options.rules).username;
  }

  /** One for each attempt, so that two tabs can sign in at once. It is lax, since the issuer's site sends the browser back. */
  private cookieOf(state: string): SplitCookie {
    const name = `gpugraph-attempt-${digestOf(state).slice(0, 8)}`;
    return new SplitCookie({ name, scope: this.callbackUrl, sameSite: 'lax', maxBytes: 1_000 });
  }
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url');
}
