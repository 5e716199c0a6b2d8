// The options of `gpugraph fit`, and how each is read from its flag.
import { InvalidArgumentError } from 'commander';
import type { FitResourceInput, TolerationInput } from '../../features/generated/schema.js';
import { parseMilliQuantity, parseQuantity } from '../../kube/quantity.js';
import type { Need } from '../connection.js';

export interface FitOptions {
  readonly cards: number;
  readonly memory?: Memory;
  readonly cores?: number;
  readonly model?: readonly string[];
  readonly family?: readonly string[];
  readonly vendor?: readonly string[];
  readonly cluster?: readonly string[];
  readonly selector?: string;
  readonly toleration?: readonly TolerationInput[];
  readonly cpu?: number;
  readonly hostMemory?: Memory;
  readonly resource?: readonly FitResourceInput[];
  readonly pods?: number;
  readonly within?: string;
  readonly namespace?: string;
  readonly queue?: string;
  readonly filename?: string;
  readonly limit: number;
  readonly output: 'table' | 'json';
}

/** What has to be read to answer some requests, moves aside. */
export function needsOf(requests: readonly Partial<Record<'within' | 'namespace' | 'queue', string | null>>[]): Need[] {
  const needs: Need[] = [];
  if (requests.some(({ within }) => within != null)) needs.push('topology');
  if (requests.some(({ namespace, queue }) => (namespace ?? queue) != null)) needs.push('jobs');
  return needs;
}

interface Memory {
  readonly bytes: number;
  /** Rounded up. */
  readonly mib: number;
  /** Says how the text was understood. */
  readonly reading: string;
}

const MAX_INT = 2 ** 31 - 1;
const MEMORY = /^(\d+\.?\d*|\.\d+) ?(?:([KMGT])(i?)B?)?$/i;

/** `G` and `GB` are decimal, as in Kubernetes. A bare number is MiB, as in HAMi. */
export function parseMemory(typed: string): Memory {
  const text = typed.trim();
  const [, number, letter, binary] = MEMORY.exec(text) ?? [];
  const prefix = letter?.toUpperCase();
  const suffix = prefix === undefined ? 'Mi' : binary ? `${prefix}i` : prefix.replace('K', 'k');
  const bytes = number === undefined ? null : parseQuantity(number + suffix);
  if (!bytes)
    throw new InvalidArgumentError('It must be a size above zero, such as 40Gi, 40G, 40GB, or 40960 for MiB.');
  const mib = Math.ceil(bytes / 2 ** 20);
  if (mib > MAX_INT) throw new InvalidArgumentError('It is too large. A number without a unit is in MiB.');

  const gib = mib >= 1024 ? ` (${Number((mib / 1024).toFixed(1))} GiB)` : '';
  const hint =
    prefix !== undefined && !binary
      ? ` ${text.replace(/^[\d. ]+/, '')} is decimal; for the binary unit, write ${number ?? ''}${prefix}i.`
      : '';
  return { bytes, mib, reading: `${text} is read as ${mib} MiB${gib}.${hint}` };
}

export function parseCount(text: string): number {
  return wholeNumber(text, MAX_INT, 'It must be a whole number above zero.');
}

export function parsePercent(text: string): number {
  return wholeNumber(text.replace(/%$/, ''), 100, 'It must be a whole number from 1 to 100.');
}

export function parseCpu(text: string): number {
  const milliCpu = parseMilliQuantity(text.trim()) ?? 0;
  if (milliCpu <= 0) throw new InvalidArgumentError('It must be a number of cores above zero, such as 8 or 500m.');
  return milliCpu / 1000;
}

export function parseResource(text: string): FitResourceInput {
  const [, resource, amount = ''] = /^([^=]+)=(.+)$/.exec(text.trim()) ?? [];
  const quantity = parseQuantity(amount);
  if (resource === undefined || !quantity || quantity < 0)
    throw new InvalidArgumentError('It must be of the form NAME=AMOUNT, such as rdma/ib=1 or hugepages-1Gi=8Gi.');
  return { resource, quantity };
}

/** Reads a toleration written as `kubectl taint` writes a taint. What is left out matches anything. The gateway checks the parts. */
export function parseToleration(text: string): TolerationInput {
  const [, key, value, effect] = /^([^=:]+)(?:=([^=:]*))?(?::([^=:]+))?$/.exec(text.trim()) ?? [];
  if (key === undefined) throw new InvalidArgumentError('It must be of the form KEY[=VALUE][:EFFECT].');
  return { key, operator: value === undefined ? 'Exists' : 'Equal', value, effect };
}

function wholeNumber(text: string, max: number, rule: string): number {
  const number = /^\d+$/.test(text.trim()) ? Number(text) : 0;
  if (number < 1 || number > max) throw new InvalidArgumentError(rule);
  return number;
}
