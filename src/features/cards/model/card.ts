export const VENDORS = [
  'NVIDIA',
  'CAMBRICON',
  'ASCEND',
  'HYGON',
  'AMD',
  'INTEL',
  'METAX',
  'ILUVATAR',
  'MTHREADS',
  'ENFLAME',
  'KUNLUN',
  'GOOGLE',
  'AWS',
  'OTHER',
] as const;

export type Vendor = (typeof VENDORS)[number];

export type Allocator = 'HAMI' | 'VOLCANO' | 'DEVICE_PLUGIN' | 'DRA';

export type IdentitySource = 'ALLOCATOR' | 'AGENT' | 'POD_STATUS' | 'EXPORTER';

/** One physical card, as its node publishes it. The schema's `Device` documents the fields. */
export interface Card {
  /** What the allocator calls the card. Unique among one vendor's cards on one node. */
  readonly key: string;
  /** What it was called before an upgrade of the allocator, and still is by pods from that time. */
  readonly formerKey?: string;
  readonly uuid: string | null;
  readonly aliasId: string | null;
  /** Set where a name was learnt from other than the allocator. */
  readonly identifiedBy?: IdentitySource;
  readonly vendor: Vendor;
  readonly allocator: Allocator;
  readonly model: string | null;
  readonly index: number | null;
  readonly numaNode: number | null;
  readonly mode: string | null;
  readonly driverVersion: string | null;
  readonly healthy: boolean | null;
  /** Its node should have it, and does not offer it. */
  readonly missing?: true;
  readonly cordoned: boolean;
  readonly cordonReason?: string;
  readonly memoryMiB: number | null;
  /** The part of its memory that lies in none of its slices, and so is never free. */
  readonly unslicedMiB?: number;
  readonly corePercent: number | null;
  readonly slots: number | null;
  /** The hardware units that make up its compute, for an allocator that grants those instead of a percentage. */
  readonly coreUnits?: number;
  /** The key of the `UnitPool` through which pods can take it without saying that they did. */
  readonly pool?: string;
  /** How pods ask for part of it, where HAMi or Volcano shares it out. */
  readonly sharing?: SharingTerms;
  /** DRA offers its slices, but not the card itself. */
  readonly slicesOnly?: true;
  /** One of those slices takes all of it, as a `7g` does. */
  readonly wholeSlice?: true;
}

/** What one unit of a device plugin's resource is: a card, a replica of one, or a slice. */
export interface Unit {
  readonly resource: string;
  /** How many units the node has. */
  readonly capacity: number;
  /** The size of a unit, in whole cards. */
  readonly cards: number;
  /** What a unit reserves. Null when that is nothing, or not known. */
  readonly memoryMiB: number | null;
  readonly corePercent: number | null;
  readonly profile: string | null;
  /** A MIG slice's parts of its card. Slices fit together while neither sum passes one, though their `cards` may. */
  readonly footprint?: { readonly compute: number; readonly memory: number };
  /** A request for the resource is no number of units. It is read as a `ShareRequest`. */
  readonly packed?: true;
}

export interface PooledUnit extends Unit {
  /** How many of the units work. */
  readonly allocatable: number;
}

/** Like cards that the API server only counts: it knows how many units each pod holds, but not on which card. */
export interface UnitPool {
  readonly key: string;
  readonly vendor: Vendor;
  readonly units: readonly PooledUnit[];
  /** Its units are several names for the same cards, so what is taken under one is gone under all. */
  readonly overlapping: boolean;
  /** Resources that the node no longer offers. They stand for no card, but a pod that was given one still holds it. */
  readonly formerUnits: readonly Unit[];
  /** What each of its cards is like. A pool has one even while its node counts no card. */
  readonly card: Card;
  /** Failed cards include the missing ones. */
  readonly failedCards: number;
  readonly missingCards: number;
  /** The node's labels say that it has such cards, though perhaps not how many. */
  readonly labelled: boolean;
  /** A card's memory, in the unit in which a scheduler shares it out. Null where the node publishes none. */
  readonly memoryUnitsPerCard: number | null;
  /** How many holders its cards can have together. Null where that has no limit. */
  readonly slots: number | null;
}

/** The resources by which a container asks an allocator for part of a card, and what it gets by default. */
export interface SharingTerms {
  /** The names for the number of cards. */
  readonly counts: readonly string[];
  /** Asking for memory or cores alone is asking for one card. */
  readonly countImplied?: true;
  readonly memory?: string;
  /** The size of a unit of `memory`. The default is 1. */
  readonly mibPerUnit?: number;
  readonly memoryPercent?: string;
  /** The sizes that memory is rounded up to. Past the last, it is the whole card. */
  readonly memorySteps?: readonly number[];
  readonly cores?: string;
  /** The units of `cores` that make a card. The default is 100. */
  readonly unitsPerCard?: number;
  /** When a container that names no cores gets all of them. Otherwise it reserves none. */
  readonly allCores?: 'always' | 'with all memory';
  /** Further resources that go with these, and are not evaluated. */
  readonly unread?: readonly string[];
  /** Names those of the allocator's rules that are not evaluated. */
  readonly unchecked?: string;
}

/** The resources that say how much of each card a container wants. */
export function shareResources({ memory, memoryPercent, cores, unread = [] }: Partial<SharingTerms>): string[] {
  return [memory, memoryPercent, cores, ...unread].filter((name) => name !== undefined);
}

export function identitySourceOf({ uuid, identifiedBy }: Card): IdentitySource | null {
  return uuid === null ? null : (identifiedBy ?? 'ALLOCATOR');
}
