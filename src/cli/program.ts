import { readFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { Argument, Command, type ParseOptionsResult } from 'commander';
import { COMMAND, IS_KUBECTL_PLUGIN } from './command-name.js';
import { AGENT_FLAGS, GRAPH_FLAGS, SERVE_FLAGS, SOURCE_FLAGS, SUBGRAPH_FLAG, URL_FLAG } from './flags.js';
import { printResult } from './terminal.js';
import { addAction, examples } from './usage/common.js';
import { addDrainCommand } from './usage/drain.js';
import { addFitCommand } from './usage/fit.js';
import { addReportCommand } from './usage/report.js';
import { spreadSnapshotPaths } from './usage/snapshot-paths.js';
import { SUBJECT_LIST } from './usage/subjects.js';
import { addTopCommand } from './usage/top.js';
import { addWhyCommand } from './usage/why.js';

const HELP = examples('serve --demo', 'top --watch', "query '{ capacity { cards allocatedCards } }'");
const PLUGIN_HELP = `
"top" can be left out before ${SUBJECT_LIST}.
Pods, jobs and "why" keep to the context's namespace, unless -n or -A is given.
${examples('nodes', 'nodes gpu-07 -o wide', 'pods -A', 'why train-worker-0', 'teams')}`;

class Program extends Command {
  override parseOptions(words: string[]): ParseOptionsResult {
    const command = this.commands.find((candidate) => candidate.name() === words[0]);
    return super.parseOptions(command ? spreadSnapshotPaths(words, command.registeredArguments[0]) : words);
  }
}

/** Each command's code is imported only when it runs, so that `--help` answers at once. */
export function createProgram(): Command {
  const { version } = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8')) as {
    version: string;
  };
  const program = new Program(COMMAND)
    .description('A live GraphQL graph of the GPUs in Kubernetes clusters.')
    .version(version)
    .exitOverride()
    .addHelpText('after', IS_KUBECTL_PLUGIN ? PLUGIN_HELP : HELP);

  const serve = program
    .command('serve')
    .description('run the gateway')
    .addHelpText('after', examples('serve --demo', 'serve --kubeconfig ~/.kube/config --port 8080'));
  addAction(serve, [...GRAPH_FLAGS, SUBGRAPH_FLAG, ...SERVE_FLAGS], async (invocation) =>
    (await import('./commands/serve.js')).serve(invocation),
  );

  const query = program
    .command('query')
    .description('run one operation, and print the response as JSON')
    .argument('<document>', 'the operation, or @FILE, or - for standard input')
    .option('--variables <json>', 'its variables, or @FILE')
    .option('--operation-name <name>', 'which operation of the document to run')
    .option('--fail-on-incomplete', 'exit with 4 if a mutation is refused or does not finish')
    .addHelpText(
      'after',
      examples(
        "query --demo '{ holdings { namespace cards } }'",
        "query --url http://127.0.0.1:4000 'subscription { podChanged { type pod { name } } }'",
      ),
    );
  addAction(query, [...GRAPH_FLAGS, SUBGRAPH_FLAG, URL_FLAG], async (invocation) =>
    (await import('./commands/query.js')).query(query.processedArgs[0] as string, invocation),
  );

  addTopCommand(program);
  addWhyCommand(program);
  addFitCommand(program);
  addReportCommand(program);
  addDrainCommand(program);

  const mcp = program
    .command('mcp')
    .description('give an assistant read-only tools, by the Model Context Protocol on standard input and output')
    .addHelpText('after', examples('mcp --demo', 'mcp --url https://gpugraph.example.com --kubeconfig-token'));
  addAction(mcp, [...GRAPH_FLAGS, SUBGRAPH_FLAG, URL_FLAG], async (invocation) =>
    (await import('./commands/mcp.js')).mcp(version, invocation),
  );

  const snapshot = program
    .command('snapshot')
    .description('write the fields that gpugraph reads of a cluster, for a bug report or offline use')
    .option('-o, --output <file>', 'where to write it (default: standard output)')
    .addHelpText('after', examples('snapshot -o cluster.json', 'snapshot --snapshot kubectl-dump.yaml > trimmed.json'));
  addAction(snapshot, SOURCE_FLAGS, async (invocation) =>
    (await import('./commands/snapshot.js')).snapshot(invocation),
  );

  program
    .command('schema')
    .description('print the GraphQL schema')
    .option('--subgraph', 'as Federation SDL, for composing into another supergraph')
    .addHelpText('after', examples('schema > gpugraph.graphql', 'schema --subgraph > subgraph.graphql'))
    .action(async (options: { subgraph?: true }) => (await import('./commands/schema.js')).schema(options));

  const agent = program
    .command('agent')
    .description('run the node agent, which tells the gateway what is really on each card')
    .addHelpText(
      'after',
      examples(
        'agent --node-name gpu-1 --cri-socket /run/containerd/containerd.sock',
        'agent --node-name gpu-1 --host 0.0.0.0 --public-key agent.pub',
      ),
    );
  addAction(agent, AGENT_FLAGS, async (invocation) => {
    // Left to grow, V8's space for new objects takes 30 MiB more on every node, to save next to no time.
    setFlagsFromString('--semi-space-growth-factor=1');
    return (await import('./commands/agent.js')).agent(invocation);
  });

  // This comes after the commands, which would inherit it.
  if (IS_KUBECTL_PLUGIN)
    program.showHelpAfterError(`Give a command of "${COMMAND} --help", or one of ${SUBJECT_LIST}.`);

  // kubectl's own script completes its plugins, through kubectl_complete-gpu.
  if (!IS_KUBECTL_PLUGIN)
    program
      .command('completion')
      .description('print the script that completes commands and flags in a shell')
      .addArgument(new Argument('<shell>', 'the shell').choices(['bash', 'zsh', 'fish']))
      .addHelpText(
        'after',
        examples('completion bash > ~/.local/share/bash-completion/completions/gpugraph', 'completion fish | source'),
      )
      .action(async (shell: 'bash' | 'zsh' | 'fish') =>
        printResult((await import('./completion/scripts.js')).SCRIPTS[shell]),
      );

  return program;
}
