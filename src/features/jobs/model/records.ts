// What is kept of the objects, other than pods, that jobs are made of.
import { own } from '../../../kube/objects.js';
import type { PodRecord } from '../../cards/model/pod.js';
import type { Projected } from '../../cards/model/projected.js';
import type { ObjectRef } from './ids.js';

/** By resource, in thousandths of its unit. */
export type Amounts = Readonly<Record<string, number>>;

export function amountIn(amounts: Amounts, resource: string): number | null {
  return own(amounts, resource) ?? null;
}

/** The totals and constraints of a pod that is yet to be made. Equal templates are one object. */
export interface PodTemplate {
  /** It has no name, namespace or labels. */
  readonly pod: PodRecord;
  /** In whole cards, without what its claims ask for. */
  readonly cards: number;
  readonly requests: Amounts;
  /** The names of its ResourceClaimTemplates. */
  readonly claimTemplates: readonly string[];
}

export interface Attribution {
  readonly owner: string | null;
  readonly team: string | null;
}

interface JobObject extends Projected, Attribution {
  readonly cluster: string;
  readonly namespace: string;
  readonly createdAt: number | null;
  /** The queue that it names. */
  readonly queueId: string | null;
  /** Since when it has waited, where it says. */
  readonly since: number | null;
  /** Its controller's or its queue's words on why it waits. */
  readonly message: string | null;
}

/** The pods that a controller wants of one template. */
export interface Replicas {
  readonly template: PodTemplate;
  readonly wanted: number;
  /** How many of them its own status does not count. */
  readonly missing: number;
}

/** An object that makes pods, or makes such objects, and has something to do with cards. */
export interface ControllerRecord extends JobObject {
  /** As `jobId` makes it. */
  readonly id: string;
  /** That of the next object towards the top of its job. */
  readonly parentId: string | null;
  readonly state: 'active' | 'suspended' | 'finished';
  readonly replicas: readonly Replicas[];
  /** How many indexes a batch Job has. */
  readonly completions: number | null;
}

export type GangSystem = 'KUEUE' | 'VOLCANO' | 'KAI' | 'COSCHEDULING' | 'KUBERNETES';

/**
 * `queued` has no quota, and is in a line. `checking` has quota, and awaits an admission check. `evicting` still has
 * quota, and is being stopped. `admitted` may be scheduled, and `placed` says that it has been.
 */
export type GangState = 'queued' | 'suspended' | 'checking' | 'evicting' | 'admitted' | 'placed' | 'finished';

/** Like pods of a Kueue Workload. */
export interface PodSet {
  readonly template: PodTemplate;
  readonly count: number;
  /** Less than `count` where Kueue may admit a part of it. */
  readonly minCount: number;
  /** The level in one of whose domains all of them must be. */
  readonly within: string | null;
  /** What Kueue charges for the whole set. Null where that is the template's requests times the count. */
  readonly charged: Amounts | null;
  /** Kueue has said what it charges. */
  readonly isCharged: boolean;
}

/** A Workload or a PodGroup. */
export interface GangRecord extends JobObject {
  readonly system: GangSystem;
  readonly kind: string;
  readonly controller: (ObjectRef & { readonly uid: string | null }) | null;
  readonly state: GangState;
  /** Null where its pods need not start together. */
  readonly minPods: number | null;
  readonly priority: number | null;
  /** The time by which its queue orders it. */
  readonly queuedAt: number | null;
  readonly podSets: readonly PodSet[];
  /** What Volcano holds against its queue to let it in. */
  readonly minResources: Amounts | null;
  /** The level in one of whose domains all of its pods must be. */
  readonly within: string | null;
  /** The queue's name for why it waits, such as `OverLimit`. */
  readonly reason: string | null;
  /** Why its queue stopped it, such as `Preempted`, until it is let in again. */
  readonly eviction: string | null;
  /** The admission checks that it has yet to pass. */
  readonly checks: readonly string[];
}
