import { CORDON_TAINT } from '../../features/cards/model/cordon.js';
import type { RawNode, RawPod } from '../../kube/objects.js';
import {
  isHealthy,
  type Entries,
  type Hardware,
  type Placement,
  type SimulatedCard,
  type SimulatedTaint,
} from './hardware.js';
import type { WorkloadTemplate } from './scenario.js';

export const SIMULATED_VERSION = 'v1.34.3+simulated';
export const CLUSTER_AGE_MS = 30 * 24 * 3_600_000;

export const API_VERSIONS = { Deployment: 'apps/v1', Job: 'batch/v1', PyTorchJob: 'kubeflow.org/v1' };
/** What a pod asks of its node for each card. */
export const PER_CARD = { cpu: 4, memoryGiB: 16 };

const GPU_SERVER = { cpu: 96, memoryGiB: 768 };
const SYSTEM_SERVER = { cpu: 16, memoryGiB: 64 };

/** Who cordoned a node last. */
export type Cordoner = 'scenario' | 'incident' | 'user';

export interface SimulatedCondition {
  readonly type: string;
  readonly holds: boolean;
  readonly since: number;
  readonly reason: string;
  readonly message: string;
}

type RawCondition = NonNullable<NonNullable<RawNode['status']>['conditions']>[number];

/** The entries that have been set, or with null removed. */
type Changes = Readonly<Record<string, string | null>>;

export interface SimulatedNode {
  readonly name: string;
  readonly uid: string;
  readonly subnet: string;
  /** Its place among all the nodes of the cluster. */
  readonly ordinal: number;
  readonly zone: string;
  readonly createdAt: number;
  readonly hardware: Hardware | null;
  readonly cards: readonly SimulatedCard[];
  /** A taint beside the routine one of its hardware. */
  readonly taint: SimulatedTaint | undefined;
  cordon: { readonly since: number; readonly by: Cordoner } | null;
  pluginDead: boolean;
  /** Those beside `Ready`. */
  conditions: readonly SimulatedCondition[];
  labelChanges: Changes;
  annotationChanges: Changes;
  /** Rises with each write. */
  version: number;
}

/** What makes pods: a Deployment, or a job that runs to its end. */
export interface SimulatedJob {
  readonly kind: keyof typeof API_VERSIONS;
  readonly name: string;
  readonly uid: string;
  readonly template: WorkloadTemplate;
  /** A Deployment's pod template hash. */
  readonly hash: string | null;
  readonly owner: string | undefined;
  readonly replicas: number;
  readonly createdAt: number;
  /** Its LocalQueue. */
  readonly queue?: string;
  state: 'suspended' | 'active' | 'succeeded' | 'failed';
  stateSince: number;
  /** The nodes to which Kueue has confined it. */
  domain?: readonly SimulatedNode[];
  /** The API server's answer, while a quota refuses its next pod. */
  refusal?: { readonly since: number; readonly message: string } | undefined;
}

export interface SimulatedPod {
  readonly name: string;
  readonly uid: string;
  readonly template: WorkloadTemplate;
  readonly job: SimulatedJob;
  /** Its index among its job's pods. */
  readonly rank: number;
  readonly createdAt: number;
  stage: 'waiting' | 'starting' | 'running' | 'succeeded' | 'failed' | 'refused';
  stageSince: number;
  /** Set from `starting` on. */
  binding: { readonly node: SimulatedNode; readonly placements: readonly Placement[]; readonly at: number } | null;
}

export const timestamp = (instant: number): string => new Date(instant).toISOString().replace(/\.\d+Z$/, 'Z');

/** A pod has its cards from when it is placed until it finishes. */
export function cardsHeld({ stage, binding }: SimulatedPod): readonly Placement[] {
  return binding && (stage === 'starting' || stage === 'running') ? binding.placements : [];
}

export function memoryAsked({ hardware, memoryPercent }: WorkloadTemplate): number {
  return Math.floor(((hardware?.memoryMiB ?? 0) * memoryPercent) / 100);
}

export function nodeObject(node: SimulatedNode): RawNode {
  const { name, uid, subnet, ordinal, zone, createdAt, hardware, cards, taint, cordon, pluginDead } = node;
  const labels = withoutRemoved({
    'kubernetes.io/hostname': name,
    'topology.kubernetes.io/zone': zone,
    'node.kubernetes.io/instance-type': hardware?.machine?.type ?? null,
    ...hardware?.nodeLabels(cards.length),
    ...hardware?.placeLabels?.(zone, ordinal),
    ...node.labelChanges,
  });
  const { cpu, memoryGiB } = hardware ? (hardware.machine ?? GPU_SERVER) : SYSTEM_SERVER;
  const cordonTaint = cordon ? { ...CORDON_TAINT, timeAdded: timestamp(cordon.since) } : undefined;
  const taints = [hardware?.taint, taint, cordonTaint].filter((one) => one !== undefined);
  // Some minutes after a plugin dies, the kubelet sets even the capacity of its resources to zero.
  const offered = pluginDead ? [] : cards;
  const host = {
    cpu: String(cpu),
    memory: `${memoryGiB}Gi`,
    'ephemeral-storage': '1800Gi',
    pods: '110',
  };
  return {
    metadata: {
      name,
      uid,
      creationTimestamp: timestamp(createdAt),
      resourceVersion: String(node.version),
      labels,
      annotations: withoutRemoved({ ...hardware?.nodeAnnotations(cards), ...node.annotationChanges }),
    },
    spec: { ...(cordon && { unschedulable: true }), ...(taints.length > 0 && { taints }) },
    status: {
      addresses: [{ type: 'InternalIP', address: `${subnet}.${10 + ordinal}` }],
      capacity: { ...host, ...hardware?.nodeResources(offered.length) },
      allocatable: { ...host, ...hardware?.nodeResources(offered.filter(isHealthy).length) },
      conditions: [
        { type: 'Ready', status: 'True' },
        ...node.conditions.map((it) => condition(it.type, it.holds, it.since, it.reason, it.message)),
      ],
      nodeInfo: {
        operatingSystem: 'linux',
        osImage: 'Simulated Linux',
        architecture: 'amd64',
        kernelVersion: '6.8.0',
        containerRuntimeVersion: 'containerd://2.1.4',
        kubeletVersion: SIMULATED_VERSION,
        kubeProxyVersion: '',
        bootID: '',
        machineID: '',
        systemUUID: '',
      },
    },
  };
}

function withoutRemoved(entries: Changes): Entries {
  return Object.fromEntries(Object.entries(entries).filter((entry): entry is [string, string] => entry[1] !== null));
}

export function condition(type: string, holds: boolean, since: number, reason: string, message?: string): RawCondition {
  return { type, status: holds ? 'True' : 'False', lastTransitionTime: timestamp(since), reason, message };
}

export function isUnfinished({ stage }: SimulatedPod): boolean {
  return stage === 'waiting' || stage === 'starting' || stage === 'running';
}

export function jobLabels({ template, owner }: SimulatedJob): Entries {
  return { app: template.name, team: template.namespace, ...(owner !== undefined && { owner }) };
}

export function workloadNameOf({ kind, name, uid }: SimulatedJob): string {
  return `${kind.toLowerCase()}-${name}-${uid.slice(0, 5)}`;
}

export function referenceTo({
  kind,
  name,
  uid,
}: SimulatedJob): NonNullable<RawPod['metadata']['ownerReferences']>[number] {
  return { apiVersion: API_VERSIONS[kind], kind, name, uid, controller: true };
}

export function podObject(pod: SimulatedPod): RawPod {
  const { name, uid, template, job, rank, binding } = pod;
  const { namespace, hardware } = template;
  const { hash } = job;
  const replicaSet = hash !== null && { kind: 'ReplicaSet', name: `${job.name}-${hash}`, uid: `owner-${hash}` };
  return {
    metadata: {
      name,
      namespace,
      uid,
      creationTimestamp: timestamp(pod.createdAt),
      labels: {
        ...jobLabels(job),
        ...(hash === null ? { 'tpi-id': job.name } : { 'pod-template-hash': hash }),
        ...(job.kind === 'PyTorchJob' && {
          'training.kubeflow.org/job-name': job.name,
          'training.kubeflow.org/replica-type': 'worker',
          'training.kubeflow.org/replica-index': String(rank),
        }),
      },
      annotations: {
        ...hardware?.choice?.annotations,
        ...(job.queue !== undefined && { 'kueue.x-k8s.io/workload': workloadNameOf(job) }),
        ...(binding && hardware?.podAnnotations(binding.node.name, binding.placements)),
      },
      ownerReferences: [{ ...referenceTo(job), ...replicaSet }],
    },
    spec: { nodeName: binding?.node.name, ...podSpec(template, name) },
    status: statusOf(pod),
  };
}

/** Where cards come through claims, the pod has one of this name. */
export function podSpec(template: WorkloadTemplate, resourceClaimName: string): NonNullable<RawPod['spec']> {
  const { hardware, cards, corePercent, gate } = template;
  const limits = hardware?.limits(cards, memoryAsked(template), corePercent);
  const [cpu, memoryGiB] = [Math.max(1, cards * PER_CARD.cpu), Math.max(1, cards * PER_CARD.memoryGiB)];
  const requests = { cpu: String(cpu), memory: `${memoryGiB}Gi`, ...limits };
  return {
    nodeSelector: hardware?.choice?.nodeSelector,
    tolerations: hardware?.taint && [{ key: hardware.taint.key, operator: 'Exists', effect: 'NoSchedule' }],
    schedulingGates: gate === undefined ? undefined : [{ name: gate }],
    resourceClaims: hardware?.draProductName ? [{ name: 'gpu', resourceClaimName }] : undefined,
    containers: [
      {
        name: 'main',
        image: imageOf(template),
        resources: { limits, requests, claims: hardware?.draProductName ? [{ name: 'gpu' }] : undefined },
      },
    ],
  };
}

export function imageOf({ namespace, name }: Pick<WorkloadTemplate, 'namespace' | 'name'>): string {
  return `example.invalid/${namespace}/${name}:1`;
}

function statusOf({ uid, template, stage, stageSince, binding }: SimulatedPod): RawPod['status'] {
  const since = timestamp(stageSince);
  if (!binding || stage === 'waiting') {
    const [reason, message] =
      template.gate === undefined
        ? ['Unschedulable', 'No node has enough free cards of the requested model.']
        : ['SchedulingGated', 'Scheduling is blocked due to non-empty scheduling gates'];
    return {
      phase: 'Pending',
      conditions: [{ type: 'PodScheduled', status: 'False', reason, message, lastTransitionTime: since }],
    };
  }
  if (stage === 'refused') {
    const message = 'Pod was rejected: Allocate failed due to no healthy devices present, which is unexpected';
    return { phase: 'Failed', reason: 'UnexpectedAdmissionError', message };
  }
  const { phase, state } = {
    starting: { phase: 'Pending', state: { waiting: { reason: 'ContainerCreating' } } },
    running: { phase: 'Running', state: { running: { startedAt: since } } },
    succeeded: { phase: 'Succeeded', state: { terminated: { exitCode: 0, reason: 'Completed', finishedAt: since } } },
    failed: { phase: 'Failed', state: { terminated: { exitCode: 137, reason: 'OOMKilled', finishedAt: since } } },
  }[stage];
  const resources = binding.placements.map(({ card }) => ({
    resourceID: card.id,
    health: isHealthy(card) ? 'Healthy' : 'Unhealthy',
  }));
  const containerID = stage === 'starting' ? undefined : `containerd://${uid.replaceAll('-', '')}`;
  return {
    phase,
    conditions: ['PodScheduled', 'Initialized'].map((type) => ({
      type,
      status: 'True',
      lastTransitionTime: timestamp(binding.at),
    })),
    containerStatuses: [
      {
        name: 'main',
        image: imageOf(template),
        imageID: '',
        containerID,
        restartCount: 0,
        ready: stage === 'running',
        state,
        allocatedResourcesStatus:
          template.hardware?.namedInPodStatus && stage === 'running'
            ? [{ name: 'nvidia.com/gpu', resources }]
            : undefined,
      },
    ],
  };
}
