// How many copies of a pod fit in a node's other resources, such as `rdma/ib`, huge pages and ephemeral storage.
import { own } from '../../kube/objects.js';
import type { Node } from '../cards/model/node.js';
import type { ResourceRequest } from '../cards/model/pod.js';
import { UNPUBLISHED_HOST, type FitContext } from './demand.js';

export const EPHEMERAL_STORAGE = 'ephemeral-storage';

/** The first of a pod's other resources that a node lacks, and how much of it is free there. */
interface Shortage {
  readonly index: number;
  readonly free: number;
}

/** Whether `name` is among the resources, and is an extended one: Kubernetes' own have no domain. */
export function namesExtended(others: readonly ResourceRequest[], name: string): boolean {
  return name.includes('/') && others.some(({ resource }) => resource === name);
}

/** A node that does not list a resource has none, as the scheduler sees it. */
export function freeOf({ record, requested }: Node, resource: string): number {
  return resource === EPHEMERAL_STORAGE
    ? (record.hostAllocatable.ephemeralStorageBytes ?? Infinity) - requested.ephemeralStorageBytes
    : (own(record.otherAllocatable, resource) ?? 0) - (own(requested.others ?? {}, resource) ?? 0);
}

export function timesInOthers(node: Node, others: readonly ResourceRequest[], context: FitContext): number {
  context.budget.charge(others.length);
  let times = Infinity;
  for (const { resource, quantity } of others) {
    const free = freeOf(node, resource);
    if (free === Infinity) context.unchecked.add(UNPUBLISHED_HOST);
    times = Math.min(times, Math.max(0, Math.floor(free / quantity)));
  }
  return times;
}

/** Of nodes that each lack something, the first that has the most of the resources in turn. `at` is its place in the list. */
export function nearestShortage(nodes: readonly Node[], others: readonly ResourceRequest[]): Shortage & { at: number } {
  let nearest = { at: 0, index: 0, free: 0 };
  nodes.forEach((node, at) => {
    const index = others.findIndex(({ resource, quantity }) => freeOf(node, resource) < quantity);
    const free = Math.max(0, freeOf(node, (others[index] as ResourceRequest).resource));
    if ((index - nearest.index || free - nearest.free) > 0) nearest = { at, index, free };
  });
  return nearest;
}
