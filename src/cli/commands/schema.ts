import { buildASTSchema, printSchema } from 'graphql';
import { clientDocument } from '../../graph/sdl.js';
import { EXIT, printResult, type ExitCode } from '../terminal.js';

export async function schema(): Promise<ExitCode> {
  await printResult(printSchema(buildASTSchema(clientDocument())));
  return EXIT.success;
}
