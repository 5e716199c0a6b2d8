import type { ReactElement, ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { amount, counted, ordinal } from '../format.js';
import type { JobRowFragment, JobWaitFragment, WaitingJobFragment } from '../generated/operations.js';
import { marked } from '../health/issues.js';
import { WAITING_COLUMN } from '../lists/tables.js';
import { JobLink, QueueLink } from '../ui/links.js';
import { Age, Status } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { jobStateOf, waitStateOf } from './job-states.js';

export function JobStatus({ job }: { readonly job: Pick<JobRowFragment, 'state' | 'healthSeverity'> }): ReactElement {
  const [tone, text] = marked(jobStateOf(job.state), job.healthSeverity);
  return <Status tone={tone}>{text}</Status>;
}

/** A column is left out where no job has anything to put in it. */
export function JobTable({ jobs, empty }: { jobs: readonly JobRowFragment[]; empty: ReactNode }): ReactElement {
  const { several } = useScope();
  return (
    <Table
      rows={jobs}
      empty={empty}
      columns={[
        { title: 'Job', cell: (job) => <JobLink job={job} /> },
        {
          title: 'State',
          cell: ({ waiting, ...job }) => (
            <>
              <JobStatus job={job} />{' '}
              {waiting?.position != null && <span className="muted nowrap">{ordinal(waiting.position)} in line</span>}
            </>
          ),
        },
        { title: 'Kind', minor: true, cell: ({ kind }) => kind },
        jobs.some(({ queue }) => queue) && {
          title: 'Queue',
          minor: true,
          cell: ({ queue }) => queue && <QueueLink queue={queue} isShort />,
        },
        jobs.some(({ team }) => team) && { title: 'Team', minor: true, cell: ({ team }) => team },
        jobs.some(({ owner }) => owner) && { title: 'Owner', minor: true, cell: ({ owner }) => owner },
        several && { title: 'Cluster', minor: true, cell: ({ cluster }) => cluster.name },
        { title: 'Cards', numeric: true, cell: ({ cards }) => amount(cards) },
        jobs.some(({ waitingCards }) => waitingCards > 0) && WAITING_COLUMN,
        { title: 'Age', numeric: true, minor: true, cell: ({ createdAt }) => <Age since={createdAt} /> },
      ]}
    />
  );
}

interface WaitingJobTableProps {
  readonly jobs: readonly WaitingJobFragment[];
  readonly empty: ReactNode;
}

export function WaitingJobTable({ jobs, empty }: WaitingJobTableProps): ReactElement {
  const { several } = useScope();
  return (
    <Table
      rows={jobs}
      empty={empty}
      columns={[
        {
          title: 'Job',
          cell: (job) => (
            <div className="object">
              <JobLink job={job} />
              <div className="muted">{several ? `${job.kind} in ${job.cluster.name}` : job.kind}</div>
            </div>
          ),
        },
        {
          title: 'Waits for',
          minor: true,
          cell: ({ cards, waitingCards }) => (
            <div className="nowrap">
              {counted(waitingCards, 'card')}
              {cards > 0 && <div className="muted">holds {amount(cards)}</div>}
            </div>
          ),
        },
        jobs.some(({ queue, waiting }) => queue ?? waiting?.position) && {
          title: 'Queue',
          minor: true,
          cell: ({ queue, waiting }) => (
            <div className="nowrap">
              {queue && <QueueLink queue={queue} isShort />}
              {waiting?.position != null && <div className="muted">{ordinal(waiting.position)} in line</div>}
            </div>
          ),
        },
        { title: 'Why', cell: ({ waiting }) => waiting && <WaitReason waiting={waiting} /> },
        { title: 'For', numeric: true, cell: ({ waiting }) => <Age since={waiting?.since} /> },
      ]}
    />
  );
}

export function WaitReason({ waiting }: { readonly waiting: JobWaitFragment }): ReactElement {
  const { reason, explanation, message, lastEviction } = waiting;
  const [tone, text] = waitStateOf(reason);
  return (
    <div className="reason">
      <p>
        <Status tone={tone}>
          <strong>{text}</strong>
        </Status>{' '}
        {explanation}
      </p>
      {lastEviction !== null && <p>It has run before, and was evicted: {lastEviction}.</p>}
      {message !== null && <p className="muted">Last message: {message}</p>}
    </div>
  );
}
