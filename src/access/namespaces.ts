import type { Clock } from '../base/clock.js';
import type { Resource } from '../kube/cluster-api.js';
import type { Cluster } from '../store/cluster.js';

/** The namespaces in which one right shows something, or lately did, at one time. It never changes, and is shared. */
export class NamespaceSet {
  static readonly EMPTY = new NamespaceSet(new Set(), 0);
  private readonly differences = new WeakMap<NamespaceSet, readonly string[]>();

  constructor(
    readonly names: ReadonlySet<string>,
    /** How many of them had objects. */
    readonly occupied: number,
  ) {}

  without(other: NamespaceSet): readonly string[] {
    let names = this.differences.get(other);
    if (!names) this.differences.set(other, (names = [...this.names].filter((name) => !other.names.has(name))));
    return names;
  }
}

/** A namespace that empties is kept for a while, or one whose pods come and go would be swept for every tenant each time. */
const EMPTY_FOR_MS = 120_000;
const MAX_EMPTY = 100;

/** Returns the way to read a resource's namespaces, which gives the same set until another namespace gets objects. */
export function namespacesOf(cluster: Pick<Cluster, 'data'>, { id }: Resource, clock: Clock): () => NamespaceSet {
  let current = NamespaceSet.EMPTY;
  let version: number | undefined;
  /** When each was first found to be empty. */
  const emptied = new Map<string, number>();
  return () => {
    // A job that is queued has no pods, and is seen with the right to list them.
    const tables = cluster.data?.tablesByRight.get(id);
    const changes = tables?.reduce((sum, { namespaceChanges }) => sum + namespaceChanges, 0);
    if (!tables || changes === version) return current;
    version = changes;
    const occupied = new Set(tables.flatMap(({ byNamespace }) => [...byNamespace.keys()]));
    const now = clock.now();
    for (const name of current.names) {
      if (occupied.has(name)) emptied.delete(name);
      else if (!emptied.has(name)) emptied.set(name, now);
    }
    const known = emptied.size;
    for (const [name, at] of emptied) if (now - at >= EMPTY_FOR_MS || emptied.size > MAX_EMPTY) emptied.delete(name);
    if (emptied.size < known || [...occupied].some((name) => !current.names.has(name)))
      current = new NamespaceSet(new Set([...occupied, ...emptied.keys()]), occupied.size);
    return current;
  };
}
