import { Refusal } from '../base/refusal.js';
import { NONE } from '../base/values.js';
import { PODS, type Resource } from '../kube/cluster-api.js';
import { BEHIND_MS } from '../kube/watch-lag.js';
import type { EntityChange, Revision } from '../store/change-log.js';
import type { ClusterStatus } from '../store/cluster.js';
import type { ClusterData } from '../store/cluster-data.js';
import { isStale, type Fleet } from '../store/fleet.js';
import type { StaleFeature } from '../store/follower.js';
import { COSTS, type Budget } from './budget.js';
import { whenSettled, type Caller, type Rights } from './caller.js';
import type { Collection, EntityFilter, EntityType, Names, Predicate, Touched } from './entity.js';
import { eventFeed, type EntityEvent, type EventChoice, type Feed } from './events.js';
import { partsOfId } from './ids.js';
import { foldOf } from './fold-reader.js';
import type { RunningFolds } from './running-folds.js';
import type { Folding } from './fold.js';
import { paging, type Order, type Page, type PageRequest } from './paging.js';
import { Past } from './past.js';
import { matching, Selection, type OpenCluster } from './selection.js';
import { COST_PER_CHUNK, finish, type Work } from './work.js';

/** What of an answer may be old or missing. */
export interface Staleness {
  /** Among them are those that could not say what the caller may see. */
  readonly staleClusters: readonly string[];
  readonly staleFeatures: readonly StaleFeature[];
}

/**
 * The fleet as one operation's caller may see it, and the only way from a resolver to the data. It reads memory and
 * nothing else, so it is to be made inside `whenSettled`. Lists come in no particular order. Once its operation has paused,
 * it goes on giving entities as they were at `revision`, so that the parts of one answer agree.
 */
export class FleetView {
  /** Where the change log stood when the view was made. */
  readonly revision: Revision;
  private readonly madeAt: number;
  private past: Past | undefined;

  /** Without `folds`, each page and total is worked out from all of its items. */
  constructor(
    protected readonly fleet: Fleet,
    protected readonly budget: Budget,
    protected readonly caller: Caller,
    private readonly folds?: RunningFolds,
  ) {
    this.revision = fleet.log.revision;
    this.madeAt = fleet.clock.now();
  }

  /** The fleet has changed since the operation paused, so an index no longer tells what the view is to give. */
  get readsPast(): boolean {
    return this.budget.wasInterrupted && this.fleet.log.sequence > this.revision.sequence;
  }

  /** The operation has been paused for so long that what it gives is stale. */
  get isLate(): boolean {
    return this.readsPast && this.fleet.clock.now() - this.madeAt > BEHIND_MS;
  }

  /** Unlike the rest, this answers before any cluster has synced: it is how a caller learns why. */
  clusters(): readonly ClusterStatus[] {
    return this.fleet.clusters.filter(({ name }) => this.rightsIn(name).listed);
  }

  cluster(name: string): ClusterStatus {
    return this.fleet.cluster(name);
  }

  /** The names of those of some clusters, or of all, that exist for the caller. */
  namesAmong(names: Names): string[] {
    return this.clusters().flatMap(({ name }) => ((names?.includes(name) ?? true) ? [name] : []));
  }

  rightsIn(cluster: string): Rights {
    return this.caller.rightsIn(cluster);
  }

  sees<T>(type: EntityType<T>, item: T): boolean {
    return this.rightsIn(type.clusterOf(item)).mayList(type.right, type.namespaceOf?.(item));
  }

  /** For a list that is quick to make, such as one of nodes. */
  list<T, Filter extends EntityFilter>(type: EntityType<T, Filter>, filter: NoInfer<Filter>): T[] {
    return finish(this.listing(type, filter));
  }

  *listing<T, Filter extends EntityFilter>(type: EntityType<T, Filter>, filter: NoInfer<Filter>): Work<T[]> {
    const selection = this.select(type, filter);
    yield;
    return yield* this.scan(selection, selection.candidates(this.budget));
  }

  /** What an index of a cluster's present has `found`, as of this view. `isSought` tells the same of earlier versions. */
  among<T>(type: EntityType<T>, cluster: string, found: Collection<T>, isSought: Predicate<T>): T[] {
    return finish(this.scan(this.select(type, {}, [cluster]), [found], isSought));
  }

  *page<T, Filter extends EntityFilter>(
    type: EntityType<T, Filter>,
    filter: NoInfer<Filter>,
    order: Order<T>,
    request: PageRequest,
  ): Work<Page<T>> {
    const page = yield* this.fold(type, filter, paging(order, request));
    return { ...page, latest: (item) => this.lookUp(type, type.idOf(item)) ?? item };
  }

  /** A value of all of a list. One that was asked for lately takes time only in proportion to the changes since. */
  *fold<T, Filter extends EntityFilter, Value>(
    type: EntityType<T, Filter>,
    filter: NoInfer<Filter>,
    folding: Folding<T, Value>,
  ): Work<Value> {
    const { budget, folds, fleet } = this;
    const selection = this.select(type, filter);
    const scan = (): Work<T[]> => this.scan(selection, selection.candidates(budget));
    return yield* foldOf(selection, folding, { budget, folds, log: fleet.log, position: () => this.position, scan });
  }

  /** An id that finds nothing is refused where the caller's namespaces are not all known, since it may be in another. */
  withId<T>(type: EntityType<T>, id: string): T | undefined {
    const item = this.linked(type, id);
    if (!item && !this.caller.namesNamespaces) this.requireEveryNamespace([partsOfId(id)[0] ?? ''], type.right);
    return item;
  }

  /** The item that another names by its id, if it exists and the caller sees it. */
  linked<T>(type: EntityType<T>, id: string): T | undefined {
    const item = this.lookUp(type, id);
    return item && this.sees(type, item) ? item : undefined;
  }

  /** Clusters that were cloned can share a UID. */
  withUid<T>(type: EntityType<T>, uid: string, clusters?: Names): T[] {
    const found = this.open(type, clusters).flatMap(
      ({ name, data }) => this.seen(type, name, type.withUid?.(data, uid), (item) => type.uidOf?.(item) === uid) ?? [],
    );
    if (found.length === 0 && !this.caller.namesNamespaces) this.requireEveryNamespace(clusters, type.right);
    return found;
  }

  /** Gives the way to find the current versions of the items that a change to another type touches. No list is given twice. */
  touchedBy<T>(type: EntityType<T>, find: Touched<T>): (change: EntityChange) => readonly T[] {
    const dataOf = (cluster: string): ClusterData | null => this.dataOf(cluster);
    const given = new Set<readonly T[]>();
    return (change) => {
      const items = find(change, dataOf);
      if (items.length === 0 || given.has(items)) return NONE;
      given.add(items);
      // They come from the present, which a round that has paused is behind.
      if (this.readsPast) return items.flatMap((item) => this.linked(type, type.idOf(item)) ?? []);
      return items.filter((item) => this.sees(type, item));
    };
  }

  /** Without `after`, the stream starts from this view's revision. */
  events<T, Filter extends EntityFilter>(
    type: EntityType<T, Filter>,
    filter: Filter,
    after: Revision | null | undefined,
    choice: EventChoice = {},
  ): Feed<EntityEvent<T>> {
    this.requireReady();
    this.requireScope(type, filter);
    return eventFeed(this.fleet.log, type, filter, {
      ...choice,
      turns: this.caller.turns,
      clock: this.fleet.clock,
      clusters: this.namesAmong(filter.clusters),
      after: after ?? this.revision,
      // An item can come in a namespace that nobody had yet had reason to ask about.
      admits: (item) => {
        const namespace = type.namespaceOf?.(item);
        return whenSettled(
          this.caller,
          namespace === undefined ? null : { cluster: type.clusterOf(item), namespace },
          () => {
            this.requireScope(type, filter);
            return this.sees(type, item);
          },
        );
      },
    });
  }

  staleness(): Staleness {
    const clusters = this.clusters();
    return {
      staleClusters: clusters.filter((it) => isStale(it) || !this.rightsIn(it.name).decided).map(({ name }) => name),
      staleFeatures: clusters.flatMap(({ staleFeatures }) => staleFeatures),
    };
  }

  hasAllSynced(): boolean {
    return this.clusters().every(({ synced }) => synced);
  }

  hasSynced(): boolean {
    return this.clusters().some(({ synced }) => synced);
  }

  /** An empty answer would be a lie while no cluster has been read. */
  requireReady(): void {
    if (this.hasSynced()) return;
    const reasons = this.clusters().map(({ name, stateMessage }) => `${name}: ${stateMessage ?? ''}`);
    throw new Refusal('NOT_READY', `No cluster has synced yet. ${reasons.join(' ')}`);
  }

  /** Refuses a filter that names no namespaces, where that could leave some out. */
  requireScope({ right }: Pick<EntityType, 'right'>, { clusters, namespaces }: EntityFilter): void {
    if (!namespaces) this.requireEveryNamespace(clusters, right);
  }

  /** Objects must not go missing unremarked because their namespace was never asked about. */
  requireEveryNamespace(clusters: Names, right: Resource = PODS): void {
    if (!right.namespaced) return;
    const crowded = this.namesAmong(clusters).find((name) => {
      const rights = this.rightsIn(name);
      return !rights.mayList(right) && !rights.coversEveryNamespace(right);
    });
    if (crowded === undefined) return;
    throw new Refusal(
      'FORBIDDEN',
      `You may not list ${right.plural} in all of ${crowded}, and it has too many namespaces to ask about each. Name yours in "namespaces".`,
    );
  }

  protected dataOf(cluster: string): ClusterData | null {
    return this.fleet.clusters.find(({ name }) => name === cluster)?.data ?? null;
  }

  /** Those of some clusters that have synced, and in which the caller may see any of a type. */
  protected open({ right }: Pick<EntityType, 'right'>, clusters: Names): OpenCluster[] {
    this.requireReady();
    return this.fleet.clusters.flatMap(({ name, data }) => {
      const rights = this.rightsIn(name);
      const seesAny = right.namespaced ? rights.listed && rights.decided : rights.mayList(right);
      if (!isReadable(data, right) || !seesAny || !(clusters?.includes(name) ?? true)) return [];
      return { name, data, namespaces: rights.mayList(right) ? null : rights.namespacesFor(right) };
    });
  }

  /** What a lookup in a cluster's index has found, if the caller sees it. `isSought` finds it among earlier versions. */
  protected seen<T>(type: EntityType<T>, cluster: string, found: T | undefined, isSought: Predicate<T>): T | undefined {
    const changed = this.changed(type);
    let item = found;
    if (changed && (!found || changed.has(type.idOf(found)))) {
      this.budget.tire(changed.size);
      item = [...changed.values()].find((it): it is T => it !== null && isSought(it) && type.clusterOf(it) === cluster);
    }
    return item && this.sees(type, item) ? item : undefined;
  }

  protected select<T, Filter extends EntityFilter>(
    type: EntityType<T, Filter>,
    filter: Filter,
    clusters = filter.clusters,
  ): Selection<T, Filter> {
    this.chargeFor(filter);
    const open = this.open(type, clusters);
    if (open.some(({ namespaces }) => namespaces)) this.requireScope(type, { ...filter, clusters });
    return new Selection(type, filter, open);
  }

  /**
   * Those of the candidates that are selected. They are taken, and paid for, before the work begins. Where they are fewer
   * than the selection's own, `isCandidate` tells the same of earlier versions.
   */
  protected scan<T, Filter extends EntityFilter>(
    selection: Selection<T, Filter>,
    candidates: readonly Collection<T>[],
    isCandidate: Predicate<T> = () => true,
  ): Work<T[]> {
    const { type, matches, costPerItem } = selection;
    const lists = candidates.map((items) => {
      this.budget.charge(COSTS.collection + ('size' in items ? items.size : items.length) * costPerItem);
      return 'size' in items ? [...items.values()] : items;
    });
    const changed = this.changed(type);
    if (!changed) return matching(lists, costPerItem, matches, []);
    this.budget.tire(changed.size * costPerItem);
    // The map can grow during a pause, which only a long scan has.
    const size = lists.reduce((sum, { length }) => sum + length, 0);
    const ids = size * costPerItem > COST_PER_CHUNK ? new Set(changed.keys()) : changed;
    const earlier: T[] = [];
    for (const item of changed.values()) if (item && isCandidate(item) && selection.has(item)) earlier.push(item);
    return matching(lists, costPerItem, (item) => matches(item) && !ids.has(type.idOf(item)), earlier);
  }

  /** The position in the change log of what the view gives. */
  private get position(): number {
    return this.budget.wasInterrupted ? this.revision.sequence : this.fleet.log.sequence;
  }

  /** By id, the versions to give instead of the present ones. Null when there are none. */
  private changed<T>(type: EntityType<T>): ReadonlyMap<string, T | null> | null {
    if (!this.readsPast) return null;
    const versions = (this.past ??= new Past(this.fleet.log, this.revision.sequence, this.namesAmong(null))).versionsOf(
      type,
    );
    return versions.size > 0 ? versions : null;
  }

  /** No rights are applied. */
  private lookUp<T>(type: EntityType<T>, id: string): T | undefined {
    const [cluster = '', ...parts] = partsOfId(id);
    const data = this.dataOf(cluster);
    if (!isReadable(data, type.right)) return undefined;
    const earlier = this.changed(type)?.get(id);
    const item = earlier === undefined ? type.withId(data, parts, id) : earlier;
    return item && type.idOf(item) === id ? item : undefined;
  }

  /** Setting up a filter takes time in proportion to its lists, which a variable can make long and aliases can repeat. */
  chargeFor(filter: object): void {
    for (const value of Object.values(filter))
      if (Array.isArray(value) || typeof value === 'string') this.budget.charge(value.length);
  }
}

/** A kind that has become forbidden keeps its records, from which its watch can resume, but they are no longer current. */
function isReadable(data: ClusterData | null, { id }: Resource): data is ClusterData {
  return data !== null && data.tables.get(id)?.status !== 'unread';
}
