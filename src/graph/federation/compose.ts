import { composeServices, compositionHasErrors } from '@theguild/federation-composition';
import { Kind, parse, visit } from 'graphql';
import type { DocumentNode, GraphQLSchema, ObjectTypeDefinitionNode, ObjectTypeExtensionNode } from 'graphql';
import { isObjectType } from 'graphql';
import { messageOf } from '../../kube/errors.js';
import { subgraphDocument } from '../sdl.js';

export const OWN_NAME = 'gpugraph';
/** The planner tells subgraphs apart by their URLs. Ours are only labels, so no address is ever in a schema. */
export const urlOf = (name: string): string => `subgraph://${name}`;

/** By subgraph name. */
export type Sdls = ReadonlyMap<string, string>;

export interface Composition {
  readonly supergraphSdl: string;
  /** Fields of ours, as `Type.field`, that another subgraph has taken over. */
  readonly overridden: ReadonlySet<string>;
}

type ObjectNode = ObjectTypeDefinitionNode | ObjectTypeExtensionNode;

/** Composes our subgraph with others. Throws an error that says why they do not go together. */
export function compose(sdls: Sdls, own: GraphQLSchema): Composition {
  const written = [...sdls].map(([name, sdl]) => ({ name, typeDefs: parseSdl(sdl) }));
  const overridden = new Set(written.flatMap(({ typeDefs }) => overridesIn(typeDefs)));
  const attempt = (others: typeof written): ReturnType<typeof composeServices> =>
    composeServices(
      [{ name: OWN_NAME, typeDefs: subgraphDocument() }, ...others].map((service) => ({
        ...service,
        url: urlOf(service.name),
      })),
    );

  const relaxed = attempt(
    written.map(({ name, typeDefs }) => ({ name, typeDefs: withNullableAdditions(typeDefs, own) })),
  );
  // An interface can insist on a non-null field.
  const result = compositionHasErrors(relaxed) ? attempt(written) : relaxed;
  if (compositionHasErrors(result)) throw new Error(result.errors.map(({ message }) => message).join(' '));
  return { supergraphSdl: result.supergraphSdl, overridden };
}

function parseSdl(sdl: string): DocumentNode {
  try {
    return parse(sdl, { noLocation: true });
  } catch (error) {
    throw new Error(`Its SDL does not parse: ${messageOf(error)}`, { cause: error });
  }
}

/** If a field added to one of our types were non-null, its subgraph's failure would take our fields down with it. */
function withNullableAdditions(document: DocumentNode, own: GraphQLSchema): DocumentNode {
  const relax = (node: ObjectNode): ObjectNode => {
    const ours = own.getType(node.name.value);
    if (!isObjectType(ours) || ours === own.getSubscriptionType()) return node;
    const fields = node.fields?.map((field) =>
      field.type.kind === Kind.NON_NULL_TYPE &&
      !(field.name.value in ours.getFields()) &&
      !field.name.value.startsWith('_')
        ? { ...field, type: field.type.type }
        : field,
    );
    return { ...node, fields };
  };
  return visit(document, { ObjectTypeDefinition: relax, ObjectTypeExtension: relax });
}

function overridesIn({ definitions }: DocumentNode): string[] {
  return definitions
    .filter((node) => node.kind === Kind.OBJECT_TYPE_DEFINITION || node.kind === Kind.OBJECT_TYPE_EXTENSION)
    .flatMap(({ name, fields = [] }) =>
      fields
        .filter(({ directives }) => directives?.some((it) => it.name.value.endsWith('override')))
        .map((field) => `${name.value}.${field.name.value}`),
    );
}
