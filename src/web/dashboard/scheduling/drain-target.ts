import type { NodeFilter } from '../generated/operations.js';

/** What somebody has asked to drain. */
export interface DrainTarget {
  /** It follows the word "Drain". */
  readonly title: string;
  /** A sentence in place of a filter says why the nodes are not known. */
  readonly nodes: NodeFilter | string;
}

export function named(cluster: string, names: readonly string[]): NodeFilter {
  return { clusters: [cluster], names, gpuOnly: false };
}
