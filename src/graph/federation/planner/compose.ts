import { composeServices } from '@apollo/composition';
import { buildSubgraph, defaultPrintOptions, printSchema, type Schema } from '@apollo/federation-internals';
import { buildASTSchema, buildSchema, isObjectType, Kind, parse, visit } from 'graphql';
import type { DocumentNode, NameNode, ObjectTypeDefinitionNode, ObjectTypeExtensionNode } from 'graphql';
import { messageOf } from '../../../base/errors.js';
import { clientDocument, subgraphDocument } from '../../sdl.js';
import { ownershipOf } from '../ownership.js';
import { guardedFields } from './guarded-fields.js';
import { guardsIn } from './guards.js';
import { interfaceObjectsIn, overriddenIn } from './joins.js';
import { OWN_NAME, type Composition, type Sdls } from './protocol.js';

type ObjectNode = ObjectTypeDefinitionNode | ObjectTypeExtensionNode;

interface Service {
  readonly name: string;
  readonly typeDefs: DocumentNode;
}

const own = buildASTSchema(clientDocument(), { assumeValid: true });

/** Composes our subgraph with others. Throws an error that says why they do not go together. */
export function compose(sdls: Sdls): Omit<Composition, 'entityKeys' | 'overridePercentages'> {
  const written = Object.entries(sdls).map(([name, sdl]) => ({
    name,
    typeDefs: withUsualRoots(withoutSchemaDescription(parseSdl(sdl))),
  }));
  const relaxed = attempt(written.map(({ name, typeDefs }) => ({ name, typeDefs: withNullableAdditions(typeDefs) })));
  // An interface can insist on a non-null field.
  const { errors, schema, supergraphSdl } = relaxed.errors ? attempt(written) : relaxed;
  if (errors) throw new Error(errors.map(({ message }) => message).join(' '));

  const supergraph = buildSchema(supergraphSdl, { assumeValid: true });
  const overridden = overriddenIn(supergraph);
  const guards = written.flatMap(({ name, typeDefs }) => guardsIn(name, typeDefs));
  return {
    supergraphSdl,
    apiSdl: printSchema(schema.toAPISchema()),
    subgraphSdls: Object.fromEntries(written.map(({ name, typeDefs }) => [name, wholeSdlOf(name, typeDefs)])),
    subtypes: subtypesIn(schema),
    overridden,
    interfaceObjects: interfaceObjectsIn(supergraph),
    guards,
    guardedFields: guardedFields(supergraph, guards, ownershipOf(own, overridden)),
  };
}

/** The URLs are only labels, so no address is ever in a schema. */
function attempt(others: readonly Service[]): ReturnType<typeof composeServices> {
  const services = [{ name: OWN_NAME, typeDefs: subgraphDocument() }, ...others];
  return composeServices(services.map((service) => ({ ...service, url: `subgraph://${service.name}` })));
}

function parseSdl(sdl: string): DocumentNode {
  try {
    return parse(sdl, { noLocation: true });
  } catch (error) {
    throw new Error(`Its SDL does not parse: ${messageOf(error)}`, { cause: error });
  }
}

/** The planner cannot parse a supergraph whose `schema` has a description. */
function withoutSchemaDescription(document: DocumentNode): DocumentNode {
  return visit(document, { SchemaDefinition: { leave: (node) => ({ ...node, description: undefined }) } });
}

/** The composer calls every root type by its usual name, and so must all that reads a subgraph's SDL here. */
function withUsualRoots(document: DocumentNode): DocumentNode {
  const usual = new Map(
    document.definitions
      .flatMap((node) => ('operationTypes' in node ? (node.operationTypes ?? []) : []))
      .map(({ type, operation }) => [type.name.value, operation.replace(/^./, (first) => first.toUpperCase())]),
  );
  const renamed = <T extends { name: NameNode }>(node: T): T => ({
    ...node,
    name: { ...node.name, value: usual.get(node.name.value) ?? node.name.value },
  });
  return visit(document, { NamedType: renamed, ObjectTypeDefinition: renamed, ObjectTypeExtension: renamed });
}

/** If a field added to one of our types were non-null, its subgraph's failure would take our fields down with it. */
function withNullableAdditions(document: DocumentNode): DocumentNode {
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

/** A subgraph may extend a type that only another defines, which graphql-js does not take. */
function wholeSdlOf(name: string, typeDefs: DocumentNode): string {
  const { schema } = buildSubgraph(name, '', typeDefs);
  return printSchema(schema, { ...defaultPrintOptions, mergeTypesAndExtensions: true });
}

function subtypesIn(schema: Schema): Composition['subtypes'] {
  return Object.fromEntries([
    ...schema.interfaceTypes().map((type) => [type.name, type.allImplementations().map(({ name }) => name)] as const),
    ...schema.unionTypes().map((type) => [type.name, type.types().map(({ name }) => name)] as const),
  ]);
}
