import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { RawObject } from '../kube/objects.js';
import type { StagedList, Store } from '../kube/reflector.js';
import { equal } from '../model/values.js';

/** The records of one kind in a cluster's index, by UID. */
export interface Table<Raw extends RawObject, Kept> {
  project(raw: Raw): Kept;
  get(uid: string): Kept | undefined;
  uids(): Iterable<string>;
  put(record: Kept): void;
  remove(uid: string): void;
  /** About how many changes GPU subscribers would hear of when this record changes. */
  weightOf(record: Kept): number;
}

/** Wraps the writing of a list's differences. `size` is the sum of their weights. */
export type BulkWrite = (size: number, write: () => Promise<void>) => Promise<void>;

/** A slice takes about as long as parsing one page. */
const SLICE_SIZE = 250;

/** Feeds a table from a reflector. A raw object is dropped at once, and one that changes nothing goes no further. */
export function tableStore<Raw extends RawObject, Kept>(table: Table<Raw, Kept>, bulkWrite: BulkWrite): Store<Raw> {
  return {
    beginList: () => stageList(table, bulkWrite),
    put(raw) {
      const record = table.project(raw);
      if (!equal(record, table.get(raw.metadata.uid))) table.put(record);
    },
    remove: (raw) => table.remove(raw.metadata.uid),
  };
}

/** Holds only the differences, so that a relist of an unchanged cluster needs little memory and tells nobody. */
function stageList<Raw extends RawObject, Kept>(table: Table<Raw, Kept>, bulkWrite: BulkWrite): StagedList<Raw> {
  const missing = new Set(table.uids());
  const changed: Kept[] = [];
  let size = 0;
  const count = (...versions: (Kept | undefined)[]): void => {
    size += Math.max(...versions.map((record) => (record ? table.weightOf(record) : 0)));
  };

  return {
    add(raw) {
      const [known, record] = [table.get(raw.metadata.uid), table.project(raw)];
      missing.delete(raw.metadata.uid);
      if (equal(record, known)) return;
      changed.push(record);
      count(known, record);
    },
    commit() {
      for (const uid of missing) count(table.get(uid));
      return bulkWrite(size, async () => {
        // Removals first, so that a card is never charged for both a pod and its replacement.
        await inSlices(missing, (uid) => table.remove(uid));
        await inSlices(changed, (record) => table.put(record));
      });
    },
  };
}

async function inSlices<T>(items: Iterable<T>, apply: (item: T) => void): Promise<void> {
  let done = 0;
  for (const item of items) {
    apply(item);
    if (++done % SLICE_SIZE === 0) await yieldToEventLoop();
  }
}
