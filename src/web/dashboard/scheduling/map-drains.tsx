// The map's ways into a drain of several nodes.
import { use, type ReactNode } from 'react';
import { useAccess, useChosenClusters } from '../fleet.js';
import { amount, counted } from '../format.js';
import { ClientContext } from '../gateway/hooks.js';
import { request, type Result } from '../gateway/request.js';
import { DomainNodesDocument } from '../generated/operations.js';
import type {
  DomainNodesQuery,
  DomainNodesQueryVariables,
  MapGroupFragment,
  NodeFilter,
} from '../generated/operations.js';
import { named, type DrainTarget } from './drain-target.js';
import { openDrain } from './drains.js';

type Domain = NonNullable<MapGroupFragment['domain']>;

/** Only once a filter narrows the map, so that no button stands for a whole cluster. */
export function DrainMatching({
  filter,
  total,
}: {
  readonly filter: NodeFilter;
  readonly total: number | null;
}): ReactNode {
  const mayDrain = useChosenClusters().some(({ access }) => access.drainsNodes);
  const narrows = Object.entries<unknown>(filter).some(([field, value]) => field !== 'clusters' && value !== undefined);
  if (!mayDrain || !narrows || !total) return null;
  return (
    <button onClick={() => openDrain({ title: 'the nodes that match', nodes: filter })}>
      Drain {counted(total, 'node')}…
    </button>
  );
}

/** Takes all of a domain's nodes, also those that the map leaves out. A domain need not be a label's value, so they are asked for. */
export function DrainDomain({
  domain,
  at,
}: {
  readonly domain: Domain;
  readonly at: DomainNodesQueryVariables;
}): ReactNode {
  const client = use(ClientContext);
  if (!useAccess(domain.cluster.name)?.drainsNodes || !client) return null;
  const title = `${domain.path.at(-1) ?? ''} in ${domain.cluster.name}`;
  const open = async (): Promise<void> =>
    openDrain({ title, nodes: nodesOf(domain, await request(client, DomainNodesDocument, at)) });
  return (
    <button className="small" aria-label={`Drain ${title}`} onClick={({ detail }) => detail < 2 && void open()}>
      Drain…
    </button>
  );
}

function nodesOf({ cluster, path }: Domain, answer: Result<DomainNodesQuery> | null): DrainTarget['nodes'] {
  if (!answer || answer.errors[0]) return answer?.errors[0]?.message ?? 'The gateway is out of reach.';
  const found = answer.data?.nodesByDomain?.groups[0]?.domain;
  if (found?.cluster.name !== cluster.name || JSON.stringify(found.path) !== JSON.stringify(path))
    return 'The map has just changed. Close this, and try again.';
  const { items, totalCount } = found.nodes;
  return totalCount > items.length
    ? `It has ${amount(totalCount)} nodes, and a drain is of at most ${amount(items.length)}.`
    : named(
        cluster.name,
        items.map(({ name }) => name),
      );
}
