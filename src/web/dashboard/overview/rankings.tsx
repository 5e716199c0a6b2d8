import type { ReactElement, ReactNode } from 'react';
import { useNamedNamespace, useScope } from '../fleet.js';
import { amount, cardName, memory, percent } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { CapacityByFamilyDocument, IdleCardsDocument } from '../generated/operations.js';
import { Link } from '../navigation.js';
import { Meter } from '../ui/figures.js';
import { CardLink, linked, NodeLink, PodLinks } from '../ui/links.js';
import { Loaded, Panel } from '../ui/panel.js';
import { Status } from '../ui/status.js';
import { Table } from '../ui/table.js';

export const NO_CARDS =
  'No node reports any cards. They are read from HAMi, Volcano, DRA drivers and device plugins, so check that one of those runs.';

export function Models({ clusters }: { readonly clusters: string[] }): ReactElement {
  return (
    <Panel title="Capacity by model">
      <Loaded answer={useQuery(CapacityByFamilyDocument, { clusters })}>
        {({ capacityBy }) =>
          capacityBy && (
            <Table
              rows={capacityBy.toSorted((a, b) => b.capacity.cards - a.capacity.cards)}
              keyOf={({ key }) => key ?? ''}
              empty={NO_CARDS}
              columns={[
                {
                  title: 'Model',
                  cell: ({ key }) =>
                    key === null ? (
                      'Unknown model'
                    ) : (
                      <Link to={['nodes']} params={{ family: key }}>
                        {key}
                      </Link>
                    ),
                },
                {
                  title: 'Allocated cards',
                  cell: ({ capacity }) => <Meter value={capacity.allocatedCards} of={capacity.cards} />,
                },
                {
                  title: 'Empty',
                  numeric: true,
                  cell: ({ key, capacity }) => familyCount(capacity.emptyCards, 'cards', key, 'empty'),
                },
                {
                  title: 'Unhealthy',
                  numeric: true,
                  cell: ({ key, capacity: { unhealthyCards } }) =>
                    unhealthyCards > 0 ? (
                      <Status tone="bad">{familyCount(unhealthyCards, 'cards', key, 'unhealthy')}</Status>
                    ) : (
                      <span className="muted">0</span>
                    ),
                },
                {
                  title: 'Free memory',
                  numeric: true,
                  minor: true,
                  cell: ({ capacity }) => memory(capacity.freeMemoryMiB),
                },
                { title: 'Nodes', numeric: true, minor: true, cell: ({ capacity }) => amount(capacity.nodes) },
                {
                  title: 'Empty nodes',
                  numeric: true,
                  minor: true,
                  cell: ({ key, capacity }) => familyCount(capacity.emptyNodes, 'nodes', key, 'empty'),
                },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}

/** Links a family's figure to what it counts. No filter picks the cards of no known model. */
function familyCount(count: number, view: 'cards' | 'nodes', family: string | null, state: string): ReactNode {
  return family === null || count === 0 ? amount(count) : linked(count, view, { family, state });
}

/** Without Prometheus there is no such panel: the history above it has said why. */
export function IdleCards({ clusters }: { readonly clusters: string[] }): ReactNode {
  const answer = useQuery(IdleCardsDocument, { clusters, ...useNamedNamespace() }, REFRESH_MS.history);
  const { several } = useScope();
  if (!answer.data?.idleDevices && answer.errors.length === 0) return null;
  return (
    <Panel title="Held but idle" actions={<span className="muted">Under 5% for an hour, up to 10</span>}>
      <Loaded answer={answer}>
        {({ idleDevices }) =>
          idleDevices && (
            <Table
              rows={idleDevices}
              keyOf={({ device, uuid }) => `${device.id} ${uuid ?? ''}`}
              empty="No held card is known to have been idle."
              columns={[
                { title: 'Node', cell: ({ device }) => <NodeLink node={device.node} /> },
                several && { title: 'Cluster', minor: true, cell: ({ device }) => device.node.cluster.name },
                {
                  title: 'Card',
                  // Where the exporter's name is not the device's, the device only stands in for the idle card.
                  cell: ({ device, uuid }) =>
                    uuid === null || uuid === device.uuid ? (
                      <CardLink card={device} />
                    ) : (
                      <span title={uuid}>{cardName({ index: null, uuid })}</span>
                    ),
                },
                { title: 'Model', minor: true, cell: ({ device }) => device.family },
                { title: 'Held by', cell: ({ pods }) => <PodLinks pods={pods.length > 0 ? pods : null} /> },
                { title: 'Peak', numeric: true, cell: (idle) => percent(idle.peakUtilizationPercent) },
              ]}
            />
          )
        }
      </Loaded>
    </Panel>
  );
}
