// Nodes as GKE and Karpenter on EKS leave them: the cloud's own labels and taint, and no feature discovery.
import { createHash } from 'node:crypto';
import type { Entries, Hardware, Machine } from './hardware.js';
import { plugin, selectedBy } from './plugin-hardware.js';

const GPU = 'nvidia.com/gpu';

function gke(machine: Machine, accelerator: string, memoryMiB: number, clientsPerCard = 1): Hardware {
  const sharing = clientsPerCard > 1 && {
    'cloud.google.com/gke-gpu-sharing-strategy': 'time-sharing',
    'cloud.google.com/gke-max-shared-clients-per-gpu': String(clientsPerCard),
  };
  const hardware = plugin(GPU, memoryMiB, clientsPerCard, () => ({
    ...gkeLabels(machine),
    'cloud.google.com/gke-gpu': 'true',
    'cloud.google.com/gke-gpu-driver-version': 'latest',
  }));
  return {
    ...selectedBy({ 'cloud.google.com/gke-accelerator': accelerator, ...sharing }, hardware),
    machine,
    taint: { key: GPU, value: 'present', effect: 'NoSchedule' },
  };
}

function gkeLabels({ type }: Machine): Entries {
  return { 'cloud.google.com/gke-nodepool': type, 'cloud.google.com/machine-family': type.replace(/-.*/, '') };
}

/** A cloud's opaque name for a part of its network. */
const opaque = (part: string, length: number): string =>
  createHash('sha256').update(part).digest('hex').slice(0, length);

export const GKE_H100: Hardware = {
  ...gke({ type: 'a3-highgpu-8g', cpu: 208, memoryGiB: 1_872 }, 'nvidia-h100-80gb', 81_559),
  placeLabels: (zone, ordinal) => ({
    'cloud.google.com/gce-topology-block': opaque(zone, 32),
    'cloud.google.com/gce-topology-subblock': opaque(`subblock ${ordinal >> 1}`, 32),
    'cloud.google.com/gce-topology-host': opaque(`host ${ordinal}`, 32),
  }),
};
export const GKE_L4 = gke({ type: 'g2-standard-24', cpu: 24, memoryGiB: 96 }, 'nvidia-l4', 23_034);
export const GKE_SHARED_T4 = gke({ type: 'n1-highmem-16', cpu: 16, memoryGiB: 104 }, 'nvidia-tesla-t4', 15_360, 3);

const TPU_HOST: Machine = { type: 'ct5lp-hightpu-4t', cpu: 112, memoryGiB: 192 };

export const GKE_TPU: Hardware = {
  ...selectedBy(
    { 'cloud.google.com/gke-tpu-accelerator': 'tpu-v5-lite-podslice', 'cloud.google.com/gke-tpu-topology': '2x4' },
    plugin('google.com/tpu', 16_384, 1, () => gkeLabels(TPU_HOST)),
  ),
  machine: TPU_HOST,
  taint: { key: 'google.com/tpu', value: 'present', effect: 'NoSchedule' },
};

/** Karpenter labels a GPU under `instance-gpu-`, and any other chip under `instance-accelerator-`. */
function karpenter(machine: Machine, name: string, memoryMiB: number, resource = GPU): Hardware {
  const prefix = `karpenter.k8s.aws/instance-${resource === GPU ? 'gpu' : 'accelerator'}`;
  const hardware = plugin(resource, memoryMiB, 1, (cards) => ({
    'karpenter.sh/capacity-type': 'on-demand',
    'karpenter.sh/initialized': 'true',
    'karpenter.sh/nodepool': 'accelerated',
    'karpenter.sh/registered': 'true',
    'karpenter.k8s.aws/instance-family': machine.type.replace(/\..*/, ''),
    [`${prefix}-count`]: String(cards),
    [`${prefix}-manufacturer`]: resource === GPU ? 'nvidia' : 'aws',
    ...(resource === GPU && { [`${prefix}-memory`]: String(memoryMiB) }),
  }));
  return {
    ...selectedBy({ [`${prefix}-name`]: name }, hardware),
    machine,
    taint: { key: resource, value: 'true', effect: 'NoSchedule' },
  };
}

export const EKS_H100: Hardware = {
  ...karpenter({ type: 'p5.48xlarge', cpu: 192, memoryGiB: 2_048 }, 'h100', 81_920),
  placeLabels: (zone, ordinal) => ({
    'topology.k8s.aws/network-node-layer-1': `nn-${opaque(zone, 17)}`,
    'topology.k8s.aws/network-node-layer-2': `nn-${opaque(`spine ${ordinal >> 2}`, 17)}`,
    'topology.k8s.aws/network-node-layer-3': `nn-${opaque(`leaf ${ordinal}`, 17)}`,
  }),
};
export const EKS_A10G: Hardware = {
  ...karpenter({ type: 'g5.12xlarge', cpu: 48, memoryGiB: 192 }, 'a10g', 22_888),
  placeLabels: () => ({ 'karpenter.sh/nodepool': 'inference', 'karpenter.sh/capacity-type': 'spot' }),
};

const NEURON = 'aws.amazon.com/neuron';

/** Neuron's plugin offers the same chips whole, and as two cores each. */
export const EKS_INFERENTIA: Hardware = {
  ...karpenter({ type: 'inf2.24xlarge', cpu: 96, memoryGiB: 384 }, 'inferentia2', 32_768, NEURON),
  nodeResources: (cards) => ({ [NEURON]: String(cards), [`${NEURON}core`]: String(2 * cards) }),
};
