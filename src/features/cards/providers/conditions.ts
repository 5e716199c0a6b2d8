import { isRecord } from '../../../base/json.js';
import { compact, compareText, NONE } from '../../../base/values.js';
import { instantOf } from '../../../kube/objects.js';
import { keep, trim } from '../../../store/shape.js';
import type { Condition } from '../model/conditions.js';
import { internText } from './interning.js';
import { isTrue, messageText, nameText, textOrNull } from './project.js';

/** The most thorough monitors write about twenty, and few of those are bad at once. */
const MAX_CONDITIONS = 32;
/** These are bad when False, and all others when True. */
const GOOD_WHEN_TRUE = /(?<!Not|Un)(Ready|Healthy|Available)$/;

const SHAPES = {
  adverse: keep('type', 'status', 'reason', 'message', 'lastTransitionTime'),
  ready: keep('type', 'status', 'lastTransitionTime'),
  other: keep('type', 'status'),
};

/** The conditions that may tell of trouble, by type. A healthy node has none, whatever its monitors say of its health. */
export function adverseConditionsOf(list: readonly unknown[] | undefined): readonly Condition[] {
  const adverse = list?.filter(isAdverse) ?? NONE;
  if (adverse.length === 0) return NONE;
  const conditions = adverse.map(({ type, status, reason, message, lastTransitionTime }) => ({
    type: internText(nameText(type) ?? ''),
    status: statusOf(status),
    reason: internText(nameText(reason)),
    message: messageText(message),
    since: instantOf(textOrNull(lastTransitionTime)),
  }));
  // Ready comes first, so that the limit never costs it.
  const byType = (a: Condition, b: Condition): number =>
    Number(b.type === 'Ready') - Number(a.type === 'Ready') || compareText(a.type, b.type);
  return compact(conditions.sort(byType).slice(0, MAX_CONDITIONS));
}

/** What is read of a node's conditions. */
export function readConditions(list: unknown): unknown {
  if (!Array.isArray(list)) return list;
  return list.map((item: unknown) => {
    const isReady = isRecord(item) && item.type === 'Ready';
    return trim(item, SHAPES[isAdverse(item) ? 'adverse' : isReady ? 'ready' : 'other']);
  });
}

function isAdverse(condition: unknown): condition is Record<string, unknown> {
  if (!isRecord(condition) || typeof condition.type !== 'string') return false;
  const status = statusOf(condition.status);
  if (condition.type === 'Ready') return status !== 'True';
  return status === (GOOD_WHEN_TRUE.test(condition.type) ? 'False' : 'True');
}

function statusOf(status: unknown): Condition['status'] {
  return isTrue(status) ? 'True' : status === 'False' || status === false ? 'False' : 'Unknown';
}
