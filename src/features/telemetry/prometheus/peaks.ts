import type { Device, Node } from '../../cards/model/node.js';
import type { Vendor } from '../../cards/model/card.js';
import type { Pod } from '../../cards/model/pod.js';
import { compareText, groupBy } from '../../../base/values.js';
import { hasPluginName } from '../card-names.js';
import { hasKnownShare } from '../known-shares.js';
import type { Peak } from '../telemetry.js';
import { placedOver } from '../values.js';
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
    if (percent == null || !isHeld(node, device, holding)) return;
    const uuid = series[0]?.labels[LABEL.card] ?? device.card.uuid;
    // A holder that nothing names has been there at least as long as the node's latest.
    const heldSince =
      holding.length > 0 ? placedOver(holding, Math.min) : placedOver(withCardsOf(vendor, pods), Math.max);
    found.push({ device, uuid, peakUtilizationPercent: percent, pods: holding, heldSince });
  }

  const unmatched = new Set(devices.filter(({ card }) => card.uuid === null));
  for (const device of devices.filter(({ card }) => card.uuid !== null)) {
    const series = peaks.ofDevice(device);
    if (series.length === 0 && hasPluginName(device.card)) unmatched.add(device);
    for (const one of series) unclaimed.delete(peaks.keyOf(one));
    // The labels of a card that its exporter named have been read already, with care for namesakes.
    const isRead = device.holds !== null || device.card.identifiedBy === 'EXPORTER';
    add(device, series, isRead ? podsOn(device) : holdersOf(series));
  }

  // Each of the exporter's other cards takes one that its holder is known to have, or else a placeholder of its pool.
  for (const series of [...unclaimed.values()].sort(([a], [b]) => compareText(placeOf(a), placeOf(b)))) {
    const holding = holdersOf(series);
    const pools = holding.flatMap(({ charges }) => charges.map(({ pool }) => pool));
    const placeholders = [...unmatched].filter(({ card }) => card.uuid === null);
    const device =
      [...unmatched].find((one) => podsOn(one).some((pod) => holding.includes(pod))) ??
      placeholders.find(({ card, empty }) => pools.includes(card.pool) && !empty) ??
      placeholders.find(({ empty }) => empty === (holding.length === 0)) ??
      placeholders[0];
    if (!device) continue;
    unmatched.delete(device);
    add(device, series, holding);
  }
  return found;
}

function withCardsOf(vendor: Vendor, pods: readonly Pod[]): Pod[] {
  return pods.filter(({ allocations }) => allocations.some((allocation) => allocation.vendor === vendor));
}

function podsOn({ holds }: Device): Pod[] {
  return [...new Set(holds?.map(({ pod }) => pod))];
}

/** What a counted card is `allocated` may only have been dealt to it. */
function isHeld(node: Node, device: Device, holding: readonly Pod[]): boolean {
  if (holding.length > 0) return true;
  return hasKnownShare(device, node) ? device.allocated?.slots !== 0 : isTaken(node, device);
}

/** A label can name the exporter's own pod, or one that has ended. Only a pod that has cards on the node counts. */
function holderFinder(
  node: Node,
  vendor: Vendor,
  holders: CardIndex,
  pods: readonly Pod[],
): (card: readonly Series[]) => Pod[] {
  const byCard = groupBy(holders.ofNode(node), (series) => holders.keyOf(series));
  const withCards = withCardsOf(vendor, pods);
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
