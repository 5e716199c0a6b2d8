import { X509Certificate } from 'node:crypto';
import type { Logger } from 'pino';
import type { AccessOptions } from '../access/kubernetes.js';
import { oidcAuthenticator } from '../access/oidc/authenticator.js';
import { BrowserSignOn } from '../access/oidc/browser-sign-on.js';
import { Issuer } from '../access/oidc/issuer.js';
import { Leases } from '../access/oidc/leases.js';
import type { Secrets } from '../access/oidc/seal.js';
import type { Authenticate } from '../access/session.js';
import type { SignOn } from '../access/sign-on.js';
import { InputError } from '../base/errors.js';
import { reading, readSecret, readText } from '../base/text-file.js';
import type { OidcConfig } from './oidc-config.js';

const DEFAULT_LEASE_MS = 5 * 60_000;
const DEFAULT_MAX_SESSION_MS = 12 * 3_600_000;
/** nginx takes 8 KiB in one header, and a browser whose cookies pass that is locked out until they expire. */
const DEFAULT_MAX_COOKIE_BYTES = 7_600;
const MIN_SECRET_LENGTH = 32;

export interface SingleSignOn {
  readonly authenticate: Authenticate;
  readonly signOn: SignOn;
  stop(): Promise<void>;
}

/** Reads the files, or throws an `InputError`. Resolves to the way to start, which cannot fail. */
export async function prepareSingleSignOn(
  config: OidcConfig,
  logger: Logger,
): Promise<(access: AccessOptions) => SingleSignOn> {
  const { issuerUrl, clientId, clientSecretFile, caFile } = config;
  const secrets = await readCookieSecrets(config.cookieSecretFile);
  const clientSecret = clientSecretFile && (await readSecret('password', clientSecretFile));
  const ca = caFile && (await readCertificates(caFile));
  const publicUrl = new URL(config.publicUrl.replace(/\/*$/, '/'));

  return (access) => {
    const { clock } = access.fleet;
    const issuer = new Issuer({ ...config, clientSecret, ca, clock, onFailure: (message) => logger.warn(message) });
    const keeping = {
      publicUrl,
      secrets,
      realm: JSON.stringify([publicUrl, issuerUrl, clientId]),
      maxCookieBytes: config.maxCookieBytes ?? DEFAULT_MAX_COOKIE_BYTES,
    };
    const parts = { ...keeping, issuer, leases: new Leases(keeping), rules: config };
    return {
      authenticate: oidcAuthenticator({ ...parts, audiences: config.audiences ?? [] }, access),
      signOn: new BrowserSignOn({
        ...parts,
        leaseMs: config.leaseMs ?? DEFAULT_LEASE_MS,
        maxSessionMs: config.maxSessionMs ?? DEFAULT_MAX_SESSION_MS,
        issuerSignOut: config.issuerSignOut ?? 'client-id',
        clock,
        onEvent: (event, user) => logger.info({ user }, event),
      }),
      stop: () => issuer.stop(),
    };
  };
}

function readCookieSecrets(path: string): Promise<Secrets> {
  return reading('oidc.cookieSecretFile', path, async () => {
    const [first = '', ...others] = (await readText(path, 1)).trim().split(/\s*\n\s*/);
    if ([first, ...others].some(({ length }) => length < MIN_SECRET_LENGTH)) {
      const remedy = 'such as "openssl rand -base64 32" prints';
      throw new InputError(`each line must be a secret of at least ${MIN_SECRET_LENGTH} characters, ${remedy}`);
    }
    return [first, ...others];
  });
}

function readCertificates(path: string): Promise<string> {
  return reading('oidc.caFile', path, async () => {
    const pem = await readText(path, 1);
    try {
      new X509Certificate(pem);
    } catch {
      throw new InputError('it holds no PEM certificate');
    }
    return pem;
  });
}
