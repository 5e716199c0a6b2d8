import type { ApolloServer } from '@apollo/server';
import { fastifyApolloHandler } from '@as-integrations/fastify';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { isRecord } from '../base/json.js';
import { Refusal } from '../base/refusal.js';
import { refusalError } from '../graph/errors.js';
import type { Pipeline } from '../graph/pipeline.js';
import type { RequestContext } from './apollo.js';
import { directPostOf } from './direct-post.js';
import { requesterOf } from './requester.js';
import { statusOf } from './statuses.js';
import type { TransportParts } from './transport.js';
import { inTurns } from '../query/budget.js';
import { finish } from '../query/work.js';

/** A client that stops reading holds its answer in memory for this long. */
export const IDLE_TIMEOUT_MS = 120_000;

const NEWLINE = Buffer.from('\n');

export interface GraphRoute extends TransportParts {
  readonly path: string;
  readonly basePath: string;
  readonly pipeline: Pipeline;
  readonly apollo: ApolloServer<RequestContext>;
}

/** GraphQL over HTTP. A caller is known before their request's body is read. */
export function serveGraph(
  app: FastifyInstance,
  { path, basePath, pipeline, apollo, authenticate, scheduler, queries, backlog, metrics }: GraphRoute,
): void {
  const contexts = new WeakMap<FastifyRequest, RequestContext>();

  function refuse(error: unknown, reply: FastifyReply): FastifyReply {
    if (!(error instanceof Refusal)) throw error;
    const errors = [refusalError(error)];
    metrics.countRefusalsIn(errors);
    if (error.code === 'UNAUTHENTICATED') reply.header('www-authenticate', 'Bearer');
    return withRetryAfter(reply, error.retryAfterMs).code(statusOf(error)).send({ errors });
  }

  async function admit(request: FastifyRequest, reply: FastifyReply): Promise<void> {
    try {
      const session = await authenticate(request.headers.authorization, request.ip, request.headers);
      contexts.set(request, { session, lane: scheduler.laneOf(requesterOf(session, request.ip)) });
    } catch (error) {
      await refuse(error, reply);
    }
  }

  function contextOf(request: FastifyRequest): RequestContext {
    const context = contexts.get(request);
    if (!context) throw new Error('The request was not authenticated.');
    return context;
  }

  const throughApollo = fastifyApolloHandler(apollo, { context: (request) => Promise.resolve(contextOf(request)) });

  // GraphiQL asks which methods it may use.
  app.options(path, (_, reply) => reply.code(204).header('allow', 'GET, POST, OPTIONS').send());
  app.route({
    method: ['GET', 'POST'],
    url: path,
    async onRequest(request, reply) {
      if (isBrowserVisit(request)) await reply.redirect(`${basePath}/graphiql`);
      else await admit(request, reply.header('cache-control', 'no-store'));
    },
    onSend({ socket }, reply, payload, done) {
      socket.setTimeout(IDLE_TIMEOUT_MS);
      if ((typeof payload !== 'string' && !Buffer.isBuffer(payload)) || socket.destroyed) {
        done();
        return;
      }
      // As bytes, what waits is off the heap.
      const bytes = typeof payload === 'string' ? Buffer.from(payload) : payload;
      const release = backlog.hold(bytes.length, () => {
        if (!socket.destroyed) metrics.refused('SLOW_CONSUMER');
        socket.destroy();
      });
      reply.raw.once('close', release);
      done(null, bytes);
    },
    async handler(request, reply) {
      // A drain may be silent for minutes, and that is not the client's doing.
      request.socket.setTimeout(0);
      const { session, lane } = contextOf(request);
      const isKnown = isRecord(request.body) && pipeline.knows(request.body.query);
      let direct = isKnown ? finish(directPostOf(pipeline, request)) : null;
      const arrival = direct ? 'operation' : 'begun';
      if (!direct) {
        // Parsing and validating take a turn too.
        const refusal = await lane.begin().catch((error: unknown) => error);
        if (refusal) return refuse(refusal, reply);
        direct = await inTurns(lane, directPostOf(pipeline, request));
      }
      if (!direct) return throughApollo.call(this, request, reply);
      const operation = pipeline.bind(direct.operation, session);
      const { payload, hasData, errors } = await metrics.measure('http', () =>
        queries.answer(operation, { lane, isWanted: () => !request.socket.destroyed }, arrival),
      );
      const { code, retryAfterMs } = hasData ? {} : (errors?.[0]?.extensions ?? {});
      return withRetryAfter(reply, retryAfterMs)
        .code(hasData === undefined ? 400 : code === 'OVERLOADED' ? 503 : 200)
        .header('content-type', direct.contentType)
        .send(Buffer.concat([payload, NEWLINE]));
    },
  });
}

function withRetryAfter(reply: FastifyReply, ms: unknown): FastifyReply {
  return typeof ms === 'number' ? reply.header('retry-after', Math.ceil(ms / 1000)) : reply;
}

function isBrowserVisit({ method, headers, url }: FastifyRequest): boolean {
  return method === 'GET' && !url.includes('?') && (headers.accept?.includes('text/html') ?? false);
}
