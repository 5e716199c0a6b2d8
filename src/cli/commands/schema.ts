import { buildASTSchema, print, printSchema } from 'graphql';
import { clientDocument, subgraphDocument } from '../../graph/sdl.js';
import { EXIT, printResult, type ExitCode } from '../terminal.js';

export async function schema({ subgraph }: { subgraph?: true }): Promise<ExitCode> {
  await printResult(subgraph ? print(subgraphDocument()) : printSchema(buildASTSchema(clientDocument())));
  return EXIT.success;
}
