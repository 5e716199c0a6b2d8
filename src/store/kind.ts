import { resourceOf, type Resource } from '../kube/cluster-api.js';
import type { RawObject } from '../kube/objects.js';
import { unreadListsOf, type Shape } from './shape.js';

/** What is kept of one object. It is plain data, and never changed. */
export interface StoredRecord {
  readonly uid: string;
  readonly name: string;
  readonly namespace?: string;
  /** What is wrong with the object. Those of an optional kind are listed in `Cluster.problems`. */
  readonly problems?: readonly string[];
}

/** Something to derive again, as its scope and its key, such as `node/oak`. */
export type DirtyKey = `${string}/${string}`;

/** A kind that a cluster is served without. When it fails, only its feature is stale. */
export interface OptionalNeed {
  /** As users see it in `staleFeatures`. */
  readonly feature: string;
  /** A sentence on what answers lack while the kind has not been read. */
  readonly without: string;
  /** The feature's other kinds would mislead without it, so a snapshot that cannot have it has none of them. */
  readonly essential?: boolean;
}

/** All that the store, discovery and snapshots need to know of a Kubernetes kind. */
export interface KindDeclaration<Raw extends RawObject, Kept extends StoredRecord, Index extends string> {
  /** Empty for the core group. */
  readonly group: string;
  readonly kind: string;
  readonly plural: string;
  /** Best first. `project` must read all of them. */
  readonly versions: readonly [string, ...string[]];
  readonly namespaced: boolean;
  readonly need: 'required' | OptionalNeed;
  /** Its names tell of tenants although it has no namespace, so only those who see all pods are shown its problems. */
  readonly namesTenants?: boolean;
  /** The right by which callers see what is made from its records, if that is not the right to list them. */
  readonly seenWith?: Resource;
  /** The fields that `project` reads. A snapshot keeps only these. */
  readonly shape: Shape;
  /** Null for an object of no interest. `settings` are those that the fleet was started with. */
  project(raw: Raw, cluster: string, settings: object): Kept | null;
  /** For each index, the keys under which a record is found. */
  readonly indexes?: Readonly<Record<Index, (record: Kept) => readonly string[]>>;
  /** What must be derived again when this record comes or goes. A change touches what either version does. */
  touches?(record: Kept, tables: Tables): Iterable<DirtyKey>;
  /** What must be derived again when the table's `status` changes. */
  touchesAll?(tables: Tables): Iterable<DirtyKey>;
  /** About how many changes subscribers hear of when this record changes. A relist with too many is one reset. */
  weightOf?(record: Kept, tables: Tables): number;
  /** A relist writes the records of one group together, so that what they all touch is derived once. */
  groupOf?(record: Kept): unknown;
}

/** As a `Resource`, it is the kind at its best version. */
export type WatchedKind<
  Raw extends RawObject = RawObject,
  Kept extends StoredRecord = StoredRecord,
  Index extends string = never,
> = KindDeclaration<Raw, Kept, Index> & Resource;

export function watchedKind<Raw extends RawObject, Kept extends StoredRecord, Index extends string = never>(
  declaration: KindDeclaration<Raw, Kept, Index>,
): WatchedKind<Raw, Kept, Index> {
  const resource = resourceOf({ ...declaration, version: declaration.versions[0] });
  return { ...declaration, ...resource, unreadLists: unreadListsOf(declaration.shape) };
}

/** One cluster's records of one kind. */
export interface Table<Kept extends StoredRecord = StoredRecord, Index extends string = never> {
  /** `absent` when the server has no such kind. While it is forbidden or unlisted it is `unread`, and is not to be used. */
  readonly status: 'absent' | 'unread' | 'read';
  readonly byUid: ReadonlyMap<string, Kept>;
  /** The UIDs by namespace, which is empty for a kind without any, and then by name. */
  readonly byNamespace: ReadonlyMap<string, ReadonlyMap<string, string>>;
  /** The records that have problems. */
  readonly troubled: ReadonlySet<Kept>;
  /** Rises with each write, so that a reader can tell when what it worked out is old. */
  readonly writes: number;
  /** Rises when a namespace gets its first record or loses its last. */
  readonly namespaceChanges: number;
  named(name: string, namespace?: string): Kept | undefined;
  by(index: Index, key: string): ReadonlySet<Kept>;
  keysOf(index: Index): Iterable<string>;
}

export interface Tables {
  of<Raw extends RawObject, Kept extends StoredRecord, Index extends string>(
    kind: WatchedKind<Raw, Kept, Index>,
  ): Table<Kept, Index>;
  /** The source may not list nodes, so their table is empty although they exist. Known by the time that it is `read`. */
  readonly hidesNodes?: boolean;
}
