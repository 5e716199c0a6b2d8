import type { Vendor } from '../../cards/model/card.js';
import type { HealthIssueKind } from '../../generated/schema.js';
import type { Signal } from '../model.js';
import { gravityOf, isWithdrawing, xidOf } from '../xids.js';

/** How a source names a card. It gives at least one of the two. */
export interface CardName {
  readonly uuid: string | null;
  readonly index: number | null;
}

/** Parts of a node that fail apart from its cards. What several conditions say of one part is one issue. */
export type Part = 'kernel' | 'runtime' | 'storage' | 'network' | 'resources' | 'throttling' | 'monitor';

/** One signal, and what it means by itself. Issues are made by putting findings together. */
export interface Finding {
  readonly signal: Signal;
  readonly kind: HealthIssueKind;
  /** Null for what is no issue by itself, as an application's error or an old one is. */
  readonly severity: 'FAULT' | 'WARNING' | null;
  /** `card` is one card, named or not, and `cards` all of them. */
  readonly about: 'card' | 'cards' | Part;
  /** What a summary says. For one card, it is a sentence without its subject. */
  readonly says: string;
  readonly advice: string | null;
  readonly card?: CardName | undefined;
  readonly vendor?: Vendor;
  readonly xid?: number;
  /** A vendor's code that is no XID. */
  readonly code?: number | null;
  /** Stopping the driver or the device plugin brings it about too, so it is no evidence of a broken card. */
  readonly isSymptom?: boolean;
  /** It is a cause, unless the cards are away on purpose: what it tells of runs with the driver. */
  readonly needsDriver?: boolean;
  /** It shows that the allocator no longer hands the card out. */
  readonly isWithdrawal?: boolean;
  /** It began before the earliest time that its source knows of. */
  readonly predatesRecords?: boolean;
  /** The job whose pod tells of it. */
  readonly jobId?: string | null;
}

const SEVERITIES = { fault: 'FAULT', warning: 'WARNING', application: null, consequence: null } as const;

/** What an XID means, whoever reports it. */
export function xidFinding(xid: number, signal: Signal, card?: CardName): Finding {
  const { judgement, event, advice } = xidOf(xid);
  const says = `has XID ${xid}${event === null ? '' : `: ${event}`}.`;
  const severity = SEVERITIES[judgement];
  return { signal, kind: 'CARD_ERROR', severity, about: 'card', says, advice, card, vendor: 'NVIDIA', xid };
}

/** Whether a finding is an issue, or could be the cause of one. An application's bad address is neither. */
export function bearsOnHealth({ severity, xid }: Finding): boolean {
  return severity !== null || (xid !== undefined && isWithdrawing(xid));
}

/** Sorts the finding that says most about a trouble first: a cause before a symptom, and a graver cause first. */
export function byWeight(a: Finding, b: Finding): number {
  return weightOf(b) - weightOf(a) || gravityOf(b.xid ?? 0) - gravityOf(a.xid ?? 0);
}

function weightOf(finding: Finding): number {
  const { isSymptom, severity } = finding;
  if (!bearsOnHealth(finding)) return 0;
  if (isSymptom) return 1;
  return severity === 'FAULT' ? 4 : severity === 'WARNING' ? 3 : 2;
}

/** The same signal, for an issue that it may have nothing to do with. */
export function aside({ signal, kind, about, says }: Pick<Finding, 'signal' | 'kind' | 'about' | 'says'>): Finding {
  return { signal, kind, severity: null, about, says, advice: null };
}
