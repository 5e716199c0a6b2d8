import type { Bag } from '../../../base/bag.js';
import type { GpuJobState } from '../../generated/schema.js';
import type { ObjectRef } from './ids.js';
import type { Attribution } from './records.js';
import type { PodRecord } from '../../cards/model/pod.js';

/** No job counts as asking for more cards, so that one absurd request cannot spoil the sums that it shares with others. */
export const MAX_JOB_CARDS = 1_000_000;

/** A job's claim to a place in a queue's line. */
export interface Ticket {
  /** A line is in the order of these. */
  readonly rank: string;
  /** What it has no quota for. */
  readonly cards: number;
}

/** What a quota's scopes ask about a job's pods. */
export interface Scope {
  readonly priorityClass: string | null;
  readonly hasDeadline: boolean;
  readonly bestEffort: boolean;
}

export function scopeOf({ common, requests }: PodRecord): Scope {
  const { priorityClass, hasDeadline } = common;
  return { priorityClass, hasDeadline, bestEffort: requests.milliCpu + requests.memoryBytes === 0 };
}

/** What decides which queues and quotas are over a job. */
export interface Submission {
  readonly namespace: string;
  readonly queueId: string | null;
  /** Its accelerator resources, and for DRA its vendors. */
  readonly resources: readonly string[];
  readonly scope: Scope;
}

/** The queues and quotas over a job. Equal ones are one object. */
export interface Standing {
  /** Its queue, if that exists, and those above it. */
  readonly queueIds: readonly string[];
  /** The ResourceQuotas that limit its cards. */
  readonly quotaIds: readonly string[];
  /** Some ResourceQuota can refuse its pods, if only for their CPU. */
  readonly isLimited: boolean;
}

/** One version of a job. The schema documents the fields that it shares. */
export interface Job extends ObjectRef, Attribution, Submission {
  readonly id: string;
  readonly cluster: string;
  readonly state: GpuJobState;
  readonly createdAt: number | null;
  readonly startedAt: number | null;
  readonly priority: number | null;
  readonly standing: Standing;
  readonly cards: number;
  readonly waitingCards: number;
  readonly families: readonly string[];
  readonly minPods: number | null;
  /** Finished ones too. */
  readonly podCount: number;
  readonly placedPods: number;
  /** Those of its placed pods. */
  readonly nodeNames: Bag<string>;
  readonly waiting: JobWait | null;
}

/** What a job's own objects say of its wait. Why it waits also depends on others, and is worked out when it is asked. */
export interface JobWait {
  readonly since: number | null;
  /** Set while it is in its queue's line. */
  readonly ticket: Ticket | null;
  /** The pods that its controllers want and have not made, though they are not suspended, and their cards. */
  readonly missingPods: number;
  readonly missingCards: number;
  /** Differs when what its queue, scheduler or controller says does. */
  readonly verdicts: number;
}
