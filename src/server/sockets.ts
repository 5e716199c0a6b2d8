import { IncomingMessage, STATUS_CODES } from 'node:http';
import type { Duplex } from 'node:stream';
import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { CloseCode, handleProtocols, type Server } from 'graphql-ws';
import { WebSocketServer, type WebSocket } from 'ws';
import type { Pipeline } from '../graph/pipeline.js';
import type { ServerOptions, TransportLimits } from './options.js';
import { hostRefusal, originRefusal } from './origins.js';
import { SocketFlow } from './socket-flow.js';
import { protocolServer, SocketLoad } from './socket-protocol.js';
import { closeReason, SocketState } from './socket-state.js';
import type { TransportParts } from './transport.js';
import { crowdingFault } from './crowded-json.js';

const CLOSE_GRACE_MS = 1_000;
/** Stock clients reconnect after this code. */
const GOING_AWAY = 1001;
const TOO_BIG = 1009;

/** Node hands the `upgrade` event every request that offers one, such as `h2c`, which is to be answered as plain HTTP. */
export class UpgradingOnlyToWebSocket extends IncomingMessage {
  declare private offersUpgrade: boolean;

  get upgrade(): boolean {
    return this.offersUpgrade && (this.method === 'CONNECT' || this.headers.upgrade?.toLowerCase() === 'websocket');
  }

  set upgrade(offered: boolean) {
    this.offersUpgrade = offered;
  }
}

export interface SocketServer {
  /** For the HTTP server's `upgrade` event. */
  readonly upgrade: (request: IncomingMessage, connection: Duplex, head: Buffer) => void;
  /** Refuses new sockets, lets queries finish, and closes every socket. */
  stop(): Promise<void>;
}

/** Serves `graphql-transport-ws` at each path of `routes`. */
export function startSocketServer(
  routes: ReadonlyMap<string, Pipeline>,
  parts: TransportParts,
  options: ServerOptions,
): SocketServer {
  const { authenticate, scheduler, backlog, metrics } = parts;
  const { limits } = options;
  // One message per turn of the event loop, so that a client that sends many at once takes turns with the others.
  const sockets = new WebSocketServer({
    noServer: true,
    maxPayload: limits.bodyBytes,
    handleProtocols,
    allowSynchronousEvents: false,
  });
  const load = new SocketLoad();
  const protocols = new Map(
    [...routes].map(([path, pipeline]) => [path, protocolServer(pipeline, limits, load, parts)]),
  );

  return {
    upgrade(request, connection, head) {
      const protocol = protocols.get(request.url?.split('?')[0] ?? '');
      const forbidden = hostRefusal(request.headers, options) ?? originRefusal(request.headers, options);
      if (!protocol) {
        refuse(connection, 404, `WebSockets are served at ${[...routes.keys()].join(' and ')}.`);
      } else if (forbidden !== null) {
        metrics.refused('FORBIDDEN');
        refuse(connection, 403, forbidden);
      } else if (sockets.clients.size >= limits.sockets) {
        metrics.refused('LIMIT_EXCEEDED');
        refuse(connection, 503, `The gateway already has ${limits.sockets} sockets (limits.sockets).`);
      } else {
        sockets.handleUpgrade(request, connection, head, (socket) => {
          const flow = new SocketFlow(socket, connection, backlog, () => metrics.refused('SLOW_CONSUMER'));
          serve(socket, new SocketState(socket, flow, request, authenticate, scheduler), protocol, parts, limits);
        });
      }
    },
    async stop() {
      const closed = new Promise((resolve) => sockets.close(resolve));
      await Promise.allSettled(load.queries);
      await yieldToEventLoop();
      for (const socket of sockets.clients) socket.close(GOING_AWAY, 'The gateway is shutting down');
      const impatience = setTimeout(() => sockets.clients.forEach((socket) => socket.terminate()), CLOSE_GRACE_MS);
      await closed;
      clearTimeout(impatience);
    },
  };
}

/** Joins a socket to the protocol. The library's own adapter would do, but it writes faults to the console. */
function serve(
  socket: WebSocket,
  state: SocketState,
  protocol: Server<SocketState>,
  parts: TransportParts,
  limits: TransportLimits,
): void {
  const { metrics, logger } = parts;
  metrics.sockets.inc();
  const { ids } = state;
  const fail = (error: unknown): void => {
    logger.error({ err: error }, 'A socket failed.');
    socket.close(CloseCode.InternalServerError, 'Internal server error');
  };

  const closed = protocol.opened(
    {
      protocol: socket.protocol,
      send(message) {
        const text = ids.forClient(message);
        if (text !== null) state.flow.send(Buffer.from(text));
      },
      close: (code, reason = '') => socket.close(code, closeReason(reason)),
      onMessage(handle) {
        socket.on('message', (data: Buffer) => {
          if (socket.readyState !== socket.OPEN) return;
          const text = data.toString();
          const fault = crowdingFault(text, limits);
          if (fault === null) {
            ids.receive(text, handle).catch(fail);
          } else {
            metrics.refused('LIMIT_EXCEEDED');
            socket.close(TOO_BIG, fault);
          }
        });
      },
    },
    state,
  );

  socket.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH') metrics.refused('LIMIT_EXCEEDED');
    logger.debug({ reason: message }, 'A client broke the WebSocket protocol.');
  });
  socket.once('close', (code, reason) => {
    metrics.sockets.dec();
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
