import type { GpuJobState } from '../../features/generated/schema.js';
import { JobIndex } from '../../features/jobs/derive/job-index.js';
import { DEMAND as TOTALS } from '../../features/jobs/totals.js';
import { finish } from '../../query/work.js';
import type { Gauges } from './table.js';

const STATES: readonly GpuJobState[] = ['QUEUED', 'SUSPENDED', 'PENDING', 'PARTIAL', 'RUNNING'];

export const DEMAND: Gauges<'states'> = {
  features: ['DRA', 'jobs'],
  tables: {
    states: {
      prefix: 'demand',
      labelNames: ['state'],
      helpByColumn: {
        jobs: 'Jobs that hold or ask for cards.',
        waiting_cards: 'What the jobs ask for and do not hold, in whole cards.',
        longest_wait_seconds: 'The longest wait of a job that says since when. 0 when none waits.',
      },
    },
  },
  read(data, now) {
    const totals = TOTALS.start();
    /** Infinity where jobs wait and none says since when. */
    const earliest = new Map<GpuJobState, number>();
    for (const job of data.derived(JobIndex).byId.values()) {
      totals.add(job);
      const { state, waiting } = job;
      if (waiting) earliest.set(state, Math.min(earliest.get(state) ?? Infinity, waiting.since ?? Infinity));
    }
    const { states } = finish(totals.read());
    return {
      states: STATES.map((state) => {
        const { jobs = 0, waitingCards = 0 } = states.find((it) => it.state === state) ?? {};
        const since = earliest.get(state) ?? now;
        const seconds = since === Infinity ? null : Math.max(0, now - since) / 1000;
        return { labels: { state }, values: { jobs, waiting_cards: waitingCards, longest_wait_seconds: seconds } };
      }),
    };
  },
};
