import { keysOf } from '../../base/bag.js';
import type { EntityType, Predicate } from '../../query/entity.js';
import { allOf, contains, oneOf } from '../../query/matchers.js';
import { qualifiedName, type Naming } from '../../query/name-search.js';
import { least, most, orders, text } from '../../query/orders.js';
import { PODS } from '../cards/kinds/pods.js';
import { ClusterIndex } from '../cards/derive/cluster-index.js';
import { familyMatcher } from '../cards/model/family.js';
import type { GpuJobFilter, GpuJobOrder } from '../generated/schema.js';
import { JobIndex } from './derive/job-index.js';
import { JOB_FIELDS } from './fields.js';
import type { Job } from './model/job.js';

/** After any job that says since when it has waited, and before those that do not wait. */
const SINCE_UNKNOWN = Number.MAX_SAFE_INTEGER;

export const JOB: EntityType<Job, GpuJobFilter, GpuJobOrder> = {
  name: 'GpuJob',
  right: PODS,
  fields: JOB_FIELDS,
  orders: orders('jobs', [text(({ name }) => name), text(({ namespace }) => namespace), text(({ id }) => id)], {
    NAME: [],
    MOST_CARDS: [most(({ cards }) => cards), most(({ waitingCards }) => waitingCards)],
    LONGEST_WAITING: [least(({ waiting }) => waiting && (waiting.since ?? SINCE_UNKNOWN))],
    NEWEST: [most(({ createdAt }) => createdAt)],
  }),
  idOf: ({ id }) => id,
  clusterOf: ({ cluster }) => cluster,
  namespaceOf: ({ namespace }) => namespace,
  withId: (data, _, id) => data.derived(JobIndex).byId.get(id),
  candidates(data, { namespaces, nodeNames }) {
    const { byId, byNamespace } = data.derived(JobIndex);
    if (nodeNames) {
      const pods = nodeNames.flatMap((name) => [...data.derived(ClusterIndex).podsOn(name)]);
      return [new Set(pods.flatMap(({ jobId }) => byId.get(jobId ?? '') ?? []))];
    }
    return namespaces ? [...new Set(namespaces)].map((name) => byNamespace.get(name)) : [byId];
  },
  matcher: jobMatcher,
  scopeOf: () => 'jobs',
  finishes: ({ state }) => state === 'FINISHED',
};

/** Every kind is a job here, so `job/` finds a Deployment too. */
const NAMING: Naming<Job> = {
  scopeOf: ({ namespace }) => namespace,
  nameOf: ({ name }) => name,
  isKind: (word, { kind }) => word === 'job' || word === kind.toLowerCase(),
};

function jobMatcher(filter: GpuJobFilter): Predicate<Job> {
  const isQueue = oneOf(filter.queueIds, (id: string) => id);
  const nodeNames = filter.nodeNames && new Set(filter.nodeNames);
  const isFamily = filter.families && familyMatcher(filter.families);
  return allOf<Job>(
    isFamily ? ({ families }) => families.some(isFamily) : null,
    oneOf(filter.states, ({ state }) => state),
    oneOf(filter.clusters, ({ cluster }) => cluster),
    oneOf(filter.namespaces, ({ namespace }) => namespace),
    oneOf(filter.kinds, ({ kind }) => kind),
    oneOf(filter.teams, ({ team }) => team),
    oneOf(filter.owners, ({ owner }) => owner),
    isQueue && (({ standing }) => standing.queueIds.some(isQueue) || standing.quotaIds.some(isQueue)),
    nodeNames ? (job) => keysOf(job.nodeNames).some((name) => nodeNames.has(name)) : null,
    qualifiedName(filter.search, NAMING) ?? contains(filter.search, ({ namespace, name }) => [namespace, name]),
  );
}
