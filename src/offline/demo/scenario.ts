import { DRA_H200, GAUDI, MI300X, MIG_A100, PLAIN_L4, SHARED_T4, VOLCANO_A10 } from './cloud-hardware.js';
import { A100, ASCEND_910B3, DCU_K100, H100, L40S, MLU370, type CardRequest, type Hardware } from './hardware.js';

export interface NodePool {
  /** Nodes are called `<prefix>-1`, `<prefix>-2` and so on. */
  readonly prefix: string;
  readonly nodes: number;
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

/** What a simulated cluster is made of. */
export interface Scenario {
  readonly name: string;
  /** Of the nodes' addresses, from the ranges that are reserved for documentation. */
  readonly subnet: string;
  readonly pools: readonly NodePool[];
  readonly cordonedNodes: readonly string[];
  /** Cards that are dead throughout, and cards that fail and recover by turns, as `<node>/<index>`. */
  readonly deadCards: readonly string[];
  readonly flakyCards: readonly string[];
  /** Deployments, which run for ever, or wait for ever when they cannot fit. */
  readonly services: readonly (WorkloadTemplate & { readonly replicas: number })[];
  /** One of these is submitted every few seconds. */
  readonly jobs: readonly [WorkloadTemplate, ...WorkloadTemplate[]];
}

const whole = (cards: number): CardRequest => ({ cards, memoryPercent: 100, corePercent: 100 });
const part = (memoryPercent: number, corePercent: number): CardRequest => ({ cards: 1, memoryPercent, corePercent });

const HAMI_SCENARIO: Scenario = {
  name: 'demo',
  subnet: '192.0.2',
  pools: [
    { prefix: 'h100', nodes: 2, hardware: H100, cardsPerNode: 8 },
    { prefix: 'a100', nodes: 2, hardware: A100, cardsPerNode: 4 },
    { prefix: 'l40s', nodes: 3, hardware: L40S, cardsPerNode: 4 },
    { prefix: 'ascend', nodes: 1, hardware: ASCEND_910B3, cardsPerNode: 8 },
    { prefix: 'mlu', nodes: 1, hardware: MLU370, cardsPerNode: 4 },
    { prefix: 'dcu', nodes: 1, hardware: DCU_K100, cardsPerNode: 4 },
    { prefix: 'system', nodes: 2, hardware: null, cardsPerNode: 0 },
  ],
  cordonedNodes: ['l40s-3'],
  deadCards: ['h100-2/5'],
  flakyCards: ['a100-1/0'],
  services: [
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
      gate: 'kueue.x-k8s.io/admission',
    },
  ],
  jobs: [
    { namespace: 'research', name: 'finetune', hardware: H100, ...whole(2) },
    { namespace: 'research', name: 'evaluate', hardware: A100, ...part(50, 50) },
    { namespace: 'vision', name: 'segment', hardware: A100, ...whole(2) },
    { namespace: 'vision', name: 'thumbnail', hardware: L40S, ...part(25, 25) },
    { namespace: 'speech', name: 'align', hardware: ASCEND_910B3, ...part(25, 0) },
    { namespace: 'search', name: 'reindex', hardware: MLU370, ...part(25, 25) },
    { namespace: 'search', name: 'backfill', hardware: DCU_K100, ...part(50, 50) },
  ],
};

const CLOUD_SCENARIO: Scenario = {
  name: 'demo-cloud',
  subnet: '198.51.100',
  pools: [
    { prefix: 'dra-h200', nodes: 2, hardware: DRA_H200, cardsPerNode: 4 },
    { prefix: 'plain-l4', nodes: 2, hardware: PLAIN_L4, cardsPerNode: 4 },
    { prefix: 'shared-t4', nodes: 1, hardware: SHARED_T4, cardsPerNode: 2 },
    { prefix: 'mig-a100', nodes: 1, hardware: MIG_A100, cardsPerNode: 2 },
    { prefix: 'volcano-a10', nodes: 1, hardware: VOLCANO_A10, cardsPerNode: 4 },
    { prefix: 'mi300x', nodes: 1, hardware: MI300X, cardsPerNode: 8 },
    { prefix: 'gaudi', nodes: 1, hardware: GAUDI, cardsPerNode: 8 },
  ],
  cordonedNodes: [],
  deadCards: ['plain-l4-2/3'],
  flakyCards: [],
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

export const SCENARIOS = [HAMI_SCENARIO, CLOUD_SCENARIO];
