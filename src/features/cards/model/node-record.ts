import type { Card, UnitPool, Vendor } from './card.js';
import type { Condition, QuarantineEvent } from './conditions.js';
import type { Projected } from './projected.js';

export type Labels = Readonly<Record<string, string>>;

export interface Taint {
  readonly key: string;
  readonly value: string | null;
  readonly effect: string;
}

/** The fields of a node's `nodeInfo` that are kept. */
export const SYSTEM_FIELDS = [
  'operatingSystem',
  'osImage',
  'architecture',
  'kernelVersion',
  'containerRuntimeVersion',
  'kubeletVersion',
  'kubeProxyVersion',
] as const;

export type NodeSystem = Readonly<Record<(typeof SYSTEM_FIELDS)[number], string | null>>;

/** The resources of a machine other than its cards. All are whole numbers, so that sums are exact. */
export interface HostResources<Amount = number> {
  readonly milliCpu: Amount;
  readonly memoryBytes: Amount;
  readonly ephemeralStorageBytes: Amount;
  readonly pods: Amount;
}

/** By name, amounts of resources that are neither cards nor among `HostResources`, such as `rdma/ib`. */
export type OtherAmounts = Readonly<Record<string, number>>;

/** What pods ask of a node beside cards. */
export interface HostRequests extends HostResources {
  /** Absent when there are none, so that it then takes no memory. */
  readonly others?: OtherAmounts;
}

/** Adds `others` to an object that is being made, if there are any. */
export function withOthers<T extends object>(
  requests: T,
  others: OtherAmounts | undefined,
): T & Pick<HostRequests, 'others'> {
  return others ? Object.assign(requests, { others }) : requests;
}

/** All that is kept of a Node object. */
export interface NodeRecord extends Projected {
  readonly cluster: string;
  readonly internalIp: string | null;
  readonly ready: boolean;
  /** When its Ready condition last changed, either way. */
  readonly readySince: number | null;
  readonly conditions: readonly Condition[];
  readonly quarantine: readonly QuarantineEvent[];
  readonly schedulable: boolean;
  readonly cordonReason: string | null;
  readonly joined: boolean;
  /** The node has cards or should have: it has joined, registers some, or a vendor's selector matches it. */
  readonly isGpuNode: boolean;
  readonly createdAt: number | null;
  readonly labels: Labels;
  readonly taints: readonly Taint[];
  readonly system: NodeSystem;
  readonly hostCapacity: HostResources<number | null>;
  readonly hostAllocatable: HostResources<number | null>;
  readonly otherAllocatable: OtherAmounts;
  readonly cards: readonly Card[];
  readonly pools: readonly UnitPool[];
  /** The vendors whose cards DRA may not describe here: HAMi or Volcano does, or a selector rules the node out. */
  readonly vendorsClosedToDra: readonly Vendor[];
  /** The resources that it offers which look like accelerators, and are not counted. Each is among its problems. */
  readonly unreadAccelerators: readonly string[];
}
