import type { ReactElement } from 'react';
import { counted } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { WaitingJobsDocument } from '../generated/operations.js';
import { JobFilters, useJobFilter } from '../jobs/job-filters.js';
import { JOB_STATES } from '../jobs/job-states.js';
import { WaitingJobTable } from '../jobs/job-tables.js';
import { Pager } from '../lists/pager.js';
import { NoMatches } from '../lists/tables.js';
import { setParams, useParams } from '../navigation.js';
import { SegmentButtons } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/panel.js';
import { WaitingPods } from './waiting-pods.js';

const UNITS = { job: 'By job', pod: 'By pod' };
/** The filters that only jobs or only pods have. */
const UNSHARED = { selector: undefined, team: undefined, owner: undefined, queue: undefined };

export function WaitingPage(): ReactElement {
  const { by, selector } = useParams();
  // Only pods have labels to select.
  const unit = by === 'pod' || selector !== undefined ? 'pod' : 'job';
  const picker = (
    <SegmentButtons
      label="List"
      choices={UNITS}
      value={unit}
      onChange={(next) => next !== unit && setParams({ ...UNSHARED, by: next === 'pod' ? next : undefined })}
    />
  );
  return unit === 'pod' ? <WaitingPods actions={picker} /> : <WaitingJobs actions={picker} />;
}

function WaitingJobs({ actions }: { readonly actions: ReactElement }): ReactElement {
  const { after } = useParams();
  const filter = { ...useJobFilter(), states: JOB_STATES.waiting.states };
  const answer = useQuery(WaitingJobsDocument, { filter, after }, REFRESH_MS.totals);
  const { data } = answer;
  return (
    <Page
      title="Waiting"
      summary={
        data &&
        `${counted(data.gpuJobs.totalCount, 'job')} for ${counted(data.gpuDemand.waitingCards, 'card')}, longest first`
      }
      actions={actions}
    >
      <div className="filters many">
        <JobFilters />
      </div>
      <div className="panel waiting">
        <Loaded answer={answer}>
          {({ gpuJobs }) => (
            <>
              <WaitingJobTable
                jobs={gpuJobs.items}
                empty={<NoMatches noun="waiting job">No job that you can see is waiting for a card.</NoMatches>}
              />
              <Pager page={gpuJobs} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
