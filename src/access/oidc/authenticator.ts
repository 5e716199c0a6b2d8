import type { IncomingHttpHeaders } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import { Refusal } from '../../base/refusal.js';
import type { KubeUser } from '../../kube/reviews.js';
import { claimsOf, expiryOf, isForAny } from '../jwt.js';
import { bearerTokenIn, kubernetesAuthenticator, sessionOf, type AccessOptions } from '../kubernetes.js';
import type { Authenticate, Session } from '../session.js';
import { userOf, type ClaimRules } from './claims.js';
import { isSentFrom } from './cookies.js';
import type { Issuer } from './issuer.js';
import type { Leases } from './leases.js';

export interface OidcOptions {
  readonly issuer: Issuer;
  readonly leases: Leases;
  readonly rules: ClaimRules;
  readonly publicUrl: URL;
  /** Those for which the issuer's JWTs are taken as bearer tokens. */
  readonly audiences: readonly string[];
}

/** The issuer's word on a user. */
interface Proof {
  readonly user: KubeUser;
  readonly token: string;
  readonly endsAt: number;
}

/** A timer can be set no further ahead than about 24 days. */
const MAX_TIMER_MS = 86_400_000;

/** Takes the issuer's word for who a caller is, from a cookie or a JWT. Any other token is for the home cluster to judge. */
export function oidcAuthenticator(options: OidcOptions, access: AccessOptions): Authenticate {
  const { issuer, leases, rules, publicUrl, audiences } = options;
  const { clock } = access.fleet;
  const byKubernetes = kubernetesAuthenticator(access);

  /** A session that ends with its proof, unless `replace` has been given a later one for the same user and groups. */
  function sessionOn(first: Proof): { session: Session; replace: (later: Proof | null) => void } {
    let proof = first;
    let onReplaced = (): void => {};
    const { user } = first;
    const inner = sessionOf({ user, token: () => proof.token, isReviewed: false }, access);
    const watch: Session['watch'] = (onLapse) => {
      let cancel = (): void => {};
      const stopInner = inner.watch((cause) => {
        stop();
        onLapse(cause);
      });
      function stop(): void {
        onReplaced = () => {};
        cancel();
        stopInner();
      }
      function awaitEnd(): void {
        cancel();
        cancel = clock.after(Math.max(0, Math.min(proof.endsAt - clock.now(), MAX_TIMER_MS)), () => {
          if (clock.now() < proof.endsAt) {
            awaitEnd();
            return;
          }
          stop();
          onLapse('changed');
        });
      }
      onReplaced = awaitEnd;
      awaitEnd();
      return stop;
    };
    function replace(later: Proof | null): void {
      if (later && later.endsAt <= proof.endsAt) return;
      proof = later && isDeepStrictEqual(later.user, user) ? later : { ...proof, endsAt: 0 };
      onReplaced();
    }
    return { session: { ...inner, watch }, replace };
  }

  function proofOf({ idToken, endsAt }: { idToken: string; endsAt: number }): Proof {
    return { user: userOf(claimsOf(idToken), rules), token: idToken, endsAt };
  }

  async function byCookie(headers: IncomingHttpHeaders): Promise<Session> {
    const lease = isSentFrom(publicUrl.origin, headers) ? await leases.read(headers) : null;
    if (!lease) throw new Refusal('UNAUTHENTICATED', 'Sign in, or send a token as "Authorization: Bearer TOKEN".');
    if (lease.endsAt <= clock.now()) throw new Refusal('UNAUTHENTICATED', 'Your session has ended, or needs renewing.');
    const { session, replace } = sessionOn(proofOf(lease));
    return {
      ...session,
      async extend(text) {
        const ticket = await leases.tickets.open(text);
        if (ticket?.keyDigest !== lease.keyDigest || ticket.startedAt !== lease.startedAt) return;
        try {
          replace(proofOf(ticket));
        } catch {
          // The replica that made the ticket has other rules for claims.
          replace(null);
        }
      },
    };
  }

  return async (authorization, address, headers = {}) => {
    if (authorization === undefined) return byCookie(headers);
    const token = bearerTokenIn(authorization);
    const claimed = claimsOf(token);
    if (claimed.iss !== rules.issuerUrl || !isForAny(claimed, audiences)) return byKubernetes(authorization, address);
    const claims = await issuer.verify(token, audiences);
    return sessionOn({ user: userOf(claims, rules), token, endsAt: expiryOf(claims) }).session;
  };
}
