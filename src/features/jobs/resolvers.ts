import { InputError } from '../../base/errors.js';
import { resolversOf } from '../../query/entity.js';
import { connection, eventField, listField } from '../../query/fields.js';
import { agrees, only } from '../../query/lookup.js';
import { checkedFirst } from '../../query/page-size.js';
import { pageOf } from '../../query/paging.js';
import type { Work } from '../../query/work.js';
import { NODE } from '../cards/entities/node.js';
import { POD } from '../cards/entities/pod.js';
import type { Context } from '../context.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { QueryGpuJobArgs } from '../generated/schema.js';
import { JOB } from './entity.js';
import { JOB_FIELDS } from './fields.js';
import { roleOf } from './frameworks.js';
import { markedPodOf } from './membership.js';
import type { Job } from './model/job.js';
import { DEMAND } from './totals.js';
import { podFilterOf } from './view.js';

export const jobResolvers: Resolvers = {
  Query: {
    gpuJob: (_, args, context) => context.budget.run(lookUp(args, context)),
    gpuJobs: listField(JOB),
    gpuDemand: (_, { filter }, { view, budget }) => budget.run(view.fold(JOB, filter, DEMAND)),
  },
  Subscription: { gpuJobChanged: eventField(JOB) },
  Pod: {
    job: (pod, _, { jobs }) => jobs.jobOf(pod),
    role: ({ record }) => roleOf(markedPodOf(record)),
    rank: (pod, _, { jobs }) => jobs.rankOf(pod),
  },
  GpuJob: {
    ...resolversOf(JOB_FIELDS),
    cluster: ({ cluster }, _, { view }) => view.cluster(cluster),
    pods(job, args, { view, budget, limits }) {
      checkedFirst(args.first, limits);
      return budget.run(view.page(POD, podFilterOf(job), POD.orders.NAME, args));
    },
    nodes(job, args, { jobs, limits }) {
      checkedFirst(args.first, limits);
      return pageOf(jobs.nodesOf(job), NODE.orders.NAME, args);
    },
  },
  GpuJobConnection: connection,
  GpuJobEvent: { job: ({ subject }) => subject },
};

function* lookUp(args: QueryGpuJobArgs, { view }: Context): Work<Job | undefined> {
  const { id, namespace, name, cluster } = args;
  if (id == null && name == null) throw new InputError('"gpuJob" needs one of "id" and "name".');
  view.requireReady();
  const filter = { clusters: cluster == null ? null : [cluster], namespaces: namespace == null ? null : [namespace] };
  const candidates = id == null ? yield* view.listing(JOB, filter) : [view.withId(JOB, id) ?? []].flat();
  return only(
    candidates.filter((job) => job.name === (name ?? job.name) && agrees(args, job)),
    'jobs',
    '"namespace", "kind", "cluster" or "id"',
    (job) => `${job.kind} ${job.namespace}/${job.name} in ${job.cluster}`,
  );
}
