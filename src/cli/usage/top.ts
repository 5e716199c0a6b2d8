import { InvalidArgumentError, Option, type Command } from 'commander';
import { parseDuration } from '../../base/duration.js';
import { GRAPH_FLAGS, URL_FLAG } from '../flags.js';
import { addAction, choiceOf, examples, listOf, withChoices } from './common.js';
import { checkSubject, SUBJECT_LIST, subjectAndNames, SUBJECTS } from './subjects.js';

const PHASES = ['PENDING', 'RUNNING', 'SUCCEEDED', 'FAILED', 'UNKNOWN'];
const STATES = ['QUEUED', 'SUSPENDED', 'PENDING', 'PARTIAL', 'RUNNING', 'FINISHED'];
const SEVERITIES = ['FAULT', 'WARNING', 'PLANNED'];
const KINDS = [
  'CARD_UNHEALTHY',
  'CARDS_MISSING',
  'CARD_ERROR',
  'NODE_NOT_READY',
  'NODE_CONDITION',
  'REJECTING_PODS',
  'MAINTENANCE',
];
const WAITING_STATES = ['QUEUED', 'PENDING', 'PARTIAL'];

export function addTopCommand(program: Command): void {
  const top = program
    .command('top')
    .description(
      'show a table of nodes, devices, pods, jobs or queues, with what is allocated, or of health issues or idle jobs',
    )
    .argument(
      '[subject]',
      `${SUBJECT_LIST} (default: nodes, or pods with -n, -A or --phase)`,
      withChoices(checkSubject, SUBJECTS),
    )
    .argument('[names...]', 'only these, as NAME or NAMESPACE/NAME; node/NAME stands for both arguments')
    .option('-w, --watch', 'keep it up to date until interrupted')
    .option('--interval <seconds>', 'the pause between updates', parseInterval, 2)
    .option<string[]>(
      '-n, --namespace <name>',
      'only pods, jobs or queues in this namespace; repeatable',
      listOf('namespace'),
    )
    .option('-A, --all-namespaces', 'in every namespace, whatever the context has')
    .addOption(new Option('--by <key>', 'totals, as the subjects families and teams give').choices(['family', 'team']))
    .option<string[]>(
      '--phase <phase>',
      'pods in this phase, such as failed, or all; repeatable',
      choiceOf('phase', PHASES),
    )
    .option<string[]>(
      '--state <state>',
      'jobs in this state, such as queued, or waiting, or all; repeatable',
      choiceOf('state', STATES, { WAITING: WAITING_STATES }),
    )
    .option<string[]>(
      '--severity <severity>',
      'issues this grave: fault, warning or planned; repeatable',
      choiceOf('severity', SEVERITIES),
    )
    .option<string[]>('--kind <kind>', 'issues of this kind, such as card_error; repeatable', choiceOf('kind', KINDS))
    .option<string[]>('--node <name>', 'only issues on this node; repeatable', listOf('node'))
    .option('--window <duration>', 'how long jobs must have been idle, such as 30m or 1d (default: 1h)', parseWindow)
    .option('--below <percent>', 'the utilisation that idle jobs stayed below (default: 5)', parsePercent)
    .option<string[]>('--family <name>', 'only cards of this chip, such as h100; repeatable', listOf('family'))
    .option('-l, --selector <selector>', "by label, as for kubectl; devices go by their node's labels")
    .addOption(
      new Option('--sort <order>', 'what comes first').choices(['name', 'allocated', 'waiting']).default('name'),
    )
    .addOption(
      new Option('-o, --output <format>', 'how to print').choices(['table', 'json', 'csv', 'wide']).default('table'),
    )
    .addHelpText(
      'after',
      examples(
        'top --demo',
        'top --family h100',
        'top nodes gpu-07 -o wide',
        'top --by team',
        'top devices -l gpu=on --sort allocated --watch',
        'top jobs --state waiting --sort waiting',
        'top queues',
        'top issues --severity fault --watch',
        'top idle --window 6h --below 2',
        'top pods -n vision -o csv --url http://127.0.0.1:4000',
      ),
    );
  addAction(top, [...GRAPH_FLAGS, URL_FLAG], async (invocation) =>
    (await import('../commands/top.js')).top(subjectAndNames(top.args), top.opts(), invocation),
  );
}

function parseInterval(text: string): number {
  const seconds = Number(text.replace(/s$/, ''));
  if (!(seconds >= 0.1 && seconds <= 3600)) throw new InvalidArgumentError('It must be from 0.1 to 3600 seconds.');
  return seconds;
}

/** In seconds. */
function parseWindow(text: string): number {
  const seconds = Math.round((parseDuration(text) ?? 0) / 1000);
  if (!(seconds >= 60 && seconds <= 31 * 86_400))
    throw new InvalidArgumentError('It must be from 1m to 31d, such as 6h.');
  return seconds;
}

function parsePercent(text: string): number {
  const percent = Number(text.replace(/%$/, ''));
  if (!(percent > 0 && percent <= 100)) throw new InvalidArgumentError('It must be above 0 and at most 100.');
  return percent;
}
