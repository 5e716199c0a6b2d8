import { withTraits } from '../../../query/traits.js';
import type { Work } from '../../../query/work.js';
import type { Context } from '../../context.js';
import type { Resolvers } from '../../generated/resolvers.js';
import { QUEUE_KINDS } from '../../queues/kinds.js';
import type { Cause } from './cause.js';
import type { JobWaiting } from './job-waiting.js';

/** The words differ for a caller who may see the queue that holds the quota. */
const TRAITS = { rights: QUEUE_KINDS.filter(({ namespaced, kind }) => !namespaced && kind !== 'Cohort') };

function* mapped<T, Value>(work: Work<T>, read: (result: T) => Value): Work<Value> {
  return read(yield* work);
}

const ofCause =
  <Value>(read: (cause: Cause) => Value) =>
  (waiting: JobWaiting, _: unknown, { budget }: Context) =>
    budget.run(mapped(waiting.cause(), read));

export const waitingResolvers: Resolvers = {
  GpuJob: { waiting: (job, _, { waits }) => waits.ofJob(job) },
  Pod: { pending: (pod, _, { waits }) => waits.ofPod(pod) },
  GpuJobWaiting: {
    since: ({ job }) => job.waiting?.since,
    reason: ofCause(({ reason }) => reason),
    shortCards: ofCause(({ shortCards }) => shortCards),
    explanation: withTraits(TRAITS, { resolve: (waiting, _, { budget }) => budget.run(waiting.explanation()) }),
    message: withTraits(TRAITS, { resolve: (waiting) => waiting.message }),
    position: ({ place }) => place?.position,
    cardsAhead: ({ place }) => place?.cardsAhead,
    fit: (waiting, _, { budget }) =>
      budget.run(mapped(waiting.room(), (room) => (typeof room === 'string' ? null : room))),
  },
};
