import type { QueueRowFragment } from '../generated/operations.js';
import { queueNameOf } from './queue-names.js';

export interface Branch<Queue = QueueRowFragment> {
  readonly queue: Queue;
  readonly depth: number;
}

type Linked = QueueRowFragment & { readonly parent: { readonly id: string } | null };

const { compare } = new Intl.Collator('en', { numeric: true });

function byName(a: Linked, b: Linked): number {
  return (
    compare(a.cluster.name, b.cluster.name) ||
    compare(a.system, b.system) ||
    compare(queueNameOf(a), queueNameOf(b)) ||
    compare(a.id, b.id)
  );
}

/**
 * The queues that match and those above them, each once, under its parent. One whose parent is not there is at the top,
 * and so is one of those whose parents form a cycle.
 */
export function treeOf(queues: readonly Linked[], matches: (queue: Linked) => boolean): Branch[] {
  const byId = new Map(queues.map((queue) => [queue.id, queue]));
  const parentOf = ({ parent }: Linked): Linked | undefined => byId.get(parent?.id ?? '');
  const left = new Set<Linked>();
  for (const match of queues.filter(matches))
    for (let queue: Linked | undefined = match; queue && !left.has(queue); queue = parentOf(queue)) left.add(queue);

  const sorted = [...left].sort(byName);
  const children = new Map([undefined, ...sorted].map((parent): [Linked | undefined, Linked[]] => [parent, []]));
  for (const queue of sorted) children.get(parentOf(queue))?.push(queue);
  const branches: Branch[] = [];
  function add(queue: Linked, depth: number): void {
    if (!left.delete(queue)) return;
    branches.push({ queue, depth });
    for (const child of children.get(queue) ?? []) add(child, depth + 1);
  }
  for (const queue of [...(children.get(undefined) ?? []), ...sorted]) add(queue, 0);
  return branches;
}
