import type { Feature } from '../feature.js';
import { QUEUE_KINDS } from './kinds.js';
import { FLAVORS } from './kueue/flavors.js';
import { QueueIndex } from './queue-index.js';
import { queueResolvers } from './resolvers.js';

/** Queues and quotas, and who waits in them. */
export const queues: Feature = {
  kinds: [...QUEUE_KINDS, FLAVORS],
  derivations: [QueueIndex],
  keyedTypes: [{ name: 'GpuQueue', rights: QUEUE_KINDS, withId: (id, context) => context.queues.entity(id) }],
  resolvers: [queueResolvers],
};
