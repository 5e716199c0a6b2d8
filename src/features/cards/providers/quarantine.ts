import { isRecord, jsonIn } from '../../../base/json.js';
import { compact, NONE } from '../../../base/values.js';
import type { StringMap } from '../../../kube/objects.js';
import type { QuarantineEvent } from '../model/conditions.js';
import { messageText, nameText } from './project.js';

export const QUARANTINE_ANNOTATION = 'quarantineHealthEvent';

/** Of events, and of each one's codes and entities. */
const MAX_ENTRIES = 64;
/** By its number in NVSentinel's protocol. */
const ACTIONS = new Map<unknown, string>([
  [2, 'COMPONENT_RESET'],
  [5, 'CONTACT_SUPPORT'],
  [6, 'RUN_FIELDDIAG'],
  [15, 'RESTART_VM'],
  [24, 'RESTART_BM'],
  [25, 'REPLACE_VM'],
  [26, 'RUN_DCGMEUD'],
]);
/** The node is in quarantine even if we cannot read why. */
const UNREADABLE: QuarantineEvent = {
  check: null,
  codes: NONE,
  uuids: NONE,
  indexes: NONE,
  message: 'The annotation is not JSON that tells of an event.',
  action: null,
};

/** Reads NVSentinel's annotation, which is one event or a list, and never throws. */
export function quarantineOf(annotations: StringMap): readonly QuarantineEvent[] {
  const text: unknown = annotations[QUARANTINE_ANNOTATION];
  if (typeof text !== 'string' || text === '') return NONE;
  const events = [jsonIn(text)].flat().slice(0, MAX_ENTRIES);
  return compact(events.map((event) => (isRecord(event) ? eventOf(event) : UNREADABLE)));
}

function eventOf(event: Record<string, unknown>): QuarantineEvent {
  const entities = listOf(event.entitiesImpacted).filter(isRecord);
  const named = (type: string): string[] =>
    entities.flatMap(({ entityType, entityValue }) => (entityType === type ? (nameText(entityValue) ?? []) : []));
  const action = event.recommendedAction;
  return {
    check: nameText(event.checkName),
    codes: listOf(event.errorCode).flatMap((code) => nameText(code) ?? []),
    uuids: named('GPU_UUID'),
    indexes: named('GPU').flatMap((index) => (/^\d{1,4}$/.test(index) ? Number(index) : [])),
    message: messageText(event.message),
    action: typeof action === 'string' ? nameText(action) : (ACTIONS.get(action) ?? null),
  };
}

function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value.slice(0, MAX_ENTRIES) : NONE;
}
