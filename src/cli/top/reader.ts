import { quote } from '../../base/errors.js';
import { KNOWN_WARNINGS } from '../../base/known-warnings.js';
import type { Response, ResponseError, StaleFeature } from '../../index.js';
import type { Connection } from '../connection.js';
import { ask, failureOf } from '../responses.js';
import type { Name, TopOptions } from './options.js';
import { documentOf, type Narrowing, type Opening, type TopDocument } from './document.js';
import { isNamed, notFound } from './names.js';
import { objectsIn, rowOf, type Row, type View } from './view.js';

export interface Reading extends Opening {
  readonly rows: readonly Row[];
  /** How many objects match. Only some may have been asked for, and a queue has a row for each of its quotas. */
  readonly totalCount: number;
  readonly narrowing: Narrowing;
  readonly staleClusters: readonly string[];
  readonly staleFeatures: readonly StaleFeature[];
  /** The names that no object has. Each is among the `errors` too. */
  readonly missing: readonly Name[];
  /** Why some cells are unknown. */
  readonly errors: readonly string[];
  /** What may mislead in an answer that is otherwise sound, such as a filter's value that matches nothing. */
  readonly warnings: readonly string[];
}

interface Page extends Partial<Opening> {
  readonly list: { items: unknown[]; totalCount?: number; pageInfo: { hasNextPage: boolean; endCursor: string } };
}

interface PlainList extends Partial<Opening> {
  readonly list: unknown[] | null;
}

/** The most that a gateway allows by default, since each page costs it a pass over the whole list. */
const FIRST_PAGE_SIZE = 1_000;
/** How many problems of each cluster, and how many failed pods, are looked at. */
const FEW = 100;

/** Reads one view through the public graph, so that it works alike in this process and behind a URL. */
export class Reader {
  /** The page size shrinks to what the gateway's limits allow. */
  private pageSize = FIRST_PAGE_SIZE;
  private document: TopDocument;
  private isOlderGateway = false;

  constructor(
    private readonly connection: Connection,
    private readonly view: View,
    private readonly options: Narrowing & Pick<TopOptions, 'sort' | 'output' | 'watch'>,
    /** Warnings that go with every reading, before the gateway's own. */
    private readonly standingWarnings: () => readonly string[] = () => [],
  ) {
    this.document = documentOf(view, options);
  }

  /** Every row, or only the first `limit`, which is cheap however large the fleet is. */
  async read(limit = Infinity): Promise<Reading> {
    const { view, options } = this;
    if (view.arrange !== undefined || view.plainListArguments !== undefined || options.names) limit = Infinity;
    const [items, errors, stale] = [[] as unknown[], new Set<string>(), new Set<string>()];
    const [warnings, features] = [new Set<string>(), new Map<string, StaleFeature>()];
    let opening: Page | undefined;
    let sortHere = false;
    for (let after: string | null = null; items.length < limit;) {
      // Between the pages of an order by amount, a row could be skipped or repeated.
      sortHere = view.orders !== undefined && options.sort === 'allocated' && limit > this.pageSize;
      const first = Math.min(this.pageSize, limit);
      const response = await this.askForPage(view.orders?.[sortHere ? 'name' : options.sort], first, after);
      const { data, extensions } = response;
      if (!data) {
        const [error] = response.errors ?? [];
        if (!this.isOlderGateway && error?.extensions?.code === 'GRAPHQL_VALIDATION_FAILED') {
          [this.document, this.isOlderGateway] = [documentOf(view, options, true), true];
          continue;
        }
        const largest = Math.max(first, Math.min(FEW, this.pageSize));
        if (largest > 1 && callsForSmallerPages(error)) {
          this.pageSize = Math.ceil(largest / 2);
          continue;
        }
        // Smaller pages did not help, and a watch must not be left with them.
        this.pageSize = FIRST_PAGE_SIZE;
        throw failureOf(error);
      }
      opening ??= data;
      items.push(...data.list.items);
      for (const name of extensions?.staleClusters ?? []) stale.add(name);
      for (const feature of extensions?.staleFeatures ?? [])
        features.set(`${feature.cluster}/${feature.name}`, feature);
      for (const warning of extensions?.warnings ?? []) warnings.add(warning);
      for (const error of response.errors ?? []) if (!isOfTotals(error)) errors.add(error.message);
      if (!data.list.pageInfo.hasNextPage) break;
      if (sortHere) limit = Infinity;
      after = data.list.pageInfo.endCursor;
    }
    const { names } = options;
    const rows = (view.arrange?.(items, options.sort) ?? items)
      .map((item) => rowOf(view, item))
      .filter((row) => names?.some((name) => isNamed(view, row, name)) ?? true);
    const found = [...rows, ...(opening?.named?.items ?? [])];
    const missing = names?.filter((name) => !found.some((row) => isNamed(view, row, name))) ?? [];
    // The graph's own word on a node that does not exist names the nearest, so it takes the place of ours.
    const notFoundErrors = missing.map((name) => {
      const told = [...warnings].find((it) => it.startsWith(KNOWN_WARNINGS.noSuch('node', quote(name.name))));
      if (told !== undefined) warnings.delete(told);
      return told ?? notFound(view, name);
    });
    if (sortHere) rows.sort((a, b) => (view.cardsOf(b) ?? -1) - (view.cardsOf(a) ?? -1));
    const { list, clusters = [], ...totals } = opening ?? { list: undefined };
    return {
      ...totals,
      clusters,
      rows,
      totalCount: limit === Infinity ? objectsIn(view, rows) : (list?.totalCount ?? items.length),
      narrowing: options,
      staleClusters: [...stale],
      staleFeatures: [...features.values()],
      missing,
      errors: [...errors, ...notFoundErrors],
      warnings: [...this.standingWarnings(), ...warnings],
    };
  }

  private async askForPage(order: string | undefined, first: number, after: string | null): Promise<Response<Page>> {
    const { query, filters } = this.document;
    const variables = { ...filters, order, first, after, opening: after === null, few: Math.min(FEW, this.pageSize) };
    if (this.view.plainListArguments === undefined)
      return withoutNoise(await ask(this.connection, query, variables), this.options);
    return asPage(withoutNoise(await ask(this.connection, query, variables), this.options), first, this.view.noun);
  }
}

/** Drops the warnings on what nobody typed: most of a table stands without the use, and a context's namespace is no typo. */
function withoutNoise<Data>(response: Response<Data>, { ownNamespace }: Narrowing): Response<Data> {
  const noise = [
    KNOWN_WARNINGS.noUsage,
    ...(ownNamespace === undefined ? [] : [KNOWN_WARNINGS.noSuch('namespace with pods', quote(ownNamespace))]),
  ];
  const warnings = response.extensions?.warnings?.filter((it) => !noise.some((start) => it.startsWith(start))) ?? [];
  return { ...response, extensions: { ...response.extensions, warnings } };
}

/** A list without pages as its one page. Where it is null, an error or a warning says why, and there is nothing to show. */
function asPage({ data, ...response }: Response<PlainList>, first: number, noun: string): Response<Page> {
  const { errors, extensions: { warnings = [] } = {} } = response;
  if (!data?.list) return { errors: errors ?? [{ message: warnings.join(' ') }] };
  const cut =
    data.list.length < first ? [] : [`Only the first ${first} ${noun}s are listed. Narrow the list for the rest.`];
  return {
    ...response,
    data: { ...data, list: { items: data.list, pageInfo: { hasNextPage: false, endCursor: '' } } },
    extensions: { ...response.extensions, warnings: [...warnings, ...cut] },
  };
}

/** A caller may be allowed the rows and not the totals, which are then left out. */
function isOfTotals({ path }: ResponseError): boolean {
  return path?.[0] === 'capacity' || path?.[0] === 'capacityBy';
}

/** A limit on the rate of requests has the same code, and more requests would only make that worse. */
function callsForSmallerPages(error: ResponseError | undefined): boolean {
  return error?.extensions?.code === 'LIMIT_EXCEEDED' && /limits\.(pageSize|cost)/.test(error.message);
}
