import { sleep, systemClock } from '../../base/clock.js';
import { parseSelector } from '../../kube/selector.js';
import { loadConfig, type Invocation } from '../../app/config.js';
import { COMMAND } from '../command-name.js';
import { connect, defaultNamespace } from '../connect.js';
import type { Need } from '../connection.js';
import { Failure } from '../../app/failure.js';
import { whenAborted } from '../../app/when-aborted.js';
import { EXIT, interruption, type ExitCode } from '../terminal.js';
import { Messages } from '../messages.js';
import { FinalFailure } from '../responses.js';
import { TenantScope } from '../tenant-scope.js';
import { DEVICES } from '../top/devices.js';
import { displayFor, type Display } from '../top/displays.js';
import { FAMILIES } from '../top/families.js';
import { idleView } from '../top/idle.js';
import { ISSUES } from '../top/issues.js';
import { JOBS } from '../top/jobs.js';
import { NODES } from '../top/nodes.js';
import { PODS } from '../top/pods.js';
import { QUEUES } from '../top/queues.js';
import { Reader, type Reading } from '../top/reader.js';
import type { Subject, TopFlags } from '../top/options.js';
import { narrowed, requestOf } from '../top/request.js';
import { TEAMS } from '../top/teams.js';

const VIEWS = {
  nodes: NODES,
  devices: DEVICES,
  pods: PODS,
  jobs: JOBS,
  queues: QUEUES,
  issues: ISSUES,
  families: FAMILIES,
  teams: TEAMS,
};
const NEEDS: Partial<Record<Subject, readonly Need[]>> = {
  jobs: ['jobs', 'topology'],
  queues: ['jobs'],
  issues: ['jobs'],
  teams: ['jobs'],
  idle: ['jobs'],
};
/** A tenant can read these from the API server. The others need the whole cluster. */
const IN_NAMESPACES: readonly Subject[] = ['pods', 'jobs', 'queues', 'idle', 'teams'];
/** An update that takes longer than this is reported, since what is on the screen is getting old. */
const PATIENCE_MS = 5_000;

export async function top(
  typed: { subject: Subject | undefined; names: readonly string[] },
  flags: TopFlags,
  invocation: Invocation,
): Promise<ExitCode> {
  const request = requestOf(typed.subject, typed.names, flags);
  // A mistake should not have to wait for a large cluster to be read.
  if (flags.selector) parseSelector(flags.selector);

  const config = await loadConfig(invocation);
  const { subject } = request;
  const options = await narrowed(request, () => defaultNamespace(config, invocation));
  const plain = subject === 'idle' ? idleView(options) : VIEWS[subject];
  const view = options.wide ? (await import('../top/wide.js')).widened(subject, plain) : plain;
  const messages = new Messages();
  const surroundings = { stdout: process.stdout, stderr: process.stderr, env: invocation.env, messages };
  const display = displayFor(view, options, surroundings);
  const scope = IN_NAMESPACES.includes(subject)
    ? new TenantScope(options.namespace, options.watch ?? false)
    : undefined;
  const connection = await connect(config, invocation, {
    reportStates: false,
    scope,
    needs: options.wide && subject === 'nodes' ? ['topology'] : (NEEDS[subject] ?? []),
    onNotice: messages.notice,
  });
  try {
    const reader = new Reader(connection, view, options, scope?.sentences);
    const reading = await reader.read(display.room()).catch((error: unknown) => {
      throw scope ? error : withTenantAdvice(error);
    });
    if (options.watch && reading.missing.length === 0) {
      const signal = interruption();
      await Promise.race([watch(reader, display, reading, options.interval * 1000, signal), whenAborted(signal)]);
      return EXIT.success;
    }
    await display.show(reading, systemClock.now());
    return reading.errors.length > 0 ? EXIT.failure : EXIT.success;
  } finally {
    await connection.close();
  }
}

/** The refusal's own remedy is a ClusterRole, which a tenant cannot grant. */
function withTenantAdvice(error: unknown): unknown {
  if (!(error instanceof Failure) || !/Cannot list (nodes|pods): .*\(403\)/.test(error.message)) return error;
  const advice = `With rights only in a namespace, try "${COMMAND} top jobs", or ask a gateway with --url.`;
  return new Failure(`${error.message} ${advice}`);
}

/** A watch asks again instead of subscribing: use is not pushed, and a screen needs only its own few rows of a large fleet. */
async function watch(
  reader: Reader,
  display: Display,
  first: Reading,
  intervalMs: number,
  signal: AbortSignal,
): Promise<void> {
  let [reading, at] = [first, systemClock.now()];
  let fault: string | undefined;
  while (!signal.aborted) {
    await display.show(reading, at, fault);
    await sleep(systemClock, intervalMs, signal);
    const answered = systemClock.after(
      PATIENCE_MS,
      () => void display.show(reading, at, 'The answer is slow to come.'),
    );
    try {
      [reading, at, fault] = [await reader.read(display.room()), systemClock.now(), undefined];
    } catch (error) {
      if (!(error instanceof Failure) || error instanceof FinalFailure) throw error;
      fault = error.message;
    } finally {
      answered();
    }
  }
}
