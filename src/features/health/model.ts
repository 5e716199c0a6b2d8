import type { NodeRecord } from '../cards/model/node-record.js';
import type { Device } from '../cards/model/node.js';
import type { HealthIssueKind, HealthSeverity } from '../generated/schema.js';

/** Gravest first. */
export const SEVERITIES: readonly HealthSeverity[] = ['FAULT', 'WARNING', 'PLANNED'];

/** What one source says. */
export interface Signal {
  readonly source: string;
  /** Anyone who may list nodes may read it. */
  readonly message: string | null;
  readonly since: number | null;
  /** Further words, from a pod's status. They are only for those who may see the pod. */
  readonly quote?: { readonly cluster: string; readonly namespace: string; readonly text: string };
}

/** One trouble on a GPU node. The schema's `HealthIssue` documents the fields. */
export interface Issue {
  readonly id: string;
  /** The node, which has the cluster's name too. */
  readonly host: NodeRecord;
  readonly kind: HealthIssueKind;
  readonly severity: HealthSeverity;
  /** The card that a signal names, if the node lists it. */
  readonly deviceId: string | null;
  /** The cards that show it, placeholders too. Null is all of the node's. */
  readonly deviceIds: readonly string[] | null;
  readonly cards: number;
  readonly code: number | null;
  readonly since: number | null;
  readonly summary: string;
  readonly advice: string | null;
  readonly stillSchedulable: boolean;
  /** It is a cloud's notice of work, which can come days ahead, so its age says nothing. */
  readonly isNotice?: true;
  readonly signals: readonly Signal[];
  /** In order. No caller's rights have been applied to them. */
  readonly jobIds: readonly string[];
}

/** Lower is graver. */
export function rankOf({ severity }: Pick<Issue, 'severity'>): number {
  return SEVERITIES.indexOf(severity);
}

/** Whether an issue of a card's node is among the card's. */
export function showsOn({ deviceIds }: Issue, { id }: Device): boolean {
  return deviceIds?.includes(id) ?? true;
}
