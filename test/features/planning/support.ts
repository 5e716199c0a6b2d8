import { CardView } from '../../../src/features/cards/view.js';
import { Planner } from '../../../src/features/planning/planner.js';
import { Budget } from '../../../src/query/budget.js';
import { ANYONE } from '../../../src/query/caller.js';
import { startGraph } from '../../support/graph.js';
import { container, node, pod } from '../../support/objects/objects.js';
import { callerWith } from '../../support/rights.js';

export const FIT = `query ($request: FitRequest!) { fit(request: $request) {
  copies nodeCount unchecked explanation
  candidates { copies node { name } devices { uuid } } obstacles { reason nodeCount nodes { name } } } }`;

export const fitIn = async (graph, request = {}) => (await graph.query(FIT, { request })).fit;

/** By node: its copies, or its obstacle. */
export const verdictsOf = ({ candidates, obstacles }) =>
  Object.fromEntries([
    ...candidates.map(({ node, copies }) => [node.name, copies]),
    ...obstacles.flatMap(({ reason, nodes }) => nodes.map(({ name }) => [name, reason])),
  ]);

/** A node of a plain device plugin. */
export const countedNode = (name, cards, options = {}) =>
  node(name, {
    ...options,
    labels: { 'nvidia.com/gpu.product': 'L4', 'nvidia.com/gpu.memory': '24000', ...options.labels },
    resources: { 'nvidia.com/gpu': String(cards), ...options.resources },
  });

export const podWith = (name, limits, options = {}) =>
  pod(name, { containers: [container('main', limits)], ...options });

/** A caller who sees the pods of one namespace. */
export function tenant(namespace, { seesNodes }) {
  return callerWith({ seesNodes, namespaces: [namespace] });
}

export const waitingWith = (limits, options = {}) => podWith('w', limits, { phase: 'Pending', ...options });

/** Why the pod of `waitingWith` waits, in a cluster of these objects. */
export async function pendingOf(...objects) {
  const graph = await startGraph(objects);
  const { pod } = await graph.query(`{ pod(namespace: "default", name: "w") { pending { explanation
    fit { copies unchecked candidates { copies node { name } } obstacles { reason nodes { name } } } } } }`);
  return pod.pending;
}

/** The planner of one operation, for a caller who sees everything. */
export const plannerOf = ({ fleet }, budget = new Budget(Infinity)) =>
  new Planner(fleet, new CardView(fleet, budget, ANYONE.callerFor()), budget);
