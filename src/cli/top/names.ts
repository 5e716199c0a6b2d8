// The names after a subject. The graph narrows a list as far as its filter can, and the rows are then matched exactly.
import { InputError, quote } from '../../base/errors.js';
import { familyMatcher } from '../../features/cards/model/family.js';
import type { Name, Subject } from './options.js';
import type { Row, View } from './view.js';

const MAX_NAMES = 100;
const NAMESPACED: readonly Subject[] = ['pods', 'jobs', 'queues', 'idle'];
/** What no node is called, since its name is in lower case. */
const CARD_UUID = /[A-Z]/;

/** A name without a namespace of its own is looked for in `namespaces`. */
export function parseNames(subject: Subject, words: readonly string[], namespaces: Name['namespaces']): Name[] {
  if (words.length > MAX_NAMES) throw new InputError(`Give at most ${MAX_NAMES} names, or select by label with -l.`);
  const isNamespaced = NAMESPACED.includes(subject);
  return words.map((word) => {
    const parts = isNamespaced ? word.split('/') : [word];
    const [name = '', namespace] = parts.toReversed();
    if (parts.length > 2 || parts.includes(''))
      throw new InputError(`${quote(word)} is not a NAME${isNamespaced ? ' or NAMESPACE/NAME' : ''}.`);
    return { name, namespaces: namespace === undefined ? namespaces : [namespace] };
  });
}

/** Undefined if any of the names may be anywhere. */
export function namespacesOf(names: readonly Name[]): string[] | undefined {
  if (names.some(({ namespaces }) => namespaces === undefined)) return undefined;
  return [...new Set(names.flatMap(({ namespaces = [] }) => namespaces))];
}

/** The filter that keeps at least the named objects. As in kubectl, one that has finished is found too. */
export function namesFilter({ noun }: View, named: readonly Name[]): object {
  const names = named.map(({ name }) => name);
  const search = names.reduce(commonStart) || undefined;
  switch (noun) {
    case 'node':
    case 'queue':
      return { names };
    case 'device':
      if (names.every((name) => CARD_UUID.test(name))) return { search };
      return names.some((name) => CARD_UUID.test(name) || name.length >= 36) ? {} : { nodeNames: names };
    case 'pod':
      return { search, phases: ['PENDING', 'RUNNING', 'SUCCEEDED', 'FAILED', 'UNKNOWN'] };
    case 'job':
      return { search, states: ['QUEUED', 'SUSPENDED', 'PENDING', 'PARTIAL', 'RUNNING', 'FINISHED'] };
    case 'idle job':
      return { search };
    case 'family':
      return { families: names };
    case 'team':
      return { teams: names };
    default:
      return { nodeNames: names };
  }
}

/** Cards and issues go by their node's name, and a card by its UUID too. */
export function isNamed({ noun }: View, row: Row, { name, namespaces }: Name): boolean {
  if (noun === 'family') return familyMatcher([name])(row.name as string | null);
  const isCalled = 'name' in row ? row.name === name : row.node === name || row.uuid === name;
  return isCalled && (!('namespace' in row) || (namespaces?.some((it) => it === row.namespace) ?? true));
}

export function notFound({ noun }: View, { name, namespaces }: Name): string {
  const what =
    { device: 'card or GPU node', issue: 'node', 'idle job': noun, team: 'team with a GPU job' }[noun] ?? `GPU ${noun}`;
  const where = namespaces ? ` in the namespace ${namespaces.map((it) => quote(it)).join(' or ')}` : '';
  return `There is no ${what} called ${quote(name, 253)}${where} that you can see.`;
}

function commonStart(a: string, b: string): string {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return a.slice(0, length);
}
