import type { Fleet } from '../inventory/fleet.js';
import { simulateTelemetry } from '../telemetry/simulation/simulation.js';
import { NO_TELEMETRY, type ClusterRecords, type Telemetry } from '../telemetry/telemetry.js';
import type { Attachable } from './attachment.js';
import type { Config } from './config-schema.js';
import type { Source } from './sources.js';

export async function prepareTelemetry(config: Config, sources: readonly Source[]): Promise<Attachable<Telemetry>> {
  if (!config.demo) return () => NO_TELEMETRY;
  return ({ fleet, clock }) => {
    const clusters = new Map(
      sources.map(({ name }) => [name, simulateTelemetry(recordsOf(fleet, name), clock, 'team')]),
    );
    return {
      clusters,
      knowsTeams: true,
      now: () => clock.now(),
      stop: () => Promise.resolve(clusters.forEach((cluster) => cluster.stop())),
    };
  };
}

function recordsOf(fleet: Fleet, name: string): ClusterRecords {
  const cluster = fleet.cluster(name);
  return {
    nodes: () => cluster.contents?.nodesByName.values() ?? [],
    node: (nodeName) => cluster.contents?.nodesByName.get(nodeName),
    podsOn: (nodeName) => cluster.contents?.podsOn(nodeName) ?? [],
  };
}
