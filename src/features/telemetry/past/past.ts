import type { Span } from './spans.js';

/** One unbroken stay of a pod or a job on a node. The schema documents it as `PastHolder`. */
export interface Stay extends Span {
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
  readonly cards: number | null;
}

/** What is known of one node in a period. Stays and times may reach a little beyond the period. */
export interface NodePast {
  readonly stays: readonly Stay[];
  /** The times at which a holder would have been seen, in order. */
  readonly watched: readonly Span[];
  /** Some of those rest only on an exporter that never named a pod, and so perhaps cannot. */
  readonly mayBeBlind: boolean;
  /** Which of the gateway's series could not be told from another cluster's. */
  readonly warnings?: readonly string[];
}

/** The past of one cluster's nodes. No caller's rights have been applied to it. */
export interface Past {
  /** `admit` is told how many samples are about to be read, and throws to refuse them. */
  of(nodeName: string, period: Span, admit: (samples: number) => void): Promise<NodePast>;
}

/** The gateway's gauge of what each job holds on each node. */
export const JOBS_ON_NODES = 'gpugraph_node_job_cards';
