// Which table the words and flags of `top` ask for.
import { InputError } from '../../base/errors.js';
import { namespacesOf, parseNames } from './names.js';
import type { Subject, TopFlags, TopOptions } from './options.js';

interface Request {
  readonly subject: Subject;
  readonly options: TopOptions;
  readonly names: readonly string[];
}

/** The subjects that each flag can narrow, and what those have. */
const NARROWS: readonly (readonly [keyof TopOptions, string, readonly [Subject, ...Subject[]]])[] = [
  ['namespace', 'a namespace', ['pods', 'jobs', 'queues', 'idle']],
  ['phase', 'a phase', ['pods']],
  ['state', 'a state', ['jobs']],
  ['severity', 'a severity', ['issues']],
  ['kind', 'a kind to choose by', ['issues']],
  ['node', 'a node to choose by', ['issues']],
  ['family', 'cards', ['nodes', 'devices', 'pods', 'jobs', 'idle']],
  ['window', 'a window', ['idle']],
  ['below', 'a threshold', ['idle']],
  ['selector', 'labels to select by', ['nodes', 'devices', 'pods']],
];

/** Totals take the flags of the first subject that they add up. */
const TOTALS = {
  family: { subject: 'families', addsUp: ['nodes', 'devices'] },
  team: { subject: 'teams', addsUp: ['jobs', 'pods'] },
} as const satisfies Record<string, { subject: Subject; addsUp: Subject[] }>;

/** Throws an `InputError` for flags and names that do not go with the subject. */
export function requestOf(typed: Subject | undefined, names: readonly string[], flags: TopFlags): Request {
  const subject = subjectOf(typed, names, flags);
  const { output, allNamespaces, namespace } = flags;
  const options: TopOptions = {
    ...flags,
    // As in kubectl, -A wins.
    namespace: allNamespaces ? undefined : namespace,
    output: output === 'wide' ? 'table' : output,
    wide: output === 'wide',
  };
  checkFlags(subject, options);
  const rival = (['selector', 'family', 'phase', 'state', 'node'] as const).find((flag) => options[flag] !== undefined);
  if (names.length > 0 && rival) throw new InputError(`Give names or --${rival}, but not both.`);
  return { subject, options, names };
}

/** The options with the names, and the namespaces to read. Queues and totals have no default namespace. */
export async function narrowed(
  { subject, options, names: words }: Request,
  defaultNamespace: () => Promise<string | undefined>,
): Promise<TopOptions> {
  const isUnplaced = !options.namespace && (words.length === 0 || words.some((word) => !word.includes('/')));
  const ownNamespace = isUnplaced && ['pods', 'jobs', 'idle'].includes(subject) ? await defaultNamespace() : undefined;
  const namespace = ownNamespace === undefined ? options.namespace : [ownNamespace];
  const names = words.length > 0 ? parseNames(subject, words, namespace) : undefined;
  return { ...options, names, namespace: names ? namespacesOf(names) : namespace, ownNamespace };
}

function subjectOf(typed: Subject | undefined, names: readonly string[], flags: TopFlags): Subject {
  const { by, state, sort, namespace, allNamespaces, phase, severity, kind, window, below } = flags;
  if (by) {
    const { subject, addsUp } = TOTALS[by];
    if (typed === undefined || typed === subject) return subject;
    if (names.length === 0 && addsUp.some((it) => it === typed)) return subject;
    throw new InputError(`--by ${by} adds up ${addsUp.join(' or ')}, and takes no names.`);
  }
  if (typed) return typed;
  if (window ?? below) return 'idle';
  if (severity ?? kind) return 'issues';
  if (state || sort === 'waiting') return 'jobs';
  return namespace || allNamespaces || phase ? 'pods' : 'nodes';
}

function checkFlags(subject: Subject, options: TopOptions): void {
  const listed = Object.values(TOTALS).find((totals) => totals.subject === subject)?.addsUp[0] ?? subject;
  for (const [flag, what, subjects] of NARROWS) {
    if (options[flag] === undefined || subjects.includes(listed)) continue;
    const nouns = subjects.map((one) => (one === 'idle' ? 'idle jobs' : one));
    const which = nouns.join(', ').replace(/, (?=[^,]+$)/, ' and ');
    throw new InputError(`Only ${which} have ${what}. Leave out --${flag}, or use "top ${subjects[0]}".`);
  }
  if (options.sort !== 'name' && subject === 'issues')
    throw new InputError('Issues always come gravest first. Leave out --sort.');
  if (options.sort === 'waiting' && subject !== 'jobs')
    throw new InputError('Only jobs can be sorted by how long they have waited. Use "top jobs".');
}
