import type { Device, Node } from '../../cards/model/node.js';
import type { Vendor } from '../../cards/model/card.js';
import { hostNameOf, type Allocation, type Hold, type Pod } from '../../cards/model/pod.js';
import { inSlices } from '../../../base/slices.js';
import { groupBy } from '../../../base/values.js';
import { hasPluginName, nameOf } from '../card-names.js';
import { hasKnownShare } from '../known-shares.js';
import type {
  CardIdentity,
  CardScope,
  Grid,
  HoldPeak,
  Measure,
  Peak,
  Sensors,
  Subject,
  Total,
  Values,
} from '../telemetry.js';
import { overCards, whileHeld } from '../values.js';
import type { Series } from './answers.js';
import { CardIndex, selectionOf } from './card-index.js';
import type { SeriesSource } from './client.js';
import { EXPORTERS } from './exporters.js';
import { HolderIndex, type Whereabouts } from './holder-index.js';
import { isWholeCard, peakOfHold } from './hold-peaks.js';
import { Identities } from './identities.js';
import { peaksOn } from './peaks.js';
import { LABEL, MAX_NAMES_IN_SELECTORS, sources, VendorQueries, type Selection } from './queries.js';
import { operatorsFor, recordedTotal } from './recorded-totals.js';
import { queryTotal } from './totals.js';

export interface SensorOptions extends SeriesSource {
  /** Another cluster's series pass the matchers too. */
  readonly shared: boolean;
}

type Answer = readonly Series[];

/** A few milliseconds. */
const HOLDS_PER_SLICE = 5_000;

/**
 * The present is always asked for the whole cluster, so that every request and subscriber shares a few cached queries.
 * The past is asked for the cards in hand.
 */
export class PrometheusSensors implements Sensors {
  private readonly vendors: readonly VendorQueries[];
  private readonly identities: Identities;
  /** An answer is indexed once, however many requests share it. */
  private readonly cardIndexes = new WeakMap<Answer, CardIndex>();
  private readonly holderIndexes = new WeakMap<Answer, HolderIndex>();

  constructor(private readonly options: SensorOptions) {
    this.vendors = EXPORTERS.map((exporters) => new VendorQueries(exporters, options.matchers));
    this.identities = new Identities(options.client, this.vendors, options.clock);
  }

  get identifying(): Promise<void> | null {
    return this.identities.first;
  }

  identityOf(device: Device): CardIdentity {
    return this.identities.of(device);
  }

  async read(subjects: readonly Subject[], measure: Measure, grid: Grid | null): Promise<(Values | null)[]> {
    const holds = subjects.filter((subject) => 'allocation' in subject);
    const places = subjects.filter((subject): subject is Device | Node => !('allocation' in subject));
    const [ofPlace, ofHold] = await Promise.all([
      this.readCards(places, measure, grid),
      this.readHolds(holds, measure, grid),
    ]);
    return subjects.map((subject) => ('allocation' in subject ? ofHold(subject) : ofPlace(subject)));
  }

  async totals(scope: CardScope, measure: Measure, grid: Grid): Promise<Total[]> {
    // Without a selection, cards that have left the cluster count for as long as they were there.
    const isAll = scope.everyNode && scope.isOfKind === null && !this.options.shared;
    const totals = this.vendors.map(async (queries) => {
      const devices = scope.devices.filter(({ card }) => card.vendor === queries.vendor);
      if (isAll ? scope.vendors?.includes(queries.vendor) === false : devices.length === 0) return [];
      const cards = queries.eachOnce(measure, isAll ? null : this.exactly(devices, queries));
      if (cards === null) return [];
      const query = {
        raw: sources(operatorsFor(measure).map((operator) => `${operator}(${cards})`)),
        recorded: isAll ? recordedTotal(queries.vendor, measure, this.options.matchers) : null,
      };
      const answer = await queryTotal(this.options.client, query, grid, devices.length);
      const [sums, counts] = ['0', '1'].map((part) => answer.find(({ labels }) => labels[LABEL.source] === part));
      return sums ? [{ sums: sums.values, counts: counts?.values ?? [] }] : [];
    });
    return (await Promise.all(totals)).flat();
  }

  async peaks(nodes: readonly Node[], windowSeconds: number): Promise<Peak[]> {
    const found = this.vendors.map(async (queries) => {
      const { vendor } = queries;
      const hosts = nodes.filter((node) => cardsOf(node, vendor).length > 0);
      if (hosts.length === 0) return [];
      const holdersUnknown = hosts.some((node) =>
        cardsOf(node, vendor).some(({ holds, card }) => holds === null || hasPluginName(card)),
      );
      const [peaks, holders] = await Promise.all([
        this.peakIndex(queries, hosts, windowSeconds),
        holdersUnknown ? this.cardIndex(queries, queries.holders('UTILIZATION_PERCENT', null), null) : null,
      ]);
      return hosts.flatMap((node) =>
        peaksOn(node, vendor, { peaks, holders, pods: [...this.options.records.podsOn(node.record.name)] }),
      );
    });
    return (await Promise.all(found)).flat();
  }

  async holdPeaks(holds: readonly Hold[], windowSeconds: number): Promise<(hold: Hold) => HoldPeak | null> {
    const asked = this.vendors.map(async (queries) => {
      const [hosts, sharers] = [new Set<Node>(), new Set<string>()];
      let hasReplicas = false;
      await inSlices(holds, HOLDS_PER_SLICE, (hold) => {
        const { pod, allocation } = hold;
        const host = allocation.vendor === queries.vendor && this.hostOf(pod);
        if (!host) return;
        hosts.add(host);
        if (!isWholeCard(allocation, this.deviceOf(hold))) sharers.add(pod.record.name);
        hasReplicas ||= isReplica(allocation);
      });
      if (hosts.size === 0) return [];
      const ofSharers = sharers.size === 0 ? null : queries.holderPeaks(windowSeconds, [...sharers], hasReplicas);
      const [cards, answer] = await Promise.all([
        this.peakIndex(queries, [...hosts], windowSeconds),
        this.askOfWindow(ofSharers, windowSeconds),
      ]);
      const holders = remembered(this.holderIndexes, answer, () => new HolderIndex(answer, queries));
      return [[queries.vendor, { cards, holders }] as const];
    });
    const byVendor = new Map((await Promise.all(asked)).flat());
    return (hold) => {
      const [indexes, node] = [byVendor.get(hold.allocation.vendor), this.hostOf(hold.pod)];
      return indexes && node ? peakOfHold(hold, this.deviceOf(hold), node, indexes) : null;
    };
  }

  stop(): void {
    this.identities.stop();
  }

  private async readCards(
    subjects: readonly (Device | Node)[],
    measure: Measure,
    grid: Grid | null,
  ): Promise<(subject: Device | Node) => Values | null> {
    const isIn = (subject: Device | Node, vendor: Vendor): boolean =>
      cardsOf(subject, vendor).some(({ card }) => card.uuid !== null || 'devices' in subject);
    const asked = this.vendors.map(async (queries) => {
      const own = subjects.filter((subject) => isIn(subject, queries.vendor));
      if (own.length === 0) return [];
      const query = queries.cards(measure, grid && covering(own, queries.vendor));
      return [{ vendor: queries.vendor, index: await this.cardIndex(queries, query, grid) }];
    });
    const indexes = (await Promise.all(asked)).flat();
    return (subject) => {
      const cards = indexes
        .filter(({ vendor }) => isIn(subject, vendor))
        .flatMap(({ index }) =>
          index.valuesOf('devices' in subject ? index.ofNode(subject) : index.ofDevice(subject), measure),
        );
      return overCards(measure, cards);
    };
  }

  private async readHolds(
    holds: readonly Hold[],
    measure: Measure,
    grid: Grid | null,
  ): Promise<(hold: Hold) => Values | null> {
    const measured = measure === 'UTILIZATION_PERCENT' || measure === 'MEMORY_USED_MIB';
    const asked = this.vendors.map(async (queries) => {
      const own = holds.filter(({ allocation }) => allocation.vendor === queries.vendor);
      if (own.length === 0 || !measured) return [];
      const podNames = grid && own.map(({ pod }) => pod.record.name);
      const replicas = own.filter(({ allocation }) => isReplica(allocation));
      const hosts = grid ? [...new Set(replicas.flatMap(({ pod }) => this.hostOf(pod) ?? []))] : [];
      const shared = replicas.length === 0 ? undefined : grid && covering(hosts, queries.vendor);
      const answer = await this.ask(queries.holders(measure, podNames, shared), grid);
      const index = remembered(this.holderIndexes, answer, () => new HolderIndex(answer, queries));
      return [[queries.vendor, index] as const];
    });
    const wholeCards = holds.flatMap((hold) => this.cardHeldAlone(hold, grid) ?? []);
    const [indexes, ofCard] = await Promise.all([
      Promise.all(asked),
      this.readCards(wholeCards, measure, grid),
      this.identifying,
    ]);
    const byVendor = new Map(indexes.flat());
    return (hold) => {
      const locate = (allocation: Allocation): Whereabouts => this.whereabouts({ pod: hold.pod, allocation });
      const own = byVendor.get(hold.allocation.vendor)?.ofHold(hold, locate, grid);
      const card = own ? undefined : this.cardHeldAlone(hold, grid);
      const values = card && ofCard(card);
      return own ?? (values ? whileHeld(hold, values, grid) : null);
    };
  }

  private hostOf({ record }: Pod): Node | undefined {
    return this.options.records.node(hostNameOf(record) ?? '');
  }

  private deviceOf({ pod, allocation: { deviceId } }: Hold): Device | undefined {
    return deviceId === null ? undefined : this.hostOf(pod)?.devices.find(({ id }) => id === deviceId);
  }

  private whereabouts(hold: Hold): Whereabouts {
    const { vendor, deviceUuid } = hold.allocation;
    const device = this.deviceOf(hold);
    const { id, index } = nameOf(device?.card ?? { vendor, uuid: deviceUuid, index: null });
    return { device, id: (device && this.identityOf(device).uuid) ?? id, index };
  }

  /** The card, when its figures are the holder's. Whoever has only part of one may not always have been alone on it. */
  private cardHeldAlone(hold: Hold, grid: Grid | null): Device | undefined {
    const { pod, allocation } = hold;
    const [device, node] = [this.deviceOf(hold), this.hostOf(pod)];
    if (!device || !node || allocation.profile !== null) return undefined;
    const [only, ...others] = device.holds ?? [];
    if (only?.pod.record.uid !== pod.record.uid || others.length > 0 || device.allocated?.slots !== 1) return undefined;
    if (allocation.cards >= 1) return device;
    // An exporter's labels do not rule out another user, such as one whose pod has been deleted and lives on.
    return !grid && device.card.identifiedBy !== 'EXPORTER' && hasKnownShare(device, node) ? device : undefined;
  }

  /** These cards and no others. Those that are only counted can be found when all of their node's are wanted. */
  private exactly(devices: readonly Device[], { vendor, idIsUnique }: VendorQueries): Selection {
    const whole = [...groupBy(devices, ({ host }) => host.name)].filter(([name, wanted]) => {
      const node = this.options.records.node(name);
      const needsNode = !idIsUnique || wanted.some(({ card }) => nameOf(card).id === null || hasPluginName(card));
      return needsNode && node && cardsOf(node, vendor).length === wanted.length;
    });
    return selectionOf(
      devices,
      whole.map(([name]) => name),
    );
  }

  private async cardIndex(queries: VendorQueries, query: string | null, grid: Grid | null): Promise<CardIndex> {
    const answer = await this.ask(query, grid);
    return remembered(this.cardIndexes, answer, () => new CardIndex(answer, queries, this.options.records));
  }

  private async peakIndex(queries: VendorQueries, hosts: readonly Node[], windowSeconds: number): Promise<CardIndex> {
    const selection = hosts.length > MAX_NAMES_IN_SELECTORS ? null : covering(hosts, queries.vendor);
    const answer = await this.askOfWindow(queries.peaks(windowSeconds, selection), windowSeconds);
    return remembered(this.cardIndexes, answer, () => new CardIndex(answer, queries, this.options.records));
  }

  private askOfWindow(query: string | null, windowSeconds: number): Promise<Answer> {
    return query === null ? Promise.resolve([]) : this.options.client.queryWindow(query, windowSeconds);
  }

  private ask(query: string | null, grid: Grid | null): Promise<Answer> {
    return query === null ? Promise.resolve([]) : this.options.client.query(query, grid);
  }
}

/** It may be a time-sliced replica. */
function isReplica({ resource, cards }: Allocation): boolean {
  return resource !== null && cards < 1;
}

function cardsOf(subject: Device | Node, vendor: Vendor): Device[] {
  return ('devices' in subject ? subject.devices : [subject]).filter(({ card }) => card.vendor === vendor);
}

function covering(subjects: readonly (Device | Node)[], vendor: Vendor): Selection {
  return selectionOf(
    subjects.flatMap((subject) => cardsOf(subject, vendor)),
    subjects.flatMap((subject) => ('devices' in subject ? subject.record.name : [])),
  );
}

function remembered<Index>(indexes: WeakMap<Answer, Index>, answer: Answer, make: () => Index): Index {
  const index = indexes.get(answer) ?? make();
  indexes.set(answer, index);
  return index;
}
