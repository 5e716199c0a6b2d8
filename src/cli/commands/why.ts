import { loadConfig, type Invocation } from '../../app/config.js';
import { systemClock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import { connect, defaultNamespace } from '../connect.js';
import { Messages } from '../messages.js';
import { TenantScope } from '../tenant-scope.js';
import { EXIT, printMessage, printResult, type ExitCode } from '../terminal.js';
import { explain } from '../why/explain.js';
import { find, targetsOf } from '../why/find.js';
import { whyLines } from '../why/report.js';

interface WhyOptions {
  readonly namespace?: string;
  readonly allNamespaces?: true;
  readonly cluster?: string;
  readonly output: 'text' | 'json';
}

export async function why(parts: readonly string[], options: WhyOptions, invocation: Invocation): Promise<ExitCode> {
  if (options.namespace === '') throw new InputError('--namespace needs a name.');
  const config = await loadConfig(invocation);
  const named = options.allNamespaces ? undefined : options.namespace;
  const targets = targetsOf(parts, named, await defaultNamespace(config, invocation));
  const [{ namespace }] = targets;
  const [messages, scope] = [new Messages(), new TenantScope(namespace === undefined ? undefined : [namespace], false)];
  const connection = await connect(config, invocation, {
    needs: ['jobs', 'topology', 'moves'],
    scope,
    onNotice: messages.notice,
  });
  try {
    const found = await find(connection, targets, options.cluster).catch((error: unknown) => {
      // What could not be read may be why nothing was found.
      if (error instanceof InputError) messages.report(scope.sentences());
      throw error;
    });
    const { answer, data, extensions } = await explain(connection, found);
    const staleness = messages.reportOn(extensions, [found.cluster.name], scope.sentences());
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
