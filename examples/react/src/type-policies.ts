// How Apollo's cache is to keep gpugraph's types. One with an `id` needs no policy, as long as every operation selects it.
import type { FieldPolicy, Reference, TypePolicies } from '@apollo/client';

/** These have no id, and belong to the field that gives them. Unless they are merged, one query wipes out another's fields. */
const VALUES = [
  ...['GpuCapacity', 'ClusterAccess', 'NodeSystem', 'NodeResources', 'ResourceAmount', 'DeviceShare', 'PodWorkload'],
  ...['DeviceUsage', 'AllocationUsage', 'GpuDemand', 'GpuJobWaiting', 'PodPending', 'HealthSummary', 'NodeActionError'],
  ...['GpuFit', 'GpuQuota', 'RoomPlan', 'DrainPlan', 'PodCountRange', 'NodeGrouping'],
  ...['NodeRuntime', 'RuntimePod', 'AssignedResources', 'PageInfo'],
];

interface Page {
  readonly items?: readonly Reference[];
  readonly edges?: readonly { readonly node?: Reference }[];
}

/** A page that `fetchMore` gets with `after` is added to those before it. A first page starts the list again. */
const paged: FieldPolicy<Page> = {
  keyArgs: (args) =>
    Object.keys(args ?? {})
      .filter((name) => name !== 'after')
      .sort(),
  merge(existing, incoming, { args }) {
    const before = args?.after == null ? undefined : existing;
    return {
      ...existing,
      ...incoming,
      ...(incoming.items && { items: joined(before?.items, incoming.items, (item) => item) }),
      ...(incoming.edges && { edges: joined(before?.edges, incoming.edges, (edge) => edge.node) }),
    };
  },
};

/** In an order by amount, an item can come on two pages. It keeps its later place. */
function joined<T>(before: readonly T[] = [], page: readonly T[], itemOf: (entry: T) => Reference | undefined): T[] {
  const repeated = new Set(page.flatMap((entry) => itemOf(entry)?.__ref ?? []));
  return [...before.filter((entry) => !repeated.has(itemOf(entry)?.__ref ?? '')), ...page];
}

export const typePolicies: TypePolicies = {
  ...Object.fromEntries(VALUES.map((name) => [name, { merge: true }])),
  Query: {
    fields: {
      clusterNodes: paged,
      discoveredNodes: paged,
      devices: paged,
      pods: paged,
      containers: paged,
      gpuJobs: paged,
      gpuQueues: paged,
      healthIssues: paged,
    },
  },
  GpuJob: { fields: { pods: paged, nodes: paged } },
  TopologyDomain: { merge: true, fields: { nodes: paged } },
};
