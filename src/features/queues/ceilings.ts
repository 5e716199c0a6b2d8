// What is left in a tree of Volcano's or KAI's queues, each of which has a ceiling and counts its children's use.
import { headroomOf, inUnits, type Branch, type Headroom, type Limit, type Quota } from './model.js';

/** `promisedTo` gives, in thousandths, what a queue has let in of a resource and does not count as used yet. */
export function quotasUnderCeilings(
  root: Branch,
  promisedTo: (queue: Branch, resource: string) => number,
): Map<Branch, Quota[]> {
  const quotas = new Map<Branch, Quota[]>();
  const promisedBelow = (branch: Branch, resource: string): number =>
    branch.children.reduce((sum, child) => sum + promisedBelow(child, resource), promisedTo(branch, resource));

  function visit(branch: Branch, above: readonly Quota[]): void {
    const own = branch.record?.limits ?? [];
    // A ceiling above it limits a resource that it does not name itself.
    const inherited = above
      .filter(({ resource, potential }) => potential !== null && !own.some((limit) => limit.resource === resource))
      .map(({ resource, isAccelerator }): Limit => ({
        resource,
        isAccelerator,
        flavor: null,
        nominal: null,
        ceiling: null,
        used: 0,
      }));
    const rows = [...own, ...inherited].map((limit): Quota => {
      const { resource, flavor, isAccelerator, nominal, ceiling, usedForGood } = limit;
      const [used, over] = [limit.used ?? 0, above.find((quota) => quota.resource === resource)];
      const headroom = within(over, ceiling, ceiling === null ? used : used + promisedBelow(branch, resource));
      return {
        resource,
        flavor,
        isAccelerator,
        nominal: inUnits(nominal),
        limit: inUnits(ceiling),
        used: inUnits(used),
        borrowed: nominal === null ? null : inUnits(Math.max(0, used - nominal)),
        ...headroom,
        ...(usedForGood !== undefined && {
          withoutBorrowing: least(headroom, within(over?.withoutBorrowing, nominal, usedForGood)),
        }),
      };
    });
    quotas.set(branch, rows);
    for (const child of branch.children) visit(child, rows);
  }

  visit(root, []);
  return quotas;
}

function within(above: Headroom | undefined, ceiling: number | null, taken: number): Headroom {
  const own = headroomOf(ceiling === null ? null : inUnits(ceiling - taken), inUnits(ceiling));
  return above ? least(own, above) : own;
}

export function least(a: Headroom, b: Headroom): Headroom {
  const min = (x: number | null, y: number | null): number | null =>
    x === null || y === null ? (x ?? y) : Math.min(x, y);
  return {
    available: min(a.available, b.available),
    potential: min(a.potential, b.potential),
    excess: Math.max(a.excess, b.excess),
  };
}
