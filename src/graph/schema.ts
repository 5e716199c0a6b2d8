import { assertObjectType, assertScalarType, buildASTSchema, getNamedType, isObjectType } from 'graphql';
import type { GraphQLFieldExtensions, GraphQLSchema } from 'graphql';
import { warnOfUnknownValues } from '../features/cards/filter-warnings.js';
import type { Feature } from '../features/feature.js';
import { FEATURES } from '../features/registry.js';
import { chargeForResults } from '../query/budget.js';
import { DateTime, LabelSelector, WatchRevision } from './scalars.js';
import { writtenDocument } from './sdl.js';

/** By type and field, a resolver, or an object with one and the field's extensions. */
type FieldResolvers = Record<string, Record<string, { extensions?: GraphQLFieldExtensions<unknown, unknown> }>>;

export const SCALARS = { DateTime, LabelSelector, WatchRevision };

/** Every command builds this, so it is a test that validates it. The federation directives are then simply ignored. */
export function buildClientSchema(features = FEATURES): GraphQLSchema {
  const schema = buildASTSchema(writtenDocument(features), { assumeValid: true });
  for (const { name, serialize, parseValue, parseLiteral } of Object.values(SCALARS))
    Object.assign(assertScalarType(schema.getType(name)), { serialize, parseValue, parseLiteral });
  for (const [type, resolvers] of Object.entries(resolversOfAll(features))) {
    const fields = assertObjectType(schema.getType(type)).getFields();
    for (const [name, resolver] of Object.entries(resolvers)) {
      const field = fields[name];
      if (!field) throw new Error(`${type}.${name} has a resolver, and is not in the schema.`);
      Object.assign(field, typeof resolver === 'function' ? { resolve: resolver } : resolver);
    }
  }
  return finished(schema, features);
}

export function resolversOfAll(features: readonly Feature[]): FieldResolvers {
  const merged: FieldResolvers = {};
  for (const [type, fields] of features.flatMap(({ resolvers }) => resolvers).flatMap(Object.entries<object>))
    merged[type] = { ...merged[type], ...fields };
  return merged;
}

/** Gives a schema of ours what no resolver may forget: its fields' traits, their costs, and warnings of misspelt values. */
export function finished(schema: GraphQLSchema, features: readonly Feature[]): GraphQLSchema {
  const resolvers = resolversOfAll(features);
  const rights = new Map([
    ...features.flatMap(({ entities = [] }) => entities).map(({ name, right }) => [name, [right]] as const),
    ...features.flatMap(({ keyedTypes = [] }) => keyedTypes).map((type) => [type.name, type.rights] as const),
  ]);
  for (const type of Object.values(schema.getTypeMap()).filter(isObjectType)) {
    for (const field of Object.values(type.getFields())) {
      const declared = resolvers[type.name]?.[field.name]?.extensions?.traits;
      // A field of an entity, or one that leads to an entity, needs that entity's right.
      const implied = [type.name, getNamedType(field.type).name].flatMap((name) => rights.get(name) ?? []);
      field.extensions = {
        ...field.extensions,
        traits: { ...declared, rights: [...(declared?.rights ?? []), ...implied] },
      };
    }
  }
  chargeForResults(schema);
  warnOfUnknownValues(schema);
  return schema;
}
