import { Multimap } from '../../base/multimap.js';
import { namesInQueueId } from '../jobs/model/ids.js';
import type { Branch, QueueRecord } from './model.js';

/** Real trees have a handful of levels. */
export const MAX_DEPTH = 32;

/** Which queue is above which. It knows nothing of quotas. */
export class Hierarchy {
  readonly records = new Map<string, QueueRecord>();
  /** By the id that each names as its parent, whether or not that exists. */
  private readonly naming = new Multimap<QueueRecord>();

  replace(before: QueueRecord | undefined, after: QueueRecord | undefined): void {
    if (after) this.records.set(after.id, after);
    else if (before) this.records.delete(before.id);
    this.naming.replace(before, after, ({ parentId }) => (parentId === null ? [] : [parentId]));
  }

  /** A cohort needs no object, only a member. */
  has(id: string): boolean {
    return this.records.has(id) || (this.naming.get(id).size > 0 && namesInQueueId(id).kind === 'Cohort');
  }

  ids(): string[] {
    return [...this.records.keys(), ...[...this.naming.keys()].filter((id) => !this.records.has(id) && this.has(id))];
  }

  /** Whether a queue is its own ancestor, or has too many. It is then taken to have no parent. */
  isTangled(id: string): boolean {
    const seen = new Set<string>();
    for (let next = this.namedBy(id); next !== null; next = this.namedBy(next)) {
      if (next === id || seen.size === MAX_DEPTH) return true;
      // It is only below a cycle.
      if (seen.has(next)) return false;
      seen.add(next);
    }
    return false;
  }

  /** A queue and those above it, upwards. Empty when it does not exist. */
  pathOf(id: string): string[] {
    const path: string[] = [];
    for (let next = this.has(id) ? id : null; next !== null; next = this.isTangled(next) ? null : this.namedBy(next))
      path.push(next);
    return path;
  }

  /** An id, and all that name it as their parent, or one of those. */
  below(id: string): Set<string> {
    const found = new Set([id]);
    for (const next of found) for (const child of this.naming.get(next)) found.add(child.id);
    return found;
  }

  treeAt(id: string, parent: Branch | null = null): Branch {
    const children: Branch[] = [];
    const { system, kind, namespace, name } = namesInQueueId(id);
    const branch = { system, kind, namespace, name, id, record: this.records.get(id) ?? null, parent, children };
    const ids = [...this.naming.get(id)].map((child) => child.id).filter((child) => !this.isTangled(child));
    for (const child of ids.sort()) children.push(this.treeAt(child, branch));
    return branch;
  }

  private namedBy(id: string): string | null {
    const parentId = this.records.get(id)?.parentId ?? null;
    return parentId !== null && this.has(parentId) ? parentId : null;
  }
}
