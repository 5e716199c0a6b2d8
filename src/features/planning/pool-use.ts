// What a node's pods have taken of one pool of counted cards. It is a total, so it covers pods that a caller may not see.
import { requestsOf, unitsAsked } from '../cards/derive/requested.js';
import type { Device, Node } from '../cards/model/node.js';
import type { PooledUnit, UnitPool } from '../cards/model/card.js';
import type { Pod } from '../cards/model/pod.js';
import { NONE } from '../../base/values.js';

/** A set of cards that pods take by count. */
export interface PooledSet {
  readonly pool: UnitPool;
  readonly devices: readonly Device[];
}

export interface PoolUse {
  /** How many of each of the pool's units are held, in their order. */
  readonly units: readonly number[];
  /** Cards that carry shares, though the kubelet has handed out no unit of them. */
  readonly sharedCards: number;
  /** The schedulers that have packed shares onto the pool's cards. */
  readonly schedulers: readonly string[];
}

/** Allows for the error in sums of fractions, such as sevenths or sixteenths of a card. */
export const ROUNDING = 1e-6;

/** Reads a pool's use off its node's totals, as is possible on nearly every node. Returns null when pods must be read. */
export function useInTotals(node: Node, { pool, devices }: PooledSet): PoolUse | null {
  if (pool.units.length !== 1 || devices.length < node.devices.length) return null;
  const { capacity } = node;
  const { cards, allocatable } = pool.units[0] as PooledUnit;
  const held = capacity.allocatedSlotSum;
  const addsUp =
    Math.abs(capacity.allocatedCards - held * cards) < ROUNDING &&
    (cards < 1 || capacity.emptyCards === Math.max(0, allocatable - held));
  return addsUp ? { units: [held], sharedCards: 0, schedulers: NONE } : null;
}

/** Adds up a pool's use from `pods`, which are those of its node. */
export function useByPods(pods: Iterable<Pod>, pool: UnitPool): PoolUse {
  const holders = [...pods].filter((pod) => pod.charges.length > 0 || requestsOf(pod));
  const units = pool.units.map((unit) => holders.reduce((sum, pod) => sum + unitsHeld(pod, unit), 0));
  const sharers = holders.filter(
    (pod) => pod.record.shares.length > 0 && pod.charges.some((charge) => charge.pool === pool.key),
  );
  // A reservation pod's card is among the units already.
  const reserved = new Set(holders.map(({ record }) => record.reservedMark));
  const marks = new Set<string>();
  let unmarked = 0;
  for (const { charges } of sharers.filter((pod) => pool.units.every((unit) => unitsHeld(pod, unit) === 0))) {
    for (const { cardMark, slots } of charges.filter((charge) => charge.pool === pool.key)) {
      if (cardMark === undefined) unmarked += slots;
      else if (!reserved.has(cardMark)) marks.add(cardMark);
    }
  }
  const schedulers = sharers.flatMap(({ record }) => record.shares.map(({ scheduler }) => scheduler));
  return { units, sharedCards: marks.size + unmarked, schedulers: [...new Set(schedulers)] };
}

/** A slice that is asked for in an annotation is one of the node's units all the same. */
export function unitsHeld({ record }: Pod, { resource, profile, packed }: PooledUnit): number {
  if (packed) return 0;
  const slices = record.shares.filter((share) => profile !== null && share.profile === profile);
  return unitsAsked(record.containers, resource) || slices.reduce((sum, { count }) => sum + count, 0);
}
