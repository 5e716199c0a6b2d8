import type { Device, Node } from '../cards/model/node.js';
import type { Waiting } from '../cards/model/needs.js';
import type { Pod } from '../cards/model/pod.js';
import type { Job } from '../jobs/model/job.js';
import type { Work } from '../../query/work.js';
import type { Quota } from '../queues/model.js';
import type { TopologyDomain } from '../topology/model.js';
import type { Reason } from './demand.js';
import type { Verdict } from './drain-rules.js';

// The schema documents these types. A field that costs work is a function, which runs only when the field is selected.
// One that can take long gives `Work`, so that the operation may pause in it.

/** What each node does for one pod. */
export interface NodeFit {
  readonly nodeCount: number;
  readonly unchecked: readonly string[];
  readonly explanation: string | null;
  readonly copies: () => Work<number>;
  readonly candidates: (first: number) => Work<Candidate[]>;
  readonly families: () => Work<readonly FamilyFit[]>;
  readonly obstacles: () => readonly Obstacle[];
}

/** With several sets of pods, the fields of `NodeFit` are of a set that fits nowhere, or else of the most demanding. */
export interface Fit extends NodeFit {
  readonly fits: boolean;
  /** How many of the pods have room together, in the best domain. */
  readonly podsWithRoom: number;
  /** It fits, or would but for the levels. */
  readonly fitsAnywhere: boolean;
  /** The cards of the pods that have no room. */
  readonly shortCards: number;
  /** Set where a quota was checked. */
  readonly quota?: Quota | null;
  readonly quotaHolder?: string | null;
  readonly quotaNeeded?: number | null;
  domains(first: number): Work<readonly DomainFit[]>;
  makeRoom(): Work<RoomAnswer>;
}

export interface DomainFit {
  readonly domain: TopologyDomain;
  readonly copies: number;
}

/** The search for room ended with no plan, though there may be one. */
export const GAVE_UP = 'gave up';
/** Null when no plan is needed, or it is certain that there is none. */
export type RoomAnswer = RoomPlan | typeof GAVE_UP | null;

export interface RoomPlan {
  readonly moves: readonly PlannedEviction[];
  readonly movedCards: number;
  readonly nodes: readonly Node[];
  readonly unchecked: readonly string[];
}

export interface Candidate {
  readonly node: Node;
  readonly copies: number;
  devices(): Device[];
  units(): FreeUnits[];
}

export interface FreeUnits {
  readonly resource: string;
  readonly model: string | null;
  readonly family: string | null;
  readonly profile: string | null;
  readonly memoryMiB: number | null;
  readonly free: number;
}

export interface FamilyFit {
  readonly family: string | null;
  readonly nodeCount: number;
  readonly copies: number;
}

export interface Obstacle {
  readonly reason: Reason;
  readonly nodeCount: number;
  nodes(first: number): Node[];
}

export interface Pending extends Waiting {
  fit(): Work<Fit | null>;
  explanation(): Work<string>;
}

export interface PlannedEviction extends Verdict {
  readonly pod: Pod;
  readonly destination: Node | null;
  readonly stranded: boolean;
  readonly roomUnknown: boolean;
  dependsOnScheduler(): Work<boolean>;
  readonly unchecked: readonly string[];
}

export interface JobInterruption {
  readonly job: Job;
  readonly stopsGang: boolean;
  readonly pods: number;
  readonly cards: number;
  readonly cardsElsewhere: number;
  readonly nodesElsewhere: number;
}

export interface DrainPlan {
  readonly nodes: readonly Node[];
  readonly blocked: boolean;
  podUids(): readonly string[];
  pods(): Work<readonly PlannedEviction[]>;
  strandedPods(): Work<number>;
  strandedRange(): Work<{ readonly fewest: number; readonly most: number }>;
  roomUnknownPods(): Work<number>;
  jobs(): Work<readonly Job[]>;
  interruptions(): Work<readonly JobInterruption[]>;
  unchecked(): Work<readonly string[]>;
}
