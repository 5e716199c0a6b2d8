import type { ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { amount, counted, percent } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { IdleJobsDocument, type GpuJobFilter, type IdleJobsQuery } from '../generated/operations.js';
import { useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Dropdown, textsOf } from '../ui/filters.js';
import { JobLink } from '../ui/links.js';
import { Loaded, Panel } from '../ui/panel.js';
import { Age } from '../ui/status.js';
import { Table } from '../ui/table.js';

const WINDOWS = {
  '1h': { text: 'For an hour', seconds: 3_600 },
  '15m': { text: 'For 15 minutes', seconds: 900 },
  '6h': { text: 'For 6 hours', seconds: 21_600 },
  '24h': { text: 'For a day', seconds: 86_400 },
};
/** A key that is a number would be put first by its size. */
const THRESHOLDS = {
  '5pc': { text: 'Under 5%', percent: 5 },
  '1pc': { text: 'Under 1%', percent: 1 },
  '20pc': { text: 'Under 20%', percent: 20 },
};
const MAX_JOBS = 100;

type Idle = NonNullable<IdleJobsQuery['idleJobs']>;

export function IdleFilters(): ReactElement {
  return (
    <>
      <Dropdown name="below" label="Utilisation" choices={textsOf(THRESHOLDS)} />
      <Dropdown name="window" label="Window" choices={textsOf(WINDOWS)} />
    </>
  );
}

/** Without Prometheus there is no list, and the answer's warning says why. */
export function IdleJobs({ filter }: { readonly filter: GpuJobFilter }): ReactElement {
  const params = useParams();
  const belowPercent = THRESHOLDS[choiceOf(THRESHOLDS, params.below)].percent;
  const windowSeconds = WINDOWS[choiceOf(WINDOWS, params.window)].seconds;
  const answer = useQuery(
    IdleJobsDocument,
    { filter, belowPercent, windowSeconds, first: MAX_JOBS },
    REFRESH_MS.history,
  );
  const idle = answer.data?.idleJobs;
  return (
    <Panel title="Idle jobs" actions={idle?.length ? <span className="muted">{totalOf(idle)}</span> : null}>
      <Loaded answer={answer}>{({ idleJobs }) => idleJobs && <IdleTable rows={idleJobs} />}</Loaded>
    </Panel>
  );
}

function totalOf(idle: Idle): string {
  const cards = counted(
    idle.reduce((sum, { job }) => sum + job.cards, 0),
    'card',
  );
  return idle.length < MAX_JOBS ? `${cards} in ${counted(idle.length, 'job')}` : `${cards} in the ${MAX_JOBS} largest`;
}

function IdleTable({ rows }: { readonly rows: Idle }): ReactElement {
  const { several } = useScope();
  return (
    <Table
      rows={rows}
      keyOf={({ job }) => job.id}
      empty="No job is known to have held its cards for that long without using them."
      columns={[
        { title: 'Job', cell: ({ job }) => <JobLink job={job} /> },
        { title: 'Kind', minor: true, cell: ({ job }) => job.kind },
        rows.some(({ job }) => job.team) && { title: 'Team', minor: true, cell: ({ job }) => job.team },
        rows.some(({ job }) => job.owner) && { title: 'Owner', cell: ({ job }) => job.owner },
        several && { title: 'Cluster', minor: true, cell: ({ job }) => job.cluster.name },
        { title: 'Model', minor: true, cell: ({ job }) => job.families.join(', ') },
        { title: 'Cards', numeric: true, cell: ({ job }) => amount(job.cards) },
        { title: 'Peak', numeric: true, cell: (idle) => percent(idle.peakUtilizationPercent) },
        { title: 'Held for', numeric: true, minor: true, cell: ({ heldSince }) => <Age since={heldSince} /> },
      ]}
    />
  );
}
