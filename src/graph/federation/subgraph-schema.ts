import { buildSubgraphSchema } from '@apollo/subgraph';
import { assertUnionType, type GraphQLSchema } from 'graphql';
import { InputError, quote } from '../../base/errors.js';
import { POD } from '../../features/cards/entities/pod.js';
import { clusterId, containerId } from '../../features/cards/model/ids.js';
import type { ContainerInPod } from '../../features/cards/model/pod.js';
import type { Context } from '../../features/context.js';
import { FEATURES } from '../../features/registry.js';
import { isRecord } from '../../base/json.js';
import type { EntityType } from '../../query/entity.js';
import { partsOfId } from '../../query/ids.js';
import { finished, resolversOfAll, SCALARS } from '../schema.js';
import { subgraphDocument } from '../sdl.js';
import { COSTS } from '../../query/budget.js';

/** By each field of a type's `@key`s, the way to find an item. */
type Finders = Readonly<Record<string, (key: string, context: Context) => unknown>>;

/** gpugraph alone, as an Apollo Federation v2 subgraph. */
export function buildOwnSubgraph(features = FEATURES): GraphQLSchema {
  const schema = buildSubgraphSchema({
    typeDefs: subgraphDocument(features),
    resolvers: { ...SCALARS, ...resolversOfAll(features) },
  });
  const finders = new Map<unknown, Finders>([
    ['Cluster', { id: (id, { view }) => view.clusters().find(({ name }) => clusterId(name) === id) }],
    ['Container', { id: findContainer }],
    ...features.flatMap(({ entities = [] }) => entities).map((type) => [type.name, findersOf(type)] as const),
    ...features.flatMap(({ keyedTypes = [] }) => keyedTypes).map(({ name, withId }) => [name, { id: withId }] as const),
  ]);
  // The library's own resolver writes `__typename` into each result, and ours are shared and immutable.
  const typeNames = new WeakMap<object, string>();

  /** The results are in order, with null for what is missing. A bad representation fails only its own place. */
  function resolveEntities(_: unknown, args: { representations: unknown[] }, context: Context): unknown[] {
    const { view, budget } = context;
    budget.returnFields(args.representations.length);
    return args.representations.map((representation) => {
      const fields = isRecord(representation) ? representation : {};
      if (fields.__typename !== 'Cluster') view.requireReady();
      for (const [field, find] of Object.entries(finders.get(fields.__typename) ?? {})) {
        const key = fields[field];
        if (typeof key !== 'string') continue;
        const item = find(key, context) ?? null;
        if (item) typeNames.set(item, fields.__typename as string);
        return item;
      }
      budget.charge(COSTS.error);
      return new InputError(`${quote(representation)} is not an entity's __typename with one of its keys.`);
    });
  }

  const entities = schema.getQueryType()?.getFields()._entities;
  if (entities) entities.resolve = resolveEntities;
  assertUnionType(schema.getType('_Entity')).resolveType = (item: object) => typeNames.get(item);
  return finished(schema, features);
}

function findersOf(type: EntityType): Finders {
  const id: Finders[string] = (key, { view }) => view.withId(type, key);
  const uid: Finders[string] = (key, { view }) => {
    // A UID that two clusters share names neither.
    const [item, other] = view.withUid(type, key);
    return other ? undefined : item;
  };
  return type.withUid ? { id, uid } : { id };
}

function findContainer(id: string, { view }: Context): ContainerInPod | undefined {
  const [cluster = '', uid = ''] = partsOfId(id);
  const [pod] = view.withUid(POD, uid, [cluster]);
  const container = pod?.record.containers.find(({ name }) => containerId(pod.record, name) === id);
  return pod && container && { pod, container };
}
