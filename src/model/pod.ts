import type { Allocator, Vendor } from './device.js';
import type { HostResources, Labels } from './node.js';
import type { Amounts } from './share.js';

export type PodPhase = 'PENDING' | 'RUNNING' | 'SUCCEEDED' | 'FAILED' | 'UNKNOWN';
export type ContainerRole = 'APP' | 'INIT' | 'SIDECAR';
export type ContainerState = 'WAITING' | 'RUNNING' | 'TERMINATED' | 'UNKNOWN';

export interface Workload {
  readonly kind: string;
  readonly name: string;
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
  readonly runtimeId: string | null;
  readonly state: ContainerState;
  readonly stateReason: string | null;
  readonly ready: boolean;
  readonly restarts: number;
  readonly milliCpu: number;
  readonly memoryBytes: number;
  readonly deviceRequests: readonly ResourceRequest[];
}

/** Part of a card that a pod says it was given. Tenants can write these, so they are checked against the node. */
export interface Grant {
  readonly containerName: string | null;
  readonly vendor: Vendor;
  readonly allocator: Allocator;
  readonly cardKey: string;
  readonly memoryMiB: number;
  readonly corePercent: number;
  readonly profile: string | null;
  readonly priority: number | null;
}

/** All that is kept of a Pod object. */
export interface PodRecord {
  readonly cluster: string;
  readonly uid: string;
  readonly name: string;
  readonly namespace: string;
  readonly nodeName: string | null;
  readonly assignedNodeName: string | null;
  readonly phase: PodPhase;
  readonly terminating: boolean;
  readonly workload: Workload | null;
  readonly taskId: string | null;
  readonly labels: Labels;
  readonly createdAt: number | null;
  readonly scheduledAt: number | null;
  readonly initializedAt: number | null;
  readonly finishedAt: number | null;
  readonly containers: readonly Container[];
  readonly requests: Omit<HostResources, 'pods'>;
  /** Those whose cards it asks for or was granted. They stay listed after it has finished. */
  readonly vendors: readonly Vendor[];
  /** Only those still held: none once the pod has finished, and none of an init container once all are done. */
  readonly grants: readonly Grant[];
  readonly problems: readonly string[];
}

/** One container's hold on one card. */
export interface Allocation {
  /** Unique within the pod, and the same for as long as the hold lasts. */
  readonly key: string;
  readonly containerName: string | null;
  readonly deviceId: string | null;
  readonly deviceUuid: string | null;
  readonly vendor: Vendor;
  readonly allocator: Allocator;
  readonly memoryMiB: number | null;
  readonly corePercent: number | null;
  readonly cards: number;
  readonly profile: string | null;
  readonly priority: number | null;
}

/** What the allocator charges one card for one pod. */
export interface Charge extends Amounts {
  readonly deviceId: string | null;
  readonly cards: number;
}

/** A pod, joined with the cards of its node. */
export interface Pod {
  readonly record: PodRecord;
  readonly allocations: readonly Allocation[];
  readonly charges: readonly Charge[];
  /** The sum of the charges, in whole cards. */
  readonly cards: number;
  /** The record's own, and those that only show against the node. */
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

export function isFinished({ phase }: Pick<PodRecord, 'phase'>): boolean {
  return phase === 'SUCCEEDED' || phase === 'FAILED';
}

export function isGpuPod(record: PodRecord): boolean {
  return record.vendors.length > 0 || record.taskId !== null;
}

/** The only node whose cards the pod can hold. The binding outranks the annotation, which a tenant can write. */
export function hostNameOf(record: PodRecord): string | null {
  return record.nodeName ?? record.assignedNodeName;
}
