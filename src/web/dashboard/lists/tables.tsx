import { use, type ReactElement, type ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { amount, counted, isPlaceholder, memory, percent, UNKNOWN } from '../format.js';
import type { CardFaceFragment, CardRowFragment, PodRowFragment } from '../generated/operations.js';
import { Link, RouteContext } from '../navigation.js';
import { isHeldBack, isUncountedRoom } from '../states.js';
import { Meter } from '../ui/figures.js';
import { CardLink, NodeLink, PodLink } from '../ui/links.js';
import { Age, CardStatus, PodStatus } from '../ui/status.js';
import { Table, type Column } from '../ui/table.js';
import { cardRowsOf, type CardRow } from './card-rows.js';

export const PAGE_SIZE = 50;

/** The column of cards waited for, in tables of pods and of holders. */
export const WAITING_COLUMN: Column<{ readonly waitingCards: number }> = {
  title: 'Waits for',
  numeric: true,
  cell: ({ waitingCards }) => waitingCards > 0 && amount(waitingCards),
};

interface PodTableProps {
  readonly pods: readonly PodRowFragment[];
  readonly empty: ReactNode;
  readonly onOneNode?: boolean;
}

export function PodTable({ pods, empty, onOneNode = false }: PodTableProps): ReactElement {
  const { several } = useScope();
  return (
    <Table
      rows={pods}
      empty={empty}
      columns={[
        { title: 'Pod', cell: (pod) => <PodLink pod={pod} /> },
        { title: 'Phase', cell: (pod) => <PodStatus pod={pod} /> },
        {
          title: 'Controller',
          minor: true,
          cell: ({ workload }) => workload?.kind ?? <span className="muted">None</span>,
        },
        !onOneNode && { title: 'Node', minor: true, cell: (pod) => <PodNode pod={pod} /> },
        !onOneNode && several && { title: 'Cluster', minor: true, cell: ({ cluster }) => cluster.name },
        { title: 'Cards', numeric: true, cell: ({ cards }) => amount(cards) },
        pods.some(({ waitingCards }) => waitingCards > 0) && WAITING_COLUMN,
        { title: 'Age', numeric: true, minor: true, cell: ({ createdAt }) => <Age since={createdAt} /> },
      ]}
    />
  );
}

export function PodNode({
  pod: { nodeName, cluster },
}: {
  pod: Pick<PodRowFragment, 'nodeName' | 'cluster'>;
}): ReactElement {
  return nodeName === null ? <span className="muted">None yet</span> : <NodeLink node={{ name: nodeName, cluster }} />;
}

export function CardTable({ cards, empty }: { cards: readonly CardRowFragment[]; empty: ReactNode }): ReactElement {
  const { several } = useScope();
  return (
    <>
      <Table
        rows={cardRowsOf(cards)}
        empty={empty}
        columns={[
          { title: 'Node', cell: ({ node }) => <NodeLink node={node} /> },
          several && { title: 'Cluster', minor: true, cell: ({ node }) => node.cluster.name },
          { title: 'Card', cell: CardRowName },
          { title: 'State', cell: (card) => <CardStatus card={card} node={card.node} /> },
          { title: 'Model', minor: true, cell: ({ family }) => family ?? UNKNOWN },
          { title: 'Allocated', cell: ({ allocated }) => <Share cards={allocated?.cards} /> },
          { title: 'Free memory', numeric: true, minor: true, cell: freeMemoryOf },
          cards.some(({ uuid }) => uuid !== null) && { title: 'UUID', minor: true, cell: Uuid },
        ]}
      />
      <CardNotes cards={cards} />
    </>
  );
}

export function CardRowName(row: CardRow<CardFaceFragment>): ReactElement {
  return isPlaceholder(row) ? (
    <span className="nowrap">{counted(row.count, 'unnamed card')}</span>
  ) : (
    <CardLink card={row} />
  );
}

function Uuid({ uuid }: { readonly uuid: string | null }): ReactElement {
  return <span className="id muted">{uuid ?? UNKNOWN}</span>;
}

/** As in the totals, nothing is free on a card that cannot be used. */
export function freeMemoryOf({ usable, free, count }: CardRow<Pick<CardRowFragment, 'usable' | 'free'>>): ReactNode {
  if (usable === false || free?.memoryMiB === 0) return <span className="muted">None</span>;
  return count > 1 && free?.memoryMiB ? `${memory(free.memoryMiB)} each` : memory(free?.memoryMiB);
}

/** Explains those of a table's words that are not plain. */
export function CardNotes({ cards }: { readonly cards: readonly CardFaceFragment[] }): ReactNode {
  const notes = [
    cards.some(isPlaceholder) &&
      'Unnamed cards are only counted: it is known how many are held or have failed, but not which.',
    cards.some(({ missing }) => missing) && 'A missing card is one that its node should have and does not offer.',
    cards.some(isHeldBack) &&
      'A held-back card works and nothing runs on it, but the scheduler counts it as taken until the pod on the failed card is gone.',
    cards.some(isUncountedRoom) &&
      'Kubernetes does not say which card a slice or replica is on, so the count of empty cards takes each holder to be on a card of its own.',
  ].filter(Boolean);
  return notes.length > 0 && <p className="footnote">{notes.join(' ')}</p>;
}

/** A share of one card. */
export function Share({ cards }: { readonly cards: number | undefined }): ReactElement {
  return <Meter value={cards} of={1} text={percent(cards === undefined ? null : cards * 100)} />;
}

/** For a list with nothing in it: either the filters are to blame, or `children` says what is. */
export function NoMatches({ noun, children }: { readonly noun: string; readonly children: ReactNode }): ReactNode {
  const { path, params } = use(RouteContext);
  const filtered = Object.keys(params).some((name) => !['cluster', 'order', 'colour', 'tiles', 'by'].includes(name));
  return filtered ? (
    <>
      No {noun} matches. <Link to={path}>Clear the filters</Link>
      {params.search !== undefined && (
        <>
          , or{' '}
          <Link to={['search']} params={{ search: params.search, cluster: undefined }}>
            search everything
          </Link>
          , finished or not, in every cluster.
        </>
      )}
    </>
  ) : (
    children
  );
}
