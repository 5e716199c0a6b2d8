import { useMemo } from 'react';
import { useScope } from '../fleet.js';
import { REFRESH_MS, useLiveRows, usePolled, useQuery, type Answer } from '../gateway/hooks.js';
import { request, type Failure } from '../gateway/request.js';
import { useShown } from '../gateway/shown-operations.js';
import {
  CardKindsDocument,
  MapGroupsDocument,
  MapIssuesDocument,
  MapPlacesDocument,
  MapSeekDocument,
  MapTilesDocument,
  MapUseDocument,
} from '../generated/operations.js';
import type {
  MapGroupFragment,
  MapIssuesSubscription,
  NodeNameFragment,
  NodeFilter,
  NodeOrder,
  TileFragment,
} from '../generated/operations.js';
import { useHasIssues } from '../health/counts.js';
import { Seeker } from './seeker.js';

export interface NodeList {
  readonly filter: NodeFilter;
  readonly orderBy: NodeOrder;
}

export interface Places {
  /** The position of the first of `items`. */
  readonly start: number;
  readonly items: readonly NodeNameFragment[];
  /** How many nodes each group has. A map that is not grouped is one group. */
  readonly sizes: readonly number[];
  /** The groups that `items` are in. */
  readonly groups: readonly MapGroupFragment[];
}

/** Which nodes stand at `count` positions from `start`, and how many in all. Tiles are live, and change places less often. */
export function usePlaces(list: NodeList, level: string | undefined, start: number, count: number): Answer<Places> {
  const plain = usePlainPlaces(list, start, level === undefined ? count : 0);
  const grouped = useGroupedPlaces(list, level ?? '', start, level === undefined ? 0 : count);
  return level === undefined ? plain : grouped;
}

function useGroupedPlaces(list: NodeList, level: string, start: number, count: number): Answer<Places> {
  const variables = count === 0 ? null : { ...list, level, offset: start, first: count };
  useShown(MapGroupsDocument, variables);
  return usePolled<Places>(
    variables && JSON.stringify(variables),
    async (client) => {
      const result = variables && (await request(client, MapGroupsDocument, variables));
      const found = result?.data?.nodesByDomain;
      const data = found ? { ...found, start, items: found.groups.flatMap(({ nodes }) => nodes) } : null;
      return result && { ...result, data };
    },
    REFRESH_MS.totals,
  );
}

function usePlainPlaces(list: NodeList, start: number, count: number): Answer<Places> {
  const listKey = JSON.stringify(list);
  const seeker = useMemo(() => new Seeker(REFRESH_MS.totals), [listKey]);
  useShown(MapPlacesDocument, count === 0 ? null : { ...list, first: count });
  return usePolled<Places>(
    count === 0 ? null : JSON.stringify([listKey, start, count]),
    async (client, signal) => {
      let errors: readonly Failure[] = [];
      const after = await seeker.cursorAt(start, async (cursor, first) => {
        const result = signal.aborted
          ? null
          : await request(client, MapSeekDocument, { ...list, first, after: cursor });
        errors = result?.errors ?? [];
        return errors[0]?.extensions?.code === 'LIMIT_EXCEEDED'
          ? 'too far'
          : (result?.data?.clusterNodes.pageInfo ?? null);
      });
      if (after === undefined || signal.aborted) return errors.length > 0 ? { data: null, errors } : null;
      const result = await request(client, MapPlacesDocument, { ...list, first: count, after });
      const page = result?.data?.clusterNodes;
      return (
        result && { ...result, data: page ? { start, items: page.items, sizes: [page.totalCount], groups: [] } : null }
      );
    },
    REFRESH_MS.totals,
  );
}

export type MapIssue = MapIssuesSubscription['batch']['upserted'][number];

export interface Contents {
  readonly tiles: ReadonlyMap<string, TileFragment>;
  /** Utilisation by the id of a node or a card. One that has not been asked about yet is missing. */
  readonly use: ReadonlyMap<string, number | null>;
  /** By the id of their node. */
  readonly issues: ReadonlyMap<string, readonly MapIssue[]>;
  /** The models that the filter picks, or null when it picks all. */
  readonly models: ReadonlySet<string | null> | null;
  readonly errors: readonly Failure[];
}

export function cardsOf({ devices }: TileFragment, models: Contents['models']): TileFragment['devices'] {
  return models ? devices.filter(({ model }) => model === undefined || models.has(model)) : devices;
}

/** What is on the nodes at `places`, kept live. Prometheus is asked only `withUse`. */
export function useContents(places: Places['items'], { families, models }: NodeFilter, withUse: boolean): Contents {
  const distinct = (values: string[]): string[] => [...new Set(values)].sort();
  const names = distinct(places.map(({ name }) => name));
  const clusters = distinct(places.map(({ cluster }) => cluster.name));
  // The gateway says which models a name stands for, since it takes many spellings.
  const withModels = Boolean(families ?? models);
  const { withNodes } = useScope();
  const filter = { clusters: withNodes, families, models };
  const picked = useQuery(CardKindsDocument, withModels ? { by: 'MODEL', filter } : null);
  const tiles = useLiveRows(MapTilesDocument, names.length > 0 ? { names, clusters, withModels } : null);
  // Only the window's, so that an outage of every node sends no more than one of these does.
  const hasIssues = useHasIssues();
  const issues = useLiveRows(MapIssuesDocument, hasIssues && names.length > 0 ? { names, clusters } : null);
  // Clusters can have nodes of the same name. The live view has found them all.
  const first = Math.max(places.length, tiles.data?.length ?? 0);
  const use = useQuery(
    MapUseDocument,
    withUse && names.length > 0 ? { names, clusters, first } : null,
    REFRESH_MS.telemetry,
  );
  return {
    tiles: useMemo(() => new Map(tiles.data?.map((tile) => [tile.id, tile])), [tiles.data]),
    issues: useMemo(() => {
      const byNode = new Map<string, MapIssue[]>();
      for (const issue of issues.data ?? []) byNode.set(issue.node.id, [...(byNode.get(issue.node.id) ?? []), issue]);
      return byNode;
    }, [issues.data]),
    use: useMemo(() => {
      const measured = use.data?.clusterNodes.items.flatMap((node) => [node, ...node.devices]);
      return new Map(measured?.map(({ id, usage }) => [id, usage?.utilizationPercent ?? null]));
    }, [use.data]),
    models: useMemo(() => {
      const groups = picked.loading ? null : picked.data?.capacityBy;
      return groups ? new Set(groups.map(({ key }) => key)) : null;
    }, [picked.data, picked.loading]),
    errors: [...picked.errors, ...tiles.errors, ...issues.errors, ...use.errors],
  };
}
