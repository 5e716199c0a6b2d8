import type { ReactElement } from 'react';
import { amount } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { HoldersDocument, LargestJobsDocument, type PodFilter } from '../generated/operations.js';
import { WAITING_COLUMN } from '../lists/tables.js';
import { Link, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Meter } from '../ui/figures.js';
import { Segments } from '../ui/filters.js';
import { JobLink } from '../ui/links.js';
import { Loaded, Panel } from '../ui/panel.js';
import { Table, type Column } from '../ui/table.js';

const GROUPINGS = { job: 'Job', namespace: 'Namespace', workload: 'Workload' };

interface HoldersProps {
  readonly filter: Pick<PodFilter, 'clusters' | 'namespaces'>;
}

interface Holder {
  readonly cards: number;
  readonly waitingCards: number;
  readonly pods: number;
}

export function Holders({ filter }: HoldersProps): ReactElement {
  const grouping = choiceOf(GROUPINGS, useParams().holders);
  return (
    <Panel title="Largest holders" actions={<Segments name="holders" label="Group by" choices={GROUPINGS} />}>
      {grouping === 'job' ? <Jobs filter={filter} /> : <Holdings filter={filter} grouping={grouping} />}
    </Panel>
  );
}

function figuresOf(holders: readonly Holder[]): (Column<Holder> | false)[] {
  return [
    { title: 'Cards', cell: ({ cards }) => <Meter value={cards} of={holders[0]?.cards} text={amount(cards)} /> },
    holders.some(({ waitingCards }) => waitingCards > 0) && WAITING_COLUMN,
    { title: 'Pods', numeric: true, cell: ({ pods }) => amount(pods) },
  ];
}

function Jobs({ filter }: HoldersProps): ReactElement {
  return (
    <Loaded answer={useQuery(LargestJobsDocument, { filter }, REFRESH_MS.totals)}>
      {({ gpuJobs: { items } }) => (
        <Table
          rows={items}
          empty="No job that you can see holds or asks for a card."
          columns={[{ title: 'Job', cell: (job) => <JobLink job={job} /> }, ...figuresOf(items)]}
        />
      )}
    </Loaded>
  );
}

function Holdings({ filter, grouping }: HoldersProps & { readonly grouping: 'namespace' | 'workload' }): ReactElement {
  const by = grouping === 'workload' ? 'WORKLOAD' : 'NAMESPACE';
  return (
    <Loaded answer={useQuery(HoldersDocument, { by, filter }, REFRESH_MS.totals)}>
      {({ holdings }) => (
        <Table
          rows={holdings}
          keyOf={({ cluster, namespace, workload }) => JSON.stringify([cluster, namespace, workload])}
          empty="No pod that you can see holds or asks for a card."
          columns={[
            {
              title: GROUPINGS[grouping],
              // Only a holding by workload has a cluster.
              cell: ({ cluster, namespace, workload }) => (
                <Link to={['pods']} params={{ namespace: namespace ?? undefined, search: workload?.name }}>
                  {cluster === null ? (
                    namespace
                  ) : (
                    <>
                      <span className="muted">{namespace}/</span>
                      {workload?.name ?? 'no controller'}
                    </>
                  )}
                </Link>
              ),
            },
            ...figuresOf(holdings),
          ]}
        />
      )}
    </Loaded>
  );
}
