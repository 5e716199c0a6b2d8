import { BlockList, isIP } from 'node:net';
import type { Logger } from 'pino';
import type { Cluster } from '../inventory/cluster.js';
import { isReady } from '../inventory/fleet.js';
import { InputError, messageOf } from '../kube/errors.js';
import { DEFAULT_TRANSPORT_LIMITS, type ServerOptions } from '../server/options.js';
import { startServer, type RunningServer } from '../server/server.js';
import type { Config } from './config-schema.js';
import { startEngine } from './engine.js';
import { Failure } from './terminal.js';

const LISTEN_ERRORS: Readonly<Record<string, string>> = {
  EADDRINUSE: 'the port is already in use. Choose another with --port',
  EACCES: 'permission is denied. Choose a port above 1023 with --port',
  EADDRNOTAVAIL: 'this machine has no such address. Choose another with --host',
  ENOTFOUND: 'there is no such host. Choose another with --host',
};

/** The engine behind a server. It listens at once, and is ready when its clusters are. */
export async function startGateway(config: Config, logger: Logger): Promise<RunningServer> {
  const options = serverOptionsOf(config);
  const engine = await startEngine(config, {
    onStateChange: (cluster) => logState(cluster, logger),
    onNotice: (cluster, message) => logger.warn({ cluster }, message),
    onSubgraphMessage: (level, message) => logger[level](message),
    onInternalError: (error) => logger.error({ err: error }, 'An operation failed.'),
  });
  try {
    const server = await startServer({ ...engine, isReady: () => isReady(engine.fleet), logger }, options);
    return { url: server.url, stop: () => server.stop().finally(() => engine.stop()) };
  } catch (error) {
    await engine.stop();
    const { code = '', syscall } = error as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    throw new Failure(`Cannot listen on ${options.host}:${options.port}: ${LISTEN_ERRORS[code] ?? messageOf(error)}.`);
  }
}

function serverOptionsOf(config: Config): ServerOptions {
  const { host = '127.0.0.1', port = 4000, basePath = '', allowedHosts = [], corsOrigins = [] } = config;
  if (!isLoopback(host) && config.auth === undefined) {
    throw new InputError(
      `Listening on ${host} would show every pod of the cluster to anyone who can connect. If that is intended, add --auth none.`,
    );
  }
  return { host, port, basePath, allowedHosts, corsOrigins, limits: { ...DEFAULT_TRANSPORT_LIMITS, ...config.limits } };
}

function isLoopback(host: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return host === 'localhost' || (isIP(host) !== 0 && loopback.check(host, isIP(host) === 6 ? 'ipv6' : 'ipv4'));
}

function logState({ name: cluster, state, stateMessage, contents }: Cluster, logger: Logger): void {
  if (stateMessage === null || state === 'SNAPSHOT') {
    const counts = {
      nodes: contents?.nodesByName.size,
      cards: contents?.capacity.cards,
      pods: contents?.podsByUid.size,
    };
    logger.info({ cluster, state, ...counts }, 'The cluster is in sync.');
  } else {
    logger[state === 'SYNCING' ? 'info' : 'warn']({ cluster, state }, stateMessage);
  }
}
