import { quote } from '../../base/errors.js';
import { COSTS } from '../../query/budget.js';
import { liveField } from '../../query/fields.js';
import { only } from '../../query/lookup.js';
import { checkedFirst } from '../../query/page-size.js';
import { pageOf, type Page, type PageRequest } from '../../query/paging.js';
import type { Work } from '../../query/work.js';
import { NODE } from '../cards/entities/node.js';
import type { Node } from '../cards/model/node.js';
import type { Context } from '../context.js';
import type { Resolvers } from '../generated/resolvers.js';
import type { QueryTopologyDomainArgs, QueryTopologyDomainsArgs, NodeFilter } from '../generated/schema.js';
import { PLACED_JOB, PLACED_NODE } from './live.js';
import type { TopologyDomain } from './model.js';

export const topologyResolvers: Resolvers = {
  Query: {
    topologyDomains: (_, args, context) => context.budget.run(domains(args, context)),
    topologyDomain: (_, args, context) => context.budget.run(domainAt(args, context)),
    nodesByDomain: (_, { level, filter, orderBy, offset, first }, { topology, budget, limits }) =>
      budget.run(topology.grouping(level, { filter, orderBy }, offset, checkedFirst(first, limits))),
  },
  Subscription: { liveNodes: liveField(PLACED_NODE), liveGpuJobs: liveField(PLACED_JOB) },
  Cluster: {
    topologyLevels: ({ name }, _, { topology }) => topology.levels(name),
  },
  ClusterNode: {
    places: ({ record }, _, { topology }) => topology.placesOf(record),
  },
  GpuJob: { spread: (job, _, { topology }) => topology.spreadOf(job) },
  TopologyDomain: {
    cluster: ({ cluster }, _, { view }) => view.cluster(cluster),
    nodes: (domain, args, context) => context.budget.run(nodesIn(domain, args, context)),
  },
};

function* domains(
  { level, filter, first }: Required<QueryTopologyDomainsArgs>,
  { topology, view, limits, warnings }: Context,
): Work<TopologyDomain[]> {
  checkedFirst(first, limits);
  const found = yield* topology.domains(level, filter);
  // A misspelt level has an empty answer, which would read as "there is no room".
  if (found.length === 0) {
    const levels = new Set(view.namesAmong(filter.clusters).flatMap((name) => topology.levels(name)));
    const known = levels.size > 0 ? ` The levels are ${[...levels].join(', ')}.` : '';
    if (!levels.has(level)) warnings.sentences.add(`No node with these cards has the level ${quote(level)}.${known}`);
  }
  return found.slice(0, first);
}

function* domainAt(
  { cluster, level, path }: QueryTopologyDomainArgs,
  { topology, view }: Context,
): Work<TopologyDomain | undefined> {
  const clusters = cluster == null ? null : [cluster];
  view.requireTotals(clusters);
  view.chargeFor({ path });
  const found: TopologyDomain[] = [];
  for (const name of view.namesAmong(clusters)) {
    const domain = (yield* topology.groupAt(name, level, path))?.domain;
    if (domain) found.push(domain);
  }
  return only(found, 'domains', '"cluster"', (domain) => `one in ${domain.cluster}`);
}

function* nodesIn(
  { cluster, level, path }: TopologyDomain,
  args: PageRequest & { filter: NodeFilter },
  { topology, view, budget, limits }: Context,
): Work<Page<Node>> {
  checkedFirst(args.first, limits);
  const nodes = (yield* topology.groupAt(cluster, level, path))?.nodes ?? [];
  view.chargeFor(args.filter);
  budget.charge(nodes.length * (COSTS.placing + (args.filter.selector?.length ?? 0)));
  const page = pageOf(nodes.filter(NODE.matcher(args.filter)), NODE.orders.NAME, args);
  return { ...page, latest: (node) => topology.latest(node) };
}
