import { messageOf } from '../base/errors.js';
import { processTerminal } from '../kube/plugin-terminal.js';
import type { Config } from '../app/config-schema.js';
import type { Connection, ConnectionOptions } from './connection.js';
import { startEngine } from '../app/engine.js';
import { runOn } from '../app/run-operation.js';
import { SIMULATION_NOTICE, type SourceConfig } from '../app/sources.js';
import { NODES } from '../kube/cluster-api.js';
import { ANYONE, type Identity } from '../query/caller.js';
import { kindsBeyond } from './needs.js';
import type { TenantScope } from './tenant-scope.js';
import { reportSyncProgress } from './sync-progress.js';
import { printMessage } from './terminal.js';

/** Reads the clusters in this process. An operation waits for their first sync to finish or fail. */
export async function connectLocally(
  config: Config,
  { reportStates = true, reportMutations = true, scope, needs, onNotice }: ConnectionOptions,
): Promise<Connection> {
  if (config.demo) printMessage(SIMULATION_NOTICE);
  const sourceConfig: SourceConfig = { ...config, podScope: scope, skippedKinds: needs && kindsBeyond(needs) };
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
    run: (request, until) => runOn(engine, request, until, scope ? identityWithin(scope) : ANYONE),
    async readAlso(more) {
      const skipped = needs ? kindsBeyond([...needs, ...more]) : [];
      await Promise.all(engine.fleet.clusters.map(({ name }) => engine.fleet.cluster(name).readAllBut(skipped)));
    },
    close() {
      stopReporting();
      return engine.stop();
    },
  };
}

/** Nodes that were not read, or were read without all of their pods, must not pass for a cluster that is empty. */
function identityWithin({ seesRoomIn }: TenantScope): Identity {
  return {
    callerFor(needs) {
      const anyone = ANYONE.callerFor(needs);
      const all = anyone.rightsIn('');
      const withoutNodes: typeof all = { ...all, seesNodes: false, mayList: ({ id }) => id !== NODES.id };
      return {
        ...anyone,
        rightToNodes: 'the right to list nodes and all pods',
        rightsIn: (cluster) => (seesRoomIn(cluster) ? all : withoutNodes),
      };
    },
  };
}
