import { buildSchema, validate, type DocumentNode, type GraphQLSchema } from 'graphql';
import type { Clock } from '../../base/clock.js';
import type { Graph } from '../pipeline.js';
import type { Runner, Target } from '../runner.js';
import { buildApiSchema } from './api-schema.js';
import { QueryPlanFederator } from './federator.js';
import { Guarding } from './guarding.js';
import { ownershipOf, type IsOurs } from './ownership.js';
import type { PlannerProcess } from './planner/process.js';
import { OWN_NAME, type Composition } from './planner/protocol.js';
import { QueryPlans } from './query-plans.js';
import type { RemoteClient } from './remote-client.js';
import { selectedFields } from './selected-fields.js';
import { typesOf } from './tree.js';

export interface GraphParts {
  readonly runner: Runner;
  /** Our schema as clients see it, and as a subgraph. */
  readonly own: Target;
  readonly subgraph: Target;
  readonly remotes: readonly RemoteClient[];
  readonly planner: Pick<PlannerProcess, 'plan'>;
  readonly clock: Clock;
  readonly random: () => number;
  readonly onWarning: (message: string) => void;
  /** Is told of an answer that the schema could not take. */
  readonly onMisfit: (error: unknown) => void;
}

const MISFIT = "A subgraph's answer does not fit the schema, or refers to an object that is gone.";

/** The composed graph. A document that touches only our own fields runs as if there were no other subgraph. */
export function composedGraph(composition: Composition, parts: GraphParts): Graph {
  const { own, subgraph, remotes, clock, onWarning } = parts;
  const { entityKeys, subgraphSdls, overridden } = composition;
  const isOurs = ownershipOf(own.schema, overridden);

  const schema = buildApiSchema(composition.apiSdl);
  schema.description = own.schema.description;
  const schemas = new Map(
    Object.entries(subgraphSdls).map(([name, sdl]) => [name, buildSchema(sdl, { assumeValid: true })]),
  ).set(OWN_NAME, subgraph.schema);
  const settings = remotes.map((remote) => remote.subgraph);
  const guarding = new Guarding(composition, settings, clock, onWarning);
  const subgraphs = { schemas, entityKeys };
  const queryPlans = new QueryPlans({ ...parts, composition, schema, subgraphs, guarding });
  // Subgraphs' errors have their codes by the time they are read, so any other is a value that the schema refused.
  const api = { schema, masking: { code: 'UPSTREAM_UNAVAILABLE', message: MISFIT, report: parts.onMisfit } };
  const federator = new QueryPlanFederator({
    ...parts,
    api,
    queryPlans,
    isOurs,
    entityKeys,
    types: typesOf(composition),
    remotes: new Map(remotes.map((remote) => [remote.subgraph.name, remote])),
  });

  const federated: Target = { ...api, masking: own.masking, federator };
  const targets = new WeakMap<DocumentNode, Target>();
  return {
    schema,
    targetFor(document) {
      const target = targets.get(document) ?? (needsNoPlanner(document, own.schema, isOurs) ? own : federated);
      targets.set(document, target);
      return target;
    },
  };
}

/** Introspection is valid on our schema too, but is none of our fields: it is to describe the whole graph. */
function needsNoPlanner(document: DocumentNode, own: GraphQLSchema, isOurs: IsOurs): boolean {
  const isAllOurs = selectedFields(document, own).every(
    ([parent, name]) => name === '__typename' || isOurs(parent.name, name),
  );
  return isAllOurs && validate(own, document).length === 0;
}
