import { KNOWN_WARNINGS } from '../../base/known-warnings.js';
import { PODS } from '../../kube/cluster-api.js';
import { DEVICE } from '../cards/entities/device.js';
import { POD } from '../cards/entities/pod.js';
import DataLoader from 'dataloader';
import { whenSettled, type Caller } from '../../query/caller.js';
import type {
  CapacityFilter,
  DeviceFilter,
  DeviceMetric,
  MetricRange,
  MetricSample,
  PastHolder,
} from '../generated/schema.js';
import { groupMatcher } from '../cards/filters.js';
import { Refusal } from '../../base/refusal.js';
import type { CardView } from '../cards/view.js';
import { COSTS, type Budget } from '../../query/budget.js';
import type { Device, Node } from '../cards/model/node.js';
import type { Hold } from '../cards/model/pod.js';
import { compareText, groupBy } from '../../base/values.js';
import { mayBeAlias } from './card-names.js';
import { measuredOf, TelemetryFailure, type CardIdentity, type ClusterTelemetry, type Grid } from './telemetry.js';
import type { Account, HoldPeak, Measure, Peak, Subject, Telemetry, Values, Warn } from './telemetry.js';
import { clusterOf, instantsOf, merge, overTotals, sum, whileHeld } from './values.js';
import { cardHoursOf, type BillQuestion } from './bill/card-hours.js';
import type { CardHoursRow } from './bill/rows.js';
import { pastHoldersOf, type PastQuestion, type PastReading } from './past/holders.js';
import { checkIdleness, gridOf, type Idleness } from './ranges.js';

/** A usage's fields are read one by one, so that only the metrics that are selected are asked for. */
export type DeviceUsage = Device | Node;
export type AllocationUsage = Hold | { readonly holds: readonly Hold[] };

/** Each namespace can take one access review. */
const MAX_PAST_NAMESPACES = 200;

type Loader = DataLoader<Subject, Values | null>;

/** Telemetry as one operation's caller may see it. A subject that is handed in has come through the caller's view. */
export class TelemetryView {
  private loaders: Map<string, Loader> | undefined;
  /** One present for the whole operation, so that its histories line up and share their queries. */
  private now: number | undefined;
  private hasWarned = false;

  constructor(
    private readonly telemetry: Telemetry,
    private readonly view: CardView,
    private readonly budget: Budget,
    readonly warn: Warn,
  ) {}

  covers(subject: Subject): boolean {
    return this.telemetry.clusters.has(clusterOf(subject));
  }

  /** As `covers`, for a field that is null otherwise. A warning then gives the reason. */
  coversOrWarns(subject: Subject): boolean {
    if (this.covers(subject)) return true;
    this.warnOfUnmeasured();
    return false;
  }

  readsErrorsIn(cluster: string): boolean {
    const source = this.telemetry.clusters.get(cluster);
    return source !== undefined && (source.readsErrors?.() ?? true);
  }

  /** Never fails, and waits only in the gateway's first moment. */
  withIdentity<T>(device: Device, read: (device: Device, identity?: CardIdentity) => T): T | Promise<T> {
    const sensors = this.telemetry.clusters.get(device.host.cluster)?.sensors;
    if (!sensors) return read(device);
    return (
      sensors.identifying?.then(() => read(device, sensors.identityOf(device))) ??
      read(device, sensors.identityOf(device))
    );
  }

  /** Resolves once `namesOf` knows what it is going to for now. */
  identified(): Promise<unknown> {
    return Promise.all([...this.telemetry.clusters.values()].flatMap(({ sensors }) => sensors.identifying ?? []));
  }

  /** The card's UUID and its alias, in either order. */
  namesOf(device: Device): (string | null)[] {
    const { card, host } = device;
    if (!mayBeAlias(card)) return [card.uuid, card.aliasId];
    return [card.uuid, this.telemetry.clusters.get(host.cluster)?.sensors.identityOf(device)?.uuid ?? null];
  }

  async current(subject: Subject, measure: Measure): Promise<number | null> {
    const loader = this.loader(subject, measure, COSTS.reading, ({ sensors }, all) => sensors.read(all, measure, null));
    return (await loader.load(subject))?.[0] ?? null;
  }

  /** Over several holds, utilisation is averaged by share. Memory is summed, and unknown if any of it is. */
  async currentOf(usage: AllocationUsage, measure: 'UTILIZATION_PERCENT' | 'MEMORY_USED_MIB'): Promise<number | null> {
    if (!('holds' in usage)) return this.current(usage, measure);
    const { holds } = usage;
    this.budget.charge(holds.length * COSTS.field);
    const values = await Promise.all(holds.map((hold) => this.current(hold, measure)));
    const known = holds.flatMap(({ allocation: { cards } }, at) =>
      values[at] == null ? [] : { cards, value: values[at] },
    );
    if (measure === 'MEMORY_USED_MIB')
      return known.length === holds.length ? known.reduce((total, { value }) => total + value, 0) : null;
    const shares = known.reduce((total, { cards }) => total + cards, 0);
    return shares > 0 ? known.reduce((total, { cards, value }) => total + cards * value, 0) / shares : null;
  }

  history(subject: Subject, metric: DeviceMetric, range: MetricRange): Samples | Promise<Samples> {
    const grid = this.gridOf(range);
    if (!this.coversOrWarns(subject) || !grid) return null;
    this.budget.charge(grid.count * COSTS.sample * ('devices' in subject ? subject.devices.length : 1));
    if (metric === 'ALLOCATED_CARDS' && 'allocation' in subject) {
      const constant = instantsOf(grid).map(() => subject.allocation.cards);
      return samplesOf(whileHeld(subject, constant, grid), grid);
    }
    const key = `${metric} ${grid.from} ${grid.step} ${grid.count}`;
    const loader = this.loader(subject, key, COSTS.history, ({ sensors, ledger }, all) =>
      metric === 'ALLOCATED_CARDS'
        ? ledger.read(all as (Device | Node)[], grid, this.warn)
        : sensors.read(all, metric, grid),
    );
    return loader.load(subject).then((values) => samplesOf(values, grid));
  }

  async capacityHistory(metric: DeviceMetric, filter: CapacityFilter, range: MetricRange): Promise<Samples> {
    const grid = this.gridOf(range);
    const isCovered = this.coversAny(filter.clusters);
    if (!isCovered) this.warnOfUnmeasured();
    if (!grid || !isCovered) return null;
    // The history is refused to whoever may not have today's total.
    this.view.requireTotals(filter.clusters);
    const { nodeSelector, vendors = null, models, families } = filter;
    const isOfKind = (models ?? families) ? groupMatcher(filter) : null;
    const everyNode = !nodeSelector?.length;
    const cards = await this.budget.run(this.view.listing(DEVICE, filter));
    const byCluster = new Map<string, Device[]>(groupBy(cards, clusterOf));
    // A cluster that has no such cards today, as after scaling down, may have had some.
    for (const name of everyNode ? this.view.namesAmong(filter.clusters) : []) {
      const isRead = this.view.rightsIn(name).seesNodes && this.view.cluster(name).synced;
      if (isRead && this.telemetry.clusters.has(name) && !byCluster.has(name)) byCluster.set(name, []);
    }
    const scopes = [...byCluster].map(([cluster, devices]) => {
      this.budget.charge(COSTS.history + devices.length * COSTS.cardInQuery + grid.count * COSTS.stepOfTotal);
      return { cluster, devices, everyNode, vendors, isOfKind };
    });
    if (metric !== 'ALLOCATED_CARDS') {
      const totals = scopes.map((scope) =>
        this.ask(scope.cluster, ({ sensors }) => sensors.totals(scope, metric, grid)),
      );
      return samplesOf(overTotals(metric, (await Promise.all(totals)).flat()), grid);
    }
    const parts = await Promise.all(
      scopes.map((scope) => this.ask(scope.cluster, ({ ledger }) => ledger.total(scope, grid, this.warn))),
    );
    // While one cluster was not measured, the sum of the others would look like a fall.
    const whole = merge(
      parts.filter((part) => part !== null),
      sum,
    )?.map((value, position) => (parts.every((part) => part?.[position] != null) ? value : null));
    return samplesOf(whole ?? null, grid);
  }

  /** Lists the quietest card first. */
  async idleDevices(filter: DeviceFilter, idleness: Idleness, heldThroughout: boolean): Promise<Peak[] | null> {
    checkIdleness(idleness);
    if (!this.coversAny(filter.clusters)) return null;
    const { belowPercent, windowSeconds } = idleness;
    const latest = heldThroughout ? this.present() - windowSeconds * 1000 : Infinity;
    const devices = (await this.budget.run(this.view.listing(DEVICE, filter))).filter((device) => this.covers(device));
    const peaks = [...groupBy(devices, clusterOf)].map(([cluster, members]) => {
      this.budget.charge(COSTS.report + members.length * COSTS.cardInQuery);
      const names = [...new Set(members.map(({ host }) => host.name))];
      const nodes = names.flatMap((name) => this.view.node(cluster, name) ?? []);
      return this.ask(cluster, ({ sensors }) => sensors.peaks(nodes, windowSeconds));
    });
    const wanted = new Set(devices.map(({ id }) => id));
    return (await Promise.all(peaks))
      .flat()
      .filter(({ device, peakUtilizationPercent }) => peakUtilizationPercent < belowPercent && wanted.has(device.id))
      .filter(({ heldSince }) => (heldSince ?? Infinity) <= latest)
      .sort((a, b) => a.peakUtilizationPercent - b.peakUtilizationPercent || compareText(a.device.id, b.device.id))
      .map((peak) => ({ ...peak, pods: peak.pods.filter((pod) => this.view.sees(POD, pod)) }));
  }

  /** Gives the way to find the peak of each of one cluster's `holds`. */
  holdPeaks(cluster: string, holds: readonly Hold[], windowSeconds: number): Promise<(hold: Hold) => HoldPeak | null> {
    this.budget.charge(COSTS.report + holds.length * COSTS.cardInQuery);
    return this.ask(cluster, ({ sensors }) => sensors.holdPeaks(holds, windowSeconds));
  }

  /** Of some clusters, or of all, those that have telemetry. A warning says that `what` is not known of the others. */
  measuredAmong(clusters: readonly string[] | null | undefined, what: string): string[] {
    this.budget.charge(clusters?.length ?? 0);
    return measuredOf(this.view.namesAmong(clusters), this.telemetry, what, this.warn);
  }

  present(): number {
    return (this.now ??= this.telemetry.now());
  }

  cardHours(args: BillQuestion, caller: Caller): Promise<CardHoursRow[] | null> {
    return cardHoursOf(args, this.readingFor(caller));
  }

  pastHolders(args: PastQuestion, caller: Caller): Promise<PastHolder[] | null> {
    return pastHoldersOf(args, this.readingFor(caller));
  }

  private readingFor(caller: Caller): PastReading {
    const { telemetry, view, budget, warn } = this;
    return { telemetry, view, budget, warn, decideOn: this.decideOnPast.bind(this, caller), ask: this.ask.bind(this) };
  }

  /** A caller's rights are known for the namespaces that have pods now, and last month's jobs have ended. */
  private async decideOnPast(
    caller: Caller,
    cluster: string,
    accounts: readonly Pick<Account, 'namespace'>[],
  ): Promise<void> {
    const rights = this.view.rightsIn(cluster);
    if (rights.seesAllPods) return;
    const namespaces = [...new Set(accounts.map(({ namespace }) => namespace))].filter(
      (it) => !rights.rulesOut(PODS, it),
    );
    if (namespaces.length > MAX_PAST_NAMESPACES) {
      throw new Refusal(
        'FORBIDDEN',
        `You may not list pods in all of ${cluster}, and the period has too many namespaces to ask about each. Name yours in "namespaces".`,
      );
    }
    await Promise.all(namespaces.map((namespace) => whenSettled(caller, { cluster, namespace }, () => null)));
    this.view.requireEveryNamespace([cluster]);
  }

  /** One sentence serves every field of the answer. */
  private warnOfUnmeasured(): void {
    if (this.hasWarned) return;
    this.hasWarned = true;
    const names = this.view.namesAmong(null).filter((name) => !this.telemetry.clusters.has(name));
    if (names.length > 0) {
      this.warn(
        `${KNOWN_WARNINGS.noUsage}: the gateway has no Prometheus for ${names.join(', ')}. Give it --prometheus.`,
      );
    }
  }

  private coversAny(clusters: readonly string[] | null | undefined): boolean {
    this.budget.charge(clusters?.length ?? 0);
    return this.view.namesAmong(clusters).some((name) => this.telemetry.clusters.has(name));
  }

  private gridOf(range: MetricRange): Grid | null {
    return gridOf(range, this.present());
  }

  /** Each cluster has its own loader, so that one Prometheus neither delays nor fails the subjects of another. */
  private loader(
    subject: Subject,
    question: string,
    cost: number,
    read: (source: ClusterTelemetry, subjects: readonly Subject[]) => Promise<(Values | null)[]>,
  ): Loader {
    const cluster = clusterOf(subject);
    const key = `${question} ${cluster}`;
    let loader = (this.loaders ??= new Map<string, Loader>()).get(key);
    if (!loader) {
      this.budget.charge(cost);
      loader = new DataLoader((subjects) => this.ask(cluster, (source) => read(source, subjects)));
      this.loaders.set(key, loader);
    }
    return loader;
  }

  private async ask<T>(cluster: string, read: (source: ClusterTelemetry) => Promise<T>): Promise<T> {
    const source = this.telemetry.clusters.get(cluster);
    if (!source)
      throw new Refusal('UPSTREAM_UNAVAILABLE', `${cluster} has no Prometheus. Leave it out with "clusters".`);
    try {
      return await read(source);
    } catch (error) {
      if (!(error instanceof TelemetryFailure)) throw error;
      throw new Refusal('UPSTREAM_UNAVAILABLE', `The Prometheus of ${cluster} ${error.message}.`);
    }
  }
}

type Samples = MetricSample[] | null;

function samplesOf(values: Values | null, { from, step }: Grid): Samples {
  if (!values?.some((value) => value !== null)) return null;
  return values.map((value, position) => ({ at: from + position * step, value }));
}
