import { connection, listField } from '../../../query/fields.js';
import { checkedFirst } from '../../../query/page-size.js';
import { pageOf, paging, walkedPageOf, type Page, type PageRequest } from '../../../query/paging.js';
import { withTraits } from '../../../query/traits.js';
import type { Resolvers } from '../../generated/resolvers.js';
import { DEVICE } from '../entities/device.js';
import { NODE, nodeOrderFor } from '../entities/node.js';
import { CONTAINER_ORDER, POD } from '../entities/pod.js';
import { clusterId } from '../model/ids.js';
import { holdingsBy } from '../holdings.js';
import { COSTS } from '../../../query/budget.js';
import { eachOf, type Work } from '../../../query/work.js';
import type { Context } from '../../context.js';
import type { PodFilter } from '../../generated/schema.js';
import type { ContainerInPod } from '../model/pod.js';
import type { Node } from '../model/node.js';

/** A walk cannot pause, and a longer selector could make it a long one. */
const MAX_TERMS_TO_WALK = 16;

/** Clusters, lists and totals. */
export const listResolvers: Resolvers = {
  Query: {
    clusters: (_, __, { view }) => view.clusters(),
    clusterNodes(_, args, { view, budget, limits }) {
      const { filter, orderBy } = args;
      checkedFirst(args.first, limits);
      const page = (request: PageRequest): Page<Node> | Promise<Page<Node>> =>
        budget.run(view.page(NODE, filter, nodeOrderFor(filter, orderBy), request));
      if (orderBy !== 'NAME' || filter.names || view.readsPast || (filter.selector?.length ?? 0) > MAX_TERMS_TO_WALK)
        return page(args);
      return walkedPageOf(
        { near: (from, count) => view.nodesFrom(filter, from, count), counted: (after) => page({ first: 0, after }) },
        NODE.orders.NAME,
        args,
      );
    },
    discoveredNodes(_, args, { view, budget, limits, operations }) {
      checkedFirst(args.first, limits);
      const nodes = view.list(NODE, { clusters: args.cluster == null ? null : [args.cluster], joined: false });
      budget.charge(nodes.length * COSTS.placing);
      return pageOf(
        nodes.filter((node) => !operations.isKnown(node)),
        NODE.orders.NAME,
        args,
      );
    },
    devices: listField(DEVICE),
    pods: listField(POD),
    containers: (_, args, context) => context.budget.run(containerPage(args, context)),
    capacity: (_, { filter }, { view, budget }) => budget.run(view.capacity(filter)),
    capacityBy: (_, { by, labelKey, filter }, { view, budget }) => budget.run(view.capacityBy(by, labelKey, filter)),
    holdings: (_, { by, labelKey, filter, first }, { view, budget, limits }) =>
      budget.run(view.fold(POD, filter, holdingsBy(by, labelKey, checkedFirst(first, limits)))),
  },

  Cluster: {
    id: ({ name }) => clusterId(name),
    access: withTraits(
      { personal: true },
      {
        resolve({ name }, _, { caller, view, operations }) {
          const rights = view.rightsIn(name);
          const { seesNodes, seesAllPods, patchesNodes, searching } = rights;
          const isKnown = rights.decided && rights.coversEveryNamespace(POD.right) && view.cluster(name).synced;
          const readOnlyReason = operations.whyReadOnly(name, caller);
          const changesNodes = patchesNodes && readOnlyReason === null;
          return {
            user: caller.user,
            seesNodes,
            seesAllPods,
            searching,
            namespaces: isKnown && !seesAllPods ? rights.namespacesFor(POD.right) : null,
            changesNodes,
            readOnlyReason,
            drainsNodes: changesNodes && rights.evictsPods,
          };
        },
      },
    ),
    capacity: (cluster, _, { view, budget }) => budget.run(view.capacityOf(cluster)),
    problems: (cluster, { first }, { view, limits }) => view.problems(cluster, checkedFirst(first, limits)),
  },

  NodeConnection: connection,
  DeviceConnection: connection,
  PodConnection: connection,
  ContainerConnection: connection,
};

function* containerPage(
  args: PageRequest & { filter: PodFilter },
  { view, budget, limits }: Context,
): Work<Page<ContainerInPod>> {
  checkedFirst(args.first, limits);
  const page = paging(CONTAINER_ORDER, args).start();
  yield* eachOf(yield* view.listing(POD, args.filter), COSTS.grouping, (pod) => {
    budget.charge(pod.record.containers.length * COSTS.placing);
    for (const container of pod.record.containers) page.add({ pod, container });
  });
  return yield* page.read();
}
