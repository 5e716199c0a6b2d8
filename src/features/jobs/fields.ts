import { comparerOf, type OwnFields } from '../../query/entity.js';
import type { Job } from './model/job.js';

export const JOB_FIELDS = {
  id: { value: (job) => job.id, changesWith: null },
  namespace: { value: (job) => job.namespace, changesWith: null },
  apiGroup: { value: (job) => job.apiGroup, changesWith: null },
  kind: { value: (job) => job.kind, changesWith: null },
  name: { value: (job) => job.name, changesWith: null },
  state: (job) => job.state,
  createdAt: (job) => job.createdAt,
  startedAt: (job) => job.startedAt,
  owner: (job) => job.owner,
  team: (job) => job.team,
  priority: (job) => job.priority,
  queue: { changesWith: (job) => [job.queueId, job.standing] },
  cards: (job) => job.cards,
  waitingCards: (job) => job.waitingCards,
  families: (job) => job.families,
  minPods: (job) => job.minPods,
  placedPods: (job) => job.placedPods,
  pods: { changesWith: (job) => job.podCount },
  nodes: { changesWith: (job) => job.nodeNames },
  waiting: { changesWith: (job) => job.waiting },
  // Only the job's issues can tell when this changes.
  healthSeverity: { changesWith: null },
} satisfies OwnFields<Job>;

export const changedJobFields = comparerOf<Job>(JOB_FIELDS);
