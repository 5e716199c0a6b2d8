import { InputError } from '../../kube/errors.js';
import type { Connection } from '../connection.js';
import { Failure } from '../terminal.js';
import type { TopOptions } from '../usage/top.js';
import { rowOf, type Row, type View } from './view.js';

export interface ClusterFacts {
  readonly name: string;
  readonly simulated: boolean;
  readonly state: string;
  readonly stateMessage: string | null;
  readonly access: { readonly seesNodes: boolean; readonly seesAllPods: boolean };
}

export interface Reading {
  readonly rows: readonly Row[];
  /** More than there are rows, when only some were asked for. */
  readonly totalCount: number;
  /** Of the nodes that match. Null for pods, and for a caller who may not see totals. */
  readonly capacity: Readonly<Record<'cards' | 'allocatedCards' | 'emptyCards' | 'unhealthyCards', number>> | null;
  readonly clusters: readonly ClusterFacts[];
  readonly staleClusters: readonly string[];
  /** Why some cells are unknown. */
  readonly errors: readonly string[];
}

interface GraphError {
  readonly message: string;
  readonly path?: readonly unknown[];
  readonly extensions?: { readonly code?: string };
}

interface Page {
  readonly clusters?: ClusterFacts[];
  readonly capacity?: Reading['capacity'];
  readonly list: { items: unknown[]; totalCount?: number; pageInfo: { hasNextPage: boolean; endCursor: string } };
}

interface PageResponse {
  readonly data?: Page | null;
  readonly errors?: readonly GraphError[];
  readonly extensions?: { readonly staleClusters?: readonly string[] };
}

/** Asking again would not help. */
export class FinalFailure extends Failure {}

/** The most that a gateway allows by default, since each page costs it a pass over the whole list. */
const FIRST_PAGE_SIZE = 1_000;

/** Reads one view through the public graph, so that it works alike in this process and behind a URL. */
export class Reader {
  /** Shrinks to what the gateway's limits allow. */
  private pageSize = FIRST_PAGE_SIZE;
  private readonly query: string;

  constructor(
    private readonly connection: Connection,
    private readonly view: View,
    private readonly options: Pick<TopOptions, 'namespace' | 'selector' | 'sort'>,
  ) {
    const { typePrefix, field, selection } = view;
    const [selector, capacity] =
      field === 'pods'
        ? ['', '']
        : [
            ', $selector: LabelSelector',
            'capacity(filter: { nodeSelector: $selector }) @include(if: $opening) { cards allocatedCards emptyCards unhealthyCards }',
          ];
    this.query = `query Top($filter: ${typePrefix}Filter!, $order: ${typePrefix}Order!, $first: Int!, $after: String, $opening: Boolean!${selector}) {
      clusters @include(if: $opening) { name simulated state stateMessage access { seesNodes seesAllPods } }
      ${capacity}
      list: ${field}(filter: $filter, orderBy: $order, first: $first, after: $after) {
        totalCount @include(if: $opening) pageInfo { hasNextPage endCursor } items { ${selection} }
      }
    }`;
  }

  /** Every row, or only the first `limit`, which is cheap however large the fleet is. */
  async read(limit = Infinity): Promise<Reading> {
    const { view, options } = this;
    const [rows, errors, stale] = [[] as Row[], new Set<string>(), new Set<string>()];
    let opening: Page | undefined;
    let sortHere = false;
    for (let after: string | null = null; rows.length < limit;) {
      // Between the pages of an order by amount, a row could be skipped or repeated.
      sortHere = options.sort === 'allocated' && limit > this.pageSize;
      const first = Math.min(this.pageSize, limit);
      const response = await this.ask(view.orders[sortHere ? 'name' : options.sort], first, after);
      const { data, extensions } = response;
      if (!data) {
        const [error] = response.errors ?? [];
        if (first > 1 && callsForSmallerPages(error)) {
          this.pageSize = Math.ceil(first / 2);
          continue;
        }
        // Smaller pages did not help, and a watch must not be left with them.
        this.pageSize = FIRST_PAGE_SIZE;
        throw failureOf(error);
      }
      opening ??= data;
      rows.push(...data.list.items.map((item) => rowOf(view, item)));
      for (const name of extensions?.staleClusters ?? []) stale.add(name);
      for (const { path, message } of response.errors ?? []) if (path?.[0] !== 'capacity') errors.add(message);
      if (!data.list.pageInfo.hasNextPage) break;
      if (sortHere) limit = Infinity;
      after = data.list.pageInfo.endCursor;
    }
    if (sortHere) rows.sort((a, b) => (view.cardsOf(b) ?? -1) - (view.cardsOf(a) ?? -1));
    return {
      rows,
      totalCount: limit === Infinity ? rows.length : (opening?.list.totalCount ?? rows.length),
      capacity: opening?.capacity ?? null,
      clusters: opening?.clusters ?? [],
      staleClusters: [...stale],
      errors: [...errors],
    };
  }

  private async ask(order: string, first: number, after: string | null): Promise<PageResponse> {
    const { namespace: namespaces, selector } = this.options;
    const filter = { ...(namespaces && { namespaces }), ...(selector && { [this.view.selectorKey]: selector }) };
    const variables = { filter, order, first, after, opening: after === null, ...(selector && { selector }) };
    const answers = this.connection.run({ query: this.query, variables }, () => AbortSignal.abort());
    for await (const { result } of answers) return result as PageResponse;
    return {};
  }
}

/** A limit on the rate of requests has the same code, and more requests would only make that worse. */
function callsForSmallerPages(error: GraphError | undefined): boolean {
  return error?.extensions?.code === 'LIMIT_EXCEEDED' && /limits\.(pageSize|cost)/.test(error.message);
}

function failureOf(error: GraphError | undefined): Error {
  const { message = 'The gateway sent no data.', extensions } = error ?? {};
  switch (extensions?.code) {
    case 'BAD_USER_INPUT':
      return new InputError(message);
    case 'UNAUTHENTICATED':
      return new FinalFailure(`${message} The token is read from GPUGRAPH_TOKEN.`);
    default:
      return new Failure(message);
  }
}
