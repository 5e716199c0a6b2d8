import type { AddressInfo } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import fastifyCors from '@fastify/cors';
import Fastify, { type FastifyError, type FastifyInstance } from 'fastify';
import type { Logger } from 'pino';
import { codedError, refusalError } from '../graph/errors.js';
import type { Pipeline } from '../graph/pipeline.js';
import { createApolloServer } from './apollo.js';
import { Backlog } from './backlog.js';
import { prepareDraining } from './draining.js';
import { IDLE_TIMEOUT_MS, serveGraph } from './graph-route.js';
import type { Metrics } from './metrics.js';
import type { ServerOptions, TransportLimits } from './options.js';
import { hostRefusal } from './origins.js';
import { servePages } from './pages.js';
import { serveSignIn, type SignInParts } from './sign-in-routes.js';
import { startSocketServer, UpgradingOnlyToWebSocket } from './sockets.js';
import { systemClock } from '../base/clock.js';
import { Queries } from './queries.js';
import { Scheduler } from './scheduler.js';
import { Waking, type FillingLog } from './waking.js';
import { crowdingFault } from './crowded-json.js';
import { Refusal } from '../base/refusal.js';

export interface ServerParts extends SignInParts {
  readonly pipeline: Pipeline;
  readonly subgraphPipeline: Pipeline;
  readonly isReady: () => boolean;
  readonly log: FillingLog;
  readonly metrics: Metrics;
  readonly logger: Logger;
}

export interface RunningServer {
  /** With the base path, and without a trailing slash. */
  readonly url: string;
  /** Fails readiness, lets requests in flight finish, and closes sockets so that their clients reconnect. */
  stop(): Promise<void>;
}

const REQUEST_TIMEOUT_MS = 30_000;

const SHUTDOWN_GRACE_MS = 15_000;

export async function startServer(
  { pipeline, subgraphPipeline, authenticate, signOn, isReady, log, metrics, logger }: ServerParts,
  options: ServerOptions,
): Promise<RunningServer> {
  const { basePath } = options;
  const routes = new Map([
    [`${basePath}/graphql`, pipeline],
    [`${basePath}/subgraph`, subgraphPipeline],
  ]);
  const http = { IncomingMessage: UpgradingOnlyToWebSocket };
  const app = Fastify({
    ...(options.tls ? { https: { ...options.tls, ...http } } : { http }),
    bodyLimit: options.limits.bodyBytes,
    requestTimeout: REQUEST_TIMEOUT_MS,
    connectionTimeout: IDLE_TIMEOUT_MS,
    return503OnClosing: false,
  });
  const draining = prepareDraining(app);
  const scheduler = new Scheduler({
    cost: pipeline.limits.cost,
    now: () => performance.now(),
    random: Math.random,
    onWait: (ms) => metrics.turnWaitSeconds.observe(ms / 1000),
  });
  app.server.on('connection', () => scheduler.noteConnection());
  const [queries, waking] = [new Queries(systemClock), new Waking(systemClock, log)];
  const parts = { authenticate, scheduler, queries, waking, backlog: new Backlog(), metrics, logger };
  const apollos = [...routes].map(([path, routed]) => ({
    path,
    pipeline: routed,
    apollo: createApolloServer(routed, parts),
  }));
  await Promise.all(apollos.map(({ apollo }) => apollo.start()));
  const sockets = startSocketServer(routes, parts, options);
  app.server.on('upgrade', sockets.upgrade);

  let stopping = false;
  answerErrorsAsGraphQL(app, metrics, logger);
  refuseCrowdedBodies(app, options.limits);
  serveProbes(app, basePath, () => !stopping && isReady());
  await app.register(async (guarded) => {
    guarded.addHook('onRequest', (request, reply, done) => {
      const refusal = hostRefusal(request.headers, options);
      reply.header('x-content-type-options', 'nosniff');
      if (refusal === null) {
        done();
        return;
      }
      metrics.refused('FORBIDDEN');
      void reply.code(403).send({ errors: [codedError('FORBIDDEN', refusal)] });
    });
    if (options.corsOrigins.length > 0) {
      await guarded.register(fastifyCors, { origin: [...options.corsOrigins], strictPreflight: false });
    }
    for (const route of apollos) serveGraph(guarded, { ...parts, ...route, basePath });
    serveSignIn(guarded, basePath, { authenticate, signOn });
    await servePages(guarded, basePath);
  });

  async function close(): Promise<void> {
    const impatience = setTimeout(() => app.server.closeAllConnections(), SHUTDOWN_GRACE_MS);
    await Promise.all([sockets.stop(), draining.finish().then(() => app.close())]);
    clearTimeout(impatience);
    await Promise.all(apollos.map(({ apollo }) => apollo.stop()));
  }

  try {
    await app.listen({ host: options.host, port: options.port });
  } catch (error) {
    await close();
    throw error;
  }
  const host = options.host.includes(':') ? `[${options.host}]` : options.host;
  return {
    url: `${options.tls ? 'https' : 'http'}://${host}:${(app.server.address() as AddressInfo).port}${basePath}`,
    async stop() {
      stopping = true;
      draining.begin();
      await delay(options.shutdownDelayMs);
      await close();
    },
  };
}

/** Probes tell nothing, so they answer to any Host; and the kubelet need not know the base path. */
function serveProbes(app: FastifyInstance, basePath: string, isReady: () => boolean): void {
  for (const prefix of new Set(['', basePath])) {
    app.get(`${prefix}/healthz`, () => 'ok\n');
    app.get(`${prefix}/readyz`, (_, reply) => (isReady() ? 'ok\n' : reply.code(503).send('not ready\n')));
  }
}

function refuseCrowdedBodies(app: FastifyInstance, limits: TransportLimits): void {
  const parse = app.getDefaultJsonParser('error', 'error');
  app.addContentTypeParser<string>('application/json', { parseAs: 'string' }, (request, body, done) => {
    const fault = crowdingFault(body, limits);
    if (fault === null) void parse(request, body, done);
    else done(Object.assign(new Refusal('LIMIT_EXCEEDED', fault), { statusCode: 413 }));
  });
}

/** Answers the failure of a request that never reaches Apollo Server, such as one whose body is not JSON. */
function answerErrorsAsGraphQL(app: FastifyInstance, metrics: Metrics, logger: Logger): void {
  app.setErrorHandler<FastifyError>((error, _, reply) => {
    const status = error.statusCode ?? 500;
    const tooLarge = `The request is larger than ${app.initialConfig.bodyLimit ?? 0} bytes (limits.bodyBytes).`;
    let answer = status === 413 ? codedError('LIMIT_EXCEEDED', tooLarge) : codedError('BAD_REQUEST', error.message);
    if (error instanceof Refusal) answer = refusalError(error);
    if (status >= 500) {
      logger.error({ err: error }, 'A request failed.');
      answer = codedError('INTERNAL_SERVER_ERROR', 'Internal server error.');
    }
    metrics.countRefusalsIn([answer]);
    return reply.code(status).send({ errors: [answer] });
  });
}
