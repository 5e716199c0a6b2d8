import { createRemoteJWKSet, customFetch, errors, type FetchImplementation, type JWTVerifyGetKey } from 'jose';
import type { Clock } from '../../base/clock.js';

export interface KeyOptions {
  readonly url: URL;
  readonly send: FetchImplementation;
  readonly timeoutMs: number;
  readonly clock: Clock;
  /** Told of each fetch that fails. Gives the error for the callers who needed it. */
  readonly onFailure: (error: unknown) => Error;
}

/** Anyone can send a token with an unknown key, so this is all that keeps them from flooding the issuer. */
const MIN_FETCH_INTERVAL_MS = 5_000;
/** A key that the issuer has withdrawn is trusted for this long. */
const MAX_AGE_MS = 600_000;

/** The keys that an issuer publishes. While they cannot be fetched the last ones hold, as they do in the API server. */
export function issuerKeys({ url, send, timeoutMs, clock, onFailure }: KeyOptions): JWTVerifyGetKey {
  // Left to itself, jose drops old keys when a fetch fails, and then fetches again for every token.
  const never = { cacheMaxAge: Infinity, cooldownDuration: Infinity };
  const published = createRemoteJWKSet(url, { ...never, [customFetch]: send, timeoutDuration: timeoutMs });
  let latest = { at: -Infinity, done: Promise.resolve() };
  let fetchedAt = -Infinity;
  let isFailing = false;

  async function fetchNow(): Promise<void> {
    try {
      await published.reload();
      [fetchedAt, isFailing] = [clock.now(), false];
    } catch (error) {
      isFailing = true;
      throw onFailure(error);
    }
  }

  function refetch(): Promise<void> {
    if (clock.now() - latest.at >= MIN_FETCH_INTERVAL_MS) latest = { at: clock.now(), done: fetchNow() };
    return latest.done;
  }

  return async (header, token) => {
    if (fetchedAt === -Infinity) await refetch();
    else if (clock.now() - fetchedAt >= MAX_AGE_MS) {
      const fetching = refetch().catch(() => {});
      // An issuer that hangs would otherwise hold up every request.
      if (!isFailing) await fetching;
    }
    return published(header, token).catch(async (error: unknown) => {
      if (!(error instanceof errors.JWKSNoMatchingKey)) throw error;
      await refetch();
      return published(header, token);
    });
  };
}
