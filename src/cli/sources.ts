import { homedir } from 'node:os';
import type { ClusterSource } from '../inventory/cluster.js';
import type { Clock } from '../kube/clock.js';
import { InputError } from '../kube/errors.js';
import { HttpClusterApi } from '../kube/http-api.js';
import { HAMI_SCENARIO } from '../offline/demo/scenario.js';
import { startSimulation } from '../offline/demo/simulation.js';
import type { Config } from './config-schema.js';

export interface Sources {
  readonly clusters: readonly ClusterSource[];
  stop(): void;
}

export const SIMULATION_NOTICE = 'This is the demo: every cluster, card and pod is simulated.';

export async function openSources(config: Config, clock: Clock): Promise<Sources> {
  return config.demo ? openDemo(config, clock) : { clusters: await liveClusters(config), stop: () => {} };
}

function openDemo({ demoSeed: seed = 1 }: Config, clock: Clock): Sources {
  const simulations = [HAMI_SCENARIO].map((scenario) => startSimulation(scenario, { clock, seed }));
  return {
    clusters: simulations.map(({ name, api }) => ({ name, api, origin: 'simulated' })),
    stop: () => simulations.forEach((simulation) => simulation.stop()),
  };
}

async function liveClusters(config: Config): Promise<ClusterSource[]> {
  // The Kubernetes client takes almost half a second to load, which the demo need not pay.
  const { findKubeconfig } = await import('../kube/kubeconfig.js');
  const kubeconfig = await findKubeconfig({ path: config.kubeconfig, env: process.env, homeDirectory: homedir() });
  if (!kubeconfig) {
    throw new InputError(
      'No cluster was found: KUBECONFIG is not set, there is no ~/.kube/config, and this is not a pod. ' +
        'Pass --kubeconfig FILE, or try simulated data with --demo.',
    );
  }
  const names = config.contexts?.length ? [...new Set(config.contexts)] : [kubeconfig.defaultContext()];
  return names.map((name) => ({ name, api: new HttpClusterApi(kubeconfig.credentials(name)), origin: 'live' }));
}
