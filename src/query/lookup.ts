// Finding one object by arguments that may fit several.
import { Refusal } from '../base/refusal.js';

const MAX_CANDIDATES_LISTED = 10;

/** Whether each argument that was given has the actual value. */
export function agrees<Args extends object>(args: Args, actual: Record<keyof Args, unknown>): boolean {
  return Object.entries(args).every(([name, value]) => value == null || value === actual[name as keyof Args]);
}

/** The one match, if there is any. Several are refused, with the `remedy` that tells them apart. */
export function only<T>(
  matches: readonly T[],
  plural: string,
  remedy: string,
  describe: (match: T) => string,
): T | undefined {
  if (matches.length <= 1) return matches[0];
  const listed = matches.map(describe).sort().slice(0, MAX_CANDIDATES_LISTED);
  const more = matches.length > listed.length ? '; and more' : '';
  throw new Refusal('AMBIGUOUS', `${matches.length} ${plural} match: ${listed.join('; ')}${more}. Give ${remedy}.`);
}
