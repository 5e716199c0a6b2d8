import { readdirSync, readFileSync } from 'node:fs';
import { concatAST, Kind, parse, Source, visit, type DocumentNode } from 'graphql';

const SCHEMA_FOLDER = new URL('../../schema/', import.meta.url);
const FEDERATION_DIRECTIVES = ['key', 'shareable'];

type Extension = { readonly sdl?: string };

/** The files of schema/ and any features' own SDL as written, with their federation directives. */
export function writtenDocument(features: readonly Extension[] = []): DocumentNode {
  const files = readdirSync(SCHEMA_FOLDER).filter((file) => file.endsWith('.graphql'));
  const sources = files.sort().map((file) => new Source(readFileSync(new URL(file, SCHEMA_FOLDER), 'utf8'), file));
  return concatAST(
    [...sources, ...features.flatMap(({ sdl }) => sdl ?? [])].map((source) => parse(source, { noLocation: true })),
  );
}

/**
 * The schema that a composer sees. It leaves out the schema's own description, which would pass for that of somebody's
 * whole graph, and which Hive Router's planner cannot parse.
 */
export function subgraphDocument(features?: readonly Extension[]): DocumentNode {
  const document = writtenDocument(features);
  return { ...document, definitions: document.definitions.filter(({ kind }) => kind !== Kind.SCHEMA_DEFINITION) };
}

/** The schema that clients see. */
export function clientDocument(features?: readonly Extension[]): DocumentNode {
  return visit(writtenDocument(features), {
    [Kind.SCHEMA_EXTENSION]: () => null,
    [Kind.DIRECTIVE]: ({ name }) => (FEDERATION_DIRECTIVES.includes(name.value) ? null : undefined),
  });
}
