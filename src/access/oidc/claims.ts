import { quote } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { Refusal } from '../../base/refusal.js';
import type { KubeUser } from '../../kube/reviews.js';
import type { Claims } from '../jwt.js';

/** Each has the meaning and the default of the API server's `--oidc-*` flag of that name. */
export interface ClaimRules {
  readonly issuerUrl: string;
  readonly usernameClaim?: string;
  readonly usernamePrefix?: string;
  readonly groupsClaim?: string;
  readonly groupsPrefix?: string;
  readonly requiredClaims?: Readonly<Record<string, string>>;
}

const RESERVED = 'system:';

/** The user that verified claims stand for. Throws a `Refusal` if they stand for none. */
export function userOf(claims: Claims, rules: ClaimRules): KubeUser {
  for (const [claim, value] of Object.entries(rules.requiredClaims ?? {})) {
    if (claims[claim] !== value) throw refusal(`The claim ${quote(claim)} does not have the required value.`);
  }
  const username = usernameOf(claims, rules);
  if (username.startsWith(RESERVED)) throw refusal(`The name ${quote(username, 40)} is reserved for Kubernetes.`);
  const groups = groupsOf(claims, rules).filter((group) => !group.startsWith(RESERVED));
  // Sorted, since an issuer may list the same groups in another order at each renewal.
  return { username, groups: [...new Set(groups.sort()), 'system:authenticated'] };
}

function usernameOf(claims: Claims, { issuerUrl, usernameClaim = 'sub', usernamePrefix }: ClaimRules): string {
  const name = claims[usernameClaim];
  if (typeof name !== 'string' || name === '')
    throw refusal(`The token has no name in its claim ${quote(usernameClaim)} (oidc.usernameClaim).`);
  const isEmail = usernameClaim === 'email';
  if (isEmail && claims.email_verified !== undefined && claims.email_verified !== true)
    throw refusal('The issuer has not verified your email address.');
  return usernamePrefix === '-' ? name : (usernamePrefix ?? (isEmail ? '' : `${issuerUrl}#`)) + name;
}

function groupsOf(claims: Claims, { groupsClaim, groupsPrefix = '' }: ClaimRules): string[] {
  if (groupsClaim === undefined) return [];
  const listed = claims[groupsClaim];
  // To go on with no groups would show an empty cluster, with nothing to say why.
  if (listed === undefined && isRecord(claims._claim_names) && groupsClaim in claims._claim_names)
    throw refusal('The issuer left your groups out of the token, as it does when there are too many.');
  const groups: unknown[] = [listed ?? []].flat();
  if (!groups.every((group) => typeof group === 'string'))
    throw refusal(`The claim ${quote(groupsClaim)} is neither text nor a list of it (oidc.groupsClaim).`);
  return groups.map((group) => groupsPrefix + group);
}

function refusal(message: string): Refusal {
  return new Refusal('UNAUTHENTICATED', message);
}
