import { readFileSync } from 'node:fs';
import { Command } from 'commander';
import type { Invocation } from './config.js';
import { SERVE_FLAGS, SOURCE_FLAGS, SUBGRAPH_FLAG, URL_FLAG, type Flag } from './flags.js';
import type { ExitCode } from './terminal.js';

/** Each command's code is imported only when it runs, so that `--help` answers at once. */
export function createProgram(finish: (exitCode: ExitCode) => void): Command {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')) as {
    version: string;
  };
  const program = new Command('gpugraph')
    .description('A live GraphQL graph of the GPUs in Kubernetes clusters.')
    .version(version)
    .exitOverride()
    .addHelpText('after', examples('serve --demo', "query '{ capacity { cards allocatedCards } }'"));

  const serve = program
    .command('serve')
    .description('run the gateway')
    .addHelpText('after', examples('serve --demo', 'serve --kubeconfig ~/.kube/config --port 8080'));
  const serveInvocation = addFlags(serve, [...SOURCE_FLAGS, SUBGRAPH_FLAG, ...SERVE_FLAGS]);
  serve.action(async () => finish(await (await import('./commands/serve.js')).serve(serveInvocation())));

  const query = program
    .command('query')
    .description('run one operation, and print the response as JSON')
    .argument('<document>', 'the operation, or @FILE, or - for standard input')
    .option('--variables <json>', 'its variables, or @FILE')
    .option('--operation-name <name>', 'which operation of the document to run')
    .addHelpText(
      'after',
      examples(
        "query --demo '{ holdings { namespace cards } }'",
        "query --url http://127.0.0.1:4000 'subscription { podChanged { type pod { name } } }'",
      ),
    );
  const queryInvocation = addFlags(query, [...SOURCE_FLAGS, SUBGRAPH_FLAG, URL_FLAG]);
  query.action(async (document) =>
    finish(await (await import('./commands/query.js')).query(document as string, queryInvocation())),
  );

  const snapshot = program
    .command('snapshot')
    .description('write the fields that gpugraph reads of a cluster, for a bug report or offline use')
    .option('-o, --output <file>', 'where to write it (default: standard output)')
    .addHelpText('after', examples('snapshot -o cluster.json', 'snapshot --snapshot kubectl-dump.yaml > trimmed.json'));
  const snapshotInvocation = addFlags(snapshot, SOURCE_FLAGS);
  snapshot.action(async () => finish(await (await import('./commands/snapshot.js')).snapshot(snapshotInvocation())));

  program
    .command('schema')
    .description('print the GraphQL schema')
    .option('--subgraph', 'as Federation SDL, for composing into another supergraph')
    .addHelpText('after', examples('schema > gpugraph.graphql', 'schema --subgraph > subgraph.graphql'))
    .action(async (options: { subgraph?: true }) =>
      finish(await (await import('./commands/schema.js')).schema(options)),
    );

  return program;
}

/** Returns the way to read their values, once the command line has been parsed. */
function addFlags(command: Command, flags: readonly Flag[]): () => Invocation {
  for (const { name, value, repeatable, help } of flags) {
    const syntax = value === undefined ? `--${name}` : `--${name} <${value}>`;
    if (repeatable)
      command.option<string[]>(syntax, `${help}; repeatable`, (next, earlier: string[] | undefined) => [
        ...(earlier ?? []),
        next,
      ]);
    else command.option(syntax, help);
  }
  command.option('--config <file>', 'a YAML configuration file, which flags and GPUGRAPH_* variables override');
  return () => ({ flags, options: command.opts(), env: process.env });
}

function examples(...commands: string[]): string {
  return `\nExamples:\n${commands.map((command) => `  gpugraph ${command}`).join('\n')}`;
}
