import { InvalidArgumentError, Option, type Command } from 'commander';
import { IS_KUBECTL_PLUGIN } from '../command-name.js';
import { GRAPH_FLAGS, URL_FLAG } from '../flags.js';
import { addAction, examples } from './common.js';

export function addWhyCommand(program: Command): void {
  const why = program
    .command('why')
    .description('say why a job or a pod waits, or what it holds')
    .argument('<name>', 'NAME, NAMESPACE/NAME, KIND/NAME or NAMESPACE/KIND/NAME', parseName)
    .option('-n, --namespace <name>', `where to look (default: ${IS_KUBECTL_PLUGIN ? "the context's" : 'everywhere'})`)
    .option('-A, --all-namespaces', 'look in every namespace, whatever the context has')
    .option('--cluster <name>', 'only this cluster')
    .addOption(new Option('-o, --output <format>', 'how to print').choices(['text', 'json']).default('text'))
    .addHelpText(
      'after',
      `\nIt exits with 0 if it does not wait, 3 if it waits, and 2 if the name is unknown or ambiguous.\n${examples(
        'why vision/train',
        'why -n vision pod/train-worker-0 -o json',
      )}`,
    );
  addAction(why, [...GRAPH_FLAGS, URL_FLAG], async (invocation) =>
    (await import('../commands/why.js')).why(why.processedArgs[0] as string[], why.opts(), invocation),
  );
}

function parseName(text: string): string[] {
  const parts = text.trim().split('/');
  if (parts.length > 3 || parts.some((part) => part === '' || part.length > 253))
    throw new InvalidArgumentError('It must be NAME, NAMESPACE/NAME, KIND/NAME or NAMESPACE/KIND/NAME.');
  return parts;
}
