import type { Report } from '../../../kube/amounts.js';
import { messageOf } from '../../../base/errors.js';
import type { RawObject } from '../../../kube/objects.js';
import { NONE } from '../../../base/values.js';
import { internText } from './interning.js';

const MAX_MESSAGE_LENGTH = 4096;
/** That of the longest name that an object can have. */
const MAX_NAME_LENGTH = 253;
/** One object can repeat a mistake thousands of times. The first few tell the story. */
const MAX_PROBLEMS_PER_OBJECT = 10;

export function problemCollector(known: readonly string[] = NONE): {
  report: Report;
  problems: () => readonly string[];
} {
  let found = known;
  return {
    report(problem) {
      if (found.length < MAX_PROBLEMS_PER_OBJECT && !found.includes(problem)) found = [...found, problem];
    },
    problems: () => found,
  };
}

/**
 * Reads an object, or failing that its identity alone, with a problem that says so. An API server never sends an
 * object of the wrong shape, but a file can hold anything. The result's problems must start with the `known` ones.
 */
export function projectSafely<Raw extends RawObject, Result extends { readonly problems: readonly string[] } | null>(
  raw: Raw,
  project: (raw: Raw | RawObject, known: readonly string[]) => Result,
): Result {
  try {
    return project(raw, NONE);
  } catch (error) {
    const { name, namespace, uid } = raw.metadata;
    const identity = { metadata: { name, uid, ...(typeof namespace === 'string' && { namespace }) } };
    return project(identity, [`Only the name could be read: the object has the wrong shape (${messageOf(error)}).`]);
  }
}

/** Null for text that is absent, empty or not text at all. */
export function textOrNull(value: unknown): string | null {
  return typeof value === 'string' && value !== '' ? value : null;
}

/** A controller's message, cut short if it is very long. */
export function messageText(value: unknown): string | null {
  const text = textOrNull(value);
  return internText(text && text.length > MAX_MESSAGE_LENGTH ? `${text.slice(0, MAX_MESSAGE_LENGTH)}…` : text);
}

/** A name from an annotation, which can be of any length. A hand-written file may leave `8` unquoted. */
export function nameText(value: unknown): string | null {
  return textOrNull(typeof value === 'number' ? String(value) : value)?.slice(0, MAX_NAME_LENGTH) ?? null;
}

/** Whether a condition's status is true. YAML reads an unquoted `True` as a boolean. */
export function isTrue(status: unknown): boolean {
  return status === 'True' || status === true;
}
