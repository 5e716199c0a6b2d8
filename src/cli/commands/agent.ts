import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Logger } from 'pino';
import { AGENT_DEFAULTS, startAgent, type AgentOptions } from '../../agent/agent.js';
import { systemClock } from '../../base/clock.js';
import type { Credentials } from '../../kube/credentials.js';
import { InputError, messageOf } from '../../base/errors.js';
import { HttpClusterApi } from '../../kube/http-api.js';
import { findKubeconfig } from '../../kube/kubeconfig.js';
import { DEFAULT_AGENT_PORT } from '../../agent-api/node-agent.js';
import { readPublicKeys } from '../../agent-api/signing-keys.js';
import { loadConfig, type Invocation } from '../../app/config.js';
import type { Config } from '../../app/config-schema.js';
import { isLoopback } from '../../base/loopback.js';
import { Failure } from '../../app/failure.js';
import { whenAborted } from '../../app/when-aborted.js';
import { openLog } from '../log.js';
import { EXIT, interruption, printResult, type ExitCode } from '../terminal.js';

type Settings = Omit<AgentOptions, 'api' | 'clock' | 'onSourceChange'>;

export async function agent(invocation: Invocation): Promise<ExitCode> {
  const config = await loadConfig(invocation);
  const settings = await settingsOf(config);
  const logger = openLog(config, { node: settings.nodeName });
  const credentials = await credentialsOf(config, logger);

  try {
    const running = await startAgent({
      ...settings,
      api: new HttpClusterApi(credentials),
      clock: systemClock,
      onSourceChange: (source, failure) =>
        failure === null ? logger.info({ source }, 'It can be read again.') : logger.warn({ source }, failure),
    }).catch((error: unknown) => {
      if ((error as NodeJS.ErrnoException).syscall === undefined) throw error;
      const address = `${settings.host}:${settings.port}`;
      throw new Failure(`Cannot listen on ${address} (${messageOf(error)}). Choose another --host or --port.`);
    });
    const interrupted = interruption();
    logger.info({ url: `${running.url}/graphql` }, 'Listening.');
    await printResult(`GraphQL   ${running.url}/graphql`);

    await whenAborted(interrupted);
    logger.info('Shutting down.');
    await running.stop();
    return EXIT.success;
  } finally {
    credentials.stop();
  }
}

async function settingsOf(config: Config): Promise<Settings> {
  const { nodeName, host = '127.0.0.1', port = DEFAULT_AGENT_PORT, publicKeyFile, criSocket, serveSocket } = config;
  if (!isLoopback(host) && publicKeyFile === undefined)
    throw new InputError(
      `Listening on ${host} would show the node's pods to anyone who can connect. Add --public-key.`,
    );
  if (nodeName === undefined) throw new InputError("Give this node's name with --node-name or GPUGRAPH_NODE_NAME.");
  const settings = {
    nodeName,
    host,
    port,
    podResourcesSocket: resolve(config.podResourcesSocket ?? AGENT_DEFAULTS.podResourcesSocket),
    criSocket: criSocket && resolve(criSocket),
    serveSocket: serveSocket && resolve(serveSocket),
    cgroupRoot: config.cgroupRoot ?? AGENT_DEFAULTS.cgroupRoot,
    reconcilePeriodMs: config.reconcilePeriod ?? AGENT_DEFAULTS.reconcilePeriodMs,
    forceRemoveAfterMs: config.forceRemoveAfter ?? AGENT_DEFAULTS.forceRemoveAfterMs,
    driftAfterMs: config.driftAfter ?? AGENT_DEFAULTS.driftAfterMs,
    allowedAnnotations: config.allowedAnnotations ?? AGENT_DEFAULTS.allowedAnnotations,
    publicKeys: publicKeyFile === undefined ? [] : await readPublicKeys(publicKeyFile),
  };
  if (settings.serveSocket && [settings.podResourcesSocket, settings.criSocket].includes(settings.serveSocket))
    throw new InputError('--serve-socket names a socket that the agent reads. Serve from a folder of its own.');
  return settings;
}

async function credentialsOf(config: Config, logger: Logger): Promise<Credentials> {
  const kubeconfig = await findKubeconfig({ path: config.kubeconfig, env: process.env, homeDirectory: homedir() });
  if (!kubeconfig) {
    throw new InputError(
      'No cluster was found: KUBECONFIG is not set, there is no ~/.kube/config, and this is not a pod. Pass --kubeconfig FILE.',
    );
  }
  return kubeconfig.credentials(kubeconfig.defaultContext(), systemClock, (line) => logger.warn(line));
}
