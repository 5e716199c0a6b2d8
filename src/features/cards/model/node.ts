import type { Capacity } from './capacity.js';
import type { Card, UnitPool, Vendor } from './card.js';
import type { ClaimTarget } from './dra.js';
import type { HostRequests, NodeRecord } from './node-record.js';
import type { Hold } from './pod.js';
import type { Share } from './share.js';

/** A card, joined with its node and the pods that hold it. */
export interface Device {
  readonly id: string;
  readonly card: Card;
  readonly host: NodeRecord;
  readonly usable: boolean | null;
  readonly empty: boolean;
  readonly allocated: Share | null;
  readonly free: Share | null;
  readonly holds: readonly Hold[] | null;
}

/** A node's cards from all of its allocators, each card once. */
export interface Hardware {
  readonly host: NodeRecord;
  readonly cards: readonly Card[];
  /** The id of each card, made once. */
  readonly cardIds: readonly string[];
  readonly pools: readonly UnitPool[];
  /** Device plugin pools that are not counted, because DRA describes the same cards. */
  readonly displacedPools: readonly UnitPool[];
  /** By `targetKey`, what each DRA device of the node is. */
  readonly claimTargets: ReadonlyMap<string, ClaimTarget>;
  /** The record's problems, and those of the node's DRA pools. */
  readonly problems: readonly string[];
}

export interface CardKind {
  readonly vendor: Vendor;
  readonly model: string | null;
  readonly family: string | null;
}

/** A node's cards of one vendor and model: the finest grain at which totals are filtered and grouped. */
export interface CardGroup extends CardKind {
  readonly capacity: Capacity;
}

/** A node, joined with its pods. */
export interface Node {
  readonly id: string;
  readonly record: NodeRecord;
  readonly hardware: Hardware;
  readonly requested: HostRequests;
  readonly devices: readonly Device[];
  readonly groups: readonly CardGroup[];
  readonly capacity: Capacity;
  /** The hardware's problems, and those that only show against its pods, its agent or its exporter. */
  readonly problems: readonly string[];
}

export function isInService({ ready, schedulable }: NodeRecord): boolean {
  return ready && schedulable;
}
