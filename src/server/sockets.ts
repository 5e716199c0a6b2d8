import { STATUS_CODES, type IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { CloseCode, handleProtocols, makeServer, type Server } from 'graphql-ws';
import type { Logger } from 'pino';
import { WebSocketServer, type WebSocket } from 'ws';
import { codedError } from '../graph/errors.js';
import type { Pipeline } from '../graph/pipeline.js';
import type { ServerOptions } from './options.js';
import { hostRefusal, originRefusal } from './origins.js';

/** A peer that has not answered one ping by the next is taken for dead. */
const PING_INTERVAL_MS = 15_000;
/** Each operation waits for its last result to be written, so only a peer that never reads can pile this up. */
const MAX_UNSENT_BYTES = 64 * 1024 * 1024;
const CLOSE_GRACE_MS = 1_000;
/** Stock clients reconnect after this code. */
const GOING_AWAY = 1001;

export interface SocketServer {
  /** For the HTTP server's `upgrade` event. */
  readonly upgrade: (request: IncomingMessage, connection: Duplex, head: Buffer) => void;
  /** Closes every socket, and refuses new ones. */
  stop(): Promise<void>;
}

/** Serves `graphql-transport-ws` at each path of `routes`. */
export function startSocketServer(
  routes: ReadonlyMap<string, Pipeline>,
  options: ServerOptions,
  logger: Logger,
): SocketServer {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: options.limits.bodyBytes, handleProtocols });
  const protocols = new Map([...routes].map(([path, pipeline]) => [path, protocolServer(pipeline, options)]));

  function refusalOf({ headers }: IncomingMessage): [status: number, reason: string] | null {
    const forbidden = hostRefusal(headers, options) ?? originRefusal(headers, options);
    if (forbidden !== null) return [403, forbidden];
    const { sockets: limit } = options.limits;
    return sockets.clients.size < limit ? null : [503, `The gateway already has ${limit} sockets (limits.sockets).`];
  }

  return {
    upgrade(request, connection, head) {
      const refusal = refusalOf(request);
      const protocol = protocols.get(request.url?.split('?')[0] ?? '');
      if (!protocol) refuse(connection, 404, `WebSockets are served at ${[...routes.keys()].join(' and ')}.`);
      else if (refusal) refuse(connection, ...refusal);
      else sockets.handleUpgrade(request, connection, head, (socket) => serve(socket, protocol, logger));
    },
    async stop() {
      const closed = new Promise((resolve) => sockets.close(resolve));
      for (const socket of sockets.clients) socket.close(GOING_AWAY, 'The gateway is shutting down');
      const impatience = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), CLOSE_GRACE_MS);
      await closed;
      clearTimeout(impatience);
    },
  };
}

function protocolServer(pipeline: Pipeline, { limits }: ServerOptions): Server {
  return makeServer({
    onSubscribe({ subscriptions }, _id, request) {
      if (Object.keys(subscriptions).length > limits.operationsPerSocket) {
        const message = `A socket runs at most ${limits.operationsPerSocket} operations at once (limits.operationsPerSocket).`;
        return [codedError('LIMIT_EXCEEDED', message)];
      }
      const prepared = pipeline.prepare(request);
      return 'errors' in prepared ? prepared.errors : { ...prepared.operation, schema: pipeline.schema };
    },
    execute: (operation) => pipeline.execute(operation),
    subscribe: (operation) => pipeline.subscribe(operation),
  });
}

/** Joins a socket to the protocol. The library's own adapter would do, but it writes faults to the console. */
function serve(socket: WebSocket, protocol: Server, logger: Logger): void {
  let answered = true;
  const pinger = setInterval(() => {
    if (answered) socket.ping();
    else socket.terminate();
    answered = false;
  }, PING_INTERVAL_MS);
  const fail = (error: unknown): void => {
    logger.error({ err: error }, 'A socket failed.');
    socket.close(CloseCode.InternalServerError, 'Internal server error');
  };

  const closed = protocol.opened(
    {
      protocol: socket.protocol,
      send(message) {
        if (socket.bufferedAmount > MAX_UNSENT_BYTES) socket.terminate();
        // A failed write closes the socket, which ends its operations.
        return new Promise((resolve) => socket.send(message, () => resolve()));
      },
      close: (code, reason) => socket.close(code, reason),
      onMessage(handle) {
        socket.on('message', (data: Buffer) => void handle(data.toString()).catch(fail));
      },
    },
    undefined,
  );

  socket.on('pong', () => (answered = true));
  socket.on('error', (error) => logger.debug({ reason: error.message }, 'A client broke the WebSocket protocol.'));
  socket.once('close', (code, reason) => {
    clearInterval(pinger);
    closed(code, reason.toString()).catch(fail);
  });
}

function refuse(connection: Duplex, status: number, reason: string): void {
  const head = [
    `HTTP/1.1 ${status} ${STATUS_CODES[status] ?? ''}`,
    'Connection: close',
    'Content-Type: text/plain; charset=utf-8',
    `Content-Length: ${Buffer.byteLength(reason)}`,
  ];
  connection.on('error', () => connection.destroy());
  connection.end(`${head.join('\r\n')}\r\n\r\n${reason}`, () => connection.destroy());
}
