import type { Resolvers } from '../generated/resolvers.js';
import { nodesToDrain } from './drain-scope.js';

export const drainResolvers: Resolvers = {
  Query: {
    drainPlan: (_, { nodes, options }, { planner, view, budget }) =>
      budget.run(planner.drainPlan(nodesToDrain(view, nodes), options)),
  },
  ClusterNode: {
    drainPlan: (node, { options }, { planner, budget }) => budget.run(planner.drainPlan([node], options)),
  },
  DrainPlan: {
    pods: (plan, _, { budget }) => budget.run(plan.pods()),
    podUids: (plan) => plan.podUids(),
    strandedPods: (plan, _, { budget }) => budget.run(plan.strandedPods()),
    unchecked: (plan, _, { budget }) => budget.run(plan.unchecked()),
  },
};
