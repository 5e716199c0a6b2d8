// Nodes as NVIDIA's GPU Operator leaves them: its device plugin's resources, and the labels of GPU feature discovery.
import type { Entries, Hardware } from './hardware.js';
import { plugin, selectedBy } from './plugin-hardware.js';

export const GPU = 'nvidia.com/gpu';
export const SPINE_LABEL = 'fabric.topograph.run/tier-1';
/** The nodes of a rack share a leaf switch. */
export const RACK_LABEL = 'fabric.topograph.run/tier-0';

function operator(product: string, memoryMiB: number, unitsPerCard = 1, labels?: Hardware['nodeLabels']): Hardware {
  const hardware = plugin(GPU, memoryMiB, unitsPerCard, (cards) => ({
    'feature.node.kubernetes.io/pci-10de.present': 'true',
    'nvidia.com/cuda.driver-version.full': '580.82.07',
    'nvidia.com/gpu.count': String(cards),
    'nvidia.com/gpu.deploy.dcgm-exporter': 'true',
    'nvidia.com/gpu.deploy.device-plugin': 'true',
    'nvidia.com/gpu.memory': String(memoryMiB),
    'nvidia.com/gpu.present': 'true',
    'nvidia.com/gpu.replicas': '1',
    'nvidia.com/gpu.sharing-strategy': 'none',
    'nvidia.com/mig.strategy': 'single',
    ...labels?.(cards),
  }));
  return selectedBy({ 'nvidia.com/gpu.product': product }, hardware);
}

function timeSliced(product: string, memoryMiB: number, replicas: number): Hardware {
  return operator(`${product}-SHARED`, memoryMiB, replicas, () => ({
    'nvidia.com/gpu.replicas': String(replicas),
    'nvidia.com/gpu.sharing-strategy': 'time-slicing',
  }));
}

interface MigProfile {
  readonly name: string;
  readonly memoryMiB: number;
  readonly perCard: number;
}

/** Each profile is a resource. A pod asks for the first of `profiles` that has the memory it wants. */
function mixedMig(product: string, memoryMiB: number, config: string, profiles: readonly MigProfile[]): Hardware {
  const resourceOf = ({ name }: MigProfile): string => `nvidia.com/mig-${name}`;
  const labelsOf = (profile: MigProfile, cards: number): [string, string][] => [
    [`${resourceOf(profile)}.count`, String(cards * profile.perCard)],
    [`${resourceOf(profile)}.memory`, String(profile.memoryMiB)],
    [`${resourceOf(profile)}.product`, `${product}-MIG-${profile.name}`],
  ];
  const slots = profiles.reduce((sum, { perCard }) => sum + perCard, 0);
  const hardware = operator(product, memoryMiB, slots, (cards) => ({
    'nvidia.com/mig.config': config,
    'nvidia.com/mig.config.state': 'success',
    'nvidia.com/mig.strategy': 'mixed',
    ...Object.fromEntries(profiles.flatMap((profile) => labelsOf(profile, cards))),
  }));
  return {
    ...hardware,
    nodeResources: (cards) =>
      Object.fromEntries(profiles.map((profile) => [resourceOf(profile), String(cards * profile.perCard)])),
    limits(slices, wantedMiB): Entries {
      // A slice has a little less memory than its share of the card.
      const profile = profiles.find((candidate) => candidate.memoryMiB >= 0.95 * wantedMiB);
      return profile ? { [resourceOf(profile)]: String(slices) } : {};
    },
  };
}

/** Each zone has an InfiniBand spine with a few nodes to a leaf, as Topograph labels them. */
function fabricLabels(zone: string, ordinal: number): Entries {
  const hall = zone.slice(-1);
  return {
    [SPINE_LABEL]: `spine-${hall}`,
    [RACK_LABEL]: `leaf-${hall}${Math.floor(ordinal / 10) + 1}`,
  };
}

/** The nodes of a zone also share an NVLink switch. */
function cliqueLabels(zone: string, ordinal: number): Entries {
  const clique = `5d0c7a52-91be-4f0e-8a37-6c1d2e9b4f1${zone.slice(-1)}.1`;
  return { ...fabricLabels(zone, ordinal), 'nvidia.com/gpu.clique': clique };
}

export const DGX_H100: Hardware = { ...operator('NVIDIA-H100-80GB-HBM3', 81_559), placeLabels: fabricLabels };
export const DGX_H200: Hardware = {
  ...operator('NVIDIA-H200', 143_771),
  namedInPodStatus: true,
  placeLabels: cliqueLabels,
};
export const DGX_A100: Hardware = { ...operator('NVIDIA-A100-SXM4-80GB', 81_920), placeLabels: fabricLabels };
export const PLAIN_L4 = operator('NVIDIA-L4', 23_034);

export const SHARED_L40S = timeSliced('NVIDIA-L40S', 46_068, 4);
export const SHARED_T4 = timeSliced('Tesla-T4', 15_360, 4);

/** Under the single strategy, the labels and `nvidia.com/gpu` describe slices. */
export const SINGLE_MIG_H100 = operator('NVIDIA-H100-80GB-HBM3-MIG-1g.10gb', 81_559, 7, (cards) => ({
  'nvidia.com/gpu.count': String(cards * 7),
  'nvidia.com/gpu.memory': '9984',
  'nvidia.com/gpu.slices.ci': '1',
  'nvidia.com/gpu.slices.gi': '1',
  'nvidia.com/mig.config': 'all-1g.10gb',
  'nvidia.com/mig.config.state': 'success',
}));

export const BALANCED_MIG_A100 = mixedMig('NVIDIA-A100-80GB-PCIe', 81_920, 'all-balanced', [
  { name: '1g.10gb', memoryMiB: 9_728, perCard: 2 },
  { name: '2g.20gb', memoryMiB: 19_968, perCard: 1 },
  { name: '3g.40gb', memoryMiB: 40_192, perCard: 1 },
]);

export const MIG_A100 = mixedMig('NVIDIA-A100-SXM4-40GB', 40_960, 'all-1g.5gb', [
  { name: '1g.5gb', memoryMiB: 4_864, perCard: 7 },
]);
