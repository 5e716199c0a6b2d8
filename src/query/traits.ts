import { getNamedType, getOperationAST, isAbstractType, isObjectType, TypeInfo } from 'graphql';
import { valueFromASTUntyped, visit, visitWithTypeInfo } from 'graphql';
import type { DocumentNode, GraphQLSchema, ValueNode } from 'graphql';
import { isRecord } from '../base/json.js';
import type { Resource } from '../kube/cluster-api.js';
import type { Operation } from './operation.js';

/** What has to be known of a field before an operation that has it runs. */
export interface FieldTraits {
  /** Its answer depends on the caller's right to list these. Those to nodes and pods are always asked about. */
  readonly rights?: readonly Resource[];
  /** It depends on these rights too, but only when the object that is one of its arguments has one of `keys`. */
  readonly rightsWith?: { readonly keys: readonly string[]; readonly rights: readonly Resource[] };
  /** Its answer tells who is asking, or asks about more of their namespaces, so callers with equal rights cannot share it. */
  readonly personal?: boolean;
  /** It is a stream of the change log's events, each with a `revision` after which it can be opened again. */
  readonly eventStream?: boolean;
}

declare module 'graphql' {
  // eslint-disable-next-line @typescript-eslint/no-unused-vars -- Merging needs the library's own type parameters.
  interface GraphQLFieldExtensions<_TSource, _TContext, _TArgs> {
    readonly traits?: FieldTraits;
  }
}

/** Declares the traits of a field beside its resolver. */
export function withTraits<Config extends { resolve: unknown }>(traits: FieldTraits, config: Config): Config {
  return { ...config, extensions: { traits } };
}

export type DocumentTraits = Required<Pick<FieldTraits, 'rights' | 'personal'>>;

export type TraitsOfOperation = (operation: Pick<Operation, 'operationName' | 'variableValues'>) => DocumentTraits;

/** The traits of all the fields of a document that is valid on `schema`. `own` is the schema that declares them. */
export function traitsOf(document: DocumentNode, schema: GraphQLSchema, own: GraphQLSchema): TraitsOfOperation {
  const conditions: (NonNullable<FieldTraits['rightsWith']> & { value: ValueNode })[] = [];
  const rights = new Map<string, Resource>();
  let personal = false;
  const typeInfo = new TypeInfo(schema);
  visit(
    document,
    visitWithTypeInfo(typeInfo, {
      Field({ name, arguments: given = [] }) {
        const parent = getNamedType(typeInfo.getParentType());
        // Another subgraph can make one of our types implement its interface.
        for (const candidate of isAbstractType(parent) ? schema.getPossibleTypes(parent) : [parent]) {
          const type = candidate && own.getType(candidate.name);
          const traits = isObjectType(type) ? type.getFields()[name.value]?.extensions.traits : undefined;
          for (const right of traits?.rights ?? []) rights.set(right.id, right);
          if (traits?.rightsWith) for (const { value } of given) conditions.push({ ...traits.rightsWith, value });
          personal ||= traits?.personal ?? false;
        }
      },
    }),
  );
  const always = { rights: [...rights.values()], personal };
  if (conditions.length === 0) return () => always;
  return ({ operationName, variableValues }) => {
    const variables: Record<string, unknown> = Object.assign(Object.create(null) as object, variableValues);
    for (const { variable, defaultValue } of getOperationAST(document, operationName)?.variableDefinitions ?? [])
      if (defaultValue) variables[variable.name.value] ??= valueFromASTUntyped(defaultValue);
    const further = conditions.filter(({ keys, value }) => {
      const object = valueFromASTUntyped(value, variables);
      return isRecord(object) && keys.some((key) => object[key] != null);
    });
    return { rights: [...new Set([...always.rights, ...further.flatMap((it) => it.rights)])], personal };
  };
}
