// The labels with which clouds and fabric tools say where a node sits.
import type { Hierarchy } from './model.js';

export const ZONE = 'topology.kubernetes.io/zone';
/** These come above the levels of every family. */
const LOCATION = ['topology.kubernetes.io/region', ZONE];

/** Picks a family's levels from the keys that some nodes carry. */
type Family = (carried: ReadonlySet<string>) => Hierarchy;

const named = (prefix: string, ...names: string[]): Family => {
  const keys = names.map((name) => prefix + name);
  return (carried) => keys.filter((key) => carried.has(key));
};

/** For a family of any depth, whose keys end in a number. */
const numbered =
  (prefix: string, widest: 'lowest' | 'highest'): Family =>
  (carried) => {
    const numberOf = (key: string): number => Number(key.slice(prefix.length));
    const keys = [...carried].filter(
      (key) => key.startsWith(prefix) && /^(0|[1-9]\d?)$/.test(key.slice(prefix.length)),
    );
    return keys.sort((a, b) => (widest === 'lowest' ? 1 : -1) * (numberOf(a) - numberOf(b)));
  };

/** Topograph can repeat a cloud's own labels, so it comes after them, and no two rows are ever stacked. */
const NETWORKS: readonly Family[] = [
  named('cloud.google.com/gce-topology-', 'block', 'subblock', 'host'),
  numbered('topology.k8s.aws/network-node-layer-', 'lowest'),
  named('oci.oraclecloud.com/rdma.', 'hpc_island_id', 'network_block_id', 'local_block_id'),
  named('backend.coreweave.cloud/', 'fabric', 'superpod', 'leafgroup'),
  named('ib.coreweave.cloud/', 'fabric', 'superpod', 'leafgroup'),
  named('topology.nebius.com/', 'gpu-cluster-id', 'tier-2', 'tier-1'),
  named('crusoe.ai/', 'ib.partition.id', 'pod.id'),
  numbered('fabric.topograph.run/tier-', 'highest'),
  named('network.topology.nvidia.com/', 'core', 'spine', 'leaf'),
];

export const CAPACITY_BLOCK = 'topology.k8s.aws/capacity-block-id';

/** The clique comes first, since it is the part of a physical domain in which cards can share memory. */
const NVLINKS: readonly Family[] = [
  named('nvidia.com/', 'gpu.clique'),
  named('topology.k8s.aws/', 'ultraserver-id'),
  named('', CAPACITY_BLOCK),
  named('oci.oraclecloud.com/', 'host.gpu_memory_fabric_id'),
  named('ds.coreweave.com/', 'nvlink.domain'),
  named('topology.nebius.com/', 'tier-0'),
  named('accelerator.topograph.run/', 'domain', 'sub-domain'),
  named('network.topology.nvidia.com/', 'accelerator'),
];

/** Those of some keys that a family has, in no particular order. */
export function familyKeysAmong(keys: Iterable<string>): string[] {
  const carried = new Set(keys);
  return [named('', ...LOCATION), ...NETWORKS, ...NVLINKS].flatMap((family) => family(carried));
}

/** The hierarchies that some nodes' labels make, best first. Each item of `carried` has the keys of one sort of node. */
export function familiesOf(carried: readonly (readonly string[])[]): { networks: Hierarchy[]; nvlinks: Hierarchy[] } {
  const all = new Set(carried.flat());
  const present = (families: readonly Family[]): Hierarchy[] =>
    families.map((family) => family(all)).filter(({ length }) => length > 0);
  // A zone that only other nodes have, such as a control plane in a cloud, would leave the family's own in no domain.
  const located = (keys: Hierarchy): Hierarchy => {
    const members = carried.filter((own) => own.some((key) => keys.includes(key)));
    return [...LOCATION.filter((key) => members.some((own) => own.includes(key))), ...keys];
  };
  return {
    networks: [...present(NETWORKS).map(located), ...present([named('', ...LOCATION)])],
    nvlinks: present(NVLINKS),
  };
}
