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

/**
 * Documents that select everything under each root field: once plainly, and once for each value that an argument has in
 * `aims`, by its type or its name, or in its enum. A required argument that has neither throws, so that a new field cannot be passed over.
 */
export function rootDocuments(schema: GraphQLSchema, operation: string, aims: Record<string, string[]>) {
  const valuesFor = ({ name, type }) =>
    aims[getNamedType(type).name] ??
    aims[name] ??
    getNamedType(type)
      .getValues?.()
      .map((value) => value.name);
  return Object.values(schema.getRootType(operation).getFields()).flatMap(({ name, args, type }) => {
    const selection = isLeafType(getNamedType(type)) ? '' : selectAll(schema, getNamedType(type).name, 4);
    const base = Object.fromEntries(args.filter(isRequiredArgument).map((arg) => [arg.name, valuesFor(arg)[0]]));
    // A mutation takes only a node's name, and its refusal repeats whatever name it was given.
    const choices =
      operation === 'mutation'
        ? [{ dryRun: true }]
        : [{}, ...args.flatMap((arg) => (valuesFor(arg) ?? []).map((value) => ({ [arg.name]: value })))];
    return choices.map((choice) => {
      const given = Object.entries({ ...base, ...choice }).map((entry) => entry.join(': '));
      return `${operation} { ${name}${given.length > 0 ? `(${given})` : ''} ${selection} }`;
    });
  });
}
