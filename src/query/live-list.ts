import { equal, NONE } from '../base/values.js';
import type { ChangeLog, EntityChange } from '../store/change-log.js';
import { comparerOf, type EntityFilter, type EntityType, type Touched } from './entity.js';
import type { FleetView, Staleness } from './view.js';
import { eachOf, type Work } from './work.js';
import { COSTS, type Budget } from './budget.js';

export interface Batch<T> extends Staleness {
  readonly reset: boolean;
  readonly synced: boolean;
  readonly upserted: readonly T[];
  readonly removedIds: readonly string[];
  /** Names a round that is sent whole. Equal lists have equal batches for it. */
  readonly span?: string | undefined;
}

/** A piece is small enough that others are answered in between, and that a wide selection stays within the cost budget. */
const PIECE_SIZE = 250;

/**
 * Gives the way to make each round of a live list. Between rounds the list is only a position in the change log. When
 * the log no longer reaches back to it, or has a reset of one of the list's clusters, the list opens afresh.
 */
export function listRounds<T, Filter extends EntityFilter>(
  log: ChangeLog,
  type: EntityType<T, Filter>,
  filter: Filter,
  pageSize: number,
  touched: Touched<T> | undefined,
): (view: FleetView) => Work<Iterable<Batch<T>>> {
  const [scope, matches, changedFields] = [
    type.scopeOf?.(filter) ?? 'gpu',
    type.matcher(filter),
    comparerOf(type.fields),
  ];
  let position: number | null = null;
  let lastStaleness: Staleness = { staleClusters: NONE, staleFeatures: NONE };
  /** Those of the last round. One that has since been dropped as a duplicate is no longer among the view's. */
  let clusters: readonly string[] = NONE;

  const costPerChange = 2 + (filter.selector?.length ?? 0);

  function* deltaSince(sequence: number, view: FleetView): Work<Pick<Batch<T>, 'upserted' | 'removedIds'> | null> {
    const changes = log.unbrokenSince(sequence, scope, { clusters });
    if (!changes) return null;
    const all = touched && log.since(sequence, 'all');
    const listed = (item: T | null): T | null => (item && matches(item) && view.sees(type, item) ? item : null);
    /** By id, what the client was last sent of an item, and what it is to have now. */
    const net = new Map<string, { readonly sent: T | null; now: T | null }>();
    yield* eachOf(changes as EntityChange<T>[], costPerChange, ({ type: name, before, after }) => {
      if (name !== type.name) return;
      const [sent, now] = [listed(before), listed(after)];
      const id = (sent ?? now) && type.idOf((sent ?? now) as T);
      if (id) net.set(id, { sent: (net.get(id) ?? { sent }).sent, now });
    });
    const upserted = new Map<string, T>();
    const removedIds: string[] = [];
    yield* eachOf([...net], COSTS.grouping, ([id, { sent, now }]) => {
      if (now && (!sent || changedFields(sent, now).length > 0)) upserted.set(id, now);
      else if (sent && !now) removedIds.push(id);
    });
    const upsert = (item: T): void => {
      if (matches(item)) upserted.set(type.idOf(item), item);
    };
    if (all) {
      const touchedBy = view.touchedBy(type, touched);
      yield* eachOf(all as EntityChange[], costPerChange, (change) => {
        for (const item of touchedBy(change)) upsert(item);
      });
    } else if (touched) {
      (yield* view.listing(type, filter)).forEach(upsert);
    }
    return { upserted: [...upserted.values()], removedIds };
  }

  return function* (view) {
    view.requireScope(type, filter);
    const staleness = view.staleness();
    const staleChanged = !equal(staleness, lastStaleness);
    const [from, synced] = [position, view.hasSynced()];
    const names = view.namesAmong(filter.clusters);
    const delta = from === null ? null : yield* deltaSince(from, view);
    [position, lastStaleness, clusters] = [view.revision.sequence, staleness, names];

    if (!delta) {
      // The list has yet to open properly, whichever cluster syncs first.
      if (!synced) position = null;
      if (!synced && !staleChanged) return [];
      return pieces(synced ? yield* view.listing(type, filter) : NONE, PIECE_SIZE, (upserted, first, last) => ({
        reset: first,
        synced: synced && last,
        upserted,
        removedIds: NONE,
        ...staleness,
      }));
    }
    if (delta.upserted.length + delta.removedIds.length === 0 && !staleChanged) return [];
    return pieces(delta.upserted, Math.min(pageSize, PIECE_SIZE), (upserted, first, last) => ({
      span: first && last ? JSON.stringify([from, view.revision.sequence, staleness]) : undefined,
      reset: false,
      synced: true,
      upserted,
      removedIds: first ? delta.removedIds : NONE,
      ...staleness,
    }));
  };
}

/** Gives the way to make each round of a list that is compared with what was last sent. */
export function comparingRounds<View extends FleetView, T extends { readonly id: string }>(
  read: (view: View, budget: Budget) => readonly T[],
): (view: View, budget: Budget) => Work<Iterable<Batch<T>>> {
  let sent: ReadonlyMap<string, T> | null = null;
  let lastStaleness: Staleness = { staleClusters: NONE, staleFeatures: NONE };
  return function* (view, budget) {
    const [known, synced, staleness] = [sent, view.hasSynced(), view.staleness()];
    const items = synced ? read(view, budget) : NONE;
    const upserted: T[] = [];
    yield* eachOf(items, COSTS.grouping, (item) => {
      if (!equal(item, known?.get(item.id))) upserted.push(item);
    });
    const now = new Map(items.map((item) => [item.id, item]));
    const removedIds = [...(known?.keys() ?? NONE)].filter((id) => !now.has(id));
    const isNews = upserted.length + removedIds.length > 0 || (synced && !known) || !equal(staleness, lastStaleness);
    [sent, lastStaleness] = [synced ? now : null, staleness];
    if (!isNews) return [];
    return pieces(upserted, PIECE_SIZE, (piece, first, last) => ({
      reset: first && !known,
      synced: synced && (last || known !== null),
      upserted: piece,
      removedIds: first ? removedIds : NONE,
      ...staleness,
    }));
  };
}

/** There is at least one piece, even of nothing. */
function* pieces<T, Piece>(
  items: readonly T[],
  size: number,
  make: (items: readonly T[], first: boolean, last: boolean) => Piece,
): Iterable<Piece, void, void> {
  for (let at = 0; at === 0 || at < items.length; at += size)
    yield make(items.slice(at, at + size), at === 0, at + size >= items.length);
}
