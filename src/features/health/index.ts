import type { Feature } from '../feature.js';
import { ISSUE } from './entity.js';
import { HealthIndex } from './health-index.js';
import { healthResolvers } from './resolvers.js';

/** What is wrong with GPU nodes and their cards, gathered from every source that tells. */
export const health: Feature = {
  derivations: [HealthIndex],
  entities: [ISSUE],
  resolvers: [healthResolvers],
};
