import { COSTS } from '../../query/budget.js';
import type { Folding } from '../../query/fold.js';
import { ready } from '../../query/work.js';
import type { HealthSummary } from '../generated/schema.js';
import type { Issue } from './model.js';

const COUNTED_AS = { FAULT: 'faults', WARNING: 'warnings', PLANNED: 'planned' } as const;

/** Counts issues by severity. */
export const COUNTS: Folding<Issue, Omit<HealthSummary, 'withoutExporter'>> = {
  key: ['severities'],
  costPerItem: COSTS.placing,
  start() {
    const counts = { faults: 0, warnings: 0, planned: 0, schedulableFaults: 0 };
    const count = ({ severity, stillSchedulable }: Issue, sign: 1 | -1): void => {
      counts[COUNTED_AS[severity]] += sign;
      if (severity === 'FAULT' && stillSchedulable) counts.schedulableFaults += sign;
    };
    return {
      add: (issue) => count(issue, 1),
      remove: (issue) => count(issue, -1),
      isExact: true,
      bytes: 200,
      read: () => ready({ ...counts }),
    };
  },
};
