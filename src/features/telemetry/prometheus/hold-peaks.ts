import type { Device, Node } from '../../cards/model/node.js';
import type { Allocation, Hold } from '../../cards/model/pod.js';
import { hasPluginName } from '../card-names.js';
import type { HoldPeak } from '../telemetry.js';
import { highestOf, type CardIndex } from './card-index.js';
import type { HolderIndex } from './holder-index.js';

/** The peaks of one vendor's cards, and of the containers that have less than a known card. */
interface Peaks {
  readonly cards: CardIndex;
  readonly holders: HolderIndex;
}

/** Whether the series of `device` show the use of this allocation, with or without a label for its holder. */
export function isWholeCard({ cards, profile }: Allocation, device: Device | undefined): boolean {
  return device !== undefined && !hasPluginName(device.card) && cards >= 1 && profile === null;
}

/** The holder's own figure, or else its card's, or else that of the busiest card that it could be on. */
export function peakOfHold(hold: Hold, device: Device | undefined, node: Node, peaks: Peaks): HoldPeak | null {
  const { cards, holders } = peaks;
  const isWhole = isWholeCard(hold.allocation, device);
  const own = isWhole ? null : holders.peakOf(hold, device);
  if (own !== null) return { percent: own, isOwn: true };

  const ofCard = device && highestOf(cards.ofDevice(device))?.[0];
  if (ofCard != null) return { percent: ofCard, isOwn: isWhole };
  if (device && !hasPluginName(device.card)) return null;

  const series = cards.ofNode(node);
  const count = node.devices.filter(({ card }) => card.vendor === hold.allocation.vendor).length;
  const ofNode = new Set(series.map((one) => cards.keyOf(one))).size >= count ? highestOf(series)?.[0] : null;
  return ofNode == null ? null : { percent: ofNode, isOwn: false };
}
