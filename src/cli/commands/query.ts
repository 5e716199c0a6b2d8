import { InputError, messageOf } from '../../base/errors.js';
import { isRecord } from '../../base/json.js';
import { reading, readText } from '../../base/text-file.js';
import { loadConfig, type Invocation } from '../../app/config.js';
import type { StaleFeature } from '../../index.js';
import { connect } from '../connect.js';
import { Messages, staleFeatureLines } from '../messages.js';
import { EXIT, interruption, printResult, type ExitCode } from '../terminal.js';

type QueryOptions = { variables?: string; operationName?: string; failOnIncomplete?: true };

const MAX_INPUT_MIB = 1;

export async function query(document: string, invocation: Invocation): Promise<ExitCode> {
  const { variables, operationName, failOnIncomplete } = invocation.options as QueryOptions;
  const config = await loadConfig(invocation);
  if (document === '-' && config.snapshots?.includes('-'))
    throw new InputError('Standard input cannot hold both the document and a snapshot.');
  const request = {
    query: await textOf('the document', document),
    variables: variables === undefined ? undefined : parseVariables(await textOf('the variables', variables)),
    operationName,
  };

  const messages = new Messages();
  const connection = await connect(config, invocation, { onNotice: messages.notice });
  let exitCode: ExitCode = EXIT.success;
  try {
    for await (const { result, streamed } of connection.run(request, interruption)) {
      await printResult(JSON.stringify(result, null, streamed ? 0 : 2));
      // A pipe that keeps only the data would lose these.
      const incomplete = sentencesIn(result, 'incompleteMutations');
      const stale = extensionOf(result, 'staleFeatures').filter(isStaleFeature);
      messages.report([...staleFeatureLines(stale), ...sentencesIn(result, 'warnings'), ...incomplete]);
      if (result.errors?.length) exitCode = EXIT.failure;
      else if (failOnIncomplete && incomplete.length > 0) exitCode = EXIT.incomplete;
    }
  } finally {
    await connection.close();
  }
  return exitCode;
}

/** Behind a URL there may be any GraphQL server, whose extensions need not have our shape. */
function extensionOf(result: unknown, name: string): unknown[] {
  const value = isRecord(result) && isRecord(result.extensions) ? result.extensions[name] : undefined;
  return Array.isArray(value) ? value : [];
}

function sentencesIn(result: unknown, name: string): string[] {
  return extensionOf(result, name).filter((sentence) => typeof sentence === 'string');
}

function isStaleFeature(value: unknown): value is StaleFeature {
  return isRecord(value) && [value.cluster, value.name, value.message].every((text) => typeof text === 'string');
}

/** The argument itself, unless it is `@FILE`, or `-` for standard input. */
async function textOf(what: string, argument: string): Promise<string> {
  const path = argument === '-' ? argument : /^@(.+)/s.exec(argument)?.[1];
  return path === undefined ? argument : reading(what, path, () => readText(path, MAX_INPUT_MIB));
}

function parseVariables(text: string): Record<string, unknown> {
  let variables: unknown;
  try {
    variables = JSON.parse(text);
  } catch (error) {
    throw new InputError(`--variables is not valid JSON: ${messageOf(error)}.`);
  }
  if (!isRecord(variables)) throw new InputError('--variables must be a JSON object, such as {"name": "node-1"}.');
  return variables;
}
