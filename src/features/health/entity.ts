import type { EntityType } from '../../query/entity.js';
import { allOf, oneOf } from '../../query/matchers.js';
import { least, most, orders, text } from '../../query/orders.js';
import type { Order } from '../../query/paging.js';
import { NODES } from '../cards/kinds/nodes.js';
import type { HealthIssueFilter } from '../generated/schema.js';
import { ISSUE_FIELDS } from './fields.js';
import { HealthIndex } from './health-index.js';
import { rankOf, type Issue } from './model.js';

export const ISSUE: EntityType<Issue, HealthIssueFilter, never> = {
  name: 'HealthIssue',
  right: NODES,
  fields: ISSUE_FIELDS,
  // The order depends on who asks: see `gravestFirst`.
  orders: {},
  idOf: ({ id }) => id,
  clusterOf: ({ host }) => host.cluster,
  withId: (data, _, id) => data.derived(HealthIndex).byId.get(id),
  candidates(data, { nodeNames }) {
    const index = data.derived(HealthIndex);
    return [nodeNames ? [...new Set(nodeNames)].flatMap((name) => index.on(name)) : index.byId];
  },
  matcher: (filter) =>
    allOf<Issue>(
      oneOf(filter.clusters, ({ host }) => host.cluster),
      oneOf(filter.nodeNames, ({ host }) => host.name),
      oneOf(filter.kinds, ({ kind }) => kind),
      oneOf(filter.severities, ({ severity }) => severity),
    ),
};

/** `heldCards` must count only jobs that the caller sees, since a cursor has it. */
export function gravestFirst(heldCards: (issue: Issue) => number): Order<Issue> {
  return orders<Issue, 'GRAVEST'>('issues', [text(({ host }) => host.name), text(({ id }) => id)], {
    GRAVEST: [least(rankOf), most(heldCards), most(({ cards }) => cards)],
  }).GRAVEST;
}
