// The subjects of `top`, and the names after them, as they are typed.
import { InvalidArgumentError } from 'commander';
import { InputError, quote } from '../../base/errors.js';
import type { Subject } from '../top/options.js';

/** As kubectl does, it takes the singular and the short names too. */
const SPELLINGS: Readonly<Record<Subject, RegExp>> = {
  families: /^famil(y|ies)$/i,
  teams: /^teams?$/i,
  nodes: /^(nodes?|no)$/i,
  devices: /^(device|card|gpu)s?$/i,
  pods: /^(pods?|po)$/i,
  jobs: /^jobs?$/i,
  queues: /^(queue|quota)s?$/i,
  issues: /^(issues?|health)$/i,
  idle: /^idle(-?jobs?)?$/i,
};

export const SUBJECTS = Object.keys(SPELLINGS) as Subject[];
export const SUBJECT_LIST = SUBJECTS.join(', ').replace(/, (?=\w+$)/, ' or ');

/** The subject of a word such as `nodes` or `node/NAME`. */
export function subjectIn(word: string): Subject | undefined {
  const [spelling = ''] = word.split('/');
  return SUBJECTS.find((subject) => SPELLINGS[subject].test(spelling));
}

export function checkSubject(word: string): string {
  if (!subjectIn(word)) throw new InvalidArgumentError(`It must be ${SUBJECT_LIST}.`);
  return word;
}

/** Reads kubectl's two forms: `nodes a b`, and `node/a node/b`. */
export function subjectAndNames(words: readonly string[]): { subject: Subject | undefined; names: string[] } {
  const [first = '', ...rest] = words;
  const subject = subjectIn(first);
  if (!first.includes('/')) return { subject, names: rest };
  const stray = rest.find((word) => !word.includes('/') || subjectIn(word) !== subject);
  if (stray !== undefined)
    throw new InputError(`After ${quote(first)}, each name must begin as that one does, and ${quote(stray)} does not.`);
  return { subject, names: words.map((word) => word.slice(word.indexOf('/') + 1)) };
}
