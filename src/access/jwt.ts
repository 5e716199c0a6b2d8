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

function audiencesOf({ aud }: Claims): string[] {
  return [aud].flat().filter((audience) => typeof audience === 'string');
}

export function isForAny(claims: Claims, audiences: readonly string[]): boolean {
  return audiencesOf(claims).some((audience) => audiences.includes(audience));
}

/** In milliseconds. A token that does not say has expired. */
export function expiryOf({ exp }: Claims): number {
  return typeof exp === 'number' ? exp * 1000 : 0;
}

/** Why a cluster may have refused a token, as far as the token itself shows. */
export function whyRefused(claims: Claims, now: number): string {
  if (claims.exp !== undefined && expiryOf(claims) <= now) return 'The token is not accepted. It has expired.';
  const audience = audiencesOf(claims).join(', ');
  if (audience === '') return 'The token is not accepted.';
  return `The token is not accepted. Its audience, ${quote(audience, 40)}, is the wrong one, or it is revoked.`;
}
