import { compareText } from '../model/values.js';
import type { ClusterContents } from './cluster-index.js';

export interface Problem {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly message: string;
}

/** Nodes come first, since a node's problem can hide many cards. */
export function problemsOf(contents: ClusterContents): Problem[] {
  const ofNodes = [...contents.nodesByName.values()].flatMap(({ record: { name, problems } }) =>
    problems.map((message) => ({ kind: 'Node', namespace: null, name, message })),
  );
  const ofPods = [...contents.podsWithProblems].flatMap(({ record: { namespace, name }, problems }) =>
    problems.map((message) => ({ kind: 'Pod', namespace, name, message })),
  );
  return [...ofNodes.sort(byName), ...ofPods.sort(byName)];
}

function byName(a: Problem, b: Problem): number {
  return compareText(a.namespace ?? '', b.namespace ?? '') || compareText(a.name, b.name);
}
