// What the kinds of jobs and queues have in common.
import { quote } from '../../../base/errors.js';
import { isRecord } from '../../../base/json.js';
import type { Report } from '../../../kube/amounts.js';
import { groupOf } from '../../../kube/cluster-api.js';
import { instantOf, stringMap, type RawMetadata } from '../../../kube/objects.js';
import { parseMilliQuantity } from '../../../kube/quantity.js';
import { keep, type Shape } from '../../../store/shape.js';
import { METADATA, OWNER_REFERENCES } from '../../cards/kinds/metadata.js';
import { internText } from '../../cards/providers/interning.js';
import { isTrue, messageText, textOrNull } from '../../cards/providers/project.js';
import type { Marks } from '../marks.js';
import { isPod } from '../model/ids.js';
import { MAX_JOB_CARDS } from '../model/job.js';
import type { Amounts, GangRecord } from '../model/records.js';

export const OBJECT_METADATA: Shape = {
  ...METADATA,
  deletionTimestamp: true,
  ownerReferences: OWNER_REFERENCES,
};

export const CONDITIONS = keep('type', 'status', 'reason', 'message', 'lastTransitionTime');

export interface RawCondition {
  type?: string;
  status?: unknown;
  reason?: string;
  message?: string;
  lastTransitionTime?: string;
}

export interface Condition {
  readonly holds: boolean;
  readonly reason: string | null;
  readonly message: string | null;
  readonly since: number | null;
}

export function conditionOf(conditions: readonly RawCondition[] | undefined, type: string): Condition | null {
  const found = conditions?.find((condition) => condition.type === type);
  if (!found) return null;
  return {
    holds: isTrue(found.status),
    reason: internText(textOrNull(found.reason)),
    message: messageText(found.message),
    since: instantOf(found.lastTransitionTime),
  };
}

/** Null unless the condition is true. */
export function heldCondition(conditions: readonly RawCondition[] | undefined, type: string): Condition | null {
  const condition = conditionOf(conditions, type);
  return condition?.holds ? condition : null;
}

export function marksOf(metadata: Partial<RawMetadata> | undefined): Marks {
  return { labels: stringMap(metadata?.labels), annotations: metadata?.annotations ?? stringMap(null) };
}

export function namespaceOf({ namespace }: RawMetadata): string {
  return internText(textOrNull(namespace) ?? 'default');
}

/** An object's controller. With `orOwner`, failing that any owner, and a pod only as the last resort. */
export function controllerOf(metadata: RawMetadata, report: Report, orOwner = false): GangRecord['controller'] {
  const owners = (metadata.ownerReferences ?? []).flatMap(({ apiVersion, kind, name, uid, controller }) => {
    if (controller !== true && !orOwner) return [];
    if (textOrNull(kind) !== null && textOrNull(name) !== null) {
      const apiGroup = internText(groupOf(textOrNull(apiVersion) ?? ''));
      const owner = { apiGroup, kind: internText(kind), name };
      return { controller, owner: { apiGroup, kind: owner.kind, name, uid: isPod(owner) ? textOrNull(uid) : null } };
    }
    report('One of its owners has no kind or no name, and is ignored.');
    return [];
  });
  return (owners.find((it) => it.controller) ?? owners.find((it) => !isPod(it.owner)) ?? owners[0])?.owner ?? null;
}

export function checkDemand(cards: number, report: Report): void {
  if (cards > MAX_JOB_CARDS) report(`It asks for more than ${MAX_JOB_CARDS} cards, and counts for only that many.`);
}

/** The most that Kubernetes keeps of a quantity, in thousandths. Sums of such stay finite. */
const MAX_AMOUNT = 1000 * 2 ** 63;

/** In thousandths. Null when it is absent, and when it is unusable, which is reported. */
export function amountOf(quantity: unknown, what: string, report: Report): number | null {
  if (quantity == null) return null;
  const amount = parseMilliQuantity(quantity);
  if (amount !== null && amount >= 0 && amount <= MAX_AMOUNT) return amount;
  report(
    `The amount ${quote(quantity)} of ${what} is ${amount === null ? 'not a quantity' : 'out of range'}, and is ignored.`,
  );
  return null;
}

export function amountsOf(list: unknown, where: string, report: Report): Amounts {
  return Object.fromEntries(
    Object.entries(isRecord(list) ? list : {}).flatMap(([resource, quantity]) => {
      const amount = amountOf(quantity, `${resource} in ${where}`, report);
      return amount === null ? [] : [[resource, amount]];
    }),
  );
}
