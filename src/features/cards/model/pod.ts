import type { ContainerRole } from '../../../kube/pod-requests.js';
import type { Allocator, Vendor } from './card.js';
import type { Share } from './share.js';
import type { PodNeeds, Waiting } from './needs.js';
import type { HostRequests, Labels } from './node-record.js';
import { packInstant, unpackInstant, unpackRuntimeIds, type PackedInstant } from './packing.js';
import type { Projected } from './projected.js';

export type PodPhase = 'PENDING' | 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'UNKNOWN';
export type ContainerState = 'WAITING' | 'RUNNING' | 'TERMINATED' | 'UNKNOWN';

export interface Workload {
  readonly kind: string;
  readonly name: string;
}

/** Kubernetes' own gang of a pod. `part` tells apart the gangs of one Workload. */
export interface SchedulingGroup {
  readonly kind: 'PodGroup' | 'Workload';
  readonly name: string;
  readonly part: string;
}

export interface ResourceRequest {
  readonly resource: string;
  readonly quantity: number;
}

export interface Container {
  readonly name: string;
  readonly role: ContainerRole;
  readonly index: number;
  readonly image: string | null;

  readonly state: ContainerState;
  readonly stateReason: string | null;
  readonly stateMessage: string | null;
  readonly ready: boolean;
  readonly restarts: number;
  readonly milliCpu: number;
  readonly memoryBytes: number;
  readonly deviceRequests: readonly ResourceRequest[];
}

/** What an allocator gave one container of one card. */
interface Given {
  readonly containerName: string | null;
  readonly vendor: Vendor;
  readonly allocator: Allocator;
  readonly memoryMiB: number | null;
  readonly corePercent: number | null;
  readonly profile: string | null;
  readonly priority: number | null;
}

/** Part of a card that a pod says it was given. Tenants can write these, so they are checked against the node. */
export interface Grant extends Given {
  readonly cardKey: string;
  /** Stands instead of `corePercent`, in the card's own `coreUnits`. */
  readonly coreUnits?: number;
  /** The container has it, but the allocator does not count it against the card. */
  readonly uncharged?: true;
}

/**
 * What a container wants of each of some counted cards, from a scheduler that packs shares onto them. The kubelet hands
 * out no unit of a pool for it, so a pool's free units do not say whether it fits. What is null was not asked for.
 */
export interface ShareRequest {
  /** The scheduler's name, such as `KAI` or `Koordinator`, for a sentence. */
  readonly scheduler: string;
  readonly containerName: string | null;
  readonly vendor: Vendor;
  /** How many such shares. */
  readonly count: number;
  readonly memoryMiB: number | null;
  readonly memoryPercent: number | null;
  /** In the node's own unit: see `UnitPool.memoryUnitsPerCard`. */
  readonly memoryUnits: number | null;
  readonly corePercent: number | null;
  /** Set when the share is a MIG slice. */
  readonly profile: string | null;
  /** The `Charge.cardMark` of each share, once the scheduler has chosen the cards. */
  readonly marks: readonly string[];
}

/** A pod's use of a ResourceClaim of its namespace. */
export interface ClaimUse {
  readonly claimName: string;
  /** The scheduler made the claim for the pod's plain resource requests, so it asks for the same cards again. */
  readonly backsRequests: boolean;
  /** A container with no `request` has all of the claim's devices. */
  readonly containers: readonly { readonly name: string; readonly request: string | null }[];
}

/** A device plugin's unit or a DRA device that the kubelet names in a container's status. */
export interface StatusUnit {
  readonly containerName: string;
  readonly resource: string;
  readonly id: string;
  readonly healthy: boolean | null;
  /** What a DRA driver says of one that is unhealthy. */
  readonly message?: string;
}

/** What the pods of one controller mostly have in common, and keep one copy of. */
export interface CommonPodFields {
  readonly cluster: string;
  readonly phase: PodPhase;
  readonly statusReason: string | null;
  readonly statusMessage: string | null;
  readonly terminating: boolean;
  /** Its Ready condition, by which a disruption budget counts it. On a lost node its containers still say that they are ready. */
  readonly ready: boolean;
  /** Set for the mirror of a static pod: the UID under which its node runs it. */
  readonly mirrorOf: string | null;
  readonly workload: Workload | null;
  /** The API group of its controller. Null without one, and in a snapshot that does not say. */
  readonly workloadGroup: string | null;
  readonly schedulingGroup: SchedulingGroup | null;
  readonly priority: number | null;
  readonly priorityClass: string | null;
  /** It has `activeDeadlineSeconds`, which a quota's scopes ask about. */
  readonly hasDeadline: boolean;
  readonly taskId: string | null;
  readonly requests: Omit<HostRequests, 'pods'>;
  /** The vendors whose cards it asks for or was granted. They stay listed after it has finished. */
  readonly vendors: readonly Vendor[];
  /** The shares asked for in annotations or in a scheduler's own resources. None once the pod has finished. */
  readonly shares: readonly ShareRequest[];
  /** Set for a reservation pod, which takes a card from the kubelet for the pods whose shares have this mark. */
  readonly reservedMark: string | null;
  readonly claims: readonly ClaimUse[];
  /** The device plugin's names for the units that the pod holds, where it records them. */
  readonly unitNames: readonly string[];
  readonly statusUnits: readonly StatusUnit[];
  /** Every ordinary init container has succeeded, and so holds nothing any more. */
  readonly initialized: boolean;
  readonly needs: PodNeeds;
  /** Null once it has a node, and when it is never going to get one. */
  readonly waiting: Waiting | null;
  readonly problems: readonly string[];
  /** As `RuntimeIds.scheme`. */
  readonly runtimeScheme: string | null;
}

interface OwnPodFields {
  readonly uid: string;
  readonly name: string;
  readonly namespace: string;
  readonly nodeName: string | null;
  readonly assignedNodeName: string | null;
  readonly labels: Labels;
  /** Only the `JOB_ANNOTATIONS`, and those that name an owner or a team. */
  readonly annotations: Labels;
  readonly containers: readonly Container[];
  /** The grants in its annotations. None once the pod has finished. */
  readonly grants: readonly Grant[];
  readonly createdAt: number | null;
  readonly scheduledAt: number | null;
  readonly initializedAt: number | null;
  readonly finishedAt: number | null;
  /** As `RuntimeIds.packed`. */
  readonly packedRuntimeIds: string;
}

/** All that is kept of a Pod object. Records are most of the heap, so they are packed, and cannot be copied by spreading. */
export class PodRecord implements Projected {
  readonly uid: string;
  readonly name: string;
  readonly namespace: string;
  readonly nodeName: string | null;
  readonly assignedNodeName: string | null;
  readonly labels: Labels;
  readonly annotations: Labels;
  readonly containers: readonly Container[];
  readonly grants: readonly Grant[];
  private readonly createdSeconds: PackedInstant;
  private readonly scheduledSeconds: PackedInstant;
  private readonly initializedSeconds: PackedInstant;
  private readonly finishedSeconds: PackedInstant;
  private readonly packedRuntimeIds: string;

  constructor(
    own: OwnPodFields,
    readonly common: CommonPodFields,
  ) {
    this.uid = own.uid;
    this.name = own.name;
    this.namespace = own.namespace;
    this.nodeName = own.nodeName;
    this.assignedNodeName = own.assignedNodeName;
    this.labels = own.labels;
    this.annotations = own.annotations;
    this.containers = own.containers;
    this.grants = own.grants;
    this.createdSeconds = packInstant(own.createdAt);
    this.scheduledSeconds = packInstant(own.scheduledAt);
    this.initializedSeconds = packInstant(own.initializedAt);
    this.finishedSeconds = packInstant(own.finishedAt);
    this.packedRuntimeIds = own.packedRuntimeIds;
  }

  /** A line for each container: see `runtimeIdOf`. */
  get runtimeIds(): string {
    return unpackRuntimeIds(this.common.runtimeScheme, this.packedRuntimeIds);
  }
  get createdAt(): number | null {
    return unpackInstant(this.createdSeconds);
  }
  get scheduledAt(): number | null {
    return unpackInstant(this.scheduledSeconds);
  }
  get initializedAt(): number | null {
    return unpackInstant(this.initializedSeconds);
  }
  get finishedAt(): number | null {
    return unpackInstant(this.finishedSeconds);
  }
  get cluster(): string {
    return this.common.cluster;
  }
  get phase(): PodPhase {
    return this.common.phase;
  }
  get statusReason(): string | null {
    return this.common.statusReason;
  }
  get statusMessage(): string | null {
    return this.common.statusMessage;
  }
  get terminating(): boolean {
    return this.common.terminating;
  }
  get mirrorOf(): string | null {
    return this.common.mirrorOf;
  }
  get workload(): Workload | null {
    return this.common.workload;
  }
  get taskId(): string | null {
    return this.common.taskId;
  }
  get requests(): Omit<HostRequests, 'pods'> {
    return this.common.requests;
  }
  get vendors(): readonly Vendor[] {
    return this.common.vendors;
  }
  get shares(): readonly ShareRequest[] {
    return this.common.shares;
  }
  get reservedMark(): string | null {
    return this.common.reservedMark;
  }
  get claims(): readonly ClaimUse[] {
    return this.common.claims;
  }
  get unitNames(): readonly string[] {
    return this.common.unitNames;
  }
  get statusUnits(): readonly StatusUnit[] {
    return this.common.statusUnits;
  }
  get initialized(): boolean {
    return this.common.initialized;
  }
  get needs(): PodNeeds {
    return this.common.needs;
  }
  get waiting(): Waiting | null {
    return this.common.waiting;
  }
  get problems(): readonly string[] {
    return this.common.problems;
  }
}

/** One container's hold on one card. */
export interface Allocation extends Given {
  /** Unique within the pod, and the same for as long as the hold lasts. */
  readonly key: string;
  readonly deviceId: string | null;
  readonly deviceUuid: string | null;
  /** The device plugin's resource, when the hold is one unit that the kubelet handed out. */
  readonly resource: string | null;
  readonly model: string | null;
  readonly cards: number;
}

/** What the allocator charges one card, or one pool of counted cards. */
export interface Charge extends Share {
  readonly deviceId: string | null;
  readonly pool?: string;
  readonly model: string | null;
  readonly vendor: Vendor;
  /**
   * Set where a scheduler packs shares onto the cards of a pool: charges with one mark are on one card. It is the
   * card's index where that is known. A charge with a mark and no slots only keeps its card from being empty.
   */
  readonly cardMark?: string;
  /** Names the claim's result, which is charged once however many pods share it. */
  readonly sharedAs?: string;
}

/** A pod, joined with the cards of its node. */
export interface Pod {
  readonly record: PodRecord;
  /** The job that it would be part of, whether or not that has anything to do with cards. */
  readonly jobId: string | null;
  /** The vendors of the record and of the pod's claims. */
  readonly vendors: readonly Vendor[];
  readonly allocations: readonly Allocation[];
  readonly charges: readonly Charge[];
  /** The sum of the charges, in whole cards. */
  readonly cards: number;
  readonly waitingCards: number;
  /** The record's problems, and those that only show against the node. */
  readonly problems: readonly string[];
}

/** An allocation, with the pod that has it. */
export interface Hold {
  readonly pod: Pod;
  readonly allocation: Allocation;
}

/** A container, with the pod that it is in. */
export interface ContainerInPod {
  readonly pod: Pod;
  readonly container: Container;
}

export function runtimeIdOf({ pod: { record }, container }: ContainerInPod): string | null {
  return record.runtimeIds.split('\n')[record.containers.indexOf(container)] || null;
}

export function isFinished({ phase }: Pick<PodRecord, 'phase'>): boolean {
  return phase === 'SUCCEEDED' || phase === 'FAILED';
}

/** Whether the kubelet has admitted a pod, and so has given it what it asked for. */
export function hasStarted({ phase, containers }: PodRecord): boolean {
  return phase !== 'PENDING' || containers.some(({ state }) => state === 'RUNNING' || state === 'TERMINATED');
}

export function isGpuPod({ vendors, record }: Pod): boolean {
  return vendors.length > 0 || record.taskId !== null;
}

/** Ordinary init containers give their cards back together, once every one of them has succeeded. */
export function stillHolds(record: PodRecord, containerName: string | null): boolean {
  return !record.initialized || !record.containers.some(({ name, role }) => name === containerName && role === 'INIT');
}

/** The only node whose cards the pod can hold. The binding outranks the annotation, which a tenant can write. */
export function hostNameOf(record: PodRecord): string | null {
  return record.nodeName ?? record.assignedNodeName;
}
