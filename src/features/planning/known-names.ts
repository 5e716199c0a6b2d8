// "It fits nowhere" would be a wrong answer about a name that is misspelt, so such a name is refused.
import { nearestName } from '../../base/nearest.js';
import type { Budget } from '../../query/budget.js';
import { InputError, quote } from '../../base/errors.js';
import { familyMatcher, modelMatcher, spellingOf } from '../cards/model/family.js';
import type { Node } from '../cards/model/node.js';
import type { Topology } from '../topology/model.js';

const MAX_NAMES_LISTED = 100;

const FIELDS = {
  models: { noun: 'model', matcher: modelMatcher },
  families: { noun: 'family', matcher: familyMatcher },
} as const;

/** Throws an `InputError` for the first name that no card has. `unread` are the clusters that may have others. */
export function checkCardNames(
  field: keyof typeof FIELDS,
  asked: readonly string[],
  { nodes, unread }: { nodes: readonly Node[]; unread: readonly string[] },
  budget: Budget,
): void {
  const { noun, matcher } = FIELDS[field];
  budget.charge(nodes.length);
  let missing = [...new Set(asked)].map((name) => ({ name, matches: matcher([name]) }));
  const known = new Set<string>();
  for (const { groups } of nodes) {
    for (const { [noun]: name } of groups) {
      if (name === null || known.has(name)) continue;
      known.add(name);
      budget.charge(missing.length);
      missing = missing.filter(({ matches }) => !matches(name));
    }
    if (missing.length === 0) return;
  }
  const unknown = missing[0]?.name;
  if (unknown === undefined) return;

  const isFamily = familyMatcher([unknown]);
  const namesFamily = nodes.some(({ groups }) => groups.some(({ family }) => isFamily(family)));
  const nearest = nearestName(unknown, [...known], spellingOf);
  const sentences = [
    `"${field}" has ${quote(unknown)}, and no card is of that ${noun}.`,
    nearest === undefined ? 'No card gives its model.' : `The ${field} are: ${listOf([...known])}.`,
    nearest !== undefined && known.size > 1 && `The nearest is ${quote(nearest, 512)}.`,
    namesFamily && 'It names a family, which "families" takes.',
    unread.length > 0 && `Not yet read: ${unread.join(', ')}.`,
  ];
  throw new InputError(sentences.filter(Boolean).join(' '));
}

/** Throws an `InputError` if no node is in a domain of the level. `topologies` are by the names of the nodes' clusters. */
export function checkLevel(
  key: string,
  { nodes, unread }: { nodes: readonly Node[]; unread: readonly string[] },
  topologies: ReadonlyMap<string, Topology>,
  budget: Budget,
): void {
  const levels = new Map([...topologies].map(([cluster, topology]) => [cluster, topology.level(key)]));
  const first = nodes.findIndex(({ record }) => levels.get(record.cluster)?.pathOf(record));
  budget.charge(first < 0 ? nodes.length : first);
  if (first >= 0) return;
  const known = [...new Set([...topologies.values()].flatMap((topology) => topology.levels))];
  const sentences = [
    `"within" is ${quote(key, 512)}, and no node is in a domain of that level.`,
    known.length > 0 ? `The levels are: ${listOf(known)}.` : 'No levels are known.',
    'Any label key of the nodes will do.',
    unread.length > 0 && `Not yet read: ${unread.join(', ')}.`,
  ];
  throw new InputError(sentences.filter(Boolean).join(' '));
}

export function listOf(names: string[]): string {
  const listed = names.sort().slice(0, MAX_NAMES_LISTED);
  const rest = names.length - listed.length;
  return listed.map((name) => quote(name, 512)).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}
