import { connection, liveField, streamField } from '../../query/fields.js';
import { orders, text } from '../../query/orders.js';
import { checkedFirst } from '../../query/page-size.js';
import { pageOf } from '../../query/paging.js';
import { withTraits } from '../../query/traits.js';
import type { Context } from '../context.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { GpuQueueFilter } from '../generated/schema.js';
import { cardsInUnitOf } from './accelerators.js';
import { QUEUE_KINDS } from './kinds.js';
import { LIVE_JOB } from './live-jobs.js';
import type { Queue } from './model.js';

const { NAME: ORDER } = orders<Queue, 'NAME'>(
  'queues',
  [
    text(({ cluster }) => cluster),
    text(({ kind }) => kind),
    text(({ namespace }) => namespace ?? ''),
    text(({ name }) => name),
    text(({ system }) => system),
  ],
  { NAME: [] },
);

const TRAITS = { rights: QUEUE_KINDS };

export const queueResolvers: Resolvers = {
  Query: {
    gpuQueue(_, { id }, { view, queues }) {
      view.requireReady();
      return queues.withId(id);
    },
    gpuQueues: withTraits(TRAITS, {
      resolve(_, args, { queues, limits }) {
        checkedFirst(args.first, limits);
        return pageOf(queues.list(args.filter), ORDER, args);
      },
    }),
  },
  Subscription: {
    liveGpuJobs: liveField(LIVE_JOB),
    liveGpuQueues: withTraits(
      TRAITS,
      streamField(({ filter, throttleMs }: { filter: GpuQueueFilter; throttleMs: number }, { live, queues }: Context) =>
        live.compared('jobs', throttleMs, (view, budget) => queues.through(view, budget).list(filter)),
      ),
    ),
  },
  GpuJob: { queue: (job, _, { queues }) => queues.queueOf(job) },
  GpuQueue: {
    cluster: ({ cluster }, _, { view }) => view.cluster(cluster),
    parent: ({ parentId }, _, { queues }) => queues.withId(parentId),
    children: (queue, _, { queues }) => queues.childrenOf(queue),
    quotas: ({ quotas }) => quotas.filter(({ isAccelerator }) => isAccelerator),
    waitingJobs: (queue, { first }, { queues, limits }) => queues.waitingJobs(queue, checkedFirst(first, limits)),
  },
  GpuQuota: { cardsPerUnit: cardsInUnitOf },
  GpuQueueConnection: connection,
};
