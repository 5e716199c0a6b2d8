import { loadConfig, type Invocation } from '../../app/config.js';
import { Failure } from '../../app/failure.js';
import { systemClock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import { connect } from '../connect.js';
import { Messages } from '../messages.js';
import { ask } from '../responses.js';
import { withoutAdviceErrors } from '../room-plan.js';
import { TenantScope } from '../tenant-scope.js';
import { EXIT, printMessage, printResult, type ExitCode } from '../terminal.js';
import { answerOfJob, answerOfPod, WHY_JOB, WHY_POD, type WhyData } from '../why/answer.js';
import { find, targetsOf } from '../why/find.js';
import { whyLines } from '../why/report.js';

interface WhyOptions {
  readonly namespace?: string;
  readonly cluster?: string;
  readonly output: 'text' | 'json';
}

export async function why(parts: readonly string[], options: WhyOptions, invocation: Invocation): Promise<ExitCode> {
  if (options.namespace === '') throw new InputError('--namespace needs a name.');
  const targets = targetsOf(parts, options.namespace);
  const config = await loadConfig(invocation);
  const [{ namespace }] = targets;
  const [messages, scope] = [
    new Messages(),
    new TenantScope('jobs', namespace === undefined ? undefined : [namespace], false),
  ];
  const connection = await connect(config, invocation.env, {
    needs: ['jobs', 'topology', 'moves'],
    scope,
    onNotice: messages.notice,
  });
  try {
    const { id, kind, cluster } = await find(connection, targets, options.cluster).catch((error: unknown) => {
      // What could not be read may be why nothing was found.
      if (error instanceof InputError) messages.report(scope.sentences());
      throw error;
    });
    const response = await ask<WhyData>(connection, kind === undefined ? WHY_POD : WHY_JOB, { id });
    const { data, extensions } = withoutAdviceErrors(response);
    const answer = data.gpuJob ? answerOfJob(data.gpuJob) : data.pod && answerOfPod(data.pod);
    if (!answer) throw new Failure('It has just been deleted.');
    const staleness = messages.reportOn(extensions, [cluster.name], scope.sentences());
    if (!config.demo && data.clusters.some(({ simulated }) => simulated)) printMessage('The data is simulated.');
    await printResult(
      options.output === 'json'
        ? JSON.stringify({ ...answer, ...staleness }, null, 2)
        : whyLines(answer, data.clusters.length > 1, systemClock.now()).join('\n'),
    );
    return answer.waits ? EXIT.notStarted : EXIT.success;
  } finally {
    await connection.close();
  }
}
