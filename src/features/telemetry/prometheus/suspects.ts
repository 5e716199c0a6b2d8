import { inSlices } from '../../../base/slices.js';
import { groupBy, NONE, once } from '../../../base/values.js';
import type { Node } from '../../cards/model/node.js';
import type { CardError } from '../../health/card-error.js';
import { nameOf } from '../card-names.js';
import { CardPast, RECENT_MS, REMEMBERED_MS, type BareError } from '../card-past.js';
import type { Series } from './answers.js';
import type { SeriesSource } from './client.js';
import { COMMON_XIDS, partOf, type ErrorQueries, type SeriesCard } from './error-queries.js';
import { cardIdIn, cardIndexIn, hostOf, nodeCalled } from './hosts.js';

const MINUTE_MS = 60_000;
/** Enough to tell whether an XID is recent. What began earlier takes the long search, of `REMEMBERED_MS`. */
const SHORT_SEARCH_MS = RECENT_MS + 5 * MINUTE_MS;
/** The latest minutes are read again at each refresh, since samples can come late. */
const UNSETTLED_MS = 2 * MINUTE_MS;
const RETRY_LONG_SEARCH_MS = 10 * MINUTE_MS;
/** One missed collection does not make a card silent. */
const SILENT_AFTER_MS = 90_000;
/** A card that stopped is looked for this long ago. At the start and after an outage, it may have stopped at any time. */
const STOPPED_OFFSETS = { steady: ['10m'], first: ['10m', '2h', '1d'] };
const STEADY_WITHIN_MS = 4 * MINUTE_MS;
/** Prometheus spends its time on each series that a query selects, and warnings select three times as many as faults. */
const WARNINGS_EVERY = { msPerCard: 3, maxMs: 2 * MINUTE_MS };

export const MAX_SUSPECTS = 2_000;
const CARDS_PER_QUERY = 500;
/** The others wait for the next refresh, and have no date until then. */
const LONG_SEARCHES_PER_REFRESH = 50;
const MAX_FAILED_NODES = 200;
/** A few milliseconds of each. */
const MINUTES_PER_SLICE = 3_000;
const SERIES_PER_SLICE = 2_000;

interface Place extends SeriesCard {
  readonly key: string;
  readonly node: Node;
  readonly index: number | null;
}

interface Suspect extends Omit<Place, 'node'> {
  readonly nodeName: string;
  readonly nodeUid: string;
  /** Its minutes up to `settledAt`, which are not read again. */
  settled: CardPast;
  settledAt: number | null;
  /** With the later minutes too. */
  past: CardPast;
  /** When the long search may next be tried. Null once it has been made. */
  longSearchAt: number | null;
}

interface NodeErrors {
  readonly uid: string;
  readonly errors: readonly CardError[];
}

/** One vendor's errors by node name, and how many more cards than `MAX_SUSPECTS` may have some. */
export interface ErrorsFound {
  readonly byNode: ReadonlyMap<string, NodeErrors>;
  readonly unread: number;
  /** Some card of the vendor has series, so that an error would be seen. */
  readonly isExported: boolean;
}

/**
 * Follows those of one vendor's cards that may have an error. Instant queries over the fleet find them, and only their
 * past is read. Times are Prometheus' own, on whole minutes, so that replicas agree.
 */
export class Suspects {
  private readonly suspects = new Map<string, Suspect>();
  /** The last answers to `warnings` and `stopped`. */
  private warned: { readonly at: number; readonly series: readonly Series[] } = { at: -Infinity, series: NONE };

  constructor(
    readonly queries: ErrorQueries,
    private readonly source: SeriesSource,
  ) {}

  /** `nodes` are those that have the vendor's cards. */
  async read(nodes: readonly Node[]): Promise<ErrorsFound> {
    const { client, clock, records } = this.source;
    for (const [key, { nodeName, nodeUid }] of this.suspects)
      if (records.node(nodeName)?.record.uid !== nodeUid) this.suspects.delete(key);
    if (nodes.length === 0) return { byNode: new Map(), unread: 0, isExported: false };

    const failed = nodes.filter(({ capacity }) => capacity.unhealthyCards > 0).slice(0, MAX_FAILED_NODES);
    const [faults, warned] = await Promise.all([
      client.queryAfresh(this.queries.faults(failed.map(({ record }) => record.name))),
      this.warningsOn(nodes),
    ]);
    const flagged = [...faults, ...warned.series].sort((a, b) => this.queries.rankOf(a) - this.queries.rankOf(b));
    const seconds = flagged.find((series) => partOf(series) === 'time')?.values[0];
    const now = seconds == null ? clock.now() : Math.round(seconds * 1000);
    const placeOf = this.placeFinder(nodes);
    const named = await byCard(flagged, placeOf);
    for (const { place } of named.values()) this.follow(place);

    const errors = await this.errorsAt(now, placeOf);
    for (const [key, found] of errors)
      if (!named.has(key) && found.every(({ code }) => COMMON_XIDS.includes(code ?? 0))) this.suspects.delete(key);
    this.warned = warned;
    const byNode = new Map<string, NodeErrors>();
    for (const [name, cards] of groupBy(this.suspects.values(), ({ nodeName }) => nodeName))
      byNode.set(name, { uid: cards[0].nodeUid, errors: cards.flatMap(({ key }) => errors.get(key) ?? []) });
    const isExported = flagged.some((series) => partOf(series) === 'exported');
    return { byNode, isExported, unread: [...named.keys()].filter((key) => !this.suspects.has(key)).length };
  }

  /** A large fleet's are not asked for at every refresh. The cards that they name are read afresh all the same. */
  private async warningsOn(nodes: readonly Node[]): Promise<Suspects['warned']> {
    const { client, clock } = this.source;
    const at = clock.now();
    const age = at - this.warned.at;
    const cards = nodes.reduce((sum, { devices }) => sum + devices.length, 0);
    if (age >= 0 && age < Math.min(WARNINGS_EVERY.maxMs, cards * WARNINGS_EVERY.msPerCard)) return this.warned;
    const offsets = STOPPED_OFFSETS[age < STEADY_WITHIN_MS ? 'steady' : 'first'];
    const queries = [this.queries.warnings(), this.queries.stopped(offsets)];
    return { at, series: (await Promise.all(queries.map((query) => client.queryAfresh(query)))).flat() };
  }

  private follow({ node: { record }, ...place }: Place): void {
    const known = this.suspects.get(place.key);
    if (!known && this.suspects.size >= MAX_SUSPECTS) return;
    const unread = { settled: new CardPast(), past: new CardPast(), settledAt: null, longSearchAt: 0 };
    this.suspects.set(place.key, { ...unread, ...known, ...place, nodeName: record.name, nodeUid: record.uid });
  }

  /** By card. */
  private async errorsAt(now: number, placeOf: PlaceOf): Promise<Map<string, CardError[]>> {
    const minute = now - (now % MINUTE_MS);
    const all = [...this.suspects.values()];
    const fresh = minute - SHORT_SEARCH_MS;
    const resumed = ({ settledAt: at }: Suspect): number | null =>
      at !== null && at >= fresh && at < minute ? at : null;
    for (const [at, cards] of groupBy(all, resumed))
      for (const batch of batchesOf(cards)) await this.search(batch, at ?? fresh, minute, placeOf);
    await this.searchLong(all, minute, placeOf);

    const errors = new Map<string, CardError[]>();
    for (const batch of batchesOf(all)) {
      const query = this.queries.minute(batch, { withNeighbours: true });
      const present = await byCard(await this.source.client.queryAfresh(query), placeOf);
      const measured = [...present.values()].filter(({ series }) => series.some((one) => partOf(one) === 'pulse'));
      const byNode = groupBy(
        measured.map(({ place }) => place),
        ({ node }) => node.record.name,
      );
      for (const suspect of batch) {
        const past = suspect.past.copy();
        past.add(this.queries.read(present.get(suspect.key)?.series ?? NONE, 0, minute));
        errors.set(suspect.key, this.errorsOf(suspect, past, byNode.get(suspect.nodeName) ?? NONE, now));
      }
    }
    return errors;
  }

  /** It only tells more of errors that are known already, so it cannot fail. */
  private async searchLong(all: readonly Suspect[], minute: number, placeOf: PlaceOf): Promise<void> {
    const isDue = ({ longSearchAt, past }: Suspect): boolean =>
      (longSearchAt ?? Infinity) <= minute && past.beganEarlier;
    const due = all.filter(isDue).slice(0, LONG_SEARCHES_PER_REFRESH);
    if (due.length === 0) return;
    const next = await this.search(due, minute - REMEMBERED_MS, minute, placeOf).then(
      () => null,
      () => minute + RETRY_LONG_SEARCH_MS,
    );
    for (const suspect of due) suspect.longSearchAt = next;
  }

  /** Reads the cards' minutes between two instants. A card whose past does not end at the first starts afresh. */
  private async search(cards: readonly Suspect[], from: number, to: number, placeOf: PlaceOf): Promise<void> {
    const grid = { from: from + MINUTE_MS, step: MINUTE_MS, count: (to - from) / MINUTE_MS };
    const answer = await byCard(await this.source.client.queryAfresh(this.queries.minute(cards), grid), placeOf);
    await inSlices(cards, Math.ceil(MINUTES_PER_SLICE / grid.count), (suspect) => {
      const series = answer.get(suspect.key)?.series ?? NONE;
      // What is older than the Node object was of another machine.
      const createdAt = this.source.records.node(suspect.nodeName)?.record.createdAt ?? -Infinity;
      if (suspect.settledAt !== from)
        Object.assign(suspect, { settled: new CardPast(), settledAt: from, longSearchAt: 0 });
      suspect.past = suspect.settled.copy();
      for (let start = from; start < to; start += MINUTE_MS) {
        if (start >= createdAt) suspect.past.add(this.queries.read(series, (start - from) / MINUTE_MS, start));
        if (start + MINUTE_MS === to - UNSETTLED_MS)
          Object.assign(suspect, { settled: suspect.past.copy(), settledAt: to - UNSETTLED_MS });
      }
    });
  }

  /** `measured` are the cards of its node that have series now. */
  private errorsOf(suspect: Suspect, past: CardPast, measured: readonly Place[], now: number): CardError[] {
    const { vendor, errors } = this.queries;
    const isMeasured = measured.some(({ key }) => key === suspect.key);
    const counted = measured[0]?.node.devices.filter(({ card }) => card.vendor === vendor).length ?? 0;
    const hasRoom = measured.length < counted;
    const isWhole = suspect.longSearchAt === null || !past.beganEarlier;
    // A failed scrape takes all of a node's cards away, and must not end their errors.
    const inNode = measured.length > 0 ? isMeasured || hasRoom : now - (past.pulseAt ?? -Infinity) < RECENT_MS;
    let found = past.errors(now, errors.xids, { isWhole, inNode });
    let { index } = suspect;

    if (measured.length > 0 && !isMeasured) {
      const stoppedAt = past.pulseAt === null ? null : past.pulseAt + MINUTE_MS;
      // With no room for it in the node's count, it was replaced or taken out, if only by the XID that it has just had.
      if (!hasRoom) found = found.filter(({ verdict, live }) => verdict === 'xid' && live);
      else if (stoppedAt !== null && now - stoppedAt < REMEMBERED_MS && now - stoppedAt >= SILENT_AFTER_MS)
        found.push({ ...SILENT, source: errors.pulse[0] ?? '', since: stoppedAt });
      // A restarted exporter numbers the cards that are left anew.
      if (measured.some((other) => other.index === index)) index = null;
    }
    return found.map((finding) => ({ vendor, uuid: suspect.uuid, index, ...finding }));
  }

  /** A series that names no node is placed by its id, where the allocator has given that. */
  private placeFinder(nodes: readonly Node[]): PlaceOf {
    const { vendor, naming, idIsUnique } = this.queries;
    const byId = once(() => {
      const found = new Map<string | null, Node>();
      for (const node of nodes) for (const { card } of node.devices) found.set(nameOf(card).id, node);
      return found;
    });
    return (series) => {
      const [id, index, host] = [cardIdIn(series.labels, naming), cardIndexIn(series.labels, naming), hostOf(series)];
      const named = host === undefined ? undefined : nodeCalled(this.source.records, host, [series]);
      const node = named ?? (id !== undefined && idIsUnique ? byId().get(id) : undefined);
      if (!node?.groups.some((group) => group.vendor === vendor) || (idIsUnique ? id : index) == null) return undefined;
      const uuid = id ?? `${node.record.name}/${index ?? ''}`;
      return { key: `${node.record.name}\n${idIsUnique ? uuid : (index ?? '')}`, node, uuid, index, host };
    };
  }
}

type PlaceOf = (series: Series) => Place | undefined;

const SILENT: Omit<BareError, 'source' | 'since'> = {
  verdict: 'warning',
  code: null,
  message: "The card is no longer measured, though the node's others are. It may have fallen off the bus.",
  advice: "Look for the card in the node's kernel log. If it is gone, drain the node and restart the machine.",
  live: true,
};

async function byCard(
  answer: readonly Series[],
  placeOf: PlaceOf,
): Promise<Map<string, { place: Place; series: Series[] }>> {
  const cards = new Map<string, { place: Place; series: Series[] }>();
  await inSlices(answer, SERIES_PER_SLICE, (series) => {
    const place = placeOf(series);
    if (place && !cards.get(place.key)?.series.push(series)) cards.set(place.key, { place, series: [series] });
  });
  return cards;
}

function batchesOf<T>(items: readonly T[]): T[][] {
  const count = Math.ceil(items.length / CARDS_PER_QUERY);
  return Array.from({ length: count }, (_, at) => items.slice(at * CARDS_PER_QUERY, (at + 1) * CARDS_PER_QUERY));
}
