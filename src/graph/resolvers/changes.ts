import type { Entities, EntityKind } from '../../inventory/change.js';
import type { Revision } from '../../inventory/change-log.js';
import type { EntityEvent, EventQuery, EventType } from '../../inventory/events.js';
import { deviceMatcher, nodeMatcher, podMatcher } from '../../inventory/filters.js';
import type { DeviceFilter, NodeFilter, PodFilter } from '../../inventory/filters.js';
import type { Context } from '../context.js';
import type { Resolvers } from '../generated/resolvers.js';
import { openStream } from '../stream.js';

interface EventField<Filter, T> {
  subscribe: (
    root: unknown,
    args: { filter: Filter; after?: Revision | null },
    context: Context,
  ) => AsyncIterable<EntityEvent<T>>;
  resolve: (event: EntityEvent<T>) => EntityEvent<T>;
}

function eventField<Kind extends EntityKind, Filter extends Pick<PodFilter, 'clusters'>>(
  queryFor: (filter: Filter) => Omit<EventQuery<Kind>, 'after' | 'clusters'>,
): EventField<Filter, Entities[Kind]> {
  return {
    subscribe: (_, { filter, after }, { view }) =>
      openStream(view.events({ ...queryFor(filter), clusters: filter.clusters }, after)),
    resolve: (event) => event,
  };
}

function podEvents(type?: EventType): EventField<PodFilter, Entities['pod']> {
  return eventField((filter: PodFilter) => ({
    kind: 'pod',
    matches: podMatcher(filter),
    scope: filter.gpuOnly ? 'gpu' : 'all',
    type,
  }));
}

export const changeResolvers: Resolvers = {
  Query: {
    revision(_, __, { view }) {
      view.requireReady();
      return view.revision;
    },
  },
  Subscription: {
    podAdded: podEvents('ADDED'),
    podDeleted: podEvents('DELETED'),
    podChanged: podEvents(),
    nodeChanged: eventField((filter: NodeFilter) => ({ kind: 'node', matches: nodeMatcher(filter), scope: 'gpu' })),
    deviceChanged: eventField((filter: DeviceFilter) => ({
      kind: 'device',
      matches: deviceMatcher(filter),
      scope: 'gpu',
    })),
  },
  PodEvent: { pod: ({ subject }) => subject },
  NodeEvent: { node: ({ subject }) => subject },
  DeviceEvent: { device: ({ subject }) => subject },
};
