import { createSourceEventStream, execute, getOperationAST, OperationTypeNode, parse, validate } from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLError, GraphQLSchema } from 'graphql';
import { staleClusterNames, type Fleet } from '../inventory/fleet.js';
import { createContext } from './context.js';
import { sizeFault } from './document-size.js';
import { codedError, parseError, presentError, withCode } from './errors.js';
import type { OperationLimits } from './limits.js';
import { buildClientSchema } from './schema.js';
import { failedStream, mapStream } from './stream.js';
import { hasConditionalSubscriptionRoot } from './subscription-root.js';

export interface Operation {
  readonly document: DocumentNode;
  readonly operationName?: string | null | undefined;
  readonly variableValues?: Readonly<Record<string, unknown>> | null | undefined;
}

export interface OperationText {
  readonly query: string;
  readonly operationName?: string | null | undefined;
  readonly variables?: Readonly<Record<string, unknown>> | null | undefined;
}

export interface PipelineOptions {
  readonly fleet: Fleet;
  readonly limits: OperationLimits;
  readonly onInternalError: (error: unknown) => void;
}

/** The one way in which an operation runs, whether it came by HTTP, by WebSocket or from the command line. */
export class Pipeline {
  readonly schema: GraphQLSchema = buildClientSchema();
  readonly limits: OperationLimits;
  private readonly checked = new WeakMap<DocumentNode, readonly GraphQLError[]>();

  constructor(private readonly options: PipelineOptions) {
    this.limits = options.limits;
  }

  /** Parses and checks a request. */
  prepare({
    query,
    operationName,
    variables,
  }: OperationText): { operation: Operation } | { errors: readonly GraphQLError[] } {
    let document: DocumentNode;
    try {
      document = parse(query, { maxTokens: this.limits.tokens });
    } catch (thrown) {
      return { errors: [parseError(thrown as Error)] };
    }
    const operation = { document, operationName, variableValues: variables };
    const errors = this.check(operation);
    return errors.length > 0 ? { errors } : { operation };
  }

  /** Why an operation may not run. Only one that passes may be given to `execute` or `subscribe`. */
  check({ document, operationName }: Operation): readonly GraphQLError[] {
    const errors = this.checked.get(document) ?? this.checkDocument(document);
    this.checked.set(document, errors);
    if (errors.length > 0) return errors;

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

  /** Runs a query, or with `rootValue` one event of a subscription. */
  async execute(operation: Operation, rootValue?: unknown): Promise<ExecutionResult> {
    const { fleet } = this.options;
    const contextValue = createContext(fleet, this.limits);
    const staleClusters = staleClusterNames(fleet);
    const executed = await execute({ ...operation, schema: this.schema, rootValue, contextValue });
    const { refusal } = contextValue.budget;
    const { errors, ...result } = refusal ? { data: null, errors: [refusal] } : executed;
    return {
      ...(errors && { errors: errors.map((error) => this.present(error)) }),
      ...result,
      ...(staleClusters.length > 0 && { extensions: { staleClusters } }),
    };
  }

  /** A result for each event. A stream that cannot start, or cannot go on without a gap, throws a `GraphQLError`. */
  async subscribe(operation: Operation): Promise<AsyncIterableIterator<ExecutionResult>> {
    const contextValue = createContext(this.options.fleet, this.limits);
    const source = await createSourceEventStream({ ...operation, schema: this.schema, contextValue });
    if (!(Symbol.asyncIterator in source)) return failedStream(this.present(source.errors?.[0]));
    return mapStream(
      source,
      (event) => this.execute(operation, event),
      (thrown) => this.present(thrown),
    );
  }

  private checkDocument(document: DocumentNode): readonly GraphQLError[] {
    const fault = sizeFault(document, this.limits);
    if (fault !== null) return [codedError('LIMIT_EXCEEDED', fault)];
    if (hasConditionalSubscriptionRoot(document)) {
      return [
        codedError('GRAPHQL_VALIDATION_FAILED', 'The root field of a subscription cannot have @skip or @include.'),
      ];
    }
    return validate(this.schema, document).map((error) => withCode(error, 'GRAPHQL_VALIDATION_FAILED'));
  }

  private present(error: unknown): GraphQLError {
    return presentError(error, this.options.onInternalError);
  }
}

export function isSubscription({ document, operationName }: Operation): boolean {
  return getOperationAST(document, operationName)?.operation === OperationTypeNode.SUBSCRIPTION;
}
