import { equal, NONE } from '../../../base/values.js';
import type { EntityType } from '../../../query/entity.js';
import { most, orders, text } from '../../../query/orders.js';
import type { Order } from '../../../query/paging.js';
import { ClusterIndex } from '../derive/cluster-index.js';
import { requestsOf } from '../derive/requested.js';
import type { NodeFilter, NodeOrder } from '../../generated/schema.js';
import { groupMatcher, namesCards, nodeMatcher } from '../filters.js';
import { NODES } from '../kinds/nodes.js';
import type { Node } from '../model/node.js';
import type { Pod } from '../model/pod.js';
import { NODE_FIELDS } from './fields.js';
import { POD } from './pod.js';

function nodeOrders(
  totalOf: (node: Node, counter: 'freeTicks' | 'allocatedTicks') => number,
): Record<NodeOrder, Order<Node>> {
  return orders('nodes', [text(({ record }) => record.name), text(({ record }) => record.cluster)], {
    NAME: [],
    MOST_FREE: [most((node) => totalOf(node, 'freeTicks'))],
    MOST_ALLOCATED: [most((node) => totalOf(node, 'allocatedTicks'))],
  });
}

/** Ranks nodes by the cards of the vendors, models and families that the filter names, or else by all. */
export function nodeOrderFor(filter: NodeFilter, orderBy: NodeOrder): Order<Node> {
  if (!namesCards(filter)) return NODE.orders[orderBy];
  const isCounted = groupMatcher(filter);
  return nodeOrders(({ groups }, counter) =>
    groups.reduce((sum, group) => sum + (isCounted(group) ? group.capacity[counter] : 0), 0),
  )[orderBy];
}

export const NODE: EntityType<Node, NodeFilter, NodeOrder> = {
  name: 'ClusterNode',
  right: NODES,
  fields: NODE_FIELDS,
  orders: nodeOrders(({ capacity }, counter) => capacity[counter]),
  idOf: ({ id }) => id,
  clusterOf: ({ record }) => record.cluster,
  withId: (data, [uid = '']) => data.derived(ClusterIndex).nodesByUid.get(uid),
  uidOf: ({ record }) => record.uid,
  withUid: (data, uid) => data.derived(ClusterIndex).nodesByUid.get(uid),
  candidates(data, { names }) {
    const { nodesByName } = data.derived(ClusterIndex);
    return [names ? [...new Set(names)].flatMap((name) => nodesByName.get(name) ?? []) : nodesByName];
  },
  matcher: nodeMatcher,
  // Requested CPU and memory are a node's own fields, though a change in them alone is no event.
  touched: {
    fields: ['resources', 'pods'],
    by({ names }) {
      const wanted = names && new Set<string | null>(names);
      const counts = (pod: Pod | null): pod is Pod => pod !== null && (wanted?.has(pod.record.nodeName) ?? true);
      return ({ type, before, after }, dataOf) => {
        const [was, is] = [before as Pod | null, after as Pod | null];
        if (type !== POD.name || (!counts(was) && !counts(is))) return NONE;
        if (equal(requestsOf(was), requestsOf(is)) && was?.record.nodeName === is?.record.nodeName) return NONE;
        return [was, is].flatMap((pod) => {
          const index = pod && requestsOf(pod) && dataOf(pod.record.cluster)?.derived(ClusterIndex);
          return index?.nodesByName.get(pod?.record.nodeName ?? '') ?? [];
        });
      };
    },
  },
};
