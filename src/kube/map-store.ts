import type { RawObject } from './objects.js';
import type { Store } from './reflector.js';

/**
 * A reflector's store for a few objects: it keeps what `project` makes of each in `records`, by UID, and drops those
 * that it gives null for. `onWrite` is called after each write, whether or not it changed anything.
 */
export function mirrorInto<Raw extends RawObject, Kept>(
  records: Map<string, Kept>,
  project: (raw: Raw) => Kept | null,
  onWrite: (before: Kept | null, after: Kept | null) => void,
): Store<Raw> {
  const write = (uid: string, after: Kept | null): void => {
    const before = records.get(uid) ?? null;
    if (after === null) records.delete(uid);
    else records.set(uid, after);
    onWrite(before, after);
  };
  return {
    put: (raw) => write(raw.metadata.uid, project(raw)),
    remove: (raw) => write(raw.metadata.uid, null),
    beginList() {
      const staged = new Map<string, Kept | null>([...records.keys()].map((uid) => [uid, null]));
      return {
        add: (raw) => void staged.set(raw.metadata.uid, project(raw)),
        commit() {
          for (const [uid, record] of staged) write(uid, record);
          return Promise.resolve();
        },
      };
    },
  };
}
