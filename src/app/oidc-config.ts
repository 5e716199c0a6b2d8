import { z } from 'zod';
import { InputError } from '../base/errors.js';
import { isConfidential } from '../base/loopback.js';
import { httpUrl, integer, listOf, mapping, oneOf, text } from './config-values.js';

/** Codes, tokens and cookies travel to these URLs. */
const secureUrl = httpUrl.refine(
  (input) => {
    const url = new URL(input);
    return isConfidential(url) && url.search + url.hash === '';
  },
  { error: 'must be an https URL with no query or fragment. Only loopback may have http' },
);

const textByName = z.record(z.string(), z.string({ error: 'must be text, in quotes if need be' }), {
  error: 'must map names to values',
});

/** The keys under `oidc`. docs/sign-on.md describes them. */
export const oidc = mapping({
  issuerUrl: secureUrl,
  publicUrl: secureUrl,
  clientId: text,
  clientSecretFile: text,
  cookieSecretFile: text,
  caFile: text,
  scopes: listOf(text),
  authorizationParameters: textByName,
  audiences: listOf(text),
  usernameClaim: text,
  usernamePrefix: text,
  groupsClaim: text,
  groupsPrefix: text,
  requiredClaims: textByName,
  leaseMs: integer(1_000, 900_000),
  maxSessionMs: integer(1_000, 30 * 86_400_000),
  // Node takes 16 KiB of headers in all.
  maxCookieBytes: integer(1_000, 12_000),
  issuerSignOut: oneOf(['client-id', 'id-token', 'off']),
});

type Keys = z.output<typeof oidc>;

const REQUIRED = ['issuerUrl', 'publicUrl', 'clientId', 'cookieSecretFile'] as const;

export type OidcConfig = Keys & Required<Pick<Keys, (typeof REQUIRED)[number]>>;

/** Throws an `InputError` that names each key that is missing. */
export function completeOidc(keys: Keys = {}): OidcConfig {
  const missing = REQUIRED.filter((key) => keys[key] === undefined).map((key) => `oidc.${key}`);
  if (missing.length > 0) throw new InputError(`--auth oidc needs ${missing.join(', ')} in the configuration file.`);
  for (const key of ['usernamePrefix', 'groupsPrefix'] as const) {
    if (keys[key]?.startsWith('system:'))
      throw new InputError(`oidc.${key} must not start with "system:", which is reserved for Kubernetes.`);
  }
  return keys as OidcConfig;
}
