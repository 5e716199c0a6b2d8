import type { Node } from '../../cards/model/node.js';
import { equal, NONE } from '../../../base/values.js';
import { countedCards, exportedCardsOf, type KnownCard } from '../exported-cards.js';
import { inSlices } from '../../../base/slices.js';
import type { CardError } from '../../health/card-error.js';
import { causeOf, type CardSink } from '../telemetry.js';
import type { Series } from './answers.js';
import type { SeriesSource } from './client.js';
import { EXPORTERS } from './exporters.js';
import { CardSampleQueries } from './card-samples.js';
import { hostOf, nodeCalled } from './hosts.js';

/** A day of series is read for this many nodes that are short of cards. The rest wait for the next refresh. */
const MAX_RECALLED_NODES = 50;
/** A host label with more series than this does not name a node. */
const MAX_SERIES_PER_HOST = 4_096;
const MAX_NODES_NAMED = 3;

// Each slice takes a few milliseconds.
const SERIES_PER_SLICE = 5_000;
const HOSTS_PER_SLICE = 500;
const READ_PER_SLICE = 50;
const WRITTEN_PER_SLICE = 10;

/** What is known of one node. It lasts as long as the Node object does. */
interface Memory {
  readonly uid: string;
  cards: readonly KnownCard[];
  /** By vendor, the shortfall of cards for which the past was last searched. */
  readonly recalled: Record<string, string>;
}

/** One host's part of an answer. */
interface Host {
  readonly name: string;
  readonly node: Node;
  readonly series: readonly Series[];
}

/** The errors that a node's cards report. */
export type ErrorsOn = (nodeName: string) => readonly CardError[];

/**
 * Names one cluster's counted cards from their exporters. A refresh is one query for each vendor that has such cards, and
 * one more when a node is newly short of some. A failure leaves the names as they were.
 */
export class CardReader {
  private readonly vendors: readonly CardSampleQueries[];
  private readonly memories = new Map<string, Memory>();
  private errorsOn: ErrorsOn = () => NONE;
  private readAt: number | null = null;
  private stopped = false;

  constructor(private readonly options: SeriesSource & { readonly sink: CardSink }) {
    this.vendors = EXPORTERS.map(
      ({ vendor, naming, idIsUnique }) => new CardSampleQueries(vendor, naming, idIsUnique, options.matchers),
    );
  }

  stop(): void {
    this.stopped = true;
  }

  /** Resolves to the number of series, or to null when no cards are counted. It never rejects. */
  async refresh(errors?: Promise<ErrorsOn>): Promise<number | null> {
    const { client, records, clock, sink } = this.options;
    const counted = [...records.nodes()].filter(({ hardware }) => hardware.pools.length > 0);
    const vendors = this.vendors.filter(({ vendor }) => counted.some((node) => hasPool(node, vendor)));
    const changed = new Set(this.forgetDeparted());
    const problems: string[] = [];
    let series = 0;
    try {
      for (const queries of vendors) {
        const answer = await client.queryAfresh(queries.present());
        this.errorsOn = (await errors) ?? this.errorsOn;
        await this.read(answer, queries, counted, changed, problems);
        series += answer.length;
      }
      if (vendors.length > 0) this.readAt = clock.now();
    } catch (error) {
      problems.push(this.describe(error));
    }
    try {
      await this.write(changed);
    } catch (error) {
      problems.push(this.describe(error));
    }
    if (!this.stopped) sink.setProblem(problems.join(' ') || null);
    return vendors.length === 0 ? null : series;
  }

  /** A node that registers again under its name may be another machine. */
  private forgetDeparted(): string[] {
    const { records } = this.options;
    const departed = [...this.memories].filter(([name, { uid }]) => records.node(name)?.record.uid !== uid);
    for (const [name] of departed) this.memories.delete(name);
    return departed.map(([name]) => name);
  }

  private async read(
    answer: readonly Series[],
    queries: CardSampleQueries,
    counted: readonly Node[],
    changed: Set<string>,
    problems: string[],
  ): Promise<void> {
    const { vendor } = queries;
    const hosts = await this.hostsIn(answer, queries);
    const short: (Host & { shortfall: string })[] = [];
    await inSlices(hosts.values(), READ_PER_SLICE, (host) => {
      const { cards, recalled } = this.note(host, queries, changed);
      const [named, count] = [cards.filter((card) => card.vendor === vendor), countedCards(host.node, vendor)];
      const shortfall = `${named.length}/${count.length}`;
      if (named.length < count.length && shortfall !== recalled[vendor]) short.push({ ...host, shortfall });
    });

    const wasNamed = ({ record }: Node): boolean =>
      this.memories.get(record.name)?.cards.some((card) => card.vendor === vendor) ?? false;
    const quiet = counted.filter((node) => !hosts.has(node.record.name) && node.record.ready && wasNamed(node));
    if (quiet.length > 0) problems.push(quietProblem(vendor, quiet));
    else if (hosts.size === 0 && answer.length > 0 && !answer.some((one) => this.isOnKnownNode(hostOf(one))))
      problems.push(
        `No series of ${vendor} cards names a node of this cluster, so counted cards have no names from them. Have the scrape add a "node" label.`,
      );
    await this.recall(short.slice(0, MAX_RECALLED_NODES), queries, changed);
  }

  /** Finds cards that went silent before they were ever read. Without them the rest are still right, so it cannot fail. */
  private async recall(
    hosts: readonly (Host & { shortfall: string })[],
    queries: CardSampleQueries,
    changed: Set<string>,
  ): Promise<void> {
    if (hosts.length === 0) return;
    const query = queries.past(hosts.map(({ name }) => name));
    const past = await this.hostsIn(await this.options.client.queryAfresh(query).catch(() => NONE), queries);
    for (const host of hosts) {
      const earlier = past.get(host.node.record.name)?.series ?? NONE;
      this.note(host, queries, changed, earlier).recalled[queries.vendor] = host.shortfall;
    }
  }

  /** Groups an answer by node name, for the nodes that count cards of the vendor. */
  private async hostsIn(answer: readonly Series[], queries: CardSampleQueries): Promise<Map<string, Host>> {
    const byName = new Map<string | undefined, Series[]>();
    await inSlices(answer, SERIES_PER_SLICE, (series) => {
      const name = hostOf(series);
      if (!byName.get(name)?.push(series)) byName.set(name, [series]);
    });
    const hosts = new Map<string, Host>();
    await inSlices(byName, HOSTS_PER_SLICE, ([name, series]) => {
      const node = name === undefined ? undefined : nodeCalled(this.options.records, name, series);
      if (name === undefined || !node || !hasPool(node, queries.vendor)) return;
      const all = hosts.get(node.record.name)?.series.concat(series) ?? series;
      if (all.length <= MAX_SERIES_PER_HOST) hosts.set(node.record.name, { name, node, series: all });
    });
    return hosts;
  }

  private isOnKnownNode(host: string | undefined): boolean {
    return host !== undefined && this.options.records.node(host) !== undefined;
  }

  private note(
    { node, series }: Host,
    queries: CardSampleQueries,
    changed: Set<string>,
    past: readonly Series[] = NONE,
  ): Memory {
    const { vendor } = queries;
    const { name, uid, createdAt } = node.record;
    let memory = this.memories.get(name);
    if (memory?.uid !== uid) this.memories.set(name, (memory = { uid, cards: NONE, recalled: {} }));
    const samples = queries.read(series, createdAt);
    if (samples.length === 0) return memory;

    const stopped = queries.read(past, createdAt).filter(({ uuid }) => !samples.some((one) => one.uuid === uuid));
    const earlier = memory.cards.filter((card) => card.vendor === vendor);
    const cards = exportedCardsOf(
      node,
      { vendor, samples, stopped, errors: this.errorsOn(name) },
      earlier,
      this.options.records,
    );
    if (equal(cards, earlier)) return memory;
    memory.cards = memory.cards.filter((card) => card.vendor !== vendor).concat(cards);
    changed.add(name);
    return memory;
  }

  private write(nodeNames: ReadonlySet<string>): Promise<void> {
    const { sink } = this.options;
    const cardsOn = (name: string): readonly KnownCard[] | null => this.memories.get(name)?.cards ?? null;
    const cards = [...nodeNames].reduce((total, name) => total + (cardsOn(name)?.length ?? 0), 0);
    return sink.inBulk(cards, () =>
      inSlices(nodeNames, WRITTEN_PER_SLICE, (name) => {
        if (!this.stopped) sink.setCards(name, cardsOn(name));
      }),
    );
  }

  private describe(error: unknown): string {
    const cause = causeOf(error);
    return this.readAt === null
      ? `${cause} Counted cards have no names or holders from their exporters yet.`
      : `${cause} Counted cards keep the names and holders that their exporters gave at ${new Date(this.readAt).toISOString()}.`;
  }
}

function hasPool({ hardware }: Node, vendor: string): boolean {
  return hardware.pools.some((pool) => pool.vendor === vendor);
}

function quietProblem(vendor: string, nodes: readonly Node[]): string {
  const names = nodes.map(({ record }) => record.name).sort();
  const others = names.length > MAX_NODES_NAMED ? ` and ${names.length - MAX_NODES_NAMED} more` : '';
  return `Prometheus has no series any more for the ${vendor} cards of ${names.slice(0, MAX_NODES_NAMED).join(', ')}${others}. They keep the names and holders that they had.`;
}
