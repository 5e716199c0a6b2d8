import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Clock } from '../base/clock.js';
import { equal, NONE } from '../base/values.js';
import type { RawObject } from '../kube/objects.js';
import type { StagedList, Store } from '../kube/reflector.js';
import { Alarms } from './alarms.js';
import type { ChangeGate } from './change-gate.js';
import type { Change } from './change-log.js';
import { DirtyQueue, SLICE_SIZE } from './dirty-queue.js';
import type { DirtyKey, StoredRecord, Table, Tables, WatchedKind } from './kind.js';
import { haveOneName, IndexedTable } from './table.js';
import type { Troubles } from './problem.js';

/** What a feature works out from a cluster's tables. It must depend only on them, and never on the order of writes. */
export interface Derived {
  /** Derives a dirty key again, if its scope is one of this feature's. */
  refresh(scope: string, key: string): void;
  /** The problems that show only when objects are put together, such as a cycle. */
  troubles?(): Iterable<Troubles>;
}

/** Where a `Derived` sends what follows from its work. */
export interface DerivedOutput {
  /** Tells subscribers. The changes are not even worked out while nobody is to hear them. */
  announce(changes: () => readonly Change[]): void;
  /** Has a key derived after the others of its slice, or at once outside one. */
  markDirty(key: DirtyKey): void;
  /** The same for few keys. More than a slice are derived in later turns. */
  markAllDirty(keys: ReadonlySet<DirtyKey>): void;
  /** The time by which to judge how old something is. A snapshot's is when it was taken. */
  now(): number;
  /** Has a key derived again at a time, instead of at any that was given before. Null is never. */
  markDirtyAt(key: DirtyKey, at: number | null): void;
  /** Says why a feature that has an input of its own is stale, or with null that it is not. */
  setStale(feature: string, message: string | null): void;
}

/** It may read the derivations that are declared before it. */
export type Derivation<State extends Derived = Derived> = new (data: ClusterData, output: DerivedOutput) => State;

/** All that is known of one cluster, for reading. No caller's rights have been applied to it. */
export interface ClusterData extends Tables {
  readonly cluster: string;
  /** Those that the fleet was started with. */
  readonly settings: object;
  /** By the id of each kind. */
  readonly tables: ReadonlyMap<string, Table>;
  /** By the id of a resource, the tables from which the right to list it shows something. */
  readonly tablesByRight: ReadonlyMap<string, readonly Table[]>;
  derived<State extends Derived>(derivation: Derivation<State>): State;
  /** Those of the optional kinds' records, and those that derivations have found. */
  troubles(): Troubles[];
}

export interface DataOptions {
  readonly kinds: readonly WatchedKind[];
  readonly derivations: readonly Derivation[];
  /** For each kind's `project`. */
  readonly settings: object;
  readonly clock: Clock;
  /** Gets a fault of our own, with its stack as the cause. */
  readonly onInternalError: (error: unknown) => void;
}

interface SourceTraits {
  readonly takenAt?: number | null | undefined;
  readonly hidesNodes?: (() => boolean) | undefined;
  readonly onStaleInput?: () => void;
}

/** Looking a record up is far cheaper than writing it. */
const SCAN_SIZE = 10_000;

/** The one writer of a cluster's data. A write changes a table, and what it touches is then derived again. */
export class ClusterStore implements ClusterData {
  readonly tables = new Map<string, IndexedTable>();
  readonly tablesByRight = new Map<string, Table[]>();
  readonly queue: DirtyQueue;
  readonly alarms: Alarms;
  /** The objects and keys whose projection or derivation last threw. One such never holds up another. */
  readonly faulty = new Set<string>();
  /** By feature, why its own input is old or missing. */
  readonly staleInputs = new Map<string, string>();
  private readonly states = new Map<Derivation, Derived>();

  constructor(
    readonly cluster: string,
    private readonly gate: ChangeGate,
    private readonly options: DataOptions,
    private readonly source: SourceTraits = {},
  ) {
    const { takenAt = null, onStaleInput } = source;
    this.queue = new DirtyQueue((key) => this.derive(key), options.clock);
    this.alarms = new Alarms(options.clock, takenAt, (key) => this.queue.addOne(key));
    for (const { id, indexes, seenWith } of options.kinds) {
      const [table, right] = [new IndexedTable(indexes), seenWith?.id ?? id];
      this.tables.set(id, table);
      this.tablesByRight.set(right, [...(this.tablesByRight.get(right) ?? []), table]);
    }
    const output: DerivedOutput = {
      announce: (it) => gate.announce(it),
      markDirty: (key) => this.queue.addOne(key),
      markAllDirty: (keys) => this.queue.addMany(keys),
      now: () => this.alarms.now(),
      markDirtyAt: (key, at) => this.alarms.set(key, at),
      setStale: (feature, message) => {
        if (message === (this.staleInputs.get(feature) ?? null)) return;
        if (message === null) this.staleInputs.delete(feature);
        else this.staleInputs.set(feature, message);
        onStaleInput?.();
      },
    };
    for (const derivation of options.derivations) this.states.set(derivation, new derivation(this, output));
  }

  get settings(): object {
    return this.options.settings;
  }

  get hidesNodes(): boolean {
    return this.source.hidesNodes?.() ?? false;
  }

  of<Kept extends StoredRecord>({ id }: { readonly id: string }): IndexedTable<Kept> {
    const table = this.tables.get(id);
    if (!table) throw new Error(`No feature declares the kind ${id}.`);
    return table as unknown as IndexedTable<Kept>;
  }

  derived<State extends Derived>(derivation: Derivation<State>): State {
    const state = this.states.get(derivation);
    if (!state) throw new Error(`No feature declares the derivation ${derivation.name}.`);
    return state as State;
  }

  troubles(): Troubles[] {
    const ofRecords = this.options.kinds.flatMap(({ id, kind, need, namesTenants }) =>
      need === 'required' ? [] : { kind, namesTenants, objects: [...this.of({ id }).troubled] },
    );
    return [...ofRecords, ...[...this.states.values()].flatMap((state) => [...(state.troubles?.() ?? NONE)])];
  }

  setStatus(kind: WatchedKind, status: Table['status']): void {
    const table = this.of(kind);
    if (table.status === status) return;
    table.status = status;
    this.queue.add(new Set(kind.touchesAll?.(this)));
  }

  /** Where a reflector puts a kind's objects. Each is projected at once, and one that changes nothing goes no further. */
  storeFor(kind: WatchedKind): Store<RawObject> {
    const write = (uid: string, record: StoredRecord | null): void => {
      if (!equal(record, this.of(kind).byUid.get(uid) ?? null))
        this.queue.add(this.write(kind, uid, record, new Set()));
    };
    return {
      beginList: () => this.stageList(kind),
      put: (raw) => {
        const [{ uid, name, namespace }, record] = [raw.metadata, this.project(kind, raw)];
        // An object of no interest takes the place of its namesake too.
        write(record ? uid : (this.of(kind).named(name, namespace)?.uid ?? uid), record);
      },
      remove: ({ metadata: { uid } }) => {
        this.faulty.delete(`${kind.id} ${uid}`);
        write(uid, null);
      },
    };
  }

  /** Holds only the differences, so that a relist of an unchanged cluster needs little memory and tells nobody. */
  private stageList(kind: WatchedKind): StagedList<RawObject> {
    const { byUid } = this.of(kind);
    const seen = new Set<StoredRecord>();
    const changed = new Map<unknown, StoredRecord[]>();
    const weightOf = (record: StoredRecord | undefined): number => (record && kind.weightOf?.(record, this)) ?? 0;
    let weight = 0;
    for (const key of this.faulty) if (key.startsWith(`${kind.id} `)) this.faulty.delete(key);

    const writeInSlices = async (groups: Iterable<StoredRecord[]>, removing: boolean): Promise<void> => {
      for await (const records of slices(groups, SLICE_SIZE)) {
        const dirty = new Set<DirtyKey>();
        for (const record of records) this.write(kind, record.uid, removing ? null : record, dirty);
        this.queue.add(dirty);
        await this.queue.drained;
      }
    };
    return {
      add: (raw) => {
        const [known, record] = [byUid.get(raw.metadata.uid), this.project(kind, raw)];
        if (record && known) seen.add(known);
        if (!record || equal(record, known)) return;
        const group = kind.groupOf?.(record);
        if (!changed.get(group)?.push(record)) changed.set(group, [record]);
        weight += Math.max(weightOf(known), weightOf(record));
      },
      commit: async () => {
        const missing: StoredRecord[] = [];
        for await (const records of slices([byUid.values()], SCAN_SIZE))
          for (const record of records) if (!seen.has(record) && missing.push(record)) weight += weightOf(record);
        await this.gate.during(weight, async () => {
          // Removals come first, so that a card is never charged for both a pod and its replacement.
          await writeInSlices([missing], true);
          await writeInSlices(changed.values(), false);
        });
      },
    };
  }

  /** Adds what the write touches to `dirty`. */
  private write(kind: WatchedKind, uid: string, after: StoredRecord | null, dirty: Set<DirtyKey>): Set<DirtyKey> {
    const table = this.of(kind);
    const before = table.byUid.get(uid);
    // The same name under a new UID is another object, and the old one has gone.
    const namesake = after && !haveOneName(before, after) && table.named(after.name, after.namespace);
    if (namesake) this.write(kind, namesake.uid, null, dirty);
    // The indexes keep the first version's copies of these texts as their keys, so later versions need none of their own.
    if (after && before?.name === after.name) Object.assign(after, { uid: before.uid, name: before.name });
    try {
      table.replace(before, after);
      for (const record of [before, after])
        for (const key of (record && kind.touches?.(record, this)) ?? NONE) dirty.add(key);
    } catch (error) {
      this.noteFault(`${kind.id} ${uid}`, error);
    }
    return dirty;
  }

  /** An object that cannot be projected keeps its last record. */
  private project(kind: WatchedKind, raw: RawObject): StoredRecord | null {
    const { uid } = raw.metadata;
    try {
      const record = kind.project(raw, this.cluster, this.options.settings);
      if (this.faulty.size > 0) this.faulty.delete(`${kind.id} ${uid}`);
      return record;
    } catch (error) {
      this.noteFault(`${kind.id} ${uid}`, error);
      return this.of(kind).byUid.get(uid) ?? null;
    }
  }

  private derive(dirty: DirtyKey): void {
    const slash = dirty.indexOf('/');
    let failed = false;
    for (const state of this.states.values()) {
      try {
        state.refresh(dirty.slice(0, slash), dirty.slice(slash + 1));
      } catch (error) {
        failed = true;
        this.noteFault(dirty, error);
      }
    }
    if (!failed && this.faulty.size > 0) this.faulty.delete(dirty);
  }

  private noteFault(key: string, cause: unknown): void {
    if (this.faulty.has(key)) return;
    this.faulty.add(key);
    this.options.onInternalError(new Error(`Cannot work out ${key} in ${this.cluster}.`, { cause }));
  }
}

/** Lets others run between one slice and the next. */
async function* slices<T>(groups: Iterable<Iterable<T>>, size: number): AsyncGenerator<T[]> {
  let slice: T[] = [];
  for (const group of groups) {
    for (const item of group) {
      if (slice.push(item) < size) continue;
      yield slice;
      slice = [];
      await yieldToEventLoop();
    }
  }
  yield slice;
}
