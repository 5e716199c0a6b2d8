import { sleep, systemClock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import { parseSelector } from '../../kube/selector.js';
import { loadConfig, type Invocation } from '../../app/config.js';
import { connect } from '../connect.js';
import type { Need } from '../connection.js';
import { Failure } from '../../app/failure.js';
import { whenAborted } from '../../app/when-aborted.js';
import { EXIT, interruption, type ExitCode } from '../terminal.js';
import { Messages } from '../messages.js';
import { FinalFailure } from '../responses.js';
import { TenantScope } from '../tenant-scope.js';
import { DEVICES } from '../top/devices.js';
import { displayFor, type Display } from '../top/displays.js';
import { idleView } from '../top/idle.js';
import { ISSUES } from '../top/issues.js';
import { JOBS } from '../top/jobs.js';
import { NODES } from '../top/nodes.js';
import { PODS } from '../top/pods.js';
import { QUEUES } from '../top/queues.js';
import { Reader, type Reading } from '../top/reader.js';
import type { Subject, TopOptions } from '../top/options.js';

const VIEWS = { nodes: NODES, devices: DEVICES, pods: PODS, jobs: JOBS, queues: QUEUES, issues: ISSUES };
const NEEDS: Partial<Record<Subject, readonly Need[]>> = {
  jobs: ['jobs', 'topology'],
  queues: ['jobs'],
  issues: ['jobs'],
  idle: ['jobs'],
};
/** The subjects that each flag can narrow, and what those have. */
const NARROWS: readonly (readonly [keyof TopOptions, string, readonly [Subject, ...Subject[]]])[] = [
  ['namespace', 'a namespace', ['pods', 'jobs', 'queues', 'idle']],
  ['phase', 'a phase', ['pods']],
  ['state', 'a state', ['jobs']],
  ['severity', 'a severity', ['issues']],
  ['kind', 'a kind to choose by', ['issues']],
  ['node', 'a node to choose by', ['issues']],
  ['family', 'cards', ['nodes', 'devices', 'pods', 'jobs', 'idle']],
  ['window', 'a window', ['idle']],
  ['below', 'a threshold', ['idle']],
  ['selector', 'labels to select by', ['nodes', 'devices', 'pods']],
];
/** An update that takes longer than this is reported, since what is on the screen is getting old. */
const PATIENCE_MS = 5_000;

export async function top(named: Subject | undefined, options: TopOptions, invocation: Invocation): Promise<ExitCode> {
  const subject = named ?? subjectOf(options);
  checkFlags(subject, options);
  // A mistake should not have to wait for a large cluster to be read.
  if (options.selector) parseSelector(options.selector);

  const config = await loadConfig(invocation);
  const messages = new Messages();
  const surroundings = { stdout: process.stdout, stderr: process.stderr, env: invocation.env, messages };
  const view = subject === 'idle' ? idleView(options) : VIEWS[subject];
  const display = displayFor(view, options, surroundings);
  const isOfJobs = subject === 'jobs' || subject === 'queues' || subject === 'idle';
  const scope =
    isOfJobs || subject === 'pods'
      ? new TenantScope(isOfJobs ? 'jobs' : 'pods', options.namespace, options.watch ?? false)
      : undefined;
  const connection = await connect(config, invocation.env, {
    reportStates: false,
    scope,
    needs: NEEDS[subject] ?? [],
    onNotice: messages.notice,
  });
  try {
    const reader = new Reader(connection, view, options, scope?.sentences);
    const reading = await reader.read(display.room());
    if (options.watch) {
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

function subjectOf({ state, sort, namespace, phase, severity, kind, window, below }: TopOptions): Subject {
  if (window ?? below) return 'idle';
  if (severity ?? kind) return 'issues';
  if (state || sort === 'waiting') return 'jobs';
  return namespace || phase ? 'pods' : 'nodes';
}

function checkFlags(subject: Subject, options: TopOptions): void {
  for (const [flag, what, subjects] of NARROWS) {
    if (options[flag] === undefined || subjects.includes(subject)) continue;
    const nouns = subjects.map((one) => (one === 'idle' ? 'idle jobs' : one));
    const which = nouns.join(', ').replace(/, (?=[^,]+$)/, ' and ');
    throw new InputError(`Only ${which} have ${what}. Leave out --${flag}, or use "top ${subjects[0]}".`);
  }
  if (options.sort !== 'name' && subject === 'issues')
    throw new InputError('Issues always come gravest first. Leave out --sort.');
  if (options.sort === 'waiting' && subject !== 'jobs')
    throw new InputError('Only jobs can be sorted by how long they have waited. Use "top jobs".');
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
