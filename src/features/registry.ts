import { agentResolvers } from './agents/resolvers.js';
import { cards } from './cards/index.js';
import type { Feature } from './feature.js';
import { health } from './health/index.js';
import { mutationResolvers } from './mutations/resolvers.js';
import { DRAIN_KINDS } from './planning/drain-kinds.js';
import { drainResolvers, planningResolvers } from './planning/resolvers.js';
import { telemetryResolvers } from './telemetry/resolvers.js';
import { topology } from './topology/index.js';
import { jobs } from './jobs/index.js';
import { waitingResolvers } from './planning/waiting/resolvers.js';
import { queues } from './queues/index.js';

/** A feature may import those before it. docs/architecture.md says how to add one. */
export const FEATURES: readonly Feature[] = [
  cards,
  jobs,
  queues,
  topology,
  { kinds: DRAIN_KINDS, resolvers: [planningResolvers, waitingResolvers, drainResolvers] },
  health,
  { resolvers: [telemetryResolvers] },
  { resolvers: [agentResolvers] },
  { resolvers: [mutationResolvers] },
];

export const KINDS = FEATURES.flatMap(({ kinds = [] }) => kinds);
