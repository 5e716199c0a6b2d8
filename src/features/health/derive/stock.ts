import { groupBy } from '../../../base/values.js';
import type { Vendor } from '../../cards/model/card.js';
import type { Device, Node } from '../../cards/model/node.js';
import type { Signal } from '../model.js';

/** One vendor's cards on a node, and how many of them its counts show to be out without saying which. */
export interface Stock {
  readonly vendor: Vendor;
  readonly devices: readonly Device[];
  readonly missing: number;
  readonly unhealthy: number;
  /** No card is offered, as when the driver or the device plugin has stopped. */
  readonly isDown: boolean;
  /** The counts, in the kubelet's units. */
  readonly signals: readonly Signal[];
}

/** NVIDIA's comes first, since monitors that name no vendor mean it. */
export function stocksOf(node: Node): Stock[] {
  const byVendor = new Map<Vendor, readonly Device[]>(groupBy(node.devices, ({ card }) => card.vendor));
  // Labels can say that a node has cards, and not how many.
  for (const { vendor, labelled } of node.hardware.pools)
    if (labelled && !byVendor.has(vendor)) byVendor.set(vendor, []);
  return [...byVendor]
    .map(([vendor, devices]) => stockOf(node, vendor, devices))
    .sort((a, b) => Number(b.vendor === 'NVIDIA') - Number(a.vendor === 'NVIDIA'));
}

function stockOf({ hardware }: Node, vendor: Vendor, devices: readonly Device[]): Stock {
  const pools = hardware.pools.filter((pool) => pool.vendor === vendor);
  const missing = devices.length === 0 ? 1 : devices.filter(({ card }) => card.missing).length;
  const unhealthy = pools.reduce((sum, { failedCards, missingCards }) => sum + failedCards - missingCards, 0);
  const flagged = devices.filter(
    ({ card }) => card.healthy === false && card.pool === undefined && card.allocator !== 'DRA',
  ).length;

  const signals: Signal[] = pools
    .flatMap(({ units }) => units)
    .filter(({ capacity, allocatable }) => allocatable < capacity)
    .map(({ resource, capacity, allocatable }) => ({
      source: 'allocatable',
      message: `${resource} has a capacity of ${capacity}, of which ${allocatable} can be allocated.`,
      since: null,
    }));
  if (missing > 0) {
    const message =
      missing < devices.length
        ? `Its labels count ${devices.length} cards, and it has the capacity of ${devices.length - missing}.`
        : 'Its labels or its pods show that it has cards, and it has the capacity of none.';
    signals.push({ source: 'capacity', message, since: null });
  }
  return { vendor, devices, missing, unhealthy, isDown: missing + unhealthy + flagged >= devices.length, signals };
}

/** The same cards, when their absence is accounted for. */
export function excused(stock: Stock): Stock {
  return { ...stock, missing: 0, unhealthy: 0, isDown: false, signals: [] };
}
