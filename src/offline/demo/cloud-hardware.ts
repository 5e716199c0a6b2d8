import type { Hardware } from './hardware.js';

/** Cards behind a plain device plugin, which offers each as `unitsPerCard` of a resource. */
function plugin(
  resource: string,
  memoryMiB: number,
  unitsPerCard: number,
  nodeLabels: Hardware['nodeLabels'],
): Hardware {
  return {
    memoryMiB,
    slots: unitsPerCard,
    nodeLabels,
    cardId: (_node, _index, random) => `GPU-${random.uuid()}`,
    nodeAnnotations: () => ({}),
    nodeResources: (cards) => ({ [resource]: String(cards * unitsPerCard) }),
    limits: (cards) => ({ [resource]: String(cards) }),
    podAnnotations: () => ({}),
  };
}

function nvidiaPlugin(
  product: string,
  memoryMiB: number,
  { resource = 'nvidia.com/gpu', units = 1, labels = {} } = {},
): Hardware {
  const hardware = plugin(resource, memoryMiB, units, (cards) => ({
    'nvidia.com/gpu.product': product,
    'nvidia.com/gpu.memory': String(memoryMiB),
    'nvidia.com/gpu.count': String(cards),
    'nvidia.com/cuda.driver-version.full': '580.82.07',
    ...labels,
  }));
  return { ...hardware, choice: { nodeSelector: { 'nvidia.com/gpu.product': product } } };
}

export const PLAIN_L4 = nvidiaPlugin('NVIDIA-L4', 23_034);

export const SHARED_T4 = nvidiaPlugin('Tesla-T4-SHARED', 15_360, {
  units: 4,
  labels: { 'nvidia.com/gpu.replicas': '4', 'nvidia.com/gpu.sharing-strategy': 'time-slicing' },
});

export const MIG_A100 = nvidiaPlugin('NVIDIA-A100-SXM4-40GB', 40_960, {
  resource: 'nvidia.com/mig-1g.5gb',
  units: 7,
  labels: { 'nvidia.com/mig.strategy': 'mixed', 'nvidia.com/mig-1g.5gb.memory': '4864' },
});

export const MI300X = plugin('amd.com/gpu', 196_608, 1, () => ({
  'amd.com/gpu.product-name': 'AMD_Instinct_MI300X_OAM',
  'amd.com/gpu.vram': '192G',
}));

export const GAUDI = plugin('habana.ai/gaudi', 98_304, 1, () => ({}));

export const DRA_H200: Hardware = {
  ...plugin('', 143_771, 1, () => ({})),
  draProductName: 'NVIDIA H200',
  nodeResources: () => ({}),
  limits: () => ({}),
};

export const VOLCANO_A10: Hardware = {
  ...plugin('volcano.sh/vgpu-number', 23_028, 10, () => ({})),
  nodeAnnotations: (cards) => ({
    'volcano.sh/node-vgpu-register': cards
      .map(({ id, healthy }) => `${id},10,23028,NVIDIA-NVIDIA A10,${String(healthy)},hami-core:`)
      .join(''),
  }),
  limits: (cards, memory, cores) => ({
    'volcano.sh/vgpu-number': String(cards),
    'volcano.sh/vgpu-memory': String(memory),
    'volcano.sh/vgpu-cores': String(cores),
  }),
  podAnnotations: (nodeName, placements) => ({
    'volcano.sh/vgpu-node': nodeName,
    'volcano.sh/vgpu-ids-new': placements
      .map(({ card, memoryMiB, corePercent }) => `${card.id},NVIDIA,${memoryMiB},${corePercent}:`)
      .join(''),
  }),
};
