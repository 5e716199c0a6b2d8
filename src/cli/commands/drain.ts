import { createInterface } from 'node:readline';
import { loadConfig, type Invocation } from '../../app/config.js';
import { systemClock } from '../../base/clock.js';
import { InputError } from '../../base/errors.js';
import { checkedReason } from '../../features/mutations/reason.js';
import { parseSelector } from '../../kube/selector.js';
import { connect } from '../connect.js';
import type { Connection } from '../connection.js';
import { DRAIN, PLAN, podsLeft, type Plan, type PlanData, type Result } from '../drain/documents.js';
import { followDrain } from '../drain/follow.js';
import { namesOf, planLines, resultLines } from '../drain/report.js';
import { Messages, staleFeatureLines } from '../messages.js';
import { askWhole } from '../responses.js';
import { EXIT, interruption, printMessage, printResult, type ExitCode } from '../terminal.js';
import { counted } from '../top/cells.js';

interface DrainFlags {
  readonly selector?: string;
  readonly cluster?: string;
  readonly reason?: string;
  readonly force?: true;
  readonly deleteEmptydirData?: true;
  readonly gpuPodsOnly?: true;
  readonly gracePeriod?: number;
  readonly timeout: number;
  readonly dryRun?: true;
  readonly yes?: true;
}

export async function drain(names: readonly string[], flags: DrainFlags, invocation: Invocation): Promise<ExitCode> {
  const { selector, cluster } = flags;
  // An unset shell variable must not select every node.
  if (selector !== undefined && parseSelector(selector).length === 0)
    throw new InputError('--selector is empty, which would select every node.');
  if (names.length > 0 === (selector !== undefined)) throw new InputError('Give either node names or --selector.');
  checkedReason(flags.reason);
  const config = await loadConfig(invocation);

  const messages = new Messages();
  // The switch guards a gateway against its callers. Here the caller is the one who runs the command.
  const connection = await connect({ ...config, allowMutations: config.allowMutations ?? true }, invocation, {
    onNotice: messages.notice,
    // Someone at a terminal reads the result. A script's log gets the audit entries too.
    reportMutations: !process.stderr.isTTY,
  });
  try {
    const clusters = cluster === undefined ? null : [cluster];
    const nodes = { names: names.length > 0 ? names : null, selector, clusters, gpuOnly: false };
    const { data, extensions } = await askWhole<PlanData>(connection, PLAN, { nodes, options: optionsOf(flags) });
    const { drainPlan: plan } = data;
    const home = data.clusters.find(({ name }) => name === plan.nodes[0]?.cluster.name);
    const isStale = extensions?.staleClusters?.includes(home?.name ?? '') ?? false;
    messages.report([
      ...staleFeatureLines(extensions?.staleFeatures?.filter((feature) => feature.cluster === home?.name)),
      ...(isStale ? ['The cluster is not live, so the plan may leave out pods.'] : []),
      ...(home?.simulated && !config.demo ? ['The data is simulated.'] : []),
    ]);
    await printResult(planLines(plan).join('\n'));
    if (flags.dryRun) return plan.blocked ? EXIT.notStarted : EXIT.success;

    const refusal = whyNot(home, isStale) ?? (plan.blocked ? 'Some pods block the drain.' : null);
    if (refusal === null && (flags.yes || (await isConfirmed(plan)))) return await carryOut(connection, plan, flags);
    printMessage(`${refusal ?? 'The plan was declined.'} Nothing has changed.`);
    return EXIT.notStarted;
  } finally {
    await connection.close();
  }
}

function optionsOf({ force, deleteEmptydirData, gpuPodsOnly, gracePeriod }: DrainFlags): object {
  return { force, deleteEmptyDirData: deleteEmptydirData, gpuPodsOnly, gracePeriodSeconds: gracePeriod };
}

function whyNot(cluster: PlanData['clusters'][number] | undefined, isStale: boolean): string | null {
  if (cluster?.state === 'SNAPSHOT') return 'A snapshot cannot be drained. Add --dry-run for the plan alone.';
  if (!cluster?.access.changesNodes)
    return 'You cannot change nodes here. That takes "patch" on "nodes", a gateway with --allow-mutations, and a cluster that accepts your token.';
  if (!cluster.access.drainsNodes) return 'You may not evict pods. That takes "create" on "pods/eviction".';
  return isStale ? 'It can be drained once it is live.' : null;
}

/** The end of input and Ctrl-C both mean no. */
function isConfirmed({ nodes, podUids }: Plan): Promise<boolean> {
  if (!process.stdin.isTTY || !process.stderr.isTTY)
    throw new InputError(
      'There is no terminal on which to ask, so nothing has changed. Add --yes to agree to the plan.',
    );
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  return new Promise((resolve) => {
    terminal.on('close', () => resolve(false));
    const question = `\nCordon ${counted(nodes.length, 'node')} and evict ${counted(podUids.length, 'pod')}? [y/N] `;
    terminal.question(question, (answer) => {
      resolve(/^y(es)?$/i.test(answer.trim()));
      terminal.close();
    });
  });
}

async function carryOut(connection: Connection, { nodes, podUids }: Plan, flags: DrainFlags): Promise<ExitCode> {
  const variables = {
    names: nodes.map(({ name }) => name),
    cluster: nodes[0]?.cluster.name,
    options: { ...optionsOf(flags), onlyPodUids: podUids },
    reason: flags.reason,
  };
  const signal = interruption();
  signal.addEventListener('abort', () => printMessage('Stopping when the present call has ended, within seconds.'));
  const progress = new Messages();
  printMessage('Draining…');
  const result = await followDrain({
    call: async (timeoutSeconds, resume) =>
      (await askWhole<{ nodesDrain: Result }>(connection, DRAIN, { ...variables, timeoutSeconds, resume })).data
        .nodesDrain,
    nodeCount: nodes.length,
    timeoutSeconds: flags.timeout,
    clock: systemClock,
    signal,
    onProgress: (it) =>
      progress.report([
        ...it.userErrors.map(({ message }) => message),
        `Waiting for ${counted(podsLeft(it).length, 'pod')}.`,
      ]),
  }).catch((error: unknown) => {
    printMessage(
      `The outcome is not known, and the command is safe to repeat. These may be cordoned: ${namesOf(nodes)}`,
    );
    throw error;
  });
  await printResult(['', ...resultLines(result)].join('\n'));
  if (result.complete) return EXIT.success;
  const isUntouched = result.nodes.length === 0 && result.userErrors.every(({ code }) => code !== 'UNAVAILABLE');
  return isUntouched ? EXIT.notStarted : EXIT.incomplete;
}
