import { Multimap } from '../base/multimap.js';
import { NONE } from '../base/values.js';
import type { StoredRecord, Table } from './kind.js';

type KeysOf<Kept> = (record: Kept) => readonly string[];

/** A table with its indexes, which each write keeps current. */
export class IndexedTable<Kept extends StoredRecord = StoredRecord> implements Table<Kept, string> {
  status: Table['status'] = 'absent';
  writes = 0;
  namespaceChanges = 0;
  readonly byUid = new Map<string, Kept>();
  readonly byNamespace = new Map<string, Map<string, string>>();
  readonly troubled = new Set<Kept>();
  private readonly indexes = new Map<string, { keysOf: KeysOf<Kept>; records: Multimap<Kept> }>();

  constructor(indexes: Readonly<Record<string, KeysOf<Kept>>> = {}) {
    for (const [name, keysOf] of Object.entries(indexes)) this.indexes.set(name, { keysOf, records: new Multimap() });
  }

  named(name: string, namespace = ''): Kept | undefined {
    const uid = this.byNamespace.get(namespace)?.get(name);
    return uid === undefined ? uid : this.byUid.get(uid);
  }

  by(index: string, key: string): ReadonlySet<Kept> {
    return this.indexes.get(index)?.records.get(key) ?? new Set();
  }

  keysOf(index: string): Iterable<string> {
    return this.indexes.get(index)?.records.keys() ?? NONE;
  }

  /** Replaces one version of a record with the next. Either can be missing. */
  replace(before: Kept | undefined, after: Kept | null): void {
    this.writes++;
    for (const { keysOf, records } of this.indexes.values()) records.replace(before, after, keysOf);
    if (before?.problems?.length) this.troubled.delete(before);
    if (after?.problems?.length) this.troubled.add(after);
    if (after) this.byUid.set(after.uid, after);
    else if (before) this.byUid.delete(before.uid);
    if (haveOneName(before, after)) return;
    if (before) {
      const { name, namespace = '' } = before;
      const names = this.byNamespace.get(namespace);
      if (names?.delete(name) && names.size === 0) {
        this.byNamespace.delete(namespace);
        this.namespaceChanges++;
      }
    }
    if (after) {
      const { uid, name, namespace = '' } = after;
      if (!this.byNamespace.get(namespace)?.set(name, uid)) {
        this.byNamespace.set(namespace, new Map([[name, uid]]));
        this.namespaceChanges++;
      }
    }
  }
}

export function haveOneName(before: StoredRecord | undefined, after: StoredRecord | null): boolean {
  return before?.name === after?.name && before?.namespace === after?.namespace;
}
