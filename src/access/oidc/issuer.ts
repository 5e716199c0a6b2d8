import { errors, jwtVerify, type JWTVerifyGetKey } from 'jose';
import * as client from 'openid-client';
import { Agent, fetch } from 'undici';
import type { Clock } from '../../base/clock.js';
import { messageOf, quote } from '../../base/errors.js';
import { Refusal } from '../../base/refusal.js';
import { throttled } from '../../base/throttle.js';
import { claimsOf, expiryOf, type Claims } from '../jwt.js';
import { issuerKeys } from './issuer-keys.js';

export interface IssuerOptions {
  readonly issuerUrl: string;
  readonly clientId: string;
  /** Left out for a public client. */
  readonly clientSecret?: string | undefined;
  /** PEM certificates to trust in place of the system's. */
  readonly ca?: string | undefined;
  readonly scopes?: readonly string[];
  readonly authorizationParameters?: Readonly<Record<string, string>>;
  readonly clock: Clock;
  readonly onFailure: (message: string) => void;
}

export interface Tokens {
  readonly idToken: string;
  /** What the issuer is asked with whether the sign-in still stands: a refresh token, or else the access token. */
  readonly grant: { readonly type: 'refresh_token' | 'access_token'; readonly token: string };
}

/** What ties the issuer's answer to one attempt to sign in. */
export interface Challenge {
  readonly state: string;
  readonly nonce: string;
  readonly verifier: string;
}

interface Discovered {
  readonly configuration: client.Configuration;
  readonly metadata: client.ServerMetadata;
  readonly keys: JWTVerifyGetKey;
}

const TIMEOUT_MS = 10_000;
const RETRY_MS = 2_000;
const LOG_INTERVAL_MS = 10_000;
/** How far the issuer's clock may be ahead of ours. Some issuers set `nbf` to the very second of issue. */
const SKEW_SECONDS = 60;
const MAX_RESPONSE_BYTES = 1024 * 1024;
/** Asked for if the issuer lists them, since some issuers refuse a scope that they do not know. */
const WANTED_SCOPES = ['email', 'profile', 'groups', 'offline_access'];
const NOT_THE_USERS_FAULT = new Set(['invalid_client', 'server_error', 'temporarily_unavailable']);

export function newChallenge(): Challenge {
  return { state: client.randomState(), nonce: client.randomNonce(), verifier: client.randomPKCECodeVerifier() };
}

/** Speaks OpenID Connect with one issuer. While it cannot be reached, calls fail with `UPSTREAM_UNAVAILABLE`. */
export class Issuer {
  private readonly agent: Agent;
  private discovery: Promise<Discovered> | null = null;
  private cancelRetry = (): void => {};
  private logFailure: (message: string) => void;

  constructor(private readonly options: IssuerOptions) {
    this.agent = new Agent({ maxResponseSize: MAX_RESPONSE_BYTES, connect: { ca: options.ca } });
    this.logFailure = throttled(options.clock, LOG_INTERVAL_MS, options.onFailure);
    // A wrong URL shows in the log at once, and not only when someone tries to sign in.
    this.discovered().catch(() => {});
  }

  /** With `silent`, the issuer shows nothing, and answers with an error if it would have to. */
  async authorizationUrl(redirectUrl: URL, { state, nonce, verifier }: Challenge, silent: boolean): Promise<string> {
    const { configuration, metadata } = await this.discovered();
    const { scopes = WANTED_SCOPES.filter((scope) => metadata.scopes_supported?.includes(scope)) } = this.options;
    return client.buildAuthorizationUrl(configuration, {
      ...this.options.authorizationParameters,
      ...(silent && { prompt: 'none' }),
      redirect_uri: redirectUrl.href,
      scope: [...new Set(['openid', ...scopes])].join(' '),
      state,
      nonce,
      code_challenge: await client.calculatePKCECodeChallenge(verifier),
      code_challenge_method: 'S256',
    }).href;
  }

  /** Exchanges the code in `answer`, which is the redirect URL with the issuer's query. */
  async redeem(answer: URL, { state, nonce, verifier }: Challenge): Promise<Tokens> {
    const { configuration } = await this.discovered();
    const checks = { expectedState: state, expectedNonce: nonce, pkceCodeVerifier: verifier };
    const granted = await client.authorizationCodeGrant(configuration, answer, checks).catch((error: unknown) => {
      if (!isRefusal(error)) throw this.unavailable(error);
      throw new Refusal('UNAUTHENTICATED', `The issuer refused the sign-in: ${causeOf(error)}.`);
    });
    const { id_token: idToken = '', refresh_token: refreshToken, access_token: accessToken } = granted;
    const type = refreshToken ? 'refresh_token' : 'access_token';
    return { idToken, grant: { type, token: refreshToken ?? accessToken } };
  }

  /** Asks whether a sign-in still stands. Resolves to its newest tokens, or to null if the issuer does not say so. */
  async confirm(tokens: Tokens): Promise<Tokens | null> {
    const { configuration, metadata } = await this.discovered();
    const { idToken, grant } = tokens;
    const subject = String(claimsOf(idToken).sub);
    try {
      if (grant.type === 'access_token') {
        if (!metadata.userinfo_endpoint) return null;
        await client.fetchUserInfo(configuration, grant.token, subject);
        return tokens;
      }
      const granted = await client.refreshTokenGrant(configuration, grant.token);
      if ((granted.claims()?.sub ?? subject) !== subject) return null;
      return { idToken: granted.id_token ?? idToken, grant: { ...grant, token: granted.refresh_token ?? grant.token } };
    } catch (error) {
      if (isRefusal(error)) return null;
      throw this.unavailable(error);
    }
  }

  /** Does nothing if the issuer has no way to revoke. */
  async revoke({ grant }: Tokens): Promise<void> {
    const { configuration, metadata } = await this.discovered();
    if (!metadata.revocation_endpoint) return;
    await client
      .tokenRevocation(configuration, grant.token, { token_type_hint: grant.type })
      .catch((error: unknown) => {
        throw this.unavailable(error);
      });
  }

  /** Where a browser ends its session at the issuer, if there is such a place. */
  async signOutUrl(returnUrl: URL, idToken: string | null): Promise<string | null> {
    const { configuration, metadata } = await this.discovered();
    if (!metadata.end_session_endpoint) return null;
    const parameters = { post_logout_redirect_uri: returnUrl.href, ...(idToken && { id_token_hint: idToken }) };
    return client.buildEndSessionUrl(configuration, parameters).href;
  }

  /** The claims of a JWT that the issuer has signed for one of `audiences`, and that has not expired. */
  async verify(token: string, audiences: readonly string[]): Promise<Claims> {
    const { keys } = await this.discovered();
    const { issuerUrl: issuer, clock } = this.options;
    const checks = { issuer, audience: [...audiences], requiredClaims: ['exp'], currentDate: new Date(clock.now()) };
    const refusal = (cause: string): Refusal => new Refusal('UNAUTHENTICATED', `The token is not accepted. ${cause}`);
    const { payload } = await jwtVerify(token, keys, { ...checks, clockTolerance: SKEW_SECONDS }).catch(
      (error: unknown) => {
        if (error instanceof Refusal) throw error;
        if (error instanceof errors.JWTExpired) throw refusal('It has expired.');
        if (error instanceof errors.JWTClaimValidationFailed)
          throw refusal(`Its claim ${quote(error.claim)} does not hold.`);
        throw refusal('The issuer has not signed it.');
      },
    );
    // The tolerance is for `nbf` alone: a socket that was admitted after `exp` would be closed at once.
    if (expiryOf(payload) <= clock.now()) throw refusal('It has expired.');
    return payload;
  }

  stop(): Promise<void> {
    this.logFailure = () => {};
    this.cancelRetry();
    return this.agent.destroy();
  }

  /** The issuer's description of itself. A failure is kept for a moment, and the next caller then asks again. */
  private discovered(): Promise<Discovered> {
    return (this.discovery ??= this.discover().catch((error: unknown) => {
      if (!this.agent.destroyed) this.cancelRetry = this.options.clock.after(RETRY_MS, () => (this.discovery = null));
      throw this.unavailable(error);
    }));
  }

  private async discover(): Promise<Discovered> {
    const { issuerUrl, clientId, clientSecret, clock } = this.options;
    const isPlain = new URL(issuerUrl).protocol === 'http:';
    const send = async (url: string, request: object): Promise<Response> => {
      if (!isPlain && !url.startsWith('https:')) throw new Error(`${quote(url)} is not an https URL`);
      return fetch(url, { ...request, dispatcher: this.agent });
    };
    const configuration = await client.discovery(new URL(issuerUrl), clientId, {}, clientAuthOf(clientSecret), {
      [client.customFetch]: send,
      timeout: TIMEOUT_MS / 1000,
      // eslint-disable-next-line @typescript-eslint/no-deprecated -- The configuration allows http only on loopback.
      execute: isPlain ? [client.allowInsecureRequests] : [],
    });
    const metadata = configuration.serverMetadata();
    if (metadata.issuer !== issuerUrl)
      throw new Error(`it calls itself ${quote(metadata.issuer, 200)}, and oidc.issuerUrl has to be just that`);
    if (!metadata.jwks_uri) throw new Error('it publishes no keys');

    const onFailure = (error: unknown): Refusal => this.unavailable(error);
    const keys = issuerKeys({ url: new URL(metadata.jwks_uri), send, timeoutMs: TIMEOUT_MS, clock, onFailure });
    return { configuration, metadata, keys };
  }

  private unavailable(error: unknown): Refusal {
    this.logFailure(`The issuer ${this.options.issuerUrl} cannot be used: ${causeOf(error)}.`);
    const message = "The sign-in service cannot be used at present. The gateway's log has the cause.";
    return new Refusal('UPSTREAM_UNAVAILABLE', message, RETRY_MS);
  }
}

/** The secret goes in the body where it may, since issuers disagree on how it is encoded in a header. */
function clientAuthOf(secret: string | undefined): client.ClientAuth {
  if (secret === undefined) return client.None();
  return (server, ...request) => {
    const inBody = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (inBody ? client.ClientSecretPost : client.ClientSecretBasic)(secret)(server, ...request);
  };
}

/** Whether the issuer said no to this user or grant, as against failing, or saying no to the gateway itself. */
function isRefusal(error: unknown): boolean {
  if (error instanceof client.AuthorizationResponseError) return true;
  if (error instanceof client.WWWAuthenticateChallengeError) return error.cause[0]?.scheme === 'bearer';
  if (error instanceof client.ResponseBodyError)
    return (
      error.error === 'invalid_grant' || ([400, 403].includes(error.status) && !NOT_THE_USERS_FAULT.has(error.error))
    );
  // A bare 401 from the user info endpoint.
  return error instanceof client.ClientError && (error.cause as Partial<Response> | undefined)?.status === 401;
}

/** Only messages are read, since an error's other properties can hold tokens. */
function causeOf(error: unknown): string {
  if (error instanceof client.AuthorizationResponseError || error instanceof client.ResponseBodyError)
    return quote([error.error, error.error_description].filter(Boolean).join(': '), 200);
  const cause = error instanceof Error ? error.cause : undefined;
  if (cause instanceof Error) return `${messageOf(error)} (${causeOf(cause)})`;
  const status = (cause as Partial<Response> | undefined)?.status;
  return typeof status === 'number' ? `${messageOf(error)} (${status})` : messageOf(error);
}
