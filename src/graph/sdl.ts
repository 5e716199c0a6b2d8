import { readdirSync, readFileSync } from 'node:fs';
import { concatAST, Kind, parse, Source, visit, type DocumentNode } from 'graphql';

const SCHEMA_FOLDER = new URL('../../schema/', import.meta.url);
const FEDERATION_DIRECTIVES = ['key', 'shareable'];

/** The files of schema/ as written, with their federation directives. */
export function subgraphDocument(): DocumentNode {
  const files = readdirSync(SCHEMA_FOLDER).filter((file) => file.endsWith('.graphql'));
  return concatAST(
    files.sort().map((file) => parse(new Source(readFileSync(new URL(file, SCHEMA_FOLDER), 'utf8'), file))),
  );
}

/** The schema that clients see. */
export function clientDocument(): DocumentNode {
  return visit(subgraphDocument(), {
    [Kind.SCHEMA_EXTENSION]: () => null,
    [Kind.DIRECTIVE]: ({ name }) => (FEDERATION_DIRECTIVES.includes(name.value) ? null : undefined),
  });
}
