import { OperationTypeNode, print } from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLSchema } from 'graphql';
import { Agent } from 'undici';
import type { Clock } from '../../kube/clock.js';
import { isRecord } from '../../kube/objects.js';
import type { Context } from '../context.js';
import { codedError } from '../errors.js';
import { mapStream, openStream } from '../stream.js';
import { checkedAnswer } from './answers.js';
import { sparingFailedInputs } from './failed-inputs.js';
import { RemoteFailure, type RemoteSubgraph } from './remote.js';
import { postToSubgraph } from './remote-http.js';
import { RemoteSocket } from './remote-socket.js';

/** One step of a plan. */
export interface PlannedRequest {
  readonly document: DocumentNode;
  readonly variables?: Readonly<Record<string, unknown>> | undefined;
  readonly operationType?: OperationTypeNode | undefined;
  readonly context?: Context | undefined;
  /** The field of the caller's operation that it is for. */
  readonly info?: { readonly operation?: { readonly operation: OperationTypeNode } } | undefined;
}

const SDL_QUERY = '{ _service { sdl } }';
/** Under the default budget, an operation can make about a hundred calls. */
const COST_PER_CALL = 100_000;
/** While a subgraph is down every call fails alike, and one line in this long says as much as all. */
const LOG_INTERVAL_MS = 10_000;

/** All traffic to one subgraph. Whatever goes wrong there, a caller learns only the subgraph's name. */
export class RemoteClient {
  readonly name: string;
  private readonly socket: RemoteSocket;

  /** So that an operation waits out the deadline once, and not once for each step. */
  private readonly timedOut = new WeakSet<Context>();
  private readonly texts = new WeakMap<DocumentNode, string>();
  private readonly dispatcher = new Agent();
  private lastTimeoutAt = -Infinity;
  private lastLoggedAt = -Infinity;

  constructor(
    private readonly subgraph: RemoteSubgraph,
    private readonly clock: Clock,
    private readonly onFailure: (message: string) => void,
  ) {
    this.name = subgraph.name;
    this.socket = new RemoteSocket(subgraph);
  }

  /** Throws a `RemoteFailure`. */
  async fetchSdl(): Promise<string> {
    const answer = await postToSubgraph(this.subgraph, { query: SDL_QUERY }, this.clock, this.dispatcher);
    const service = isRecord(answer) && isRecord(answer.data) && answer.data._service;
    if (isRecord(service) && typeof service.sdl === 'string') return service.sdl;
    throw new RemoteFailure('sent an unusable answer', 'it has no _service.sdl');
  }

  /** `schema` is the subgraph's part of the composed graph. */
  async run(request: PlannedRequest, schema: GraphQLSchema): Promise<ExecutionResult | AsyncIterable<ExecutionResult>> {
    const { document, variables, context } = request;
    const query = this.texts.get(document) ?? print(document);
    this.texts.set(document, query);
    if (request.operationType === OperationTypeNode.SUBSCRIPTION) {
      const check = (answer: unknown): Promise<ExecutionResult> =>
        Promise.resolve(checkedAnswer(answer, { schema, document, variables }));
      return mapStream(openStream(this.socket.feed({ query, variables })), check, (error) => this.masked(error));
    }

    context?.budget.scan(COST_PER_CALL);
    if (this.isKnownToHang(request)) throw this.masked(new RemoteFailure('did not answer in time'));
    try {
      return await sparingFailedInputs({ document, variables }, async (sound) => {
        const answer = await postToSubgraph(
          this.addressedBy(context?.caller.user ?? null),
          { query, variables: sound },
          this.clock,
          this.dispatcher,
        );
        this.lastTimeoutAt = -Infinity;
        return checkedAnswer(answer, { schema, document, variables: sound });
      });
    } catch (error) {
      if (error instanceof RemoteFailure && error.summary === 'did not answer in time') {
        this.lastTimeoutAt = this.clock.now();
        if (context) this.timedOut.add(context);
      }
      throw this.masked(error);
    }
  }

  async stop(): Promise<void> {
    await Promise.all([this.dispatcher.destroy(), this.socket.stop()]);
  }

  private addressedBy(user: string | null): RemoteSubgraph {
    const { subgraph } = this;
    const { userHeader } = subgraph;
    if (userHeader === undefined || user === null) return subgraph;
    return { ...subgraph, headers: async () => ({ ...(await subgraph.headers()), [userHeader]: encodeURI(user) }) };
  }

  /** Events are sent in order, so if each waited out the deadline, a subscriber would fall ever further behind. */
  private isKnownToHang({ context, info }: PlannedRequest): boolean {
    const forEvent = info?.operation?.operation === OperationTypeNode.SUBSCRIPTION;
    const recently = this.clock.now() - this.lastTimeoutAt < this.subgraph.timeoutMs;
    return (forEvent && recently) || (context !== undefined && this.timedOut.has(context));
  }

  private masked(error: unknown): Error {
    if (!(error instanceof RemoteFailure)) return error as Error;
    if (this.clock.now() - this.lastLoggedAt >= LOG_INTERVAL_MS) {
      this.lastLoggedAt = this.clock.now();
      this.onFailure(`The subgraph ${this.name} ${error.message}.`);
    }
    return codedError('UPSTREAM_UNAVAILABLE', `The subgraph ${this.name} ${error.summary}.`);
  }
}
