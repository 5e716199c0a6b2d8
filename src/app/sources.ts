import { homedir } from 'node:os';
import type { ClusterSource } from '../store/cluster.js';
import type { Clock } from '../base/clock.js';
import { NODES, PODS, type ClusterApi, type Resource } from '../kube/cluster-api.js';
import type { Credentials } from '../kube/credentials.js';
import { InputError } from '../base/errors.js';
import { HttpClusterApi } from '../kube/http-api.js';
import { findKubeconfig } from '../kube/kubeconfig.js';
import type { NodeAgent } from '../agent-api/node-agent.js';
import { HttpNodeOperator } from '../kube/node-operator.js';
import { TenantApi } from '../kube/tenant-api.js';
import { groupBy } from '../base/values.js';
import type { SimulatedCluster } from '../offline/demo/simulation.js';
import type { OperatorFor } from '../features/mutations/targets.js';
import { KINDS } from '../features/registry.js';
import type { Config } from './config-schema.js';
import { namedAnnotationsOf } from './provider-settings.js';

export interface OpenedSource extends ClusterSource {
  /** Only a real cluster has them. */
  readonly credentials?: Credentials;
  /** A snapshot has none. */
  readonly operatorFor?: OperatorFor;
  /** The demo's, by node. */
  readonly agents?: ReadonlyMap<string, NodeAgent>;
  readonly scrape?: SimulatedCluster['scrape'];
}

export interface Sources {
  readonly clusters: readonly OpenedSource[];
  stop(): void;
}

/** A kind that could not be read in all of a cluster. */
export interface Limit {
  readonly cluster: string;
  readonly plural: string;
  /** The context's own. */
  readonly ownNamespace: string;
}

/** For a command that shows only what is in namespaces, and so can do without the right to read a whole cluster. */
export interface PodScope {
  /** Without any, each context's own namespace. */
  readonly namespaces?: readonly string[] | undefined;
  /** False for a single reading. */
  readonly watches: boolean;
  /** Hears of the optional kinds that a tenant may not list too, which are then not a problem each. */
  readonly onLimit: (limit: Limit) => void;
}

export interface SourceConfig extends Config, Pick<ClusterSource, 'skippedKinds'> {
  readonly podScope?: PodScope | undefined;
}

export const SIMULATION_NOTICE = 'This is the demo: every cluster, card and pod is simulated.';

/** Gets what a cluster's credential plugin prints for a person. */
export type PluginOutput = (cluster: string, line: string) => void;

export async function openSources(config: SourceConfig, clock: Clock, onPluginOutput: PluginOutput): Promise<Sources> {
  if (config.demo) return openDemo(config, clock);
  if (config.snapshots?.length) return openSnapshot(config, onPluginOutput);
  return openLive(config, clock, onPluginOutput);
}

async function openDemo({ demoSeed = 1 }: Config, clock: Clock): Promise<Sources> {
  const { SCENARIOS } = await import('../offline/demo/scenario.js');
  const { startSimulation } = await import('../offline/demo/simulation.js');
  const simulations = SCENARIOS.map((scenario) => startSimulation(scenario, { clock, seed: demoSeed }));
  return {
    clusters: simulations.map(({ name, api, operator, agents, scrape }) => ({
      name,
      api,
      agents,
      scrape,
      simulated: true,
      operatorFor: () => operator,
    })),
    stop: () => simulations.forEach((simulation) => simulation.stop()),
  };
}

/** What the files lack changes every answer, so it is said even to someone who does not ask for `problems`. */
async function openSnapshot(config: Config, onNotice: PluginOutput): Promise<Sources> {
  const { readSnapshot } = await import('../offline/snapshot/read.js');
  const snapshot = await readSnapshot([...new Set(config.snapshots)], KINDS, {
    annotations: namedAnnotationsOf(config),
  });
  const { facts } = snapshot;
  const name = 'snapshot';
  for (const { message } of facts.problems) onNotice(name, message);
  return { clusters: [{ name, api: snapshot.toApi(), simulated: facts.simulated, snapshot: facts }], stop: () => {} };
}

async function openLive(config: SourceConfig, clock: Clock, onPluginOutput: PluginOutput): Promise<Sources> {
  const kubeconfig = await findKubeconfig({ path: config.kubeconfig, env: process.env, homeDirectory: homedir() });
  if (!kubeconfig) {
    throw new InputError(
      'No cluster was found: KUBECONFIG is not set, there is no ~/.kube/config, and this is not a pod. ' +
        'Pass --kubeconfig FILE or --snapshot FILE, or try simulated data with --demo.',
    );
  }
  const named = config.allContexts ? kubeconfig.contextNames() : (config.contexts ?? []);
  // Of two names for one cluster the first is kept, and that has to be the home cluster's.
  const wanted = (named.length > 0 ? named : [kubeconfig.defaultContext()]).toSorted(
    (a, b) => Number(b === config.homeCluster) - Number(a === config.homeCluster),
  );
  // The fleet finds duplicates of every kind, but only after listing them. These can be seen beforehand.
  const names = [...groupBy(wanted, (name) => kubeconfig.routeOf(name)).values()].map(([first]) => first);
  if (config.clusterName !== undefined && names.length > 1)
    throw new InputError(
      `--cluster-name is for one cluster, and ${names.length} are followed. Rename their contexts instead.`,
    );
  const contexts = names.map((context) => {
    const name = config.clusterName ?? context;
    const open = (): Credentials => kubeconfig.credentials(context, clock, (line) => onPluginOutput(name, line));
    return { name, context, credentials: config.allContexts ? credentialsOrFailure(open) : open() };
  });
  return {
    clusters: contexts.map(({ name, context, credentials }) => ({
      name,
      skippedKinds: config.skippedKinds,
      ...scoped(
        new HttpClusterApi(credentials, clock),
        { name, namespace: kubeconfig.namespaceOf(context) },
        config.podScope,
        clock,
      ),
      credentials,
      operatorFor: (token) => new HttpNodeOperator(token === null ? credentials : credentials.withToken(token)),
    })),
    stop: () => contexts.forEach(({ credentials }) => credentials.stop()),
  };
}

function scoped(
  api: ClusterApi,
  context: { name: string; namespace: string },
  scope: PodScope | undefined,
  clock: Clock,
): Pick<ClusterSource, 'api' | 'excuses' | 'hidesNodes'> {
  if (!scope) return { api };
  const { namespaces: named, watches, onLimit } = scope;
  const namespaces = [...new Set(named ?? [context.namespace])];
  const tell = ({ plural }: Resource): void =>
    onLimit({ cluster: context.name, plural, ownNamespace: context.namespace });
  const tenant = new TenantApi(api, {
    namespaces,
    watches,
    clock,
    onNarrowed(resource) {
      if (resource.id === NODES.id || resource.id === PODS.id) tell(resource);
    },
  });
  return {
    api: tenant,
    hidesNodes: () => tenant.hidesNodes,
    excuses(kind) {
      if (tenant.isTenant) tell(kind);
      return tenant.isTenant;
    },
  };
}

/** A broken context that nobody asked for by name is one unreachable cluster, and no reason to serve none. */
function credentialsOrFailure(open: () => Credentials): Credentials {
  try {
    return open();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const unusable: Credentials = {
      server: 'https://unusable.invalid',
      authenticate: () => Promise.reject(error),
      withToken: () => unusable,
      stop() {},
    };
    return unusable;
  }
}
