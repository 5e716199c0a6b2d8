import type { Feature } from '../feature.js';
import { HYPER_NODES } from './kinds/hyper-nodes.js';
import { KAI_TOPOLOGIES, KUEUE_TOPOLOGIES } from './kinds/topologies.js';
import { TopologyIndex } from './levels.js';
import { topologyResolvers } from './resolvers.js';

/** Where nodes sit: zones, blocks, racks and NVLink domains. */
export const topology: Feature = {
  kinds: [KUEUE_TOPOLOGIES, KAI_TOPOLOGIES, HYPER_NODES],
  derivations: [TopologyIndex],
  resolvers: [topologyResolvers],
};
