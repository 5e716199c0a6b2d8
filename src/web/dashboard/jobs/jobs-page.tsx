import type { ReactElement } from 'react';
import { counted } from '../format.js';
import { useQuery } from '../gateway/hooks.js';
import { JobsDocument, type GpuJobOrder } from '../generated/operations.js';
import { NoMatches, PAGE_SIZE, Pager } from '../lists/tables.js';
import { useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Dropdown, textsOf } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/panel.js';
import { JobFilters, useJobFilter } from './job-filters.js';
import { JOB_STATES } from './job-states.js';
import { JobTable } from './job-tables.js';

const ORDERS: Record<GpuJobOrder, string> = {
  MOST_CARDS: 'Most cards first',
  LONGEST_WAITING: 'Longest waiting first',
  NAME: 'By name',
  NEWEST: 'Newest first',
};

export function JobsPage(): ReactElement {
  const { state, order, after } = useParams();
  const filter = { ...useJobFilter(), states: JOB_STATES[choiceOf(JOB_STATES, state)].states };
  const answer = useQuery(JobsDocument, { filter, orderBy: choiceOf(ORDERS, order), first: PAGE_SIZE, after });
  return (
    <Page title="Jobs" summary={answer.data && counted(answer.data.gpuJobs.totalCount, 'job')}>
      <div className="filters many">
        <JobFilters />
        <Dropdown name="state" label="State" choices={textsOf(JOB_STATES)} />
        <Dropdown name="order" label="Order" choices={ORDERS} />
      </div>
      <div className="panel">
        <Loaded answer={answer}>
          {({ gpuJobs }) => (
            <>
              <JobTable
                jobs={gpuJobs.items}
                empty={
                  <NoMatches noun="job">
                    No job that you can see holds or asks for a card. A Job, a Deployment, a training run or a lone pod
                    is listed here as soon as it does, even while it is queued and has no pods.
                  </NoMatches>
                }
              />
              <Pager page={gpuJobs} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
