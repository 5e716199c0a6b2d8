// Which nodes a drain plan is of, and who may ask for one.
import { InputError, quote } from '../../base/errors.js';
import { Refusal } from '../../base/refusal.js';
import { compareText } from '../../base/values.js';
import { NODE } from '../cards/entities/node.js';
import type { Node } from '../cards/model/node.js';
import type { CardView } from '../cards/view.js';
import type { NodeFilter } from '../generated/schema.js';
import { MAX_DRAINED_NODES } from './drain-rules.js';
import { listOf } from './known-names.js';

export function requireDrainRights(view: CardView, cluster: string): void {
  const { seesNodes, seesAllPods } = view.rightsIn(cluster);
  if (!seesNodes || !seesAllPods)
    throw new Refusal('FORBIDDEN', `A drain plan needs the right to list nodes and all pods in ${cluster}.`);
}

/** By name. A plan of fewer nodes than were meant would mislead, so whatever could leave one out is refused. */
export function nodesToDrain(view: CardView, filter: NodeFilter): [Node, ...Node[]] {
  const nodes = view.list(NODE, filter);
  const known = view.namesAmong(null);
  const unknown = filter.clusters?.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new InputError(`"clusters" has ${quote(unknown)}, which is no cluster. There are: ${listOf(known)}.`);
  const asked = view.namesAmong(filter.clusters);
  const unread = asked.find((name) => !view.cluster(name).synced || !view.rightsIn(name).decided);
  if (unread !== undefined) {
    const remedy = asked.length > 1 ? ' It may have such nodes, so name the cluster that is meant.' : '';
    throw new Refusal('NOT_READY', `The cluster ${unread} cannot be read at present.${remedy}`);
  }

  const clusters = [...new Set(nodes.map(({ record }) => record.cluster))].sort();
  for (const cluster of clusters.length > 0 ? clusters : asked) requireDrainRights(view, cluster);
  if (clusters.length > 1)
    throw new InputError(
      `A drain is of one cluster, and nodes of ${listOf(clusters)} match. Name the one that is meant.`,
    );
  const missing = filter.names?.find((name) => !asked.some((cluster) => view.node(cluster, name)));
  if (missing !== undefined) throw new InputError(`There is no node ${quote(missing)}.`);
  if (nodes.length > MAX_DRAINED_NODES)
    throw new InputError(`A drain is of at most ${MAX_DRAINED_NODES} nodes, and ${nodes.length} match.`);
  const [first, ...others] = nodes.sort((a, b) => compareText(a.record.name, b.record.name));
  const hint = filter.gpuOnly ? ' Nodes without cards match only with "gpuOnly: false".' : '';
  if (!first) throw new InputError(`No node matches, so there is nothing to drain.${hint}`);
  return [first, ...others];
}
