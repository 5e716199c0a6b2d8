import { GraphQLError, isIntrospectionType, isObjectType, responsePathAsArray } from 'graphql';
import type { GraphQLResolveInfo, GraphQLSchema } from 'graphql';
import { isThenable } from '../budget.js';

/** The planner leaves list positions out of the path of an error from a batch, so a caller could not tell whose it is. */
export function restoreErrorPaths(schema: GraphQLSchema): void {
  const types = Object.values(schema.getTypeMap()).filter(isObjectType);
  for (const field of types
    .filter((type) => !isIntrospectionType(type))
    .flatMap((type) => Object.values(type.getFields()))) {
    const { resolve } = field;
    if (!resolve) continue;
    field.resolve = (source, args, context, info) => {
      const result = resolve(source, args, context, info);
      if (!isThenable(result)) return relocated(result, info);
      return result.then(
        (value) => relocated(value, info),
        (error: unknown) => relocated(error instanceof Error ? error : new Error(String(error)), info),
      );
    };
  }
}

/** The field's own path, and then whatever the error's has beneath that field. */
function relocated(value: unknown, { path, fieldNodes }: GraphQLResolveInfo): unknown {
  if (!(value instanceof GraphQLError) || !value.path) return value;
  const position = value.path.lastIndexOf(path.key);
  const beneath = position < 0 ? [] : value.path.slice(position + 1);
  const { message, originalError, extensions } = value;
  return new GraphQLError(message, {
    nodes: fieldNodes,
    path: [...responsePathAsArray(path), ...beneath],
    originalError,
    extensions,
  });
}
