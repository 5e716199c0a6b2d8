import { InvalidArgumentError, type Command } from 'commander';
import { GRAPH_FLAGS, URL_FLAG } from '../flags.js';
import { addAction, examples } from './common.js';

const MAX_SECONDS = 7 * 24 * 3600;
const EXIT_CODES = `
Exit codes:
  0  drained, or with --dry-run, nothing blocks the drain
  1  a failure
  2  wrong usage, or no node matches
  3  blocked, declined or not allowed: nothing has changed
  4  started and not complete: the output says what is left cordoned`;

export function addDrainCommand(program: Command): void {
  const drain = program
    .command('drain')
    .description('show what draining some nodes would stop, ask, and then drain them together')
    .argument('[nodes...]', 'node names')
    .option('-l, --selector <selector>', 'the nodes with these labels, as for kubectl, with or without cards')
    .option('--cluster <name>', 'the cluster, where several have such nodes')
    .option('--reason <text>', 'why, which is shown with the nodes for as long as they are cordoned')
    .option('--force', 'also evict pods that no controller would recreate')
    .option('--delete-emptydir-data', 'also evict pods whose emptyDir data would be lost')
    .option('--gpu-pods-only', 'leave pods without cards where they are')
    .option('--grace-period <seconds>', "how long each pod has to stop (default: the pod's own)", parseSeconds)
    .option('--timeout <seconds>', 'how long to wait for the pods to go', parseSeconds, 600)
    .option('--dry-run', 'only show the plan')
    .option('-y, --yes', 'agree to the plan without being asked')
    .addHelpText('after', EXIT_CODES)
    .addHelpText(
      'after',
      examples('drain --demo a100-1 --dry-run', 'drain -l example.com/rack=r12 --reason "New switch"'),
    );
  addAction(drain, [...GRAPH_FLAGS, URL_FLAG], async (invocation) =>
    (await import('../commands/drain.js')).drain(drain.args, drain.opts(), invocation),
  );
}

function parseSeconds(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= MAX_SECONDS) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number of seconds, up to ${MAX_SECONDS}.`);
}
