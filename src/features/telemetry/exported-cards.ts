// Turns what an exporter says of one node into its cards. It knows nothing of Prometheus.
import type { Device, Node } from '../cards/model/node.js';
import type { Vendor } from '../cards/model/card.js';
import type { ExportedCard, ExportedHolder } from '../cards/model/exported-card.js';
import { isFinished, type Pod } from '../cards/model/pod.js';
import type { CardError } from '../health/card-error.js';
import { compact, compareText, groupBy, NONE } from '../../base/values.js';
import { faultyCards } from './faulty-cards.js';
import type { ClusterRecords } from './telemetry.js';

/** The last sample of one series of a card. A card has a series for each slice, each holder and each job that scrapes it. */
export interface CardSample {
  readonly uuid: string;
  readonly index: number | null;
  readonly alias: string | undefined;
  readonly slice: string | undefined;
  readonly profile: string | undefined;
  readonly replica: string | undefined;
  readonly namespace: string | undefined;
  readonly pod: string | undefined;
  readonly podUid: string | undefined;
  readonly container: string | undefined;
  /** When the sample was taken. */
  readonly at: number;
}

export interface NodeReading {
  readonly vendor: Vendor;
  /** The present samples, of which there is at least one. */
  readonly samples: readonly CardSample[];
  /** The last samples of cards whose series have stopped. */
  readonly stopped: readonly CardSample[];
  /** The errors of the node's cards, old ones too. */
  readonly errors: readonly CardError[];
}

/** An `ExportedCard`, with what the next reading needs to know of this one. */
export interface KnownCard extends ExportedCard {
  readonly silent: boolean;
  readonly holders: readonly KnownHolder[];
}

interface KnownHolder extends ExportedHolder {
  readonly namespace: string;
  readonly pod: string;
  /** Tells a container's slices or replicas of one card apart. */
  readonly unit: string;
}

/** One scrape stamps all of a node's cards alike. A store without staleness markers goes on showing a card that stopped. */
const SILENT_AFTER_MS = 90_000;
/** An exporter may look its pods up only this often, and so label a new sample with a pod that has gone. */
const LABELS_LAG_MS = 30_000;

/** The node's cards of one vendor that are only counted, with or without a name. */
export function countedCards({ devices }: Node, vendor: Vendor): Device[] {
  return devices.filter(({ card }) => card.vendor === vendor && card.pool !== undefined);
}

/** A node's cards of one vendor, in order of UUID. `earlier` is the result for the reading before. */
export function exportedCardsOf(
  node: Node,
  { vendor, samples, stopped, errors }: NodeReading,
  earlier: readonly KnownCard[],
  records: Pick<ClusterRecords, 'podNamed'>,
): readonly KnownCard[] {
  const latest = latestOf(samples).at;
  const faulty = faultyCards(node, vendor, errors);
  const seen = [...groupBy(samples.concat(stopped), ({ uuid }) => uuid)].map(([uuid, own]): KnownCard => {
    const before = earlier.find((card) => card.uuid === uuid);
    const { at, index, alias } = latestOf(own);
    const silent = latest - at > SILENT_AFTER_MS || stopped.includes(own[0]);
    return {
      vendor,
      uuid,
      aliases: alias === undefined ? (before?.aliases ?? NONE) : [alias],
      index,
      sliced: isSliced(own, at, node, vendor),
      suspect: silent || faulty.includes(uuid),
      silent,
      holders: holdersIn(own, node, before, records),
    };
  });

  const live = seen.filter(({ silent }) => !silent);
  const gone = earlier.filter(({ uuid }) => !seen.some((card) => card.uuid === uuid));
  const silent = [...seen.filter((card) => card.silent), ...gone].map((card) => silenced(card, live));
  // With no room for them in the node's count, they were replaced or taken out.
  const cards = live.length + silent.length <= countedCards(node, vendor).length ? [...live, ...silent] : live;
  const held = cards.map((card) => withEarlierHolders(card, cards, earlier, records));
  return compact(withAliasesByHolder(held, node, vendor).sort((a, b) => compareText(a.uuid, b.uuid)));
}

function latestOf(samples: readonly CardSample[]): CardSample {
  return samples.reduce((latest, one) => (one.at > latest.at ? one : latest));
}

function isSliced(samples: readonly CardSample[], at: number, { hardware }: Node, vendor: Vendor): boolean {
  if (samples.some((one) => one.at === at && one.profile !== undefined)) return true;
  // AMD's partitions have no profile among their labels, and a whole card is partition 0.
  return (
    samples.some(({ slice }) => slice !== samples[0]?.slice) &&
    hardware.pools.some((pool) => pool.vendor === vendor && pool.units.some(({ profile }) => profile !== null))
  );
}

/** A restarted exporter numbers the cards that are left anew. */
function silenced(card: KnownCard, live: readonly KnownCard[]): KnownCard {
  return {
    ...card,
    aliases: card.aliases.filter((alias) => !live.some(({ aliases }) => aliases.includes(alias))),
    index: live.some(({ index }) => index === card.index) ? null : card.index,
    suspect: true,
    silent: true,
  };
}

function holdersIn(
  samples: readonly CardSample[],
  node: Node,
  before: KnownCard | undefined,
  records: Pick<ClusterRecords, 'podNamed'>,
): readonly KnownHolder[] {
  const holders: KnownHolder[] = [];
  for (const sample of samples) {
    const holder = holderOf(sample, node, before, records);
    if (holder && !holders.some((other) => compareHolders(other, holder) === 0)) holders.push(holder);
  }
  return compact(holders.sort(compareHolders));
}

/** A label can name the exporter's own pod, one that has gone, or one whose name another pod has since taken. */
function holderOf(
  sample: CardSample,
  node: Node,
  before: KnownCard | undefined,
  records: Pick<ClusterRecords, 'podNamed'>,
): KnownHolder | undefined {
  const { namespace, pod: name } = sample;
  if (namespace === undefined || name === undefined) return undefined;
  const pod = records.podNamed(namespace, name);
  const known = before?.holders.find((holder) => holder.pod === name && holder.namespace === namespace);
  const namesake = known?.podUid === pod?.record.uid ? undefined : known;
  if (pod?.record.nodeName !== node.record.name || !wasThere(pod, sample, namesake !== undefined)) return namesake;

  const counted = pod.allocations.filter(({ resource }) => resource !== null);
  const isOnlyOne = counted.every(({ containerName }) => containerName === counted[0]?.containerName);
  const own = counted.filter(({ containerName }) => containerName === sample.container);
  // A scrape can overwrite the label with the exporter's own container.
  const isOverwritten = isOnlyOne && !pod.record.containers.some((container) => container.name === sample.container);
  const rows = isOverwritten ? counted : own;
  // DCGM rounds a slice's memory in its own way: it calls a 1g.10gb of an H100 1g.11gb.
  const row =
    rows.find(({ profile }) => profile === (sample.profile ?? null)) ??
    rows.find(({ profile }) => profile?.split('.')[0] === sample.profile?.split('.')[0]) ??
    (sample.profile === undefined && sample.slice !== undefined ? rows[0] : undefined);
  if (row?.containerName == null) return undefined;
  const { uid: podUid, namespace: podNamespace, name: podName } = pod.record;
  const unit = (sample.slice ?? '') + (sample.replica === undefined ? '' : `/${sample.replica}`);
  return { podUid, container: row.containerName, profile: row.profile, namespace: podNamespace, pod: podName, unit };
}

function wasThere({ record }: Pod, { podUid, at }: CardSample, hadNamesake: boolean): boolean {
  if (podUid !== undefined) return podUid === record.uid || podUid === record.mirrorOf;
  return at >= (record.scheduledAt ?? record.createdAt ?? -Infinity) + (hadNamesake ? LABELS_LAG_MS : 0);
}

function compareHolders(a: KnownHolder, b: KnownHolder): number {
  return compareText(a.podUid, b.podUid) || compareText(a.container, b.container) || compareText(a.unit, b.unit);
}

/**
 * A container keeps its cards for life, so one that no series names this time is still where it was. An exporter leaves
 * out every holder when the kubelet is slow, and by default names only one of a shared card's.
 */
function withEarlierHolders(
  card: KnownCard,
  cards: readonly KnownCard[],
  earlier: readonly KnownCard[],
  records: Pick<ClusterRecords, 'podNamed'>,
): KnownCard {
  const kept = earlier
    .find(({ uuid }) => uuid === card.uuid)
    ?.holders.filter((holder) => {
      if (holds(card, holder) || cards.some((other) => holds(other, holder))) return false;
      const record = records.podNamed(holder.namespace, holder.pod)?.record;
      return record?.uid === holder.podUid && !isFinished(record);
    });
  return kept?.length ? { ...card, holders: [...card.holders, ...kept].sort(compareHolders) } : card;
}

function holds({ holders }: KnownCard, { podUid, container }: Pick<ExportedHolder, 'podUid' | 'container'>): boolean {
  return holders.some((holder) => holder.podUid === podUid && holder.container === container);
}

/**
 * A plugin may call a card what no label does, as AMD's does with its PCI address. Where a container has just one such
 * card, and just one of the exporter's cards is left for it, the two are the same.
 */
function withAliasesByHolder(cards: readonly KnownCard[], node: Node, vendor: Vendor): KnownCard[] {
  const devices = countedCards(node, vendor).filter(({ card }) => card.uuid !== null);
  const isCalled = ({ uuid, aliases }: KnownCard, { card }: Device): boolean =>
    uuid === card.key || aliases.includes(card.key);
  const strangers = devices.filter(
    (device) => device.card.identifiedBy !== 'EXPORTER' && !cards.some((card) => isCalled(card, device)),
  );
  if (strangers.length === 0) return [...cards];

  const unmatched = cards.filter((card) => card.aliases.length === 0 && !card.sliced);
  return cards.map((card) => {
    for (const holder of unmatched.includes(card) ? card.holders : NONE) {
      const [stranger, ...others] = strangers.filter((device) =>
        device.holds?.some(
          ({ pod, allocation }) => pod.record.uid === holder.podUid && allocation.containerName === holder.container,
        ),
      );
      if (stranger && others.length === 0 && unmatched.filter((other) => holds(other, holder)).length === 1)
        return { ...card, aliases: [stranger.card.key] };
    }
    return card;
  });
}
