import { COSTS } from '../../query/budget.js';
import type { Folding } from '../../query/fold.js';
import { withTraits } from '../../query/traits.js';
import { ready } from '../../query/work.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { HealthSummary } from '../generated/schema.js';
import { ISSUE } from './entity.js';
import type { Issue } from './model.js';

const COUNTED_AS = { FAULT: 'faults', WARNING: 'warnings', PLANNED: 'planned' } as const;

const COUNTS: Folding<Issue, Omit<HealthSummary, 'withoutExporter'>> = {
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

/** What a screen needs to mark trouble without listing it. */
export const markResolvers: Resolvers = {
  Query: {
    healthSummary: withTraits(
      { rights: [ISSUE.right] },
      {
        async resolve(_, { filter = {} }, { view, budget, health, telemetry }) {
          health.warnOfClosedClusters(filter);
          const counts = await budget.run(view.fold(ISSUE, filter, COUNTS));
          const open = view.namesAmong(filter.clusters).filter((name) => view.rightsIn(name).seesNodes);
          return { ...counts, withoutExporter: open.filter((name) => !telemetry.readsErrorsIn(name)) };
        },
      },
    ),
  },
  Pod: { healthSeverity: (pod, _, { health }) => health.severityOfPod(pod) },
};
