// Where cordons and their reasons are written. Mutations write these, and the projections read them back.
import { isRecord, jsonIn } from '../../../base/json.js';

export const MAX_REASON_LENGTH = 256;

/** On a node, or on a DeviceTaintRule. */
export const REASON_ANNOTATION = 'gpugraph/cordon-reason';
/** The `timeAdded` of the node's `CORDON_TAINT` when the reason was given. A later cordon's taint has another. */
export const CORDONED_AT_ANNOTATION = 'gpugraph/cordoned-at';
/** Kubernetes keeps this taint on a node for as long as it is cordoned. */
export const CORDON_TAINT = { key: 'node.kubernetes.io/unschedulable', effect: 'NoSchedule' } as const;

/** The UUIDs of a node's cordoned cards, with commas between them. */
export const HAMI_CORDON_ANNOTATION = 'hami.io/device-cordon';
/** A JSON object of reasons by UUID. */
export const CARD_REASONS_ANNOTATION = 'gpugraph/card-cordon-reasons';

/** The key of the taint in the DeviceTaintRules that gpugraph makes. */
export const RULE_TAINT = 'gpugraph/cordon';
/** The card that such a rule was made for. Its devices' names change when it is cut anew. */
export const RULE_CARD_ANNOTATION = 'gpugraph/card';

/** A stored reason. Anyone who may change the object can write one, so it is cut to length. */
export function reasonText(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value.slice(0, MAX_REASON_LENGTH) : null;
}

/** By UUID, the cards that a node's annotations cordon under HAMi, each with its reason. */
export function hamiCordonsOf(annotations: Readonly<Record<string, unknown>>): Map<string, string | null> {
  const list = annotations[HAMI_CORDON_ANNOTATION];
  if (typeof list !== 'string') return new Map();
  const stored = annotations[CARD_REASONS_ANNOTATION];
  // Reasons that cannot be read are lost, and the cordons stand.
  const reasons = typeof stored === 'string' ? jsonIn(stored) : null;
  const uuids = list.split(',').flatMap((uuid) => uuid.trim() || []);
  return new Map(uuids.map((uuid) => [uuid, isRecord(reasons) ? reasonText(reasons[uuid]) : null]));
}
