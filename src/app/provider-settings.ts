import { DEFAULT_SETTINGS, type ProviderSettings } from '../features/cards/providers/provider.js';
import type { TopologySettings } from '../features/topology/model.js';
import type { Config } from './config-schema.js';

export function settingsOf(config: Config): ProviderSettings & TopologySettings {
  const {
    nodeSelectors = DEFAULT_SETTINGS.nodeSelectors,
    resourceNames = DEFAULT_SETTINGS.resourceNames,
    joinLabel = DEFAULT_SETTINGS.joinLabel,
    taskLabel = DEFAULT_SETTINGS.taskLabel,
    ownerKeys = DEFAULT_SETTINGS.ownerKeys,
    teamLabel,
    // Jobs and card-hours should mean the same by a team.
    teamKeys = teamLabel === undefined ? DEFAULT_SETTINGS.teamKeys : [teamLabel],
  } = config;
  const topologyLevelsIn = (cluster: string): string[] =>
    config.clusters?.[cluster]?.topologyLevels ?? config.topologyLevels ?? [];
  return { topologyLevelsIn, nodeSelectors, resourceNames, joinLabel, taskLabel, ownerKeys, teamKeys };
}

/** The annotations that a snapshot keeps because the configuration names them. */
export function namedAnnotationsOf(config: Config): string[] {
  const { ownerKeys, teamKeys } = settingsOf(config);
  return [...ownerKeys, ...teamKeys];
}
