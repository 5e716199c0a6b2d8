import type { IncomingHttpHeaders } from 'node:http';
import { ANYONE, type Identity } from '../query/caller.js';

/** One request's or one socket's standing. Each decision that it has been given holds for as long as it lasts. */
export interface Session extends Identity {
  /** Calls back, once, when a decision no longer holds or can no longer be checked. Returns the way to stop. */
  watch(onLapse: (cause: 'changed' | 'unchecked') => void): () => void;
  /** Set where a cookie made the session. Takes the ticket of a later lease of the same sign-in, and ignores any other. */
  extend?(ticket: string): Promise<void>;
}

/**
 * Makes a session from an `Authorization` value and the peer's address. Without that value, a cookie among `headers` may
 * do. It fails with a `Refusal`.
 */
export type Authenticate = (authorization: unknown, address: string, headers?: IncomingHttpHeaders) => Promise<Session>;

const OPEN_SESSION: Session = { ...ANYONE, watch: () => () => {} };

export const admitAnyone: Authenticate = () => Promise.resolve(OPEN_SESSION);
