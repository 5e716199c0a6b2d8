import { getOperationAST, OperationTypeNode, type ExecutionArgs, type GraphQLError } from 'graphql';
import { makeServer, type Server } from 'graphql-ws';
import { Refusal } from '../base/refusal.js';
import type { BoundOperation } from '../graph/bound-operation.js';
import { codedError, refusalError } from '../graph/errors.js';
import { isSubscription, type OperationText, type Pipeline, type Prepared } from '../graph/pipeline.js';
import type { Operation } from '../query/operation.js';
import { failedStream, silentStream, withEnd } from '../query/stream.js';
import { Cohorts } from './cohorts.js';
import { clientIdOf } from './operation-ids.js';
import type { TransportLimits } from './options.js';
import type { Lane } from './scheduler.js';
import type { ResultSink } from './socket-flow.js';
import type { Admitted, SocketState } from './socket-state.js';
import type { TransportParts } from './transport.js';
import { inTurns } from '../query/budget.js';

const [MIN_REFRESH_MS, MAX_REFRESH_MS] = [250, 3_600_000];

/** What graphql-ws hands on with an operation. Results go straight to the sink, and it only hears of the end. */
interface Origin extends Omit<Admitted, 'session'> {
  readonly operation: BoundOperation;
  readonly sink: ResultSink;
  readonly refreshMs: number | undefined;
  readonly hasBegun: boolean;
  readonly isWanted: () => boolean;
  readonly holding: <T>(work: Promise<T>) => Promise<T>;
}

type Ending = AsyncIterableIterator<never>;

/** What all the sockets of a server have running. */
export class SocketLoad {
  subscriptions = 0;
  readonly queries = new Set<Promise<unknown>>();
}

/** `graphql-transport-ws` over a pipeline, within the limits. */
export function protocolServer(
  pipeline: Pipeline,
  limits: TransportLimits,
  load: SocketLoad,
  { scheduler, queries, waking, metrics }: TransportParts,
): Server<SocketState> {
  function refusalOf(
    { requestSizes: sizes, working }: SocketState,
    running: object,
    id: string,
    size: number,
  ): string | null {
    for (const earlier of sizes.keys()) if (!(earlier in running) && !working.has(earlier)) sizes.delete(earlier);
    sizes.set(id, size);
    if (sizes.size > limits.operationsPerSocket) {
      return `A socket runs at most ${limits.operationsPerSocket} operations at once (limits.operationsPerSocket).`;
    }
    const bytes = [...sizes.values()].reduce((sum, each) => sum + each);
    return bytes > limits.bodyBytes
      ? `The operations running on a socket may together have ${limits.bodyBytes} bytes (limits.bodyBytes).`
      : null;
  }

  const cohorts = new Cohorts({
    scheduler,
    waking,
    streams: () => load.subscriptions,
    onErrors: (errors) => metrics.countRefusalsIn(errors),
  });

  /** Counts a stream against the limit. The place is taken in the same turn as the check, since opening can wait. */
  async function counted(open: () => Ending | Promise<Ending>): Promise<Ending> {
    if (load.subscriptions >= limits.subscriptions) {
      const message = `The gateway already has ${limits.subscriptions} subscriptions (limits.subscriptions).`;
      return failedStream(codedError('LIMIT_EXCEEDED', message));
    }
    metrics.subscribers.set(++load.subscriptions);
    const release = (): void => metrics.subscribers.set(--load.subscriptions);
    try {
      return withEnd(await open(), release);
    } catch (error) {
      release();
      throw error;
    }
  }

  async function prepareInTurn(socket: SocketState, lane: Lane, request: OperationText): Promise<Prepared> {
    socket.beginning++;
    try {
      await lane.begin();
      return await inTurns(lane, pipeline.preparing(request));
    } catch (error) {
      if (error instanceof Refusal) return { errors: [refusalError(error)] };
      throw error;
    } finally {
      socket.beginning--;
    }
  }

  return makeServer<Record<string, unknown> | undefined, SocketState>({
    async onConnect({ extra, connectionParams }) {
      const refusal = await extra.admit(connectionParams);
      if (refusal) metrics.countRefusalsIn([refusal]);
      return !refusal;
    },
    onPing: ({ extra }, payload) => extra.onPing(payload),
    async onSubscribe({ subscriptions, extra }, id) {
      const { request, size } = extra.ids.takeRequest(id);
      const refusal = refusalOf(extra, subscriptions, id, size);
      if (refusal !== null) return [codedError('LIMIT_EXCEEDED', refusal)];
      // graphql-ws takes no operation before `onConnect` has admitted the socket.
      const { session, ...lanes } = extra.admitted as Admitted;
      const overloaded = lanes.queries.refusal();
      if (overloaded) return [refusalError(overloaded)];
      // A socket's operations begin in the order in which they came. A known query waits later, beside its equals,
      // unless it could then be answered before an earlier subscription has opened.
      const known = extra.beginning === 0 && pipeline.knows(request.query) ? pipeline.prepare(request) : null;
      const waitsLater = known !== null && 'operation' in known && !isSubscription(known.operation);
      const prepared = waitsLater ? known : await extra.holding(id, prepareInTurn(extra, lanes.queries, request));
      if ('errors' in prepared) return prepared.errors;
      const refreshMs = request.extensions?.refreshMs ?? undefined;
      if (refreshMs !== undefined && !isRefreshable(prepared.operation, refreshMs)) {
        const message = `"refreshMs" is for queries, and must be from ${MIN_REFRESH_MS} to ${MAX_REFRESH_MS}.`;
        return [codedError('BAD_REQUEST', message)];
      }
      const [operation, sink] = [pipeline.bind(prepared.operation, session), extra.flow.sinkFor(clientIdOf(id))];
      const contextValue: Origin = {
        ...lanes,
        operation,
        sink,
        refreshMs: refreshMs as number | undefined,
        hasBegun: !waitsLater,
        isWanted: () => extra.isOpen && id in subscriptions,
        holding: (work) => extra.holding(id, work),
      };
      return { ...prepared.operation, schema: pipeline.schema, contextValue };
    },
    async execute(args) {
      const { operation, sink, queries: lane, refreshMs, hasBegun, isWanted, holding } = originOf(args);
      if (refreshMs !== undefined) {
        const onSent = ({ errors }: { errors?: readonly GraphQLError[] }): void => metrics.countRefusalsIn(errors);
        return counted(() =>
          silentStream((signal) => holding(queries.keepFresh(operation, refreshMs, { lane, sink, signal, onSent }))),
        );
      }
      const query = metrics.measure('websocket', () =>
        holding(queries.answer(operation, { lane, isWanted }, hasBegun ? 'begun' : 'operation')),
      );
      load.queries.add(query);
      const { payload } = await query.finally(() => load.queries.delete(query));
      return silentStream(() => sink.sendLast(payload));
    },
    subscribe(args) {
      const { operation, sink, streams } = originOf(args);
      return counted(() => cohorts.subscribe(operation, sink, streams));
    },
    onError: (_context, _id, _request, errors) => metrics.countRefusalsIn(errors),
  });
}

function originOf({ contextValue }: ExecutionArgs): Origin {
  return contextValue as Origin;
}

function isRefreshable({ document, operationName }: Operation, refreshMs: unknown): boolean {
  const isQuery = getOperationAST(document, operationName)?.operation === OperationTypeNode.QUERY;
  return isQuery && typeof refreshMs === 'number' && refreshMs >= MIN_REFRESH_MS && refreshMs <= MAX_REFRESH_MS;
}
