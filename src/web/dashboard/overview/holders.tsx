import type { ReactElement, ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { amount } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { HoldersDocument, LargestJobsDocument, type HoldersQuery, type PodFilter } from '../generated/operations.js';
import { WAITING_COLUMN } from '../lists/tables.js';
import { workloadParamOf } from '../lists/workload-param.js';
import { Link, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Meter } from '../ui/figures.js';
import { Segments } from '../ui/filters.js';
import { JobLink } from '../ui/links.js';
import { Loaded, Panel } from '../ui/panel.js';
import { Table, type TableProps } from '../ui/table.js';

const GROUPINGS = { job: 'Job', namespace: 'Namespace', workload: 'Workload' };
const MAX_ROWS = 8;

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

interface RankingProps<Row> extends Pick<TableProps<Row>, 'rows' | 'keyOf' | 'empty'> {
  readonly title: string;
  readonly nameOf: (row: Row) => ReactNode;
  readonly clusterOf: (row: Row) => string | null;
}

function Ranking<Row extends Holder>({
  rows: all,
  title,
  nameOf,
  clusterOf,
  ...table
}: RankingProps<Row>): ReactElement {
  const { several } = useScope();
  const { namespace } = useParams();
  const rows = all.slice(0, MAX_ROWS);
  const name = (row: Row): ReactElement => (
    <>
      {nameOf(row)}
      {several && <div className="muted">{clusterOf(row)}</div>}
    </>
  );
  return (
    <>
      <Table
        {...table}
        rows={rows}
        columns={[
          { title, cell: name },
          { title: 'Cards', cell: ({ cards }) => <Meter value={cards} of={rows[0]?.cards} text={amount(cards)} /> },
          rows.some(({ waitingCards }) => waitingCards > 0) && WAITING_COLUMN,
          { title: 'Pods', numeric: true, cell: ({ pods }) => amount(pods) },
        ]}
      />
      {all.length > MAX_ROWS && (
        <p className="footnote">
          These are only the {MAX_ROWS} largest.{' '}
          <Link to={['jobs']} params={{ namespace }}>
            List all jobs
          </Link>
        </p>
      )}
    </>
  );
}

function Jobs({ filter }: HoldersProps): ReactElement {
  return (
    <Loaded answer={useQuery(LargestJobsDocument, { filter }, REFRESH_MS.totals)}>
      {({ gpuJobs: { items } }) => (
        <Ranking
          title={GROUPINGS.job}
          rows={items}
          empty="No job that you can see holds or asks for a card."
          nameOf={(job) => <JobLink job={job} />}
          clusterOf={({ cluster }) => cluster.name}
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
        <Ranking
          title={GROUPINGS[grouping]}
          rows={holdings}
          keyOf={({ cluster, namespace, workload }) => JSON.stringify([cluster, namespace, workload])}
          empty="No pod that you can see holds or asks for a card."
          nameOf={(holding) => <HoldingLink {...holding} />}
          clusterOf={({ cluster }) => cluster}
        />
      )}
    </Loaded>
  );
}

/** Leads to the pods that a row counts. Only a holding by workload has a cluster. */
function HoldingLink({ cluster, namespace, workload }: HoldersQuery['holdings'][number]): ReactElement {
  const params = { namespace: namespace ?? undefined };
  return cluster === null ? (
    <Link to={['pods']} params={params}>
      {namespace}
    </Link>
  ) : (
    <Link to={['pods']} params={{ ...params, cluster, workload: workloadParamOf(workload) }} title={workload?.kind}>
      <span className="muted">{namespace}/</span>
      {workload?.name ?? 'no controller'}
    </Link>
  );
}
