import { loadConfig, type Invocation } from '../../app/config.js';
import { Failure } from '../../app/failure.js';
import { systemClock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import type { CardHoursKey } from '../../features/generated/schema.js';
import { periodOf } from '../../features/telemetry/ranges.js';
import type { Period } from '../../features/telemetry/telemetry.js';
import { connect } from '../connect.js';
import { Messages } from '../messages.js';
import {
  gapsIn,
  instantText,
  periodText,
  REPORT,
  reportLines,
  type Format,
  type ReportData,
} from '../report/report.js';
import { ask, failureOf } from '../responses.js';
import { EXIT, printMessage, printResult, type ExitCode } from '../terminal.js';
import { styleOf } from '../top/displays.js';

interface ReportOptions {
  readonly from?: number;
  readonly to?: number;
  readonly by?: readonly CardHoursKey[];
  readonly namespace?: readonly string[];
  readonly cluster?: readonly string[];
  readonly output: Format;
}

export async function report(options: ReportOptions, invocation: Invocation): Promise<ExitCode> {
  const { by = ['NAMESPACE'], namespace: namespaces, cluster: clusters, output } = options;
  const period = periodIn(options, systemClock.now());
  const config = await loadConfig(invocation);
  // A mistake should not have to wait for a large cluster to be read.
  if (config.url === undefined && !config.demo) {
    if (![config, ...Object.values(config.clusters ?? {})].some(({ prometheus }) => prometheus))
      throw new Failure(
        'Card-hours are read from the Prometheus that scrapes a gateway. Pass --prometheus URL, or --url for the gateway.',
      );
    if (by.includes('TEAM') && config.teamLabel === undefined)
      throw new InputError(
        '--by team needs "teamLabel" in the configuration. Pass the --config that the gateway has, or its --url.',
      );
  }

  const messages = new Messages();
  const connection = await connect(config, invocation, { needs: ['uid'], onNotice: messages.notice });
  try {
    const variables = { from: instantText(period.from), to: instantText(period.to), by, clusters, namespaces };
    const { data, errors: [error] = [], extensions } = await ask<ReportData>(connection, REPORT, variables);
    const warnings = [...(extensions?.warnings ?? []), ...gapsIn(data?.cardHours ?? [])];
    messages.report(warnings);
    if (!data?.cardHours)
      throw error ? failureOf(error) : new Failure(`There are no card-hours ${periodText(period)}.`);
    if (!config.demo && data.clusters.some(({ simulated }) => simulated)) printMessage('The data is simulated.');
    if (output === 'csv') printMessage(`Card-hours ${periodText(period)}.`);
    const style = styleOf(process.stdout, invocation.env);
    await printResult(reportLines({ period, by, rows: data.cardHours, warnings }, output, style).join('\n'));
    if (error) throw new Failure(`The used hours are missing. ${error.message}`);
    return EXIT.success;
  } finally {
    await connection.close();
  }
}

/** The part of the period that has passed. */
function periodIn({ from, to }: ReportOptions, now: number): Period {
  const end = Math.min(to ?? Infinity, now - (now % 1000));
  const last = new Date(end - 1);
  const start = from ?? Date.UTC(last.getUTCFullYear(), last.getUTCMonth());
  if (to !== undefined && to <= start)
    throw new InputError('--to must be after --from. The day that --to names is not included.');
  if (start >= end) throw new InputError(`The period has not begun: it is now ${instantText(end)}.`);
  return periodOf({ from: start, to: end });
}
