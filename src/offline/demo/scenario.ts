import { EKS_A10G, EKS_H100, EKS_INFERENTIA, GKE_H100, GKE_L4, GKE_SHARED_T4, GKE_TPU } from './cloud-hardware.js';
import { A100, ASCEND_910B3, DCU_K100, H100, L40S, MLU370, VOLCANO_A10 } from './hami-hardware.js';
import type { CardRequest, Hardware, SimulatedTaint } from './hardware.js';
import {
  BALANCED_MIG_A100,
  DGX_A100,
  DGX_H100,
  DGX_H200,
  MIG_A100,
  PLAIN_L4,
  RACK_LABEL,
  SHARED_L40S,
  SHARED_T4,
  SINGLE_MIG_H100,
} from './operator-hardware.js';
import { DRA_H200, GAUDI, MI300X } from './other-hardware.js';

export interface NodePool {
  readonly names: readonly string[];
  /** Null for machines without cards. */
  readonly hardware: Hardware | null;
  readonly cardsPerNode: number;
}

export interface WorkloadTemplate extends CardRequest {
  readonly namespace: string;
  readonly name: string;
  readonly hardware: Hardware | null;
  /** A scheduling gate that is never lifted. */
  readonly gate?: string;
}

/** A job that is submitted to Kueue, to the queue that is named for its namespace. */
export interface QueuedTemplate extends WorkloadTemplate {
  readonly kind: 'Job' | 'PyTorchJob';
  readonly pods: number;
  readonly priority: number;
  /** A node label that must have one value for all its pods. */
  readonly within?: string;
}

/** One cohort, in which every queue lends all that it does not use, and takes it back by preempting. */
export interface KueueScenario {
  readonly cohort: string;
  /** By name. */
  readonly flavors: Readonly<Record<string, Hardware>>;
  /** The nominal quotas in cards, by ClusterQueue and flavor. */
  readonly quotas: Readonly<Record<string, Readonly<Record<string, number>>>>;
  /** Submitted in this order before anyone looks. Each is submitted again some time after it has finished. */
  readonly jobs: readonly QueuedTemplate[];
}

/** What a simulated cluster is made of. A card is written as `<node>/<index>`. */
export interface Scenario {
  readonly name: string;
  /** The start of the nodes' addresses, from the ranges that are private or reserved for documentation. */
  readonly subnet: string;
  readonly zones: readonly [string, ...string[]];
  /** A pod goes to the first node that has room, so the last nodes of a pool are the empty ones. */
  readonly pools: readonly NodePool[];
  /** By node, the reason why it is cordoned. */
  readonly cordons?: Readonly<Record<string, string>>;
  /** Nodes that the GPU Operator has cordoned, to upgrade their driver. */
  readonly driverUpgrades?: readonly string[];
  /** The service that loses a card every few minutes, which is then repaired. */
  readonly incident?: string;
  /** Cards whose memory is past repair, and that their plugin still offers. */
  readonly wornCards?: readonly string[];
  /** Taints by node, beside the routine taint of its hardware. No pod tolerates them. */
  readonly taints?: Readonly<Record<string, SimulatedTaint>>;
  /** Cards that are dead throughout. */
  readonly deadCards?: readonly string[];
  /** Cards that fail and recover by turns. */
  readonly flakyCards?: readonly string[];
  /** Cards that fail once the services are running, and so may keep a holder. */
  readonly cardsFailedInUse?: readonly string[];
  /** Nodes whose device plugin dies once the services are running. Their pods hold on. */
  readonly deadPlugins?: readonly string[];
  /** Pods that were bound to a node as its plugin died, and that its kubelet refused. */
  readonly refusedPods?: readonly (WorkloadTemplate & { readonly nodeName: string })[];
  /** Deployments, which run for ever, or wait for ever when they cannot fit. */
  readonly services: readonly (WorkloadTemplate & { readonly replicas: number })[];
  /** One of these is submitted every few seconds. */
  readonly jobs: readonly [WorkloadTemplate, ...WorkloadTemplate[]];
  /** By namespace, a ResourceQuota's limit on `nvidia.com/gpu`. */
  readonly resourceQuotas?: Readonly<Record<string, number>>;
  readonly kueue?: KueueScenario;
}

/** Who launches jobs, by team. Each team has the namespace of its name. */
export const PEOPLE: Readonly<Record<string, readonly string[]>> = {
  chat: ['amara', 'jonas'],
  research: ['priya', 'tomasz', 'wei'],
  search: ['farid', 'ingrid'],
  speech: ['kofi', 'lucia'],
  vision: ['mei', 'santiago'],
};

const whole = (cards: number): CardRequest => ({ cards, memoryPercent: 100, corePercent: 100 });
const part = (memoryPercent: number, corePercent: number): CardRequest => ({ cards: 1, memoryPercent, corePercent });

/** `<prefix>1`, `<prefix>2` and so on. */
function numbered(prefix: string, count: number, digits = 1): string[] {
  return Array.from({ length: count }, (_, index) => prefix + String(index + 1).padStart(digits, '0'));
}

const batch = { kind: 'Job', hardware: DGX_H100, pods: 1, priority: 0 } as const;
const pytorch = { ...batch, kind: 'PyTorchJob', pods: 2 } as const;

/** It opens with vision borrowing, and with one of vision's jobs preempted for research. */
const TRAINING: KueueScenario = {
  cohort: 'training',
  flavors: { h100: DGX_H100, a100: DGX_A100 },
  quotas: { research: { h100: 12, a100: 16 }, vision: { h100: 8 }, speech: { h100: 4 } },
  jobs: [
    { ...pytorch, namespace: 'vision', name: 'video-pretrain', ...whole(4) },
    { ...batch, namespace: 'vision', name: 'depth', ...whole(4) },
    { ...batch, namespace: 'speech', name: 'tts-finetune', ...whole(4) },
    { ...pytorch, namespace: 'vision', name: 'video-distil', ...whole(4) },
    { ...pytorch, namespace: 'research', name: 'scaling-laws', priority: 100, ...whole(4) },
    // The two empty A100 nodes are in different racks.
    { ...pytorch, namespace: 'research', name: 'mixture', hardware: DGX_A100, within: RACK_LABEL, ...whole(8) },
    { ...batch, namespace: 'speech', name: 'augment', ...whole(3) },
    { ...batch, namespace: 'research', name: 'grid-search', pods: 3, ...whole(2) },
    { ...batch, namespace: 'vision', name: 'pose', ...whole(2) },
    { ...batch, namespace: 'speech', name: 'denoise', ...whole(1) },
  ],
};

/** On premises: the GPU Operator, with HAMi on the nodes that teams share. */
const ON_PREMISES: Scenario = {
  name: 'demo',
  subnet: '192.0.2',
  zones: ['zone-a', 'zone-b'],
  pools: [
    { names: numbered('dgx-h100-', 10, 2), hardware: DGX_H100, cardsPerNode: 8 },
    { names: numbered('dgx-h200-', 4, 2), hardware: DGX_H200, cardsPerNode: 8 },
    { names: numbered('dgx-a100-', 4, 2), hardware: DGX_A100, cardsPerNode: 8 },
    { names: numbered('infer-', 1, 2), hardware: SINGLE_MIG_H100, cardsPerNode: 4 },
    { names: numbered('lab-', 1, 2), hardware: BALANCED_MIG_A100, cardsPerNode: 4 },
    { names: numbered('viz-', 2, 2), hardware: SHARED_L40S, cardsPerNode: 2 },
    { names: numbered('h100-', 2), hardware: H100, cardsPerNode: 8 },
    { names: numbered('a100-', 2), hardware: A100, cardsPerNode: 4 },
    { names: numbered('l40s-', 3), hardware: L40S, cardsPerNode: 4 },
    { names: numbered('ascend-', 1), hardware: ASCEND_910B3, cardsPerNode: 8 },
    { names: numbered('mlu-', 1), hardware: MLU370, cardsPerNode: 4 },
    { names: numbered('dcu-', 1), hardware: DCU_K100, cardsPerNode: 4 },
    { names: numbered('system-', 2), hardware: null, cardsPerNode: 0 },
  ],
  cordons: { 'l40s-3': 'Waiting for a new power supply' },
  driverUpgrades: ['viz-02'],
  incident: 'foundation',
  wornCards: ['dgx-a100-04/3'],
  deadCards: ['h100-2/5'],
  flakyCards: ['a100-1/0'],
  taints: { 'dgx-h200-04': { key: 'example.com/repair', value: 'nvlink', effect: 'NoSchedule' } },
  cardsFailedInUse: ['dgx-h200-02/5'],
  deadPlugins: ['dgx-a100-02'],
  refusedPods: [{ namespace: 'speech', name: 'vocoder', nodeName: 'dgx-a100-02', hardware: DGX_A100, ...whole(2) }],
  services: [
    { namespace: 'research', name: 'foundation', replicas: 4, hardware: DGX_H100, ...whole(8) },
    { namespace: 'chat', name: 'llm-70b', replicas: 3, hardware: DGX_H100, ...whole(4) },
    { namespace: 'vision', name: 'diffusion', replicas: 3, hardware: DGX_H100, ...whole(2) },
    { namespace: 'search', name: 'reranker', replicas: 3, hardware: DGX_H100, ...whole(1) },
    { namespace: 'research', name: 'reward-model', replicas: 2, hardware: DGX_H200, ...whole(8) },
    { namespace: 'chat', name: 'llm-405b', replicas: 2, hardware: DGX_H200, ...whole(4) },
    { namespace: 'research', name: 'policy', replicas: 1, hardware: DGX_H200, ...whole(8) },
    { namespace: 'speech', name: 'acoustic', replicas: 3, hardware: DGX_A100, ...whole(4) },
    { namespace: 'speech', name: 'diarise', replicas: 1, hardware: DGX_A100, ...whole(2) },
    { namespace: 'search', name: 'encoder', replicas: 10, hardware: SINGLE_MIG_H100, ...part(12, 14) },
    { namespace: 'research', name: 'lab-large', replicas: 2, hardware: BALANCED_MIG_A100, ...part(49, 42) },
    { namespace: 'research', name: 'lab-small', replicas: 3, hardware: BALANCED_MIG_A100, ...part(12, 14) },
    { namespace: 'vision', name: 'workstation', replicas: 6, hardware: SHARED_L40S, ...part(25, 25) },
    { namespace: 'research', name: 'pretrain', replicas: 1, hardware: H100, ...whole(8) },
    { namespace: 'research', name: 'pretrain-ablation', replicas: 1, hardware: H100, ...whole(8) },
    { namespace: 'research', name: 'notebook', replicas: 4, hardware: A100, ...part(25, 20) },
    { namespace: 'vision', name: 'detector', replicas: 5, hardware: L40S, ...part(25, 30) },
    { namespace: 'vision', name: 'video-model', replicas: 1, hardware: L40S, ...whole(6) },
    { namespace: 'speech', name: 'transcriber', replicas: 3, hardware: ASCEND_910B3, ...part(50, 0) },
    { namespace: 'search', name: 'ranker', replicas: 3, hardware: MLU370, ...part(50, 40) },
    { namespace: 'search', name: 'embedder', replicas: 2, hardware: DCU_K100, ...part(25, 25) },
    { namespace: 'kube-system', name: 'coredns', replicas: 2, hardware: null, ...whole(0) },
    { namespace: 'vision', name: 'captioner', replicas: 1, hardware: L40S, ...part(120, 50) },
    {
      namespace: 'research',
      name: 'sweep',
      replicas: 1,
      hardware: A100,
      ...whole(2),
      gate: 'example.com/dataset-ready',
    },
  ],
  jobs: [
    { namespace: 'research', name: 'lora', hardware: DGX_H200, ...whole(1) },
    { namespace: 'chat', name: 'preference', hardware: DGX_H200, ...whole(2) },
    { namespace: 'vision', name: 'upscale', hardware: DGX_H200, ...whole(2) },
    { namespace: 'research', name: 'finetune', hardware: H100, ...whole(2) },
    { namespace: 'research', name: 'evaluate', hardware: A100, ...part(50, 50) },
    { namespace: 'vision', name: 'segment', hardware: A100, ...whole(2) },
    { namespace: 'vision', name: 'thumbnail', hardware: L40S, ...part(25, 25) },
    { namespace: 'speech', name: 'align', hardware: ASCEND_910B3, ...part(25, 0) },
    { namespace: 'search', name: 'reindex', hardware: MLU370, ...part(25, 25) },
    { namespace: 'search', name: 'backfill', hardware: DCU_K100, ...part(50, 50) },
  ],
  // It leaves no room for the second replica of llm-405b.
  resourceQuotas: { chat: 18 },
  kueue: TRAINING,
};

/** Rented machines, with a little of everything. */
const CLOUD: Scenario = {
  name: 'demo-cloud',
  subnet: '198.51.100',
  zones: ['zone-a', 'zone-b'],
  pools: [
    { names: numbered('dra-h200-', 2), hardware: DRA_H200, cardsPerNode: 4 },
    { names: numbered('plain-l4-', 2), hardware: PLAIN_L4, cardsPerNode: 4 },
    { names: numbered('shared-t4-', 1), hardware: SHARED_T4, cardsPerNode: 2 },
    { names: numbered('mig-a100-', 1), hardware: MIG_A100, cardsPerNode: 2 },
    { names: numbered('volcano-a10-', 1), hardware: VOLCANO_A10, cardsPerNode: 4 },
    { names: numbered('mi300x-', 1), hardware: MI300X, cardsPerNode: 8 },
    { names: numbered('gaudi-', 1), hardware: GAUDI, cardsPerNode: 8 },
  ],
  deadCards: ['plain-l4-2/3'],
  services: [
    { namespace: 'chat', name: 'assistant', replicas: 2, hardware: DRA_H200, ...whole(2) },
    { namespace: 'chat', name: 'moderator', replicas: 5, hardware: MIG_A100, ...part(12, 14) },
    { namespace: 'chat', name: 'long-context', replicas: 1, hardware: MI300X, ...whole(4) },
    { namespace: 'vision', name: 'transcoder', replicas: 3, hardware: PLAIN_L4, ...whole(1) },
    { namespace: 'research', name: 'classroom', replicas: 5, hardware: SHARED_T4, ...part(25, 25) },
    { namespace: 'research', name: 'distil', replicas: 1, hardware: GAUDI, ...whole(4) },
    { namespace: 'chat', name: 'long-context-next', replicas: 1, hardware: MI300X, ...whole(8) },
  ],
  jobs: [
    { namespace: 'chat', name: 'red-team', hardware: DRA_H200, ...whole(1) },
    { namespace: 'chat', name: 'summarise', hardware: MI300X, ...whole(2) },
    { namespace: 'vision', name: 'render', hardware: PLAIN_L4, ...whole(1) },
    { namespace: 'search', name: 'cluster-queries', hardware: VOLCANO_A10, ...part(50, 40) },
    { namespace: 'search', name: 'score', hardware: MIG_A100, ...part(12, 14) },
  ],
};

const eksNames = (...hosts: number[]): string[] => hosts.map((host) => `ip-10-0-42-${host}.ec2.internal`);

const EKS: Scenario = {
  name: 'demo-eks',
  subnet: '10.0.42',
  zones: ['us-east-1a'],
  // Each name holds the node's address, which is 10 more than its place in the cluster.
  pools: [
    { names: eksNames(10, 11), hardware: EKS_H100, cardsPerNode: 8 },
    { names: eksNames(12, 13, 14, 15), hardware: EKS_A10G, cardsPerNode: 4 },
    { names: eksNames(16), hardware: EKS_INFERENTIA, cardsPerNode: 6 },
  ],
  taints: { 'ip-10-0-42-15.ec2.internal': { key: 'karpenter.sh/disrupted', effect: 'NoSchedule' } },
  services: [
    { namespace: 'chat', name: 'llm-70b-east', replicas: 3, hardware: EKS_H100, ...whole(4) },
    { namespace: 'speech', name: 'whisper', replicas: 5, hardware: EKS_A10G, ...whole(1) },
    { namespace: 'search', name: 'classifier', replicas: 2, hardware: EKS_INFERENTIA, ...whole(2) },
    { namespace: 'chat', name: 'llm-405b-east', replicas: 1, hardware: EKS_H100, ...whole(8) },
  ],
  jobs: [{ namespace: 'speech', name: 'subtitle', hardware: EKS_A10G, ...whole(1) }],
};

const gkeNames = (pool: string, ...suffixes: string[]): string[] => suffixes.map((id) => `gke-demo-${pool}-${id}`);

const GKE: Scenario = {
  name: 'demo-gke',
  subnet: '203.0.113',
  zones: ['us-central1-a'],
  pools: [
    { names: gkeNames('a3-5f1c9e2b', '4k7d', '9xqm', 'h2vw', 'tz8n'), hardware: GKE_H100, cardsPerNode: 8 },
    { names: gkeNames('g2-83d0a6c4', '1bfs', 'c6rp', 'm0jl', 'w5gt'), hardware: GKE_L4, cardsPerNode: 2 },
    { names: gkeNames('n1-e27b41f9', 'q3zc'), hardware: GKE_SHARED_T4, cardsPerNode: 1 },
    { names: ['gke-tpu-6a94d07e-2n8x', 'gke-tpu-6a94d07e-r7kb'], hardware: GKE_TPU, cardsPerNode: 4 },
  ],
  taints: {
    'gke-demo-g2-83d0a6c4-w5gt': { key: 'ToBeDeletedByClusterAutoscaler', value: '1767225600', effect: 'NoSchedule' },
    'gke-demo-a3-5f1c9e2b-tz8n': {
      key: 'DeletionCandidateOfClusterAutoscaler',
      value: '1767225600',
      effect: 'PreferNoSchedule',
    },
  },
  services: [
    { namespace: 'research', name: 'multimodal', replicas: 2, hardware: GKE_H100, ...whole(8) },
    { namespace: 'vision', name: 'ocr', replicas: 3, hardware: GKE_L4, ...whole(1) },
    { namespace: 'research', name: 'sandbox', replicas: 2, hardware: GKE_SHARED_T4, ...part(33, 33) },
    { namespace: 'search', name: 'two-tower', replicas: 2, hardware: GKE_TPU, ...whole(4) },
  ],
  jobs: [
    { namespace: 'research', name: 'benchmark', hardware: GKE_H100, ...whole(1) },
    { namespace: 'vision', name: 'caption', hardware: GKE_L4, ...whole(1) },
  ],
};

export const SCENARIOS = [ON_PREMISES, CLOUD, EKS, GKE];
