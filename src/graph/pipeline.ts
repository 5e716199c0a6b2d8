import { getOperationAST, OperationTypeNode, parse } from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLError, GraphQLSchema } from 'graphql';
import { LRUCache } from 'lru-cache';
import type { Operation } from '../query/operation.js';
import { traitsOf, type DocumentTraits, type TraitsOfOperation } from '../query/traits.js';
import type { Caller, Identity } from '../query/caller.js';
import { bytesOf, CACHE_LIMITS } from './compiled/cache.js';
import { faultsOf } from './validation.js';
import { finish, type Work } from '../query/work.js';
import { codedError, parseError } from './errors.js';
import type { OperationLimits } from '../query/limits.js';
import { namedNamespaces } from './named-namespaces.js';
import type { Runner, Target } from './runner.js';
import { BoundOperation } from './bound-operation.js';

export interface OperationText {
  readonly query: string;
  readonly operationName?: string | null | undefined;
  readonly variables?: Readonly<Record<string, unknown>> | null | undefined;
}

export type Prepared = { operation: Operation } | { errors: readonly GraphQLError[] };

/** A schema as clients see it, and where each valid document is to run. */
export interface Graph {
  readonly schema: GraphQLSchema;
  targetFor(document: DocumentNode): Target;
}

export function plainGraph(target: Target): Graph {
  return { schema: target.schema, targetFor: () => target };
}

/** The one way in which an operation runs, whether it came by HTTP, by WebSocket or from the command line. */
export class Pipeline {
  /** What is known of a document is kept by its identity, so the same text has to give the same one. */
  private readonly documents = new LRUCache<string, DocumentNode>({ ...CACHE_LIMITS, sizeCalculation: bytesOf });
  /** Refusals are not kept: their errors are thousands of times the size of a short document. */
  private readonly passed = new WeakMap<Graph, WeakSet<DocumentNode>>();
  private readonly traits = new WeakMap<DocumentNode, { graph: Graph; traits: TraitsOfOperation }>();

  /**
   * The graph can be another at each call. An operation, or a subscription, stays with the one that it began on.
   * `own` is our own schema, whose fields declare their traits.
   */
  constructor(
    private readonly runner: Runner,
    private readonly own: GraphQLSchema,
    private readonly currentGraph: () => Graph,
  ) {}

  get schema(): GraphQLSchema {
    return this.currentGraph().schema;
  }

  get limits(): OperationLimits {
    return this.runner.limits;
  }

  /** Whether `prepare` would be quick, since it has seen the document before. */
  knows(query: unknown): boolean {
    const document = typeof query === 'string' && this.documents.peek(query);
    return Boolean(document && this.passed.get(this.currentGraph())?.has(document));
  }

  /** Parses and checks a request. */
  prepare(request: OperationText): Prepared {
    return finish(this.preparing(request));
  }

  *preparing({ query, operationName, variables }: OperationText): Work<Prepared> {
    let document = this.documents.get(query);
    try {
      document ??= parse(query, { maxTokens: this.limits.tokens });
    } catch (thrown) {
      return { errors: [parseError(thrown as Error)] };
    }
    const operation = { document, operationName, variableValues: variables };
    const errors = yield* this.checking(operation);
    if (errors.length > 0) return { errors };
    if (!this.documents.has(query)) this.documents.set(query, document);
    return { operation };
  }

  /** Why an operation may not run. Only one that passes may be given to `execute` or `subscribe`. */
  *checking({ document, operationName }: Operation): Work<readonly GraphQLError[]> {
    const graph = this.currentGraph();
    if (!this.passed.get(graph)?.has(document)) {
      const errors = yield* faultsOf(graph.schema, document, this.limits);
      if (errors.length > 0) return errors;
      // The graph can be composed anew during a pause.
      if (graph.schema !== this.schema) return yield* this.checking({ document, operationName });
      this.passed.set(graph, (this.passed.get(graph) ?? new WeakSet()).add(document));
    }

    const type = getOperationAST(document, operationName)?.operation;
    if (!type) {
      const fault = operationName
        ? `has no operation named "${operationName}"`
        : 'has several operations, so name the one to run';
      return [codedError('OPERATION_RESOLUTION_FAILURE', `The document ${fault}.`)];
    }
    return this.schema.getRootType(type)
      ? []
      : [codedError('GRAPHQL_VALIDATION_FAILED', `The schema has no ${type}s.`)];
  }

  execute(operation: Operation, identity: Identity): Promise<ExecutionResult> {
    return this.runner.execute(
      this.currentGraph().targetFor(operation.document),
      operation,
      this.callerOf(identity, operation),
    );
  }

  subscribe(operation: Operation, identity: Identity): Promise<AsyncIterableIterator<ExecutionResult>> {
    return this.runner.subscribe(
      this.currentGraph().targetFor(operation.document),
      operation,
      this.callerOf(identity, operation),
    );
  }

  /** For a server, whose callers take turns and share work. */
  bind(operation: Operation, identity: Identity): BoundOperation {
    const graph = this.currentGraph();
    const [target, traits] = [graph.targetFor(operation.document), this.traitsOf(operation, graph)];
    return new BoundOperation(
      this.runner,
      target,
      { ...operation, memo: {} },
      traits,
      this.callerOf(identity, operation),
    );
  }

  private callerOf(identity: Identity, operation: Operation): Caller {
    const graph = this.currentGraph();
    return identity.callerFor({
      namespaces: () => namedNamespaces(operation),
      rights: () => this.traitsOf(operation, graph).rights,
    });
  }

  private traitsOf(operation: Operation, graph: Graph): DocumentTraits {
    const { document } = operation;
    let known = this.traits.get(document);
    if (known?.graph !== graph)
      this.traits.set(document, (known = { graph, traits: traitsOf(document, graph.schema, this.own) }));
    return known.traits(operation);
  }
}

export function isSubscription({ document, operationName }: Operation): boolean {
  return getOperationAST(document, operationName)?.operation === OperationTypeNode.SUBSCRIPTION;
}
