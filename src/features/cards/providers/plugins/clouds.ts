// What clouds and provisioners say of a node's cards. These labels depend on no driver, so they outlast its failure.
import type { Vendor } from '../../model/card.js';
import { MAX_CARD_MEMORY_MIB, MAX_CARDS_PER_NODE, type NodeInput } from '../provider.js';
import type { Expected } from './counted.js';
import { firstLabel, numberLabel } from './labels.js';
import { machineOf } from './machines.js';
import { memoryOfModel } from './sizes.js';

/** The keys of one labeller. Its cards are NVIDIA's, unless its maker or its model says otherwise. */
interface Labeller {
  readonly model: string;
  readonly maker?: string;
  readonly count?: string;
  /** The memory of one card. */
  readonly memoryMiB?: string;
  /** The driver's MiB in thousands, so 81 for an 80 GB card. A size in the model's name is more exact. */
  readonly memoryGB?: string;
  /** Its count alone says that the node has NVIDIA's cards. Other counts need a model or a maker beside them. */
  readonly countSuffices?: true;
}

const karpenter = (prefix: string): Labeller => ({
  model: `${prefix}-name`,
  maker: `${prefix}-manufacturer`,
  count: `${prefix}-count`,
});
const ec2 = (prefix: string): Labeller => ({ ...karpenter(prefix), memoryMiB: `${prefix}-memory` });
const azure = (prefix: string): Labeller => ({ ...karpenter(prefix), countSuffices: true });

/** Each fact is taken from the first row that has it. */
const LABELLERS: readonly Labeller[] = [
  { model: 'gpu.nvidia.com/model', count: 'gpu.nvidia.com/count', memoryGB: 'gpu.nvidia.com/vram' },
  { model: 'gpu.nvidia.com/class', count: 'gpu.nvidia.com/count', memoryGB: 'gpu.nvidia.com/vram' },
  { model: 'cloud.google.com/gke-accelerator', count: 'cloud.google.com/gke-accelerator-count' },
  { model: 'cloud.google.com/gke-tpu-accelerator', count: 'cloud.google.com/gke-accelerator-count' },
  { model: 'k8s.amazonaws.com/accelerator' },
  { ...ec2('eks.amazonaws.com/instance-gpu'), countSuffices: true },
  { ...ec2('karpenter.k8s.aws/instance-gpu'), countSuffices: true },
  ec2('eks.amazonaws.com/instance-accelerator'),
  ec2('karpenter.k8s.aws/instance-accelerator'),
  azure('karpenter.azure.com/sku-gpu'),
  azure('karpenter.k8s.azure/sku-gpu'),
  { model: 'kubernetes.azure.com/accelerator' },
  {
    model: 'aliyun.accelerator/nvidia_name',
    count: 'aliyun.accelerator/nvidia_count',
    memoryMiB: 'aliyun.accelerator/nvidia_mem',
  },
  { model: 'doks.digitalocean.com/gpu-model', maker: 'doks.digitalocean.com/gpu-brand' },
  { model: 'node.koordinator.sh/gpu-model', maker: 'node.koordinator.sh/gpu-vendor' },
];

/** The first match decides. A maker that none matches is not one whose cards are counted here. */
const MAKERS: readonly (readonly [RegExp, Vendor])[] = [
  [/nvidia/i, 'NVIDIA'],
  [/amd|radeon|instinct|^mi\d|^v[5-7]\d0$/i, 'AMD'],
  [/habana|gaudi/i, 'INTEL'],
  [/tpu/i, 'GOOGLE'],
  [/^aws|inferentia|trainium|neuron|^(?:inf|trn)\d/i, 'AWS'],
];
export const INSTANCE_TYPE = ['node.kubernetes.io/instance-type', 'beta.kubernetes.io/instance-type'];

export interface LabelledCards extends Expected {
  readonly model: string | null;
  readonly memoryMiB: number | null;
}

/** `model` is one that the vendor's own labeller gives, and outranks the cloud's. */
export function labelledCards(node: NodeInput, vendor: Vendor, model: string | null = null): LabelledCards {
  const labellers = LABELLERS.filter((labeller) => vendorOf(node, labeller) === vendor);
  const type = firstLabel(node, ...INSTANCE_TYPE);
  const found = type === null ? null : machineOf(type);
  const machine = found?.vendor === vendor ? found : null;
  const first = <T>(read: (labeller: Labeller) => T | null): T | null =>
    labellers.map(read).find((value) => value !== null) ?? null;

  // AKS's label may hold only the vendor, which is no model.
  const cloudModel = first((it) => firstLabel(node, it.model)?.replace(/^(?:nvidia|amd)$/i, '') || null);
  // A label can leave out the generation of AWS's own chips, which the machine type has.
  const named = model ?? (vendor === 'AWS' ? machine?.model : null) ?? cloudModel ?? machine?.model ?? null;
  const labelledMiB = first((it) => numberLabel(node, it.memoryMiB, MAX_CARD_MEMORY_MIB, 'MiB'));
  const knownMiB = machine?.memoryMiB ?? memoryOfModel(vendor, named) ?? memoryOfModel(vendor, cloudModel);
  // For some types EC2 has given the memory of all the cards as that of each.
  const isOfSeveral = labelledMiB !== null && knownMiB !== null && labelledMiB > 1.5 * knownMiB;
  const gigabytes = first((it) => numberLabel(node, it.memoryGB, MAX_CARD_MEMORY_MIB / 1024));
  return {
    present: labellers.length > 0 || machine !== null,
    count: first((it) => numberLabel(node, it.count, MAX_CARDS_PER_NODE)) ?? machine?.count ?? null,
    model: named,
    memoryMiB: (isOfSeveral ? null : labelledMiB) ?? knownMiB ?? (gigabytes && gigabytes * 1024),
  };
}

function vendorOf(node: NodeInput, labeller: Labeller): Vendor | undefined {
  const [maker, model] = [firstLabel(node, labeller.maker), firstLabel(node, labeller.model)];
  const words = maker ?? model;
  if (words === null)
    return labeller.countSuffices && Number(firstLabel(node, labeller.count)) > 0 ? 'NVIDIA' : undefined;
  return MAKERS.find(([pattern]) => pattern.test(words))?.[1] ?? (maker === null ? 'NVIDIA' : undefined);
}
