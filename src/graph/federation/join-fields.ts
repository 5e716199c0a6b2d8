import {
  assertObjectType,
  getNullableType,
  getOperationAST,
  isObjectType,
  isScalarType,
  isSpecifiedScalarType,
} from 'graphql';
import { Kind, parse, valueFromASTUntyped } from 'graphql';
import type {
  ConstDirectiveNode,
  DocumentNode,
  GraphQLOutputType,
  GraphQLSchema,
  OperationDefinitionNode,
} from 'graphql';
import { isPlannable, planOf, type Plan } from '../compiled/plan.js';

/** A field that one subgraph adds to one of our entities, and that needs nothing but our own fields to be asked for. */
export interface JoinField {
  readonly typeName: string;
  readonly name: string;
  /** As written in SDL. */
  readonly type: string;
  readonly subgraphUrl: string;
  /** The selections that the subgraph has to be sent: its key, and then what the field requires. */
  readonly inputs: readonly string[];
}

interface Annotated {
  readonly directives?: readonly ConstDirectiveNode[] | undefined;
}

/**
 * The plain joins of a supergraph: fields of built-in scalars, without arguments. `isOurs` says whether a document
 * reads only fields that we answer ourselves.
 */
export function joinFieldsOf(
  supergraphSdl: string,
  { own, composed }: { own: GraphQLSchema; composed: GraphQLSchema },
  isOurs: (document: DocumentNode) => boolean,
): JoinField[] {
  const { definitions } = parse(supergraphSdl, { noLocation: true });
  const urls = new Map<unknown, unknown>(
    definitions
      .flatMap((node) =>
        node.kind === Kind.ENUM_TYPE_DEFINITION && node.name.value === 'join__Graph' ? (node.values ?? []) : [],
      )
      .map((value) => [value.name.value, argumentsOf(value, 'join__graph')[0]?.url]),
  );

  return definitions.flatMap((node) => {
    if (node.kind !== Kind.OBJECT_TYPE_DEFINITION) return [];
    const typeName = node.name.value;
    const [ours, whole] = [own.getType(typeName), composed.getType(typeName)];
    if (!isObjectType(ours) || !isObjectType(whole)) return [];
    const canSend = (selection: unknown): selection is string => {
      // With arguments or aliases, the inputs of two fields could clash.
      if (typeof selection !== 'string' || selection.includes(':')) return false;
      const document = parse(`fragment Input on ${typeName} { ${selection} }`);
      return isPlannable(document) && isOurs(document);
    };

    return (node.fields ?? []).flatMap((fieldNode): JoinField[] => {
      const name = fieldNode.name.value;
      const field = whole.getFields()[name];
      if (name in ours.getFields() || field?.args.length !== 0 || !isBuiltInScalar(field.type)) return [];
      const [owner, ...others] = argumentsOf(fieldNode, 'join__field').filter(({ external }) => external !== true);
      if (!owner || others.length > 0 || owner.override !== undefined) return [];
      const key = argumentsOf(node, 'join__type')
        .filter(({ graph, resolvable }) => graph === owner.graph && resolvable !== false)
        .map((entity) => entity.key)
        .find(canSend);
      const inputs = owner.requires === undefined ? [key] : [key, owner.requires];
      return inputs.every(canSend)
        ? [{ typeName, name, type: String(field.type), subgraphUrl: String(urls.get(owner.graph)), inputs }]
        : [];
    });
  });
}

/** The plan that makes, from one of our entities, what its subgraph needs in order to answer these fields. */
export function representationPlan(own: GraphQLSchema, typeName: string, fields: readonly JoinField[]): Plan {
  const document = parse(`{ __typename ${fields.flatMap(({ inputs }) => inputs).join(' ')} }`);
  return planOf(
    own,
    document,
    getOperationAST(document) as OperationDefinitionNode,
    assertObjectType(own.getType(typeName)),
  );
}

function isBuiltInScalar(type: GraphQLOutputType): boolean {
  const nullable = getNullableType(type);
  return isScalarType(nullable) && isSpecifiedScalarType(nullable);
}

function argumentsOf({ directives = [] }: Annotated, directive: string): Record<string, unknown>[] {
  return directives
    .filter(({ name }) => name.value === directive)
    .map((use) =>
      Object.fromEntries((use.arguments ?? []).map(({ name, value }) => [name.value, valueFromASTUntyped(value)])),
    );
}
