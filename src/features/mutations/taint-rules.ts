// The DeviceTaintRules with which gpugraph cordons a card under DRA.
import { createHash } from 'node:crypto';
import type { NewObject } from '../../kube/object-operator.js';
import { REASON_ANNOTATION, RULE_CARD_ANNOTATION, RULE_TAINT } from '../cards/model/cordon.js';
import { targetKey, type TaintRuleRecord } from '../cards/model/dra.js';

/** A rule that left out one of these would match the devices of every node, or of every driver. */
export interface DeviceSelector {
  readonly driver: string;
  readonly pool: string;
  readonly device: string;
}

/** With the prefix and the hash, a name has at most 63 characters. */
const MAX_READABLE_LENGTH = 41;

/** The same for every writer, and valid whatever the pool and the device are called. */
export function ruleNameOf(selector: DeviceSelector): string {
  const readable = `${selector.pool}-${selector.device}`.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  const hash = createHash('sha256').update(targetKey(selector)).digest('hex').slice(0, 12);
  return `gpugraph-${readable.slice(-MAX_READABLE_LENGTH)}-${hash}`;
}

/** `NoSchedule` leaves the card's holders where they are. */
export function ruleFor(deviceSelector: DeviceSelector, cardKey: string, reason: string | null): NewObject {
  const annotations = { [RULE_CARD_ANNOTATION]: cardKey, ...(reason !== null && { [REASON_ANNOTATION]: reason }) };
  return {
    metadata: { name: ruleNameOf(deviceSelector), annotations },
    spec: { deviceSelector, taint: { key: RULE_TAINT, effect: 'NoSchedule' } },
  };
}

/** Whether gpugraph made a rule: it has our taint, and the name that we give to its selector. */
export function isOwnRule({ name, taint, driver, pool, device }: TaintRuleRecord): boolean {
  if (taint !== RULE_TAINT || driver === null || pool === null || device === null) return false;
  return name === ruleNameOf({ driver, pool, device });
}
