// The schema a part at a time, since all of it would fill much of an assistant's context.
import { isInputObjectType, isInterfaceType, isObjectType, printType } from 'graphql';
import type { GraphQLField, GraphQLInputField, GraphQLNamedType, GraphQLSchema } from 'graphql';
import { InputError, quote } from '../../base/errors.js';
import { nearestName } from '../../base/nearest.js';

type Field = GraphQLField<unknown, unknown> | GraphQLInputField;

/** A line for each root field of queries. */
export function rootIndex(schema: GraphQLSchema): string[] {
  return Object.values(schema.getQueryType()?.getFields() ?? {}).map(lineOf);
}

export function definitionOf(schema: GraphQLSchema, name: string): string[] {
  const types = readableTypes(schema);
  const type = types.find((it) => it.name === name);
  if (type) return printType(type).split('\n');
  const nearest = nearestName(
    name,
    types.map((it) => it.name),
  );
  throw new InputError(`Queries have no type ${quote(name)}. The nearest is ${quote(nearest)}.`);
}

/** The types and fields that have every word, those that have them in their names first. */
export function searchSchema(schema: GraphQLSchema, text: string): string[] {
  const words = text.toLowerCase().split(/\s+/);
  const has = (line: string): boolean => words.every((word) => line.toLowerCase().includes(word));
  const entries = readableTypes(schema).flatMap((type) => [
    { name: type.name, line: type.name + commentOf(type) },
    ...fieldsOf(type).map((field) => ({ name: `${type.name}.${field.name}`, line: `${type.name}.${lineOf(field)}` })),
  ]);
  return entries
    .filter(({ line }) => has(line))
    .sort((a, b) => Number(has(b.name)) - Number(has(a.name)))
    .map(({ line }) => line);
}

function readableTypes(schema: GraphQLSchema): GraphQLNamedType[] {
  const refused: unknown[] = [schema.getMutationType(), schema.getSubscriptionType()];
  return Object.values(schema.getTypeMap()).filter((type) => !type.name.startsWith('_') && !refused.includes(type));
}

function fieldsOf(type: GraphQLNamedType): Field[] {
  const hasFields = isObjectType(type) || isInterfaceType(type) || isInputObjectType(type);
  return hasFields ? Object.values<Field>(type.getFields()) : [];
}

/** An argument that has a default is shown as optional. */
function lineOf(field: Field): string {
  const args = ('args' in field ? field.args : []).map(
    ({ name, type, defaultValue }) =>
      `${name}: ${defaultValue === undefined ? String(type) : String(type).replace(/!$/, '')}`,
  );
  return `${field.name}${args.length > 0 ? `(${args.join(', ')})` : ''}: ${String(field.type)}${commentOf(field)}`;
}

function commentOf({ description }: Field | GraphQLNamedType): string {
  return description ? ` # ${description.replace(/\s+/g, ' ')}` : '';
}
