// What `gpugraph drain` asks the graph.
import type { DrainBlocker, DrainOutcome, NodeActionErrorCode } from '../../features/generated/schema.js';

export interface PodFate {
  readonly pod: Readonly<Record<'uid' | 'namespace' | 'name' | 'nodeName', string> & { cards: number }>;
  readonly outcome: DrainOutcome;
  readonly blockers: readonly DrainBlocker[];
  readonly message: string | null;
}

export interface PlannedFate extends PodFate {
  readonly destination: { readonly name: string } | null;
  readonly stranded: boolean;
  readonly roomUnknown: boolean;
  readonly dependsOnScheduler: boolean;
}

export interface Interruption extends Readonly<Record<'pods' | 'cards' | 'cardsElsewhere' | 'nodesElsewhere', number>> {
  readonly job: Readonly<Record<'namespace' | 'name' | 'kind', string> & { owner: string | null }>;
  readonly stopsGang: boolean;
}

export interface Plan {
  readonly interruptions: readonly Interruption[];
  readonly nodes: readonly { readonly name: string; readonly cluster: { readonly name: string } }[];
  readonly blocked: boolean;
  readonly pods: readonly PlannedFate[];
  readonly podUids: readonly string[];
  readonly strandedRange: { readonly fewest: number; readonly most: number };
  readonly roomUnknownPods: number;
  readonly unchecked: readonly string[];
}

export interface PlanData {
  readonly drainPlan: Plan;
  readonly clusters: readonly {
    readonly name: string;
    readonly state: string;
    readonly simulated: boolean;
    readonly access: { readonly changesNodes: boolean; readonly drainsNodes: boolean };
  }[];
}

export interface Result {
  readonly nodes: readonly { readonly name: string; readonly schedulable: boolean }[];
  readonly complete: boolean;
  readonly pods: readonly PodFate[];
  readonly userErrors: readonly { readonly code: NodeActionErrorCode; readonly message: string }[];
}

const FATE = 'pod { uid namespace name nodeName cards } outcome blockers message';

export const PLAN = `query DrainPlan($nodes: NodeFilter!, $options: DrainOptions!) {
  drainPlan(nodes: $nodes, options: $options) {
    nodes { name cluster { name } }
    interruptions { job { namespace name kind owner } stopsGang pods cards cardsElsewhere nodesElsewhere }
    blocked podUids strandedRange { fewest most } roomUnknownPods unchecked
    pods { ${FATE} stranded roomUnknown dependsOnScheduler destination { name } }
  }
  clusters { name state simulated access { changesNodes drainsNodes } }
}`;

export const DRAIN = `mutation Drain($names: [String!]!, $cluster: String!, $options: DrainOptions!, $timeoutSeconds: Int!, $resume: Boolean!, $reason: String) {
  nodesDrain(names: $names, cluster: $cluster, options: $options, timeoutSeconds: $timeoutSeconds, resume: $resume, reason: $reason) {
    nodes { name schedulable } complete pods { ${FATE} } userErrors { code message }
  }
}`;

/** The drain leaves the pod where it is, as it should. */
export function stays({ outcome }: PodFate): boolean {
  return outcome.startsWith('SKIPPED');
}

export function podsLeft({ pods }: Result): PodFate[] {
  return pods.filter((fate) => !stays(fate) && fate.outcome !== 'GONE');
}
