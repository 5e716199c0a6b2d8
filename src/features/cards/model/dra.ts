import type { Card, Vendor } from './card.js';
import type { Projected } from './projected.js';

/** One device of a ResourceSlice: a card, a slice of one, or a card offered a second time for passthrough. */
export interface DraDevice {
  readonly name: string;
  readonly nodeName: string;
  readonly role: 'card' | 'slice' | 'passthrough';
  /** The card's UUID, also for a slice. */
  readonly uuid: string | null;
  /** The card's address, also for a slice. */
  readonly pciAddress: string | null;
  /** Devices that draw on one set of counters are ways to cut up the same card, and overlap. */
  readonly counterSet: string | null;
  readonly model: string | null;
  readonly driverVersion: string | null;
  readonly profile: string | null;
  readonly memoryMiB: number | null;
  /** The part of the card's compute that it is. */
  readonly corePercent: number | null;
  /** Several claims can each consume a part. */
  readonly shared: boolean;
  /** The capacity of its consumable `cores`. */
  readonly cores: number | null;
  /** The keys of the taints that bar new claims. */
  readonly taints: readonly string[];
  /** Absent when there are none, so that it then takes no memory. */
  readonly faults?: readonly DeviceFault[];
}

/** A taint by which a driver says that its device is unwell. */
export interface DeviceFault {
  readonly key: string;
  readonly value: string | null;
  /** It keeps new claims off. */
  readonly bars: boolean;
  readonly since: number | null;
}

/** All that is kept of a ResourceSlice. One of a driver that has no cards keeps no devices. */
export interface SliceRecord extends Projected {
  readonly driver: string;
  readonly pool: string;
  readonly vendor: Vendor | null;
  readonly generation: number;
  /** How many slices make up this generation of the pool. */
  readonly sliceCount: number;
  readonly devices: readonly DraDevice[];
  /** The memory of the card behind each set of counters. */
  readonly counterSets: readonly { readonly name: string; readonly memoryMiB: number }[];
}

/** One device that a claim was given. */
export interface ClaimResult {
  /** The request's name, without any subrequest. */
  readonly request: string;
  readonly driver: string;
  readonly pool: string;
  readonly device: string;
  /** Of a shared device, what it consumes. Null is all of it. */
  readonly memoryMiB: number | null;
  readonly cores: number | null;
}

/** One request of a claim for a vendor's cards. */
export interface ClaimAsk {
  readonly vendor: Vendor;
  /** The number of whole cards. Null when it asks for slices, shares or all that there are. */
  readonly cards: number | null;
  /** How many devices of whatever kind, and at least one for all that there are. None for monitoring. */
  readonly devices: number;
}

/** All that is kept of a ResourceClaim. */
export interface ClaimRecord extends Projected {
  readonly namespace: string;
  /** The vendors whose cards it asks for or has. */
  readonly vendors: readonly Vendor[];
  readonly asks: readonly ClaimAsk[];
  /** Names what it requires beyond `asks`. */
  readonly unchecked: readonly string[];
  /** The cards that it was given, without those given for monitoring. */
  readonly results: readonly ClaimResult[];
  /** The names of the pods that may use it. Null when it does not list pods. */
  readonly reservedFor: readonly string[] | null;
}

/** All that is kept of a DeviceTaintRule. A part of the selector that is null matches every device. */
export interface TaintRuleRecord extends Projected {
  /** Null when the rule bars no device. */
  readonly taint: string | null;
  readonly driver: string | null;
  readonly pool: string | null;
  readonly device: string | null;
  /** Of a rule that gpugraph made: the key of the card that it was made for, and the reason that was given. */
  readonly cordon?: { readonly card: string | null; readonly reason: string | null };
}

/** The cards that a DeviceClass selects. */
export interface ClassOffer {
  readonly vendor: Vendor;
  /** False for slices and partitions. */
  readonly whole: boolean;
  /** Its selectors test more than the driver and the type of device, so it may select only some of those cards. */
  readonly narrowed: boolean;
}

/** All that is kept of a DeviceClass. */
export interface ClassRecord extends Projected {
  readonly createdAt: number | null;
  readonly extendedResourceName: string | null;
  /** Null when its devices are not cards. */
  readonly offer: ClassOffer | null;
}

/** What a claim's result leads to. `card` is undefined where another allocator describes the node, without it. */
export interface ClaimTarget {
  readonly vendor: Vendor;
  readonly driver: string;
  readonly pool: string;
  readonly device: DraDevice;
  readonly card: Card | undefined;
  /** One over the slices on its card, when that is cut evenly. */
  readonly part: number | null;
}

export function poolKey({ driver, pool }: Pick<ClaimResult, 'driver' | 'pool'>): string {
  return `${driver}/${pool}`;
}

export function appliesToPool(rule: TaintRuleRecord, { driver, pool }: Pick<SliceRecord, 'driver' | 'pool'>): boolean {
  return (rule.driver ?? driver) === driver && (rule.pool ?? pool) === pool;
}

/** Whether a rule bars new claims from a device of a pool that it applies to. */
export function barsDevice(rule: TaintRuleRecord, { name }: DraDevice): boolean {
  return rule.taint !== null && (rule.device ?? name) === name;
}

export function targetKey(result: Pick<ClaimResult, 'driver' | 'pool' | 'device'>): string {
  return `${poolKey(result)}/${result.device}`;
}
