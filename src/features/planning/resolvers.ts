import type { Resolvers } from '../generated/resolvers.js';
import { checkedFirst } from '../../query/page-size.js';
import { withTraits } from '../../query/traits.js';
import { QUEUE_KINDS } from '../queues/kinds.js';
import type { Work } from '../../query/work.js';
import type { Context } from '../context.js';
import { GAVE_UP, type Fit, type RoomPlan } from './answers.js';
import { nodesToDrain } from './drain-scope.js';

const WITH_QUOTA = { rightsWith: { keys: ['namespace', 'queue'], rights: QUEUE_KINDS } };

export const planningResolvers: Resolvers = {
  Query: {
    fit: withTraits(WITH_QUOTA, { resolve: (_, { request }, { quotas, budget }) => budget.run(quotas.fit(request)) }),
    fitPodSets: withTraits(WITH_QUOTA, {
      resolve: (_, { request }, { quotas, budget }) => budget.run(quotas.fitPodSets(request)),
    }),
  },
  GpuFit: {
    copies: (fit, _, { budget }) => budget.run(fit.copies()),
    candidates: (fit, { first }, { budget, limits }) => budget.run(fit.candidates(checkedFirst(first, limits))),
    families: (fit, _, { budget }) => budget.run(fit.families()),
    domains: (fit, { first }, { budget, limits }) => budget.run(fit.domains(checkedFirst(first, limits))),
    makeRoom: (fit, _, { budget, warnings }) => budget.run(roomPlanOf(fit, warnings)),
    makeRoomGaveUp: (fit, _, { budget }) => budget.run(hasGivenUp(fit)),
    obstacles: (fit) => fit.obstacles(),
  },
  FitCandidate: { devices: (candidate) => candidate.devices(), units: (candidate) => candidate.units() },
  FitObstacle: { nodes: (obstacle, { first }, { limits }) => obstacle.nodes(checkedFirst(first, limits)) },
  PodPending: {
    fit: (pending, _, { budget }) => budget.run(pending.fit()),
    explanation: (pending, _, { budget }) => budget.run(pending.explanation()),
  },
};

export const drainResolvers: Resolvers = {
  Query: {
    drainPlan: (_, { nodes, options }, { planner, view, budget }) =>
      budget.run(planner.drainPlan(nodesToDrain(view, nodes), options)),
  },
  ClusterNode: {
    drainPlan: (node, { options }, { planner, budget }) => budget.run(planner.drainPlan([node], options)),
  },
  PlannedEviction: { dependsOnScheduler: (planned, _, { budget }) => budget.run(planned.dependsOnScheduler()) },
  DrainPlan: {
    pods: (plan, _, { budget }) => budget.run(plan.pods()),
    jobs: (plan, _, { budget }) => budget.run(plan.jobs()),
    interruptions: (plan, _, { budget }) => budget.run(plan.interruptions()),
    strandedRange: (plan, _, { budget }) => budget.run(plan.strandedRange()),
    roomUnknownPods: (plan, _, { budget }) => budget.run(plan.roomUnknownPods()),
    podUids: (plan) => plan.podUids(),
    strandedPods: (plan, _, { budget }) => budget.run(plan.strandedPods()),
    unchecked: (plan, _, { budget }) => budget.run(plan.unchecked()),
  },
};

/** A bare null would read as "no moves would do", so one that is not certain comes with a warning. */
function* roomPlanOf(fit: Fit, warnings: Context['warnings']): Work<RoomPlan | null> {
  const answer = yield* fit.makeRoom();
  if (answer !== GAVE_UP) return answer;
  warnings.sentences.add('The search for pods to move gave up without a plan, and there may be one.');
  return null;
}

function* hasGivenUp(fit: Fit): Work<boolean> {
  return (yield* fit.makeRoom()) === GAVE_UP;
}
