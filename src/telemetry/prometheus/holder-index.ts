import type { Device } from '../../model/device.js';
import type { Allocation, Hold } from '../../model/pod.js';
import { compareText, groupBy } from '../../model/values.js';
import { nameOf, type CardName } from '../card-names.js';
import type { Grid, Values } from '../telemetry.js';
import { whileHeld } from '../values.js';
import type { Series } from './answers.js';
import { highestOf } from './card-index.js';
import { LABEL, type VendorQueries } from './queries.js';

/** Finds the series of containers in an answer to `VendorQueries.holders`. */
export class HolderIndex {
  private readonly byContainer: ReadonlyMap<string, Series[]>;

  constructor(
    series: readonly Series[],
    private readonly queries: VendorQueries,
  ) {
    this.byContainer = groupBy(series, ({ labels }) =>
      [labels[LABEL.namespace], labels[LABEL.pod], labels[LABEL.container]].join('\n'),
    );
  }

  /** A container's own use of one card. `device` is that card, and `hardwareId` an id that only exporters know it by. */
  ofHold(hold: Hold, device: Device | undefined, hardwareId: string | null, grid: Grid | null): Values | null {
    const { pod, allocation } = hold;
    const { id, index } = nameOf(
      device?.card ?? { vendor: allocation.vendor, uuid: allocation.deviceUuid, index: null },
    );
    const name = [pod.record.namespace, pod.record.name, allocation.containerName].join('\n');
    const series = (this.byContainer.get(name) ?? [])
      .map(({ labels, values }) => ({ labels, values: whileHeld(hold, values, grid) }))
      .filter(({ values }) => values.some((value) => value !== null));

    for (const [position, { holder }] of this.queries.holderSeries.entries()) {
      const candidates = series.filter(
        (one) =>
          one.labels[LABEL.source] === String(position) && (holder.gauges ?? isAllItsOwn(one, allocation, device)),
      );
      const values = candidates.length > 0 && pick(candidates, hold, { id: hardwareId ?? id, index });
      if (values) return values;
    }
    return null;
  }
}

/** Whether a series of a card, or of a slice of one, shows the use of this holder and of no other. */
function isAllItsOwn({ labels }: Series, allocation: Allocation, device: Device | undefined): boolean {
  // A time-sliced replica of a slice reserves no compute.
  if (allocation.profile !== null) return labels[LABEL.slice] !== undefined && allocation.corePercent !== null;
  return allocation.cards >= 1 && (device?.holds?.length ?? 1) === 1;
}

/**
 * Of a container's series, those for one of its allocations. Allocations that nothing tells apart are paired with the
 * series in the order of the cards, provided that there are as many of each.
 */
function pick(series: readonly Series[], { pod, allocation }: Hold, { id, index }: CardName): Values | null {
  const byId = series.filter(({ labels }) => labels[LABEL.card] === id);
  const onCard = byId.length > 0 ? byId : series.filter(({ labels }) => labels[LABEL.index] === index);
  const isKnown = onCard.length > 0;
  const namesAnother = ({ labels }: Series): boolean =>
    (id !== null && LABEL.card in labels) || (index !== null && LABEL.index in labels);
  if (!isKnown && allocation.deviceId !== null && series.some(namesAnother)) return null;

  const isAlike = ({ containerName, vendor, deviceUuid }: Allocation): boolean =>
    containerName === allocation.containerName &&
    vendor === allocation.vendor &&
    (!isKnown || deviceUuid === allocation.deviceUuid);
  const alike = pod.allocations.filter(isAlike);
  const units = [...groupBy(isKnown ? onCard : series, unitOf)].sort(([a], [b]) => compareText(a, b));
  const unit = units[alike.findIndex(({ key }) => key === allocation.key)];
  return unit && units.length === alike.length ? highestOf(unit[1]) : null;
}

function unitOf({ labels }: Series): string {
  return [labels[LABEL.index]?.padStart(4), labels[LABEL.card], labels[LABEL.slice]?.padStart(4)].join('\n');
}
