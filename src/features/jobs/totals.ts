import { COSTS } from '../../query/budget.js';
import type { Folding } from '../../query/fold.js';
import { ready } from '../../query/work.js';
import { fromTicks, toTicks } from '../cards/model/share.js';
import type { GpuDemand, GpuJobState } from '../generated/schema.js';
import type { Job } from './model/job.js';

const STATES: readonly GpuJobState[] = ['QUEUED', 'SUSPENDED', 'PENDING', 'PARTIAL', 'RUNNING', 'FINISHED'];

/** Sums what jobs hold and ask for. */
export const DEMAND: Folding<Job, GpuDemand> = {
  key: ['demand'],
  costPerItem: COSTS.placing,
  start() {
    const sums = new Map(STATES.map((state) => [state, { jobs: 0, held: 0, waiting: 0 }]));
    const count = ({ state, cards, waitingCards }: Job, sign: 1 | -1): void => {
      const sum = sums.get(state);
      if (!sum) return;
      sum.jobs += sign;
      sum.held += sign * toTicks(cards);
      sum.waiting += sign * toTicks(waitingCards);
    };
    const total = (part: 'jobs' | 'held' | 'waiting', states = STATES): number =>
      states.reduce((sum, state) => sum + (sums.get(state)?.[part] ?? 0), 0);
    const waiting: GpuJobState[] = ['QUEUED', 'PENDING', 'PARTIAL'];
    return {
      add: (job) => count(job, 1),
      remove: (job) => count(job, -1),
      isExact: true,
      bytes: 500,
      read: () =>
        ready({
          jobs: total('jobs'),
          cards: fromTicks(total('held')),
          waitingJobs: total('jobs', waiting),
          waitingCards: fromTicks(total('waiting', waiting)),
          states: [...sums]
            .filter(([, { jobs }]) => jobs > 0)
            .map(([state, sum]) => ({
              state,
              jobs: sum.jobs,
              cards: fromTicks(sum.held),
              waitingCards: fromTicks(sum.waiting),
            })),
        }),
    };
  },
};
