import { NONE } from '../base/values.js';
import type { Identity, Needs } from '../query/caller.js';

const NO_NEEDS: Needs = { namespaces: () => NONE, rights: () => NONE };

/** Null where callers are not checked. */
export function userOf(identity: Identity): string | null {
  return identity.callerFor(NO_NEEDS).user;
}

/** Who gets one share of the thread: a user, or where there are none, an address. */
export function requesterOf(identity: Identity, address: string): string {
  return userOf(identity) ?? address;
}
