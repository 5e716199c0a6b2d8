import { ApiError } from '../../kube/cluster-api.js';
import { printable, quote } from '../../base/errors.js';
import type { NodeActionErrorCode } from '../generated/schema.js';

/** A refusal that is to be expected, and goes in a payload. */
export interface UserError {
  readonly code: NodeActionErrorCode;
  readonly message: string;
  readonly nodeName: string | null;
}

/** A refusal that is the same for every node of a cluster. */
export type Cause = Omit<UserError, 'nodeName'>;

const MAX_MESSAGE_LENGTH = 500;

/** Anything but an `ApiError` is thrown on. */
export function userErrorOf(error: unknown, nodeName: string): UserError {
  if (!(error instanceof ApiError)) throw error;
  if (error.failure === 'not-found')
    return { code: 'NOT_FOUND', message: `There is no node ${quote(nodeName)}.`, nodeName };
  const status = error.status?.code;
  const denied = error.failure === 'forbidden' || status === 401;
  const code = denied ? 'FORBIDDEN' : status === 422 || status === 400 ? 'BLOCKED' : 'UNAVAILABLE';
  return { code, message: reasonOf(error), nodeName };
}

/** The server's own words, where it had any: they were said to this caller. */
export function reasonOf({ status, message }: ApiError): string {
  if (!status?.message) return message;
  return printable(
    [status.message, ...status.causes.map((cause) => cause.message)].join(' ').slice(0, MAX_MESSAGE_LENGTH),
  );
}
