// The root fields of an entity type: its list, its events and its live view.
import { visit, type GraphQLResolveInfo } from 'graphql';
import type { Revision } from '../store/change-log.js';
import type { Budget } from './budget.js';
import type { EntityFilter, EntityType } from './entity.js';
import type { EntityEvent, EventChoice, EventType, Feed } from './events.js';
import type { OperationLimits } from './limits.js';
import type { Batch } from './live-list.js';
import type { LiveViews } from './live-views.js';
import { checkedFirst } from './page-size.js';
import type { Page, PageRequest } from './paging.js';
import { openStream } from './stream.js';
import { withTraits } from './traits.js';
import type { FleetView } from './view.js';

/** What every resolver has. It lasts for one operation, or for one event, so that nothing cached in it can grow old. */
export interface QueryContext<View extends FleetView = FleetView> {
  readonly view: View;
  readonly live: Pick<LiveViews<View>, 'list' | 'compared' | 'value'>;
  readonly budget: Budget;
  readonly limits: OperationLimits;
  /** Set while an event stream is being opened again, for a subscriber who already has the events up to here. */
  readonly resumeAfter?: Revision | undefined;
  /** The clusters whose event has been so long on its way that the answer is to name them as stale. */
  readonly lateClusters: string[];
  /** Told when each event was observed, as it goes out to a subscriber. */
  readonly onEventSent: (observedAt: number) => void;
}

type Resolve<Source, Args, Context, T> = (source: Source, args: Args, context: Context, info: GraphQLResolveInfo) => T;

interface StreamField<Args, T, Context = QueryContext> {
  subscribe: Resolve<unknown, Args, Context, AsyncIterable<T>>;
  resolve: Resolve<T, Args, Context, T>;
}

/** The resolvers of a connection type. */
export const connection = {
  items: <T>({ items, latest }: Page<T>) => (latest ? items.map(latest) : items),
  edges: <T>(page: Page<T>) =>
    page.items.map((item) => ({ node: page.latest?.(item) ?? item, cursor: page.cursorOf(item) })),
  pageInfo: <T>(page: Page<T>) => {
    const [start, end] = [page.items.at(0), page.items.at(-1)];
    return {
      hasNextPage: page.hasNextPage,
      get hasPreviousPage() {
        // A resolver may give a promise for any field.
        return page.hasPreviousPage as boolean;
      },
      startCursor: start === undefined ? null : page.cursorOf(start),
      endCursor: end === undefined ? null : page.cursorOf(end),
    };
  },
};

export function listField<T, Filter extends EntityFilter, OrderName extends string>(
  type: EntityType<T, Filter, OrderName>,
): {
  resolve: Resolve<
    unknown,
    PageRequest & { filter: Filter; orderBy: OrderName },
    QueryContext,
    Page<T> | Promise<Page<T>>
  >;
} {
  return withTraits(
    { rights: [type.right] },
    {
      resolve(_, args, { view, budget, limits }) {
        checkedFirst(args.first, limits);
        return budget.run(view.page(type, args.filter, type.orders[args.orderBy], args));
      },
    },
  );
}

export function eventField<T, Filter extends EntityFilter>(
  type: EntityType<T, Filter>,
  only?: EventType,
): StreamField<{ filter: Filter; after?: Revision | null } & Pick<EventChoice, 'changedFields'>, EntityEvent<T>> {
  return withTraits(
    { rights: [type.right], eventStream: true },
    {
      subscribe: (_, { filter, after, changedFields }, { view, resumeAfter }) =>
        openStream(
          view.events(type, filter, resumeAfter ?? after, {
            only,
            changedFields,
            isResumed: resumeAfter !== undefined,
          }),
        ),
      resolve(event, _, { onEventSent, lateClusters }) {
        if (event.lateIn !== null) lateClusters.push(event.lateIn);
        onEventSent(event.observedAt);
        return event;
      },
    },
  );
}

export function liveField<T, Filter extends EntityFilter>(
  type: EntityType<T, Filter>,
): StreamField<{ filter: Filter; throttleMs: number }, Batch<T>> {
  return withTraits(
    { rights: [type.right] },
    streamField(({ filter, throttleMs }, { live, limits }, info) =>
      live.list(type, filter, throttleMs, limits.pageSize, (field) => mentions(info, field)),
    ),
  );
}

export function streamField<Args, T, Context = QueryContext>(
  feedOf: (args: Args, context: Context, info: GraphQLResolveInfo) => Feed<T>,
): StreamField<Args, T, Context> {
  return { subscribe: (_, args, context, info) => openStream(feedOf(args, context, info)), resolve: (item) => item };
}

/** Whether a field of this name, of whatever type, is in an operation or any fragment of its document. */
function mentions({ operation, fragments }: GraphQLResolveInfo, field: string): boolean {
  const names = new Set<string>();
  for (const definition of [operation, ...Object.values(fragments)])
    visit(definition, { Field: ({ name }) => void names.add(name.value) });
  return names.has(field);
}
