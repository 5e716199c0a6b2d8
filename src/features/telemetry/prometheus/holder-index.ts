import type { Device } from '../../cards/model/node.js';
import type { Allocation, Hold } from '../../cards/model/pod.js';
import { compareText, groupBy } from '../../../base/values.js';
import { hasPluginName, type CardName } from '../card-names.js';
import type { Grid, Values } from '../telemetry.js';
import { mean, merge, whileHeld } from '../values.js';
import type { Series } from './answers.js';
import { highestOf } from './card-index.js';
import type { HolderSeries } from './exporters.js';
import { LABEL, type VendorQueries } from './queries.js';

/** The card that an allocation is on, where that is known, and how its exporter would name it. */
export interface Whereabouts extends CardName {
  readonly device: Device | undefined;
}

type Locate = (allocation: Allocation) => Whereabouts;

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

  /** A container's own use of one card. `locate` is for any allocation of its pod. */
  ofHold(hold: Hold, locate: Locate, grid: Grid | null): Values | null {
    for (const { holder, series } of this.sourcesOf(hold, locate(hold.allocation).device, grid)) {
      const values = (holder.replica ? ofReplica : pick)(series, hold, locate);
      if (values) return values;
    }
    return null;
  }

  /**
   * In an answer to `holderPeaks`, the highest of a container's figures, when each of its cards and slices has one.
   * A mean, or a part for each replica, could make a busy container look idle.
   */
  peakOf(hold: Hold, device: Device | undefined): number | null {
    const own = besides(hold);
    const cards = new Set(own.map(({ deviceId, profile, key }) => (profile === null ? (deviceId ?? key) : key)));
    const complete = this.sourcesOf(hold, device, null).find(({ series }) => unitsIn(series).length >= cards.size);
    return (complete && highestOf(complete.series)?.[0]) ?? null;
  }

  /** The series that show a container's own use, from each source that has any, the best first. */
  private sourcesOf(
    hold: Hold,
    device: Device | undefined,
    grid: Grid | null,
  ): { holder: HolderSeries; series: Series[] }[] {
    const { pod, allocation } = hold;
    const name = [pod.record.namespace, pod.record.name, allocation.containerName].join('\n');
    const all = (this.byContainer.get(name) ?? [])
      .map(({ labels, values }) => ({ labels, values: whileHeld(hold, values, grid) }))
      .filter(({ values }) => values.some((value) => value !== null));
    return this.queries.holderSeries.flatMap(({ holder }, position) => {
      const series = all.filter(
        (one) =>
          one.labels[LABEL.source] === String(position) && (holder.gauges ?? isAllItsOwn(one, allocation, device)),
      );
      return series.length === 0 ? [] : { holder, series };
    });
  }
}

/** An allocation, and its container's others of the same vendor. */
function besides({ pod, allocation }: Hold): Allocation[] {
  return pod.allocations.filter(
    ({ containerName, vendor }) => containerName === allocation.containerName && vendor === allocation.vendor,
  );
}

/** Whether a series of a card, or of a slice of one, shows the use of this holder and of no other. */
function isAllItsOwn({ labels }: Series, allocation: Allocation, device: Device | undefined): boolean {
  // A time-sliced replica of a slice reserves no compute.
  if (allocation.profile !== null) return labels[LABEL.slice] !== undefined && allocation.corePercent !== null;
  return allocation.cards >= 1 && (device?.holds?.length ?? 1) === 1;
}

/** The figure is for all of a pod's replicas of one card together, so each has an equal part of it. */
function ofReplica(series: readonly Series[], hold: Hold, locate: Locate): Values | null {
  const { pod, allocation } = hold;
  const onCard = allocation.profile === null ? seriesOn(series, locate(allocation)) : [];
  if (onCard.length === 0) return pick(series, hold, locate);
  const replicas = pod.allocations.filter(({ deviceId }) => deviceId === allocation.deviceId).length;
  return highestOf(onCard)?.map((value) => value && value / replicas) ?? null;
}

/** Of a container's series, those for one of its allocations. */
function pick(series: readonly Series[], hold: Hold, locate: Locate): Values | null {
  const { allocation } = hold;
  const here = locate(allocation);
  const own = besides(hold);
  const onCard = seriesOn(series, here);
  if (onCard.length > 0) {
    const cardOf = ({ deviceId, deviceUuid }: Allocation): string | null => deviceId ?? deviceUuid;
    const alike = own.filter((other) => cardOf(other) === cardOf(allocation));
    return paired(unitsIn(onCard), alike, allocation);
  }

  const namesAnother = ({ labels }: Series): boolean =>
    (here.id !== null && LABEL.card in labels) || (here.index !== null && LABEL.index in labels);
  const couldBeAny = ({ device }: Whereabouts): boolean => !device || hasPluginName(device.card);
  if (!couldBeAny(here) && series.some(namesAnother)) return null;

  const claims = own.map((other) => ({ other, where: locate(other), claimed: seriesOn(series, locate(other)) }));
  const taken = new Set(claims.flatMap(({ claimed }) => claimed));
  const units = unitsIn(series.filter((one) => !taken.has(one)));
  const alike = claims
    .filter(({ where, claimed }) => claimed.length === 0 && couldBeAny(where) === couldBeAny(here))
    .map(({ other }) => other);
  // To pair them would put one card's figure under another's name.
  if (here.device && couldBeAny(here)) return units.length === alike.length ? merge(units, mean) : null;
  return paired(units, alike, allocation);
}

/** Allocations that nothing tells apart take the series in the order of the cards. A silent card leaves the last without. */
function paired(units: readonly Values[], alike: readonly Allocation[], { key }: Allocation): Values | null {
  return units.length > alike.length ? null : (units[alike.findIndex((other) => other.key === key)] ?? null);
}

function seriesOn(series: readonly Series[], { id, index }: CardName): Series[] {
  if (id === null && index === null) return [];
  const byId = series.filter(({ labels }) => labels[LABEL.card] === id);
  return byId.length > 0 ? byId : series.filter(({ labels }) => labels[LABEL.index] === index);
}

/** The figures of each card or slice, in order. */
function unitsIn(series: readonly Series[]): Values[] {
  const unitOf = ({ labels }: Series): string =>
    [labels[LABEL.index]?.padStart(4), labels[LABEL.card], labels[LABEL.slice]?.padStart(4)].join('\n');
  return [...groupBy(series, unitOf)].sort(([a], [b]) => compareText(a, b)).map(([, same]) => highestOf(same) ?? []);
}
