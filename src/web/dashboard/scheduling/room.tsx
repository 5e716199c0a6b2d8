// The parts of a fit that a request and a waiting job share.
import type { ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { amount } from '../format.js';
import type { RoomFragment } from '../generated/operations.js';
import { levelName } from '../levels.js';
import { PodNode } from '../lists/tables.js';
import { Link } from '../navigation.js';
import { Meter } from '../ui/figures.js';
import { NodeLink, NodeLinks, PodLink } from '../ui/links.js';
import { Panel } from '../ui/panel.js';
import { Table } from '../ui/table.js';
import { adviceOf } from './advice.js';
import { obstacleName } from './obstacles.js';

interface RoomProps {
  readonly fit: RoomFragment;
}

const MAX_NODES_SHOWN = 12;

export function Moves({ fit: { makeRoom, makeRoomGaveUp } }: RoomProps): ReactNode {
  if (makeRoomGaveUp)
    return (
      <Panel title="Making room">
        <p className="panel-body muted">The search for pods to move reached its limit, so a way may still exist.</p>
      </Panel>
    );
  if (!makeRoom) return null;
  const { moves, nodes } = makeRoom;
  const unchecked = [...new Set([makeRoom, ...moves].flatMap((part) => part.unchecked))];
  return (
    <Panel title="Making room" actions={<span className="muted">Advice only: nothing is moved from here</span>}>
      <div className="panel-body inline-list">
        <strong>{adviceOf(moves.map(({ pod }) => pod.cards))}</strong>
        <span className="muted">It would run on</span>
        <NodeLinks nodes={nodes.slice(0, MAX_NODES_SHOWN)} total={nodes.length} />
      </div>
      <Table
        rows={moves}
        keyOf={({ pod }) => pod.id}
        columns={[
          { title: 'Pod, in this order', cell: ({ pod }) => <PodLink pod={pod} /> },
          { title: 'Cards', numeric: true, cell: ({ pod }) => amount(pod.cards) },
          { title: 'From', minor: true, cell: ({ pod }) => <PodNode pod={pod} /> },
          {
            title: 'To',
            cell: ({ destination }) =>
              destination ? <NodeLink node={destination} /> : <span className="muted">Needs no place</span>,
          },
        ]}
      />
      {unchecked.length > 0 && <p className="footnote">Not checked: {unchecked.join('; ')}.</p>}
    </Panel>
  );
}

export function Domains({ fit: { domains, fits } }: RoomProps): ReactNode {
  const { several } = useScope();
  const [first] = domains;
  if (!first) return null;
  const most = Math.max(...domains.map(({ copies }) => copies));
  return (
    <Panel
      title={fits ? 'Domains' : 'Nearest domains'}
      actions={fits && <span className="muted">Tightest fit first, then the nearest misses</span>}
    >
      <Table
        rows={domains}
        columns={[
          {
            title: levelName(first.domain.level),
            cell: ({ domain: { cluster, level, path } }) => (
              <Link to={['nodes']} params={{ cluster: cluster.name, group: level }}>
                {path.join(' / ')}
              </Link>
            ),
          },
          several && { title: 'Cluster', minor: true, cell: ({ domain }) => domain.cluster.name },
          {
            title: 'Pods with room',
            cell: ({ copies }) => <Meter kind="neutral" value={copies} of={most} text={amount(copies)} />,
          },
          {
            title: 'Empty cards',
            numeric: true,
            cell: ({ domain: { capacity } }) => `${amount(capacity.emptyCards)} of ${amount(capacity.cards)}`,
          },
        ]}
      />
    </Panel>
  );
}

export function Obstacles({ fit: { obstacles } }: RoomProps): ReactNode {
  if (obstacles.length === 0) return null;
  return (
    <Panel title="In the way" actions={<span className="muted">Each node counts under its first obstacle</span>}>
      <Table
        rows={obstacles}
        keyOf={({ reason }) => reason}
        columns={[
          { title: 'Obstacle', cell: ({ reason }) => obstacleName(reason) },
          {
            title: 'Nodes',
            cell: ({ nodeCount }) => (
              <Meter kind="neutral" value={nodeCount} of={obstacles[0]?.nodeCount} text={amount(nodeCount)} />
            ),
          },
          { title: 'Such as', minor: true, cell: ({ nodes }) => <NodeLinks nodes={nodes} /> },
        ]}
      />
    </Panel>
  );
}
