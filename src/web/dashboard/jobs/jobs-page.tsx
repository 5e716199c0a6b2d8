import type { ReactElement } from 'react';
import { counted } from '../format.js';
import { useQuery, type Answer } from '../gateway/hooks.js';
import { JobsDocument, type GpuJobOrder, type JobsQuery } from '../generated/operations.js';
import { Pager } from '../lists/pager.js';
import { NoMatches, PAGE_SIZE } from '../lists/tables.js';
import { Link, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Dropdown, textsOf } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/panel.js';
import { IdleFilters, IdleJobs } from './idle-jobs.js';
import { JobFilters, useJobFilter } from './job-filters.js';
import { JOB_STATES } from './job-states.js';
import { JobTable } from './job-tables.js';

const ORDERS: Record<GpuJobOrder, string> = {
  MOST_CARDS: 'Most cards first',
  LONGEST_WAITING: 'Longest waiting first',
  NAME: 'By name',
  NEWEST: 'Newest first',
};

/** Idleness is no state of a job, but is looked for among them. */
const STATES = { ...textsOf(JOB_STATES), idle: 'Idle' };

export function JobsPage(): ReactElement {
  const { state, order, after } = useParams();
  const [narrowed, isIdle] = [useJobFilter(), state === 'idle'];
  const filter = { ...narrowed, states: JOB_STATES[choiceOf(JOB_STATES, state)].states };
  const answer = useQuery(
    JobsDocument,
    isIdle ? null : { filter, orderBy: choiceOf(ORDERS, order), first: PAGE_SIZE, after },
  );
  return (
    <Page
      title="Jobs"
      summary={answer.data && counted(answer.data.gpuJobs.totalCount, 'job')}
      actions={
        !isIdle && (
          <Link className="button" to={['jobs']} params={{ state: 'idle' }}>
            Idle jobs
          </Link>
        )
      }
    >
      <div className="filters many">
        <JobFilters />
        <Dropdown name="state" label="State" choices={STATES} />
        {isIdle ? <IdleFilters /> : <Dropdown name="order" label="Order" choices={ORDERS} />}
      </div>
      {isIdle ? <IdleJobs filter={narrowed} /> : <JobList answer={answer} />}
    </Page>
  );
}

function JobList({ answer }: { readonly answer: Answer<JobsQuery> }): ReactElement {
  return (
    <div className="panel">
      <Loaded answer={answer}>
        {({ gpuJobs }) => (
          <>
            <JobTable
              jobs={gpuJobs.items}
              empty={
                <NoMatches noun="job">
                  No job that you can see holds or asks for a card. A Job, a Deployment, a training run or a lone pod is
                  listed here as soon as it does, even while it is queued and has no pods.
                </NoMatches>
              }
            />
            <Pager page={gpuJobs} />
          </>
        )}
      </Loaded>
    </div>
  );
}
