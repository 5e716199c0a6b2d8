import { messageOf } from '../base/errors.js';
import { processTerminal } from '../kube/plugin-terminal.js';
import type { Config } from '../app/config-schema.js';
import type { Connection, ConnectionOptions } from './connection.js';
import { startEngine } from '../app/engine.js';
import { runOn } from '../app/run-operation.js';
import { SIMULATION_NOTICE, type SourceConfig } from '../app/sources.js';
import { reportSyncProgress } from './sync-progress.js';
import { printMessage } from './terminal.js';

/** Reads the clusters in this process. An operation waits for their first sync to finish or fail. */
export async function connectLocally(
  config: Config,
  { reportStates = true, reportMutations = true, podScope, onNotice }: ConnectionOptions,
): Promise<Connection> {
  if (config.demo) printMessage(SIMULATION_NOTICE);
  const sourceConfig: SourceConfig = { ...config, podScope };
  const engine = await startEngine(sourceConfig, {
    onStateChange({ name, state, stateMessage }) {
      if (reportStates && (state === 'UNREACHABLE' || state === 'STALE'))
        printMessage(`The cluster ${name} is ${state}. ${stateMessage ?? ''}`);
    },
    onNotice,
    onSubgraphMessage(level, message) {
      if (level === 'warn') printMessage(message);
    },
    onEventSent() {},
    onMutation(entry) {
      if (reportMutations) printMessage(`Audit: ${JSON.stringify(entry)}`);
    },
    onInternalError: (error) => printMessage(`Internal error: ${messageOf(error)}`),
  });
  const stopReporting = reportSyncProgress(engine.fleet, (message) => {
    // A credential plugin may be prompting there.
    if (!processTerminal.inUse) printMessage(message);
  });

  return {
    run: (request, until) => runOn(engine, request, until),
    close() {
      stopReporting();
      return engine.stop();
    },
  };
}
