import { randomBytes } from 'node:crypto';
import { DEFAULT_OPERATION_LIMITS } from '../graph/limits.js';
import { Pipeline, type PipelineOptions } from '../graph/pipeline.js';
import { ChangeLog } from '../inventory/change-log.js';
import type { ClusterOptions } from '../inventory/cluster.js';
import { startFleet, type RunningFleet } from '../inventory/fleet.js';
import { systemClock } from '../kube/clock.js';
import { DEFAULT_SETTINGS, type ProviderSettings } from '../providers/provider.js';
import type { Config } from './config-schema.js';
import { openSources } from './sources.js';

/** Over a minute of changes at 250 a second, which is a busy cluster at Kubernetes' limit. */
const DEFAULT_CHANGE_LOG_ENTRIES = 20_000;

/** The graph over its clusters, without any transport. */
export interface Engine {
  readonly fleet: RunningFleet;
  readonly pipeline: Pipeline;
  stop(): Promise<void>;
}

export type EngineListener = Pick<ClusterOptions, 'onStateChange' | 'onNotice'> &
  Pick<PipelineOptions, 'onInternalError'>;

export async function startEngine(config: Config, { onInternalError, ...listener }: EngineListener): Promise<Engine> {
  const clock = systemClock;
  const sources = await openSources(config, clock, listener.onNotice);
  const log = new ChangeLog(
    clock,
    randomBytes(6).toString('hex'),
    config.limits?.changeLog ?? DEFAULT_CHANGE_LOG_ENTRIES,
  );
  const fleet = startFleet(sources.clusters, {
    settings: settingsOf(config),
    log,
    clock,
    random: Math.random,
    ...listener,
  });
  return {
    fleet,
    pipeline: new Pipeline({ fleet, limits: { ...DEFAULT_OPERATION_LIMITS, ...config.limits }, onInternalError }),
    async stop() {
      sources.stop();
      await fleet.stop();
    },
  };
}

function settingsOf(config: Config): ProviderSettings {
  const {
    nodeSelectors = DEFAULT_SETTINGS.nodeSelectors,
    resourceNames = DEFAULT_SETTINGS.resourceNames,
    joinLabel = DEFAULT_SETTINGS.joinLabel,
    taskLabel = DEFAULT_SETTINGS.taskLabel,
  } = config;
  return { nodeSelectors, resourceNames, joinLabel, taskLabel };
}
