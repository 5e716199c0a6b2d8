import type { Selector } from '../../kube/selector.js';
import type { Projected } from '../cards/model/projected.js';
import type { QueueRef } from '../jobs/model/ids.js';

/** What a queue says of one resource, in thousandths of its unit. What is null is not set. */
export interface Limit {
  readonly resource: string;
  readonly flavor: string | null;
  readonly isAccelerator: boolean;
  readonly nominal: number | null;
  /** Under Kueue, how much it may borrow. Elsewhere, the most that it may use. */
  readonly ceiling: number | null;
  readonly lendingLimit?: number | null;
  /** Null where the object does not say, and it has to be added up. */
  readonly used: number | null;
  /** The part of `used` that KAI may not preempt. */
  readonly usedForGood?: number;
  /** It is enforced by HAMi, on what it grants, and not by the API server. */
  readonly isGranted?: boolean;
}

/** One of a ResourceQuota's scopes. */
export interface ScopeRule {
  readonly name: string;
  readonly selector: Selector;
}

/** All that is kept of a queue of any kind. */
export interface QueueRecord extends Projected {
  readonly id: string;
  readonly namespace?: string;
  readonly parentId: string | null;
  /** Why it takes no jobs, by its own account. */
  readonly stopped: string | null;
  /** Why one of its limits has no effect. */
  readonly note?: string | null;
  readonly limits: readonly Limit[];
  /** The resources that must come from one flavor, for each of a ClusterQueue's groups. */
  readonly resourceGroups?: readonly (readonly string[])[];
  /** No job may pass the head of its line. */
  readonly isStrict?: boolean;
  /** The namespaces that a ClusterQueue takes. Null for none. */
  readonly namespaceSelector?: Selector | null;
  readonly scopes?: readonly ScopeRule[];
}

/** A queue among those that it shares quota with. */
export interface Branch extends QueueRef {
  readonly id: string;
  /** Null for a cohort that has no object. */
  readonly record: QueueRecord | null;
  readonly parent: Branch | null;
  readonly children: readonly Branch[];
}

/** What a job could be given, in the resource's own units. Null where nothing limits it, or that is not known. */
export interface Headroom {
  readonly available: number | null;
  /** If nothing else were running. */
  readonly potential: number | null;
  /** How much must be given back before any is available. */
  readonly excess: number;
}

/** `left` is negative when more is in use than is allowed. */
export function headroomOf(left: number | null, potential: number | null): Headroom {
  return { available: left === null ? null : Math.max(0, left), potential, excess: Math.max(0, -(left ?? 0)) };
}

/** The schema's `GpuQuota`, of any resource. */
export interface Quota extends Headroom, Pick<Limit, 'resource' | 'flavor' | 'isAccelerator' | 'isGranted'> {
  readonly nominal: number | null;
  readonly limit: number | null;
  readonly used: number;
  readonly borrowed: number | null;
  /** For a job that KAI may not preempt, and which therefore may not borrow. */
  readonly withoutBorrowing?: Headroom;
}

/** One version of a queue. The schema documents the fields that it shares. */
export interface Queue extends QueueRef {
  readonly id: string;
  readonly cluster: string;
  readonly record: QueueRecord | null;
  readonly parentId: string | null;
  readonly childIds: readonly string[];
  readonly active: boolean;
  readonly message: string | null;
  readonly quotas: readonly Quota[];
  readonly waitingCards: number;
  readonly waitingJobCount: number;
  /** Differs when its line does. */
  readonly lineHash: number;
}

/** Whether a queue limits or holds cards, or is meant to. Others are served only as the queue of some job. */
export function concernsCards({ quotas, waitingJobCount, record }: Queue): boolean {
  return waitingJobCount > 0 || Boolean(record?.note) || quotas.some(({ isAccelerator }) => isAccelerator);
}

/** From thousandths. */
export function inUnits(amount: number): number;
export function inUnits(amount: number | null): number | null;
export function inUnits(amount: number | null): number | null {
  return amount === null || amount === Infinity ? null : amount / 1000;
}
