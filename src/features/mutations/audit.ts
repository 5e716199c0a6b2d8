import { Refusal } from '../../base/refusal.js';
import { InputError } from '../../base/errors.js';
import type { Device, Node } from '../cards/model/node.js';
import { groupBy } from '../../base/values.js';
import type { DrainOptions } from '../generated/schema.js';
import type { DrainResult } from './drain.js';
import type { UserError } from './user-error.js';

export interface AuditEntry {
  readonly user: string | null;
  readonly mutation: string;
  readonly arguments: object;
  readonly result: 'done' | 'partial' | 'refused' | 'error';
  /** Each node as `cluster/name`. */
  readonly nodes: readonly string[];
  /** For a card's cordon, the card as `cluster/node/uuid`. */
  readonly card?: string;
  readonly userErrors: readonly UserError[];
  readonly warnings?: readonly string[];
  /** For a drain, how many pods had each outcome. */
  readonly pods?: Readonly<Record<string, number>>;
}

type Call = Pick<AuditEntry, 'user' | 'mutation' | 'arguments'>;

/** What any mutation comes to. */
export interface Outcome extends Partial<DrainResult> {
  readonly nodes?: readonly Node[];
  readonly device?: Device | null;
  /** Whether anything was written for `device`. */
  readonly changed?: boolean;
  readonly userErrors: readonly UserError[];
  readonly warnings?: readonly string[];
}

/** The pods that were agreed to are counted, since their UIDs can take a megabyte. */
export function loggedArguments(args: { readonly options?: DrainOptions }): object {
  const agreed = args.options?.onlyPodUids;
  return agreed ? { ...args, options: { ...args.options, onlyPodUids: agreed.length } } : args;
}

export function resultEntry(call: Call, payload: Outcome): AuditEntry {
  const { nodes = [], device, userErrors, warnings = [], pods } = payload;
  const hosts = device ? [device.host] : nodes.map(({ record }) => record);
  const outcomes =
    pods && [...groupBy(pods, ({ outcome }) => outcome)].map(([outcome, { length }]) => [outcome, length] as const);
  return {
    ...call,
    result: resultOf(payload, 'dryRun' in call.arguments && call.arguments.dryRun === true),
    nodes: hosts.map(({ cluster, name }) => `${cluster}/${name}`),
    ...(device && { card: `${device.host.cluster}/${device.host.name}/${device.card.uuid ?? device.card.key}` }),
    userErrors,
    ...(warnings.length > 0 && { warnings }),
    ...(outcomes && { pods: Object.fromEntries(outcomes) }),
  };
}

/** Arguments that were refused can be of any size, and are left out. */
export function failureEntry(call: Call, error: unknown): AuditEntry {
  const refused = error instanceof InputError || error instanceof Refusal;
  return {
    ...call,
    ...(refused && { arguments: {} }),
    result: refused ? 'refused' : 'error',
    nodes: [],
    userErrors: [],
  };
}

/** `refused` promises that nothing has changed, which a call that got no answer cannot. */
function resultOf(
  { nodes = [], changed = nodes.length > 0, userErrors, complete = true }: Outcome,
  dryRun: boolean,
): AuditEntry['result'] {
  if (userErrors.length === 0 && (complete || dryRun)) return 'done';
  if (changed && !dryRun) return 'partial';
  return userErrors.some(({ code }) => code === 'UNAVAILABLE') ? 'error' : 'refused';
}
