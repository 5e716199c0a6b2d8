import { GraphQLError, visit, type DocumentNode, type ExecutionResult } from 'graphql';
import { isRecord } from '../../kube/objects.js';
import type { Rewrite } from '../runner.js';

/**
 * The planner adds keys and required fields to a selection under their own names. An alias of such a name, as in
 * `id: uid`, would be taken for that field or be overwritten by it. So it is planned under a private name.
 */
export function hideAliases(document: DocumentNode, fieldNames: ReadonlySet<string>): Rewrite | undefined {
  let prefix = '_as_';
  while (document.loc?.source.body.includes(prefix)) prefix += '_';
  const originals = new Map<string | number, string>();
  const rewritten = visit(document, {
    Field(field) {
      const { alias, name } = field;
      if (!alias || alias.value === name.value || !fieldNames.has(alias.value)) return undefined;
      originals.set(prefix + alias.value, alias.value);
      return { ...field, alias: { ...alias, value: prefix + alias.value } };
    },
  });
  if (originals.size === 0) return undefined;

  const restored = (value: unknown): unknown => {
    if (Array.isArray(value)) return value.map(restored);
    return isRecord(value)
      ? Object.fromEntries(Object.entries(value).map(([key, entry]) => [originals.get(key) ?? key, restored(entry)]))
      : value;
  };
  const restoredError = ({ message, nodes, path, originalError, extensions }: GraphQLError): GraphQLError =>
    new GraphQLError(message, {
      nodes,
      path: path?.map((step) => originals.get(step) ?? step),
      originalError,
      extensions,
    });
  return {
    document: rewritten,
    restore: ({ data, errors }) => ({
      ...(errors && { errors: errors.map(restoredError) }),
      ...(data !== undefined && { data: restored(data) as ExecutionResult['data'] }),
    }),
  };
}
