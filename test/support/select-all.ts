import { getNamedType, isLeafType, isRequiredArgument, type GraphQLSchema } from 'graphql';

/** A selection of every field of a type that needs no argument, following objects for `depth` levels. */
export function selectAll(schema: GraphQLSchema, typeName: string, depth: number, except: string[] = []) {
  const fields = Object.values(schema.getType(typeName).getFields())
    .filter(({ name, args }) => !args.some(isRequiredArgument) && !except.includes(name))
    .flatMap(({ name, type }) => {
      if (isLeafType(getNamedType(type))) return [name];
      return depth > 0 ? [`${name} ${selectAll(schema, getNamedType(type).name, depth - 1, except)}`] : [];
    });
  return `{ __typename ${fields.join(' ')} }`;
}
