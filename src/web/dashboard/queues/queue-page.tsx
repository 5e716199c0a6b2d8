import type { ReactElement } from 'react';
import { useNamedNamespace, useScope } from '../fleet.js';
import { amount, counted } from '../format.js';
import { useQuery } from '../gateway/hooks.js';
import { JobsDocument, QueueDocument, QueueLineDocument, type QueueQuery } from '../generated/operations.js';
import { JOB_STATES } from '../jobs/job-states.js';
import { JobTable, WaitingJobTable } from '../jobs/job-tables.js';
import { Link, useParams } from '../navigation.js';
import { QueueLink } from '../ui/links.js';
import { Notice, Page } from '../ui/page.js';
import { Loaded, Panel, Warnings } from '../ui/panel.js';
import { Status } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { queueKindOf } from './queue-names.js';
import { QueueTable, QUOTA_COLUMNS, QuotaNotes } from './queue-table.js';

type Queue = NonNullable<QueueQuery['gpuQueue']>;

const ADMITTED_SHOWN = 20;

export function QueuePage({ id }: { readonly id: string }): ReactElement {
  const answer = useQuery(QueueDocument, { id, ...useNamedNamespace() });
  return (
    <Loaded answer={answer}>
      {({ gpuQueue }) =>
        gpuQueue ? (
          <QueueView queue={gpuQueue} />
        ) : (
          answer.errors.length === 0 && (
            <Notice title="No such queue">
              It has been deleted, or you may not see it. <Link to={['queues']}>List the queues</Link>
            </Notice>
          )
        )
      }
    </Loaded>
  );
}

function QueueView({ queue }: { readonly queue: Queue }): ReactElement {
  const { active, message, quotas, parent, children } = queue;
  return (
    <Page
      title={queue.name}
      summary={
        <>
          <Status tone={active ? 'good' : 'bad'}>{active ? 'Active' : 'Not active'}</Status>
          <span>
            {queueKindOf(queue)} in {queue.namespace ?? queue.cluster.name}
          </span>
          {parent && (
            <span>
              Under {queueKindOf(parent)} <QueueLink queue={parent} />
            </span>
          )}
        </>
      }
    >
      <Warnings of={message === null ? [] : [message]} />
      <Panel title="Quotas">
        <div className="queues">
          <Table
            rows={quotas}
            empty="It sets no quota of cards."
            columns={QUOTA_COLUMNS.map((column) => ({ ...column, minor: false }))}
          />
        </div>
        <QuotaNotes quotas={quotas} />
      </Panel>
      {children.length > 0 && (
        <Panel title="Queues under it">
          <QueueTable queues={children.map((child) => ({ queue: child, depth: 0 }))} />
        </Panel>
      )}
      <Line queue={queue} />
      <Admitted queue={queue} />
    </Page>
  );
}

function Line({ queue: { id, waitingJobCount, waitingCards } }: { readonly queue: Queue }): ReactElement {
  const answer = useQuery(QueueLineDocument, { id, ...useNamedNamespace() });
  const { seesAllPods } = useScope();
  return (
    <Panel
      title="In line"
      actions={
        waitingJobCount > 0 && (
          <span className="muted">
            {counted(waitingJobCount, 'job')} for {counted(waitingCards, 'card')}, next first
          </span>
        )
      }
    >
      <div className="waiting">
        <Loaded answer={answer}>
          {({ gpuQueue: line }) =>
            line && (
              <>
                <WaitingJobTable
                  jobs={line.waitingJobs}
                  empty={line.waitingJobCount > 0 ? 'None of them is a job that you may see.' : 'No job is in line.'}
                />
                {line.waitingJobs.length > 0 && line.waitingJobCount > line.waitingJobs.length && (
                  <p className="footnote">
                    These are the first {amount(line.waitingJobs.length)}
                    {!seesAllPods && ' that you may see'}.{' '}
                    <JobsLink id={id} state="queued" text="List the queued jobs" />
                  </p>
                )}
              </>
            )
          }
        </Loaded>
      </div>
    </Panel>
  );
}

function Admitted({ queue: { id, cluster, namespace } }: { readonly queue: Queue }): ReactElement {
  const { namespaces } = useNamedNamespace();
  const filter = {
    clusters: [cluster.name],
    namespaces: namespace === null ? namespaces : [namespace],
    queueIds: [id],
    states: JOB_STATES.admitted.states,
  };
  const answer = useQuery(JobsDocument, { filter, orderBy: 'MOST_CARDS', first: ADMITTED_SHOWN });
  const count = answer.data?.gpuJobs.totalCount ?? 0;
  return (
    <Panel
      title="Admitted jobs"
      actions={count > ADMITTED_SHOWN && <JobsLink id={id} state="admitted" text={`Show all ${amount(count)}`} />}
    >
      <Loaded answer={answer}>
        {({ gpuJobs }) => <JobTable jobs={gpuJobs.items} empty="No job that you can see has quota from it." />}
      </Loaded>
    </Panel>
  );
}

function JobsLink({ id, state, text }: { id: string; state: keyof typeof JOB_STATES; text: string }): ReactElement {
  const { namespace } = useParams();
  return (
    <Link to={['jobs']} params={{ queue: id, state, namespace }}>
      {text}
    </Link>
  );
}
