import type { IncomingHttpHeaders, IncomingMessage } from 'node:http';
import type { GraphQLError } from 'graphql';
import { CloseCode } from 'graphql-ws';
import type { WebSocket } from 'ws';
import type { Authenticate, Session } from '../access/session.js';
import { Refusal } from '../base/refusal.js';
import { refusalError } from '../graph/errors.js';
import type { SocketFlow } from './socket-flow.js';
import { type Lane, type Scheduler } from './scheduler.js';
import { requesterOf } from './requester.js';
import { OperationIds } from './operation-ids.js';

const TRY_AGAIN_LATER = 1013;
const MAX_REASON_BYTES = 123;

/** A close frame holds few bytes, and a reason may quote a client's own text. */
export function closeReason(reason: string): string {
  return Buffer.byteLength(reason) > MAX_REASON_BYTES ? `${reason.slice(0, 30)}…` : reason;
}

/** Streams have a lane of their own, so that a long query on the socket does not hold them up. */
export interface Admitted {
  readonly session: Session;
  readonly queries: Lane;
  readonly streams: Lane;
}

/** Who holds one socket, and what it has running. */
export class SocketState {
  /** By operation id, the size of the request that is being kept for it. */
  readonly requestSizes = new Map<string, number>();
  /** The number of operations that are waiting to be prepared. */
  beginning = 0;
  readonly ids = new OperationIds();
  /** The operations that are waiting or running. One that is cancelled meanwhile still holds its request. */
  readonly working = new Set<string>();
  /** Set once the socket has been admitted. */
  admitted: Admitted | null = null;
  private readonly address: string;
  /** Dropped once the socket has been admitted. */
  private headers: IncomingHttpHeaders;

  constructor(
    private readonly socket: WebSocket,
    readonly flow: SocketFlow,
    upgrade: IncomingMessage,
    private readonly authenticate: Authenticate,
    private readonly scheduler: Scheduler,
  ) {
    this.address = upgrade.socket.remoteAddress ?? '';
    this.headers = upgrade.headers;
  }

  /** Takes the `connection_init` payload. Resolves to null, or to why the socket has been closed. */
  async admit(payload: Readonly<Record<string, unknown>> | undefined): Promise<GraphQLError | null> {
    let session: Session;
    try {
      const authorization = payload?.authorization ?? payload?.Authorization ?? this.headers.authorization;
      session = await this.authenticate(authorization, this.address, this.headers);
      this.headers = {};
      const user = requesterOf(session, this.address);
      const [queries, streams] = [this.scheduler.laneOf(user), this.scheduler.laneOf(user)];
      await queries.begin('socket');
      this.admitted = { session, queries, streams };
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      if (error.code === 'UNAUTHENTICATED') this.socket.close(CloseCode.Forbidden, closeReason(error.message));
      else if (error.code === 'OVERLOADED') this.socket.close(TRY_AGAIN_LATER, error.message);
      else this.closeUnchecked(error.retryAfterMs);
      return refusalError(error);
    }
    if (!this.isOpen) return null;
    const stopWatching = session.watch((cause) => {
      if (cause === 'changed') this.socket.close(CloseCode.Forbidden, 'Your token or your rights have changed.');
      else this.closeUnchecked();
    });
    this.socket.once('close', stopWatching);
    return null;
  }

  /** A socket cannot be sent a new cookie, so a page puts the ticket of its new lease in a ping. */
  async onPing(payload: Readonly<Record<string, unknown>> | undefined): Promise<void> {
    if (typeof payload?.ticket === 'string') await this.admitted?.session.extend?.(payload.ticket);
  }

  get isOpen(): boolean {
    return this.socket.readyState === this.socket.OPEN;
  }

  /** Keeps an operation's place until `work` is over. */
  holding<T>(id: string, work: Promise<T>): Promise<T> {
    this.working.add(id);
    return work.finally(() => this.working.delete(id));
  }

  private closeUnchecked(retryAfterMs?: number): void {
    const advice = retryAfterMs === undefined ? '' : ` Try again in ${Math.ceil(retryAfterMs / 1000)} s.`;
    this.socket.close(TRY_AGAIN_LATER, `Your access could not be checked.${advice}`);
  }
}
