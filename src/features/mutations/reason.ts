import { InputError } from '../../base/errors.js';
import { MAX_REASON_LENGTH } from '../cards/model/cordon.js';

/** A cordon's reason, as it is stored. Null when none was given, or a blank one. */
export function checkedReason(reason: string | null | undefined): string | null {
  if (reason == null) return null;
  if (reason.length > MAX_REASON_LENGTH)
    throw new InputError(`A reason has at most ${MAX_REASON_LENGTH} characters, and this one has ${reason.length}.`);
  if (/[\p{Cc}\p{Cs}\p{Zl}\p{Zp}]/u.test(reason))
    throw new InputError('A reason is one line of text, without control characters.');
  return reason.trim() || null;
}
