import type { ReactElement, ReactNode } from 'react';
import { amount, counted, UNKNOWN } from '../format.js';
import type { QuotaFragment } from '../generated/operations.js';
import { Meter } from '../ui/figures.js';
import { QueueLink } from '../ui/links.js';
import { Status } from '../ui/status.js';
import { Table, type Column } from '../ui/table.js';
import { queueKindOf } from './queue-names.js';
import type { Branch } from './queue-tree.js';

/** Deeper queues are indented no further, so that their names keep some room. */
const MAX_INDENT = 6;

/** A share or a limit that is null is not set, which is not the same as unknown. */
const ifSet = (value: number | null): ReactNode =>
  value === null ? <span className="muted">None</span> : amount(value);

export const QUOTA_COLUMNS: readonly Column<QuotaFragment>[] = [
  {
    title: 'Resource',
    cell: ({ resource, flavor }) => (
      <>
        {flavor} <span className={`id muted ${flavor === null ? '' : 'minor'}`}>{resource}</span>
      </>
    ),
  },
  {
    title: 'Used',
    cell: ({ used, nominal, limit, available }) => (
      <Meter value={used} of={nominal ?? limit ?? (available === null ? null : used + available)} text={amount(used)} />
    ),
  },
  { title: 'Own share', numeric: true, minor: true, cell: ({ nominal }) => ifSet(nominal) },
  { title: 'Limit', numeric: true, minor: true, cell: ({ limit }) => ifSet(limit) },
  {
    title: 'Borrowed',
    numeric: true,
    minor: true,
    cell: ({ borrowed }) => Boolean(borrowed) && <Status tone="warn">{amount(borrowed)}</Status>,
  },
  { title: 'Left', numeric: true, cell: ({ available }) => amount(available) },
];

/** Explains those of a table's figures that are not plain. */
export function QuotaNotes({ quotas }: { readonly quotas: readonly QuotaFragment[] }): ReactNode {
  const notes = [
    'Left is what the next job could be given now, with borrowing and without preempting.',
    quotas.some(({ available }) => available === null) && `It is ${UNKNOWN} where no limit is known.`,
    quotas.some(({ cardsPerUnit }) => cardsPerUnit !== 1) &&
      'Figures are in each resource’s own units, which are not all whole cards.',
  ];
  return quotas.length > 0 && <p className="footnote">{notes.filter(Boolean).join(' ')}</p>;
}

/** A queue has a row for each of its quotas, and says what is its own in the first. */
export function QueueTable({ queues, empty }: { queues: readonly Branch[]; empty?: ReactNode }): ReactElement {
  const rows = queues.flatMap((branch) =>
    (branch.queue.quotas.length > 0 ? branch.queue.quotas : [null]).map((quota, at) => ({ ...branch, quota, at })),
  );
  return (
    <div className="queues">
      <Table
        rows={rows}
        keyOf={({ queue, at }) => `${at} ${queue.id}`}
        empty={empty}
        columns={[
          { title: 'Queue', cell: (row) => row.at === 0 && <QueueName {...row} /> },
          ...QUOTA_COLUMNS.map((column): Column<(typeof rows)[number]> => ({
            ...column,
            cell: ({ quota }) => quota && column.cell(quota),
          })),
          {
            title: 'Waiting',
            numeric: true,
            cell: ({ queue: { waitingJobCount, waitingCards }, at }) =>
              at === 0 &&
              waitingJobCount > 0 && (
                <span className="pair">
                  {counted(waitingJobCount, 'job')} <span className="muted">{counted(waitingCards, 'card')}</span>
                </span>
              ),
          },
        ]}
      />
      <QuotaNotes quotas={queues.flatMap(({ queue }) => queue.quotas)} />
    </div>
  );
}

function QueueName({ queue, depth }: Branch): ReactElement {
  return (
    <div className={depth > 0 ? 'branch' : undefined} style={{ marginLeft: `${Math.min(depth, MAX_INDENT)}em` }}>
      <span className="pair">
        <QueueLink queue={queue} /> <span className="muted nowrap">{queueKindOf(queue)}</span>{' '}
        {!queue.active && <Status tone="bad">Not active</Status>}
      </span>
      {queue.message !== null && <p className="muted aside">{queue.message}</p>}
    </div>
  );
}
