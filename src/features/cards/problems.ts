import type { Node } from './model/node.js';
import { compareText, firstInOrder, groupBy } from '../../base/values.js';
import { unreadProblem } from './providers/unread.js';
import type { Budget } from '../../query/budget.js';
import type { Cluster } from '../../store/cluster.js';
import type { Problem, Troubled } from '../../store/problem.js';
import { ClusterIndex } from './derive/cluster-index.js';

interface Asking {
  readonly first?: number;
  readonly sees?: (namespace: string | null) => boolean;
  readonly seesAllPods?: boolean;
  readonly budget?: Budget;
}

/** A cluster's problems, or the first that are seen. Nodes come before pods, since a node's problem can hide many cards. */
export function problemsOf(
  { problems, data }: Pick<Cluster, 'problems' | 'data'>,
  { first = Infinity, sees = () => true, seesAllPods = true, budget }: Asking = {},
): Problem[] {
  const general = problems.filter(({ namespace }) => sees(namespace));
  if (!data) return general.slice(0, first);
  const { nodesByName, podsWithProblems } = data.derived(ClusterIndex);
  const others = data.troubles().filter(({ namesTenants }) => seesAllPods || !namesTenants);
  budget?.charge(others.reduce((sum, { objects }) => sum + objects.length, nodesByName.size + podsWithProblems.size));

  function listed(kind: string, objects: Iterable<Troubled>): Problem[] {
    const seen = [...objects].filter((it) => it.problems?.length && sees(it.namespace ?? null));
    return firstInOrder(seen, first, byName).flatMap(({ namespace = null, name, problems: messages = [] }) =>
      messages.map((message) => ({ kind, namespace, name, message })),
    );
  }
  const nodes = [...nodesByName.values()].filter((it) => it.problems.length + it.record.unreadAccelerators.length > 0);
  const pods = [...podsWithProblems].map(({ record: { namespace, name }, problems: own }) => ({
    namespace,
    name,
    problems: own,
  }));
  return [
    ...general,
    ...listed('Node', nodeProblems(nodes)),
    ...others.flatMap(({ kind, objects }) => listed(kind, objects)),
    ...listed('Pod', pods),
  ].slice(0, first);
}

/** A resource that is not read is one problem, on the first of the nodes that offer it. */
function nodeProblems(nodes: readonly Node[]): Troubled[] {
  const offers = nodes.flatMap(({ record: { name, unreadAccelerators } }) =>
    unreadAccelerators.map((resource) => ({ name, resource })),
  );
  offers.sort((a, b) => compareText(a.resource, b.resource) || compareText(a.name, b.name));
  const unread = [...groupBy(offers, ({ resource }) => resource)].map(([resource, [{ name }, ...others]]) => ({
    name,
    problems: [unreadProblem(resource, others.length)],
  }));
  const own = nodes.map(({ record: { name, unreadAccelerators }, problems }) => {
    const repeated = unreadAccelerators.map((resource) => unreadProblem(resource));
    return { name, problems: repeated.length === 0 ? problems : problems.filter((it) => !repeated.includes(it)) };
  });
  return [...own, ...unread];
}

function byName(a: Troubled, b: Troubled): number {
  return compareText(a.namespace ?? '', b.namespace ?? '') || compareText(a.name, b.name);
}
