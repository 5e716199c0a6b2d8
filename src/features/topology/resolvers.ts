import type { Resolvers } from '../generated/resolvers.js';

export const topologyResolvers: Resolvers = {
  Cluster: {
    topologyLevels: ({ name }, _, { topology }) => topology.levels(name),
  },
  TopologyDomain: {
    cluster: ({ cluster }, _, { view }) => view.cluster(cluster),
  },
};
