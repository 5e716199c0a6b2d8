import { quote } from '../base/errors.js';
import { isRecord } from '../base/json.js';

export type Claims = Readonly<Record<string, unknown>>;

/** What a token says of itself, unverified. One that is no JWT has no claims. */
export function claimsOf(token: string): Claims {
  try {
    const claims: unknown = JSON.parse(Buffer.from(token.split('.')[1] ?? '', 'base64url').toString());
    return isRecord(claims) ? claims : {};
  } catch {
    return {};
  }
}

export function isForAny({ aud }: Claims, audiences: readonly string[]): boolean {
  return [aud].flat().some((audience) => typeof audience === 'string' && audiences.includes(audience));
}

/** In milliseconds. A token that does not say has expired. */
export function expiryOf({ exp }: Claims): number {
  return typeof exp === 'number' ? exp * 1000 : 0;
}

/** Why a cluster may have refused a token, as far as the token itself shows. */
export function whyRefused(claims: Claims, now: number): string {
  if (claims.exp !== undefined && expiryOf(claims) <= now) return 'The token is not accepted. It has expired.';
  if (claims.aud === undefined) return 'The token is not accepted.';
  const audience = quote([claims.aud].flat().join(', '), 40);
  return `The token is not accepted. Its audience, ${audience}, is the wrong one, or it is revoked.`;
}
