import type { Device, Vendor } from '../../model/device.js';
import type { Node } from '../../model/node.js';
import type { Pod } from '../../model/pod.js';
import { compareText, groupBy } from '../../model/values.js';
import type { Peak } from '../telemetry.js';
import type { Series } from './answers.js';
import { highestOf, type CardIndex } from './card-index.js';
import { LABEL } from './queries.js';

interface Evidence {
  readonly peaks: CardIndex;
  /** The series that name a card's holders. Needed only where the inventory does not know them. */
  readonly holders: CardIndex | null;
  readonly pods: readonly Pod[];
}

/** The peaks of one vendor's held cards on a node. */
export function peaksOn(node: Node, vendor: Vendor, { peaks, holders, pods }: Evidence): Peak[] {
  const devices = node.devices.filter(({ card }) => card.vendor === vendor);
  const holdersOf = holders ? holderFinder(node, vendor, holders, pods) : () => [];
  const unclaimed = groupBy(peaks.ofNode(node), (series) => peaks.keyOf(series));
  const found: Peak[] = [];

  function add(device: Device, series: readonly Series[], holding: readonly Pod[]): void {
    const percent = highestOf(series)?.[0];
    const isHeld = device.allocated ? device.allocated.slots > 0 : holding.length > 0 || isTaken(node, device);
    if (percent == null || !isHeld) return;
    found.push({ device, uuid: series[0]?.labels[LABEL.card] ?? device.card.uuid, percent, pods: holding });
  }

  for (const device of devices.filter(({ card }) => card.uuid !== null)) {
    const series = peaks.ofDevice(device);
    for (const one of series) unclaimed.delete(peaks.keyOf(one));
    add(device, series, device.holds ? [...new Set(device.holds.map(({ pod }) => pod))] : holdersOf(series));
  }

  // Placeholders are all alike within a pool, so each of the exporter's other cards takes the next of its holder's pool.
  const placeholders = new Set(devices.filter(({ card }) => card.uuid === null));
  for (const series of [...unclaimed.values()].sort(([a], [b]) => compareText(placeOf(a), placeOf(b)))) {
    const holding = holdersOf(series);
    const pools = holding.flatMap(({ charges }) => charges.map(({ pool }) => pool));
    const device = [...placeholders].find(({ card }) => pools.includes(card.pool)) ?? [...placeholders][0];
    if (!device) break;
    placeholders.delete(device);
    add(device, series, holding);
  }
  return found;
}

/** A label can name the exporter's own pod, or one that has ended. Only a pod that has cards on the node counts. */
function holderFinder(
  node: Node,
  vendor: Vendor,
  holders: CardIndex,
  pods: readonly Pod[],
): (card: readonly Series[]) => Pod[] {
  const byCard = groupBy(holders.ofNode(node), (series) => holders.keyOf(series));
  const withCards = pods.filter(({ allocations }) => allocations.some((allocation) => allocation.vendor === vendor));
  return (card) => {
    const labelled = card.flatMap((series) => byCard.get(holders.keyOf(series)) ?? []);
    return withCards.filter(({ record }) =>
      labelled.some(({ labels }) => labels[LABEL.namespace] === record.namespace && labels[LABEL.pod] === record.name),
    );
  };
}

/** When every card of the vendor on the node is allocated, no label is needed to know that this one is. */
function isTaken({ groups }: Node, { card }: Device): boolean {
  return groups.every(({ vendor, capacity }) => vendor !== card.vendor || capacity.allocatedCards >= capacity.cards);
}

function placeOf({ labels }: Series): string {
  return `${(labels[LABEL.index] ?? '').padStart(4)}\n${labels[LABEL.card] ?? ''}`;
}
