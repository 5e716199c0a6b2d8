import { createSecureContext } from 'node:tls';
import { InputError, messageOf } from '../base/errors.js';
import { isLoopback } from '../base/loopback.js';
import { reading, readText } from '../base/text-file.js';
import { DEFAULT_TRANSPORT_LIMITS, type ServerOptions } from '../server/options.js';
import type { Config } from './config-schema.js';

const MAX_PEM_MIB = 1;

export async function serverOptionsOf(config: Config): Promise<ServerOptions> {
  const { host = '127.0.0.1' } = config;
  if (!isLoopback(host) && config.auth === undefined) {
    throw new InputError(
      `Listening on ${host} would show every pod of the cluster to anyone who can connect. Add --auth kubernetes, or --auth none if that is intended.`,
    );
  }
  return {
    host,
    port: config.port ?? 4000,
    basePath: config.basePath ?? '',
    tls: await tlsOf(config),
    anyHost: checksCallers(config),
    publicOrigin: config.auth === 'oidc' && config.oidc?.publicUrl ? new URL(config.oidc.publicUrl).origin : undefined,
    allowedHosts: config.allowedHosts ?? [],
    corsOrigins: config.corsOrigins ?? [],
    shutdownDelayMs: config.shutdownDelayMs ?? 0,
    limits: { ...DEFAULT_TRANSPORT_LIMITS, ...config.limits },
  };
}

export function checksCallers({ auth = 'none' }: Config): boolean {
  return auth !== 'none';
}

async function tlsOf({ tlsCert, tlsKey }: Config): Promise<ServerOptions['tls']> {
  if (tlsCert === undefined && tlsKey === undefined) return undefined;
  if (tlsCert === undefined || tlsKey === undefined) throw new InputError('Give --tls-cert and --tls-key together.');
  const tls = {
    cert: await reading('the TLS certificate', tlsCert, () => readText(tlsCert, MAX_PEM_MIB)),
    key: await reading('the TLS key', tlsKey, () => readText(tlsKey, MAX_PEM_MIB)),
  };
  try {
    createSecureContext(tls);
  } catch (error) {
    throw new InputError(`${tlsCert} and ${tlsKey} are not a PEM certificate and its key (${messageOf(error)}).`);
  }
  return tls;
}
