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
}

export interface StoppedJob extends Readonly<Record<'namespace' | 'name' | 'kind', string>> {
  readonly owner: string | null;
  readonly cards: number;
  readonly placedPods: number;
  readonly minPods: number | null;
}

export interface Plan {
  readonly jobs: readonly StoppedJob[];
  readonly nodes: readonly { readonly name: string; readonly cluster: { readonly name: string } }[];
  readonly blocked: boolean;
  readonly pods: readonly PlannedFate[];
  readonly podUids: readonly string[];
  readonly strandedPods: number;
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
    jobs { namespace name kind owner cards placedPods minPods }
    blocked podUids strandedPods unchecked
    pods { ${FATE} stranded destination { name } }
  }
  clusters { name state simulated access { changesNodes drainsNodes } }
}`;

export const DRAIN = `mutation Drain($names: [String!]!, $cluster: String!, $options: DrainOptions!, $timeoutSeconds: Int!, $resume: Boolean!) {
  nodesDrain(names: $names, cluster: $cluster, options: $options, timeoutSeconds: $timeoutSeconds, resume: $resume) {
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
