import { getStitchedSchemaFromSupergraphSdl } from '@graphql-tools/federation';
import {
  BREAK,
  NoUnusedFragmentsRule,
  OperationTypeNode,
  specifiedRules,
  TypeInfo,
  validate,
  visit,
  visitWithTypeInfo,
} from 'graphql';
import type { DocumentNode, ExecutionResult, GraphQLSchema } from 'graphql';
import { chargeForResults } from '../budget.js';
import type { Graph } from '../pipeline.js';
import type { Runner, Target } from '../runner.js';
import { hideAliases } from './aliases.js';
import { urlOf, type Composition } from './compose.js';
import { withConditionsApplied } from './conditions.js';
import { restoreErrorPaths } from './error-paths.js';
import { joinFieldsOf } from './join-fields.js';
import { withKeyJoins } from './key-join.js';
import type { PlannedRequest, RemoteClient } from './remote-client.js';

export interface StitchParts {
  readonly runner: Runner;
  /** Our schema as clients see it, and as a subgraph. */
  readonly own: Target;
  readonly subgraph: Target;
  readonly remotes: readonly RemoteClient[];
  /** Told of an answer that the schema could not take. */
  readonly onMisfit: (error: unknown) => void;
  /** Leaves plain joins to the planner too, which is how they are checked against it. */
  readonly alwaysPlan?: boolean;
}

/** A document has been validated as a whole already, and a key or a requirement is checked as a lone fragment. */
const RULES = specifiedRules.filter((rule) => rule !== NoUnusedFragmentsRule);

const MISFIT = "A subgraph's answer does not fit the schema, or refers to an object that is gone.";

/** The composed graph. A document that touches only our own fields and plain joins runs without the planner. */
export function stitchedGraph({ supergraphSdl, overridden }: Composition, parts: StitchParts): Graph {
  const askers = new Map<string, ((request: PlannedRequest) => Promise<unknown>) | null>();
  const schema = getStitchedSchemaFromSupergraphSdl({
    supergraphSdl,
    // Otherwise later events of a subscription replay earlier answers and errors.
    batchDelegateOptions: { cache: false },
    onSubschemaConfig(config) {
      const remote = parts.remotes.find(({ name }) => urlOf(name) === config.endpoint);
      const run = (request: PlannedRequest): Promise<unknown> =>
        remote ? remote.run(request, config.schema) : runOurs(request, parts);
      // The planner splits a subgraph whose requirements clash, and only it knows which part to ask.
      askers.set(config.endpoint, askers.has(config.endpoint) ? null : run);
      config.executor = run as typeof config.executor;
    },
  });
  restoreErrorPaths(schema);
  chargeForResults(schema);
  // Our own errors have their codes by the time the planner passes them on.
  const planned: Target = {
    schema,
    masking: { code: 'UPSTREAM_UNAVAILABLE', message: MISFIT, report: parts.onMisfit },
    specialize: withConditionsApplied,
    interpreted: true,
    joined: true,
  };

  const { own } = parts;
  const joins = parts.alwaysPlan
    ? []
    : joinFieldsOf(supergraphSdl, { own: own.schema, composed: schema }, (input) =>
        needsNoPlanner(input, own.schema, overridden),
      ).filter(({ subgraphUrl }) => askers.get(subgraphUrl));
  const ask = (url: string, request: PlannedRequest): Promise<ExecutionResult> =>
    askers.get(url)?.(request) as Promise<ExecutionResult>;
  const direct: Target[] =
    joins.length > 0 ? [own, { ...own, schema: withKeyJoins(own.schema, joins, ask), joined: true }] : [own];

  // The supergraph's text also has the keys that clients cannot see.
  const fieldNames = new Set(supergraphSdl.match(/\w+(?=\s*[:(])/g));
  const targets = new WeakMap<DocumentNode, Target>();
  return {
    schema,
    targetFor(document) {
      const target = targets.get(document) ??
        direct.find((candidate) => needsNoPlanner(document, candidate.schema, overridden)) ?? {
          ...planned,
          rewrite: hideAliases(document, fieldNames),
        };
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

function needsNoPlanner(document: DocumentNode, own: GraphQLSchema, overridden: ReadonlySet<string>): boolean {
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
  return !found.foreign && validate(own, document, RULES).length === 0;
}
