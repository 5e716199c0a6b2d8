import { InvalidArgumentError, Option, type Command } from 'commander';
import { instantIn } from '../../base/instant.js';
import { GRAPH_FLAGS, URL_FLAG } from '../flags.js';
import { addAction, choiceOf, examples, listOf } from './common.js';

const KEYS = ['NAMESPACE', 'TEAM', 'JOB', 'FAMILY', 'MODEL', 'CLUSTER'];

export function addReportCommand(program: Command): void {
  const report = program
    .command('report')
    .description('add up the card-hours that were allocated and used in a period')
    .option('--from <date>', 'the start; a plain date is midnight UTC (default: the start of the month)', parseInstant)
    .option('--to <date>', 'the end, which is not included (default: now)', parseInstant)
    .option<string[]>(
      '--by <keys>',
      'any of namespace, team, job, family, model and cluster, with commas (default: namespace)',
      choiceOf('key', KEYS),
    )
    .option<string[]>('-n, --namespace <name>', 'only this namespace; repeatable', listOf('namespace'))
    .option<string[]>('--cluster <name>', 'only this cluster; repeatable', listOf('cluster'))
    .addOption(new Option('-o, --output <format>', 'how to print').choices(['table', 'json', 'csv']).default('table'))
    .addHelpText(
      'after',
      `\nIt exits with 1 if the hours cannot be read or none were recorded, and 2 for wrong usage.\n${examples(
        'report --demo --by team',
        'report --url http://127.0.0.1:4000 --from 2026-11-01 --to 2026-12-01 --by team,family -o csv',
        'report --prometheus http://127.0.0.1:9090 --by job -n vision',
      )}`,
    );
  addAction(report, [...GRAPH_FLAGS, URL_FLAG], async (invocation) =>
    (await import('../commands/report.js')).report(report.opts(), invocation),
  );
}

function parseInstant(text: string): number {
  const at = instantIn(text.trim());
  if (at === null)
    throw new InvalidArgumentError(
      'It must be a date such as 2026-11-01, which is midnight UTC, or a time with its zone, such as 2026-11-01T00:00+01:00.',
    );
  return at;
}
