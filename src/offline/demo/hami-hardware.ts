// Cards that HAMi or Volcano registers and shares out.
import { isHealthy, type Entries, type Hardware, type Placement, type SimulatedCard } from './hardware.js';
import { plugin } from './plugin-hardware.js';

/** The resources by which a pod asks for cards, and for part of each. */
type Resources = readonly [count: string, memory: string, cores?: string];

function shared([count, memory, cores]: Resources, memoryMiB: number, slots: number, labels: Entries): Hardware {
  return {
    ...plugin(count, memoryMiB, slots, () => labels),
    limits: (cards, askedMiB, corePercent) => ({
      [count]: String(cards),
      [memory]: String(askedMiB),
      ...(cores !== undefined && { [cores]: String(corePercent) }),
    }),
  };
}

function slotOf(placements: readonly Placement[], type: string): string {
  return placements
    .map(({ card, memoryMiB, corePercent }) => `${card.id},${type},${memoryMiB},${corePercent}:`)
    .join('');
}

function hamiAllocation(key: string, type: string): Hardware['podAnnotations'] {
  return (nodeName, placements) => ({
    'hami.io/vgpu-node': nodeName,
    'hami.io/bind-phase': 'success',
    [key]: `${slotOf(placements, type)};`,
  });
}

function registrationJson(cards: readonly SimulatedCard[], shape: object): string {
  return JSON.stringify(
    cards.map((card) => ({ id: card.id, index: card.index, numa: card.index >> 2, ...shape, health: isHealthy(card) })),
  );
}

function nvidia(type: string, memoryMiB: number): Hardware {
  const shape = { count: 10, devmem: memoryMiB, devcore: 100, type, mode: 'hami-core' };
  return {
    ...shared(['nvidia.com/gpu', 'nvidia.com/gpumem', 'nvidia.com/gpucores'], memoryMiB, 10, { gpu: 'on' }),
    choice: { annotations: { 'nvidia.com/use-gputype': type } },
    nodeAnnotations: (cards) => ({ 'hami.io/node-nvidia-register': registrationJson(cards, shape) }),
    podAnnotations: hamiAllocation('hami.io/vgpu-devices-allocated', 'NVIDIA'),
  };
}

export const H100 = nvidia('NVIDIA H100 80GB HBM3', 81_559);
export const A100 = nvidia('NVIDIA A100-SXM4-80GB', 81_920);
export const L40S = nvidia('NVIDIA L40S', 46_068);

export const ASCEND_910B3: Hardware = {
  ...shared(['huawei.com/Ascend910B3', 'huawei.com/Ascend910B3-memory'], 65_536, 4, { ascend: 'on' }),
  cardId: (_node, _index, random) => Array.from({ length: 5 }, () => random.hex(8).toUpperCase()).join('-'),
  nodeAnnotations: (cards) => ({
    'hami.io/node-register-Ascend910B3': registrationJson(cards, {
      count: 4,
      devmem: 65_536,
      devcore: 20,
      type: 'Ascend910B3',
    }),
  }),
  podAnnotations(nodeName, placements) {
    const templates: Record<number, string> = { 16_384: 'vir05_1c_16g', 32_768: 'vir10_3c_32g' };
    const slices = placements.map(({ card, memoryMiB }) => ({ UUID: card.id, temp: templates[memoryMiB] }));
    return {
      ...hamiAllocation('hami.io/Ascend910B3-devices-allocated', 'Ascend910B3')(nodeName, placements),
      'huawei.com/Ascend910B3': JSON.stringify(slices),
    };
  },
};

export const MLU370: Hardware = {
  ...plugin('cambricon.com/vmlu', 24_576, 100, () => ({ mlu: 'on' })),
  cardId: (nodeName, index) => `${nodeName}-cambricon-mlu-${index}`,
  nodeResources: (cards) => ({
    'cambricon.com/mlu370.smlu.vcore': String(cards * 100),
    'cambricon.com/mlu370.smlu.vmemory': String(cards * 96),
  }),
  limits: (cards, memory, cores) => ({
    'cambricon.com/vmlu': String(cards),
    'cambricon.com/mlu370.smlu.vmemory': String(memory / 256),
    'cambricon.com/mlu370.smlu.vcore': String(cores),
  }),
  podAnnotations: hamiAllocation('hami.io/cambricon-mlu-devices-allocated', 'MLU'),
};

export const DCU_K100: Hardware = {
  ...shared(['hygon.com/dcunum', 'hygon.com/dcumem', 'hygon.com/dcucores'], 65_520, 4, { dcu: 'on' }),
  cardId: (_node, _index, random) => `DCU-${random.hex(14).toUpperCase()}`,
  nodeAnnotations: (cards) => ({
    'hami.io/node-dcu-register': cards
      .map((card) => `${card.id},4,65520,100,DCU-K100_AI,0,${String(isHealthy(card))},${card.index},hami:`)
      .join(''),
  }),
  podAnnotations: hamiAllocation('hami.io/dcu-devices-allocated', 'DCU'),
};

export const VOLCANO_A10: Hardware = {
  ...shared(['volcano.sh/vgpu-number', 'volcano.sh/vgpu-memory', 'volcano.sh/vgpu-cores'], 23_028, 10, {}),
  nodeAnnotations: (cards) => ({
    'volcano.sh/node-vgpu-register': cards
      .map((card) => `${card.id},10,23028,NVIDIA-NVIDIA A10,${String(isHealthy(card))},hami-core:`)
      .join(''),
  }),
  podAnnotations: (nodeName, placements) => ({
    'volcano.sh/vgpu-node': nodeName,
    'volcano.sh/vgpu-ids-new': slotOf(placements, 'NVIDIA'),
  }),
};
