import { getStitchedSchemaFromSupergraphSdl } from '@graphql-tools/federation';
import { BREAK, OperationTypeNode, TypeInfo, validate, visit, visitWithTypeInfo } from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLSchema } from 'graphql';
import { chargeForResults } from '../budget.js';
import type { Graph } from '../pipeline.js';
import type { Runner, Target } from '../runner.js';
import { hideAliases } from './aliases.js';
import { urlOf, type Composition } from './compose.js';
import { restoreErrorPaths } from './error-paths.js';
import type { PlannedRequest, RemoteClient } from './remote-client.js';

export interface StitchParts {
  readonly runner: Runner;
  /** Our schema as clients see it, and as a subgraph. */
  readonly own: Target;
  readonly subgraph: Target;
  readonly remotes: readonly RemoteClient[];
  /** Told of an answer that the schema could not take. */
  readonly onMisfit: (error: unknown) => void;
}

const MISFIT = "A subgraph's answer does not fit the schema, or refers to an object that is gone.";

/** The composed graph. A document that touches only our own fields runs on our schema, without the planner. */
export function stitchedGraph({ supergraphSdl, overridden }: Composition, parts: StitchParts): Graph {
  const schema = getStitchedSchemaFromSupergraphSdl({
    supergraphSdl,
    // Otherwise later events of a subscription replay earlier answers and errors.
    batchDelegateOptions: { cache: false },
    onSubschemaConfig(config) {
      const remote = parts.remotes.find(({ name }) => urlOf(name) === config.endpoint);
      const run = (request: PlannedRequest): Promise<unknown> =>
        remote ? remote.run(request, config.schema) : runOurs(request, parts);
      config.executor = run as typeof config.executor;
    },
  });
  restoreErrorPaths(schema);
  chargeForResults(schema);
  // Our own errors have their codes by the time the planner passes them on.
  const planned: Target = {
    schema,
    masking: { code: 'UPSTREAM_UNAVAILABLE', message: MISFIT, report: parts.onMisfit },
  };

  // The supergraph's text also has the keys that clients cannot see.
  const fieldNames = new Set(supergraphSdl.match(/\w+(?=\s*[:(])/g));
  const targets = new WeakMap<DocumentNode, Target>();
  return {
    schema,
    targetFor(document) {
      const target =
        targets.get(document) ??
        (isOursAlone(document, parts.own.schema, overridden)
          ? parts.own
          : { ...planned, rewrite: hideAliases(document, fieldNames) });
      targets.set(document, target);
      return target;
    },
  };
}

function runOurs(
  { document, variables, operationType, context }: PlannedRequest,
  { runner, subgraph }: StitchParts,
): Promise<ExecutionResult | AsyncIterable<ExecutionResult>> {
  if (!context) throw new Error('The planner has lost the caller of an operation.');
  const operation = { document, variableValues: variables };
  return operationType === OperationTypeNode.SUBSCRIPTION
    ? runner.subscribe(subgraph, operation, context.caller, context.pace)
    : runner.executeWithin(context, subgraph, operation);
}

function isOursAlone(document: DocumentNode, own: GraphQLSchema, overridden: ReadonlySet<string>): boolean {
  const types = new TypeInfo(own);
  const found = { foreign: false };
  visit(
    document,
    visitWithTypeInfo(types, {
      Field({ name: { value: name } }) {
        // Introspection is valid on our schema too, but is to describe the whole graph.
        found.foreign =
          !types.getFieldDef() ||
          name === '__schema' ||
          name === '__type' ||
          overridden.has(`${types.getParentType()?.name ?? ''}.${name}`);
        return found.foreign ? BREAK : undefined;
      },
    }),
  );
  return !found.foreign && validate(own, document).length === 0;
}
