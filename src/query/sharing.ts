import { getOperationAST, OperationTypeNode, print, type DocumentNode, type GraphQLSchema } from 'graphql';
import { collectFields } from 'graphql/execution/collectFields.js';
import { NODES, PODS, type Resource } from '../kube/cluster-api.js';
import type { Caller } from './caller.js';
import { fragmentsOf, type Operation } from './operation.js';
import type { DocumentTraits } from './traits.js';

/** Whether a valid subscription's root field is declared an event stream in one of our own schemas. */
export function followsChangeLog(
  schema: GraphQLSchema,
  { document, operationName }: Operation,
  isOurs: (field: string) => boolean = () => true,
): boolean {
  const [root, operation] = [schema.getSubscriptionType(), getOperationAST(document, operationName)];
  if (!root || !operation) return false;
  const [nodes] = collectFields(schema, fragmentsOf(document), {}, root, operation.selectionSet).values();
  const field = root.getFields()[nodes?.[0]?.name.value ?? ''];
  return field?.extensions.traits?.eventStream === true && isOurs(field.name);
}

const serials = new WeakMap<object, number>();
let lastSerial = 0;

function serialOf(value: DocumentNode | GraphQLSchema): number {
  return serials.get(value) ?? (serials.set(value, ++lastSerial), lastSerial);
}

/** The same for operations that ask the same. Where an event stream starts makes no difference to its events. */
export function operationKeyOf(schema: GraphQLSchema, { document, operationName, variableValues }: Operation): string {
  const definition = getOperationAST(document, operationName);
  const isStream = definition?.operation === OperationTypeNode.SUBSCRIPTION;
  const variables = definition?.variableDefinitions
    ?.filter(({ type }) => !isStream || !/^WatchRevision!?$/.test(print(type)))
    .map(({ variable: { name } }) =>
      variableValues && Object.hasOwn(variableValues, name.value) ? [variableValues[name.value]] : [],
    );
  try {
    return JSON.stringify([serialOf(schema), serialOf(document), operationName ?? null, variables], refusingInfinity);
  } catch {
    // The variables are too deep or too large to write, which running the operation will say.
    return String(++lastSerial);
  }
}

/** `1e999` in a request is Infinity, which would be written as null. */
function refusingInfinity(_: string, value: unknown): unknown {
  if (value === Infinity || value === -Infinity) throw new RangeError('The number is too large.');
  return value;
}

/** The same for settled callers to whom a document gives the same answers. */
export function rightsKeyOf(traits: DocumentTraits, caller: Caller, clusters: readonly string[]): string {
  const needed = neededBy(traits);
  const takesToken = (cluster: string): boolean => caller.tokenFor(cluster) !== undefined;
  let key = traits.personal ? JSON.stringify([caller.user, caller.groups, clusters.filter(takesToken)]) : '';
  for (const cluster of clusters) {
    const rights = caller.rightsIn(cluster);
    key += `;${Number(rights.listed)}${Number(rights.decided)}${Number(rights.searching)}${traits.personal ? `${Number(rights.patchesNodes)}${Number(rights.evictsPods)}` : ''}`;
    for (const resource of needed) {
      if (rights.mayList(resource)) key += ' *';
      else key += ` ${Number(rights.coversEveryNamespace(resource))}:${rights.namespacesFor(resource).join()}`;
    }
  }
  return key;
}

/** Whether the caller's key can change. A tenant's rights grow as namespaces appear. */
export function rightsCanGrow(traits: DocumentTraits, caller: Caller, clusters: readonly string[]): boolean {
  const needed = neededBy(traits).filter(({ namespaced }) => namespaced);
  return clusters.some((name) => {
    const rights = caller.rightsIn(name);
    return rights.listed && needed.some((resource) => !rights.mayList(resource));
  });
}

function neededBy({ rights }: DocumentTraits): Resource[] {
  return [NODES, PODS, ...rights.filter(({ id }) => id !== NODES.id && id !== PODS.id)];
}
