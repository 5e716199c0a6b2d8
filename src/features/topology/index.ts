import type { Feature } from '../feature.js';
import { TopologyIndex } from './levels.js';
import { topologyResolvers } from './resolvers.js';

/** Where nodes sit: zones, blocks, racks and NVLink domains. */
export const topology: Feature = {
  derivations: [TopologyIndex],
  resolvers: [topologyResolvers],
};
