import type { ReactElement, ReactNode } from 'react';
import { useAccess, useNamedNamespace, useScope } from '../fleet.js';
import { amount, counted, instant, memory, ordinal, percent } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { JobDocument, JobRoomDocument, JobUseDocument, type JobQuery } from '../generated/operations.js';
import { IssuePanel } from '../health/issue-list.js';
import { levelName } from '../levels.js';
import { Pager } from '../lists/pager.js';
import { PodNode, WAITING_COLUMN } from '../lists/tables.js';
import { Link, useParams } from '../navigation.js';
import { QueueTable } from '../queues/queue-table.js';
import { Domains, Moves, Obstacles } from '../scheduling/room.js';
import { Stat } from '../ui/figures.js';
import { NodeLinks, PodLink, QueueLink } from '../ui/links.js';
import { Notice, Page } from '../ui/page.js';
import { Columns, Facts, Failures, Loaded, Panel } from '../ui/panel.js';
import { Age, PodStatus } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { JobStatus, WaitReason } from './job-tables.js';

type Job = NonNullable<JobQuery['gpuJob']>;

export function JobPage({ id }: { readonly id: string }): ReactElement {
  const { after } = useParams();
  const seesNodes = useScope().withNodes.length > 0;
  const answer = useQuery(JobDocument, { id, after, seesNodes, ...useNamedNamespace() });
  return (
    <Loaded answer={answer}>
      {({ gpuJob }) =>
        gpuJob ? (
          <JobView job={gpuJob} />
        ) : (
          answer.errors.length === 0 && (
            <Notice title="No such job">
              It has been deleted, or you may not see it. <Link to={['jobs']}>List the jobs</Link>
            </Notice>
          )
        )
      }
    </Loaded>
  );
}

function JobView({ job }: { readonly job: Job }): ReactElement {
  const { waiting, queue } = job;
  return (
    <Page
      title={job.name}
      summary={
        <>
          <JobStatus job={job} />
          <span>
            {job.kind} in {job.namespace}
          </span>
        </>
      }
    >
      <JobStats job={job} />
      <IssuePanel issues={job.healthIssues} hidden={job.healthSeverity} />
      <Columns
        side={
          <>
            <Details job={job} />
            <Placement job={job} />
          </>
        }
      >
        {waiting && (
          <Panel title="Why it waits">
            <div className="panel-body">
              <WaitReason waiting={waiting} />
            </div>
          </Panel>
        )}
        {(waiting?.reason === 'NO_ROOM' || waiting?.reason === 'TOPOLOGY') && <Room job={job} />}
        {job.state === 'QUEUED' && queue && (
          <Panel title="Its queue">
            <QueueTable queues={[{ queue, depth: 0 }]} />
          </Panel>
        )}
        <Pods job={job} />
      </Columns>
    </Page>
  );
}

function JobStats({ job }: { readonly job: Job }): ReactElement {
  const { id, cards, families, waiting, minPods } = job;
  const named = useNamedNamespace();
  const use = useQuery(JobUseDocument, cards > 0 ? { id, ...named } : null, REFRESH_MS.telemetry);
  const usage = use.data?.gpuJob?.usage;
  return (
    <>
      <Failures errors={use.errors} />
      <dl className="stats">
        <Stat name="Cards held" value={amount(cards)} note={families.join(', ')} />
        {waiting && (
          <Stat
            name="Waits for"
            value={counted(job.waitingCards, 'card')}
            note={Boolean(waiting.shortCards) && `${amount(waiting.shortCards)} short`}
          />
        )}
        {waiting?.position != null && (
          <Stat
            name="Place in line"
            value={ordinal(waiting.position)}
            note={waiting.cardsAhead ? `behind ${counted(waiting.cardsAhead, 'card')}, by estimate` : 'by estimate'}
          />
        )}
        {waiting?.since && <Stat name="Has waited" value={<Age since={waiting.since} />} />}
        <Stat
          name="Placed pods"
          value={amount(job.placedPods)}
          note={minPods !== null && minPods > 1 && `a gang of at least ${amount(minPods)}`}
        />
        {usage && <Stat name="Utilisation" value={percent(usage.utilizationPercent)} note="mean of its cards" />}
        {usage && <Stat name="Memory used" value={memory(usage.memoryUsedMiB)} note="sum of its cards" />}
      </dl>
    </>
  );
}

function Details({ job }: { readonly job: Job }): ReactElement {
  const jobsOf = (name: 'namespace' | 'team' | 'owner'): ReactNode =>
    job[name] !== null && (
      <Link to={['jobs']} params={{ [name]: job[name] }}>
        {job[name]}
      </Link>
    );
  return (
    <Panel title="Details">
      <Facts
        of={{
          Namespace: jobsOf('namespace'),
          Cluster: job.cluster.name,
          Kind: job.apiGroup === '' ? job.kind : `${job.kind} (${job.apiGroup})`,
          Owner: jobsOf('owner'),
          Team: jobsOf('team'),
          Queue: job.queue !== null && <QueueLink queue={job.queue} isShort />,
          Priority: job.priority !== null && amount(job.priority),
          Created: job.createdAt && instant(job.createdAt),
          Started: job.startedAt !== null && instant(job.startedAt),
        }}
      />
    </Panel>
  );
}

/** A caller who may not list nodes has the spread alone. */
function Placement({ job: { nodes, spread } }: { readonly job: Job }): ReactNode {
  const known = spread.filter(({ domains }) => domains > 0);
  if (nodes.totalCount + known.length === 0) return null;
  const levels = known.map(({ level }) => level);
  const spans = known.map(({ level, domains, nodesOutside }): [string, string] => [
    levelName(level, levels),
    counted(domains, 'domain') + (nodesOutside > 0 ? `, and ${counted(nodesOutside, 'node')} in none` : ''),
  ]);
  return (
    <Panel title="Spread">
      <Facts
        of={{
          ...Object.fromEntries(spans),
          Nodes: nodes.totalCount > 0 && <NodeLinks nodes={nodes.items} total={nodes.totalCount} />,
        }}
      />
    </Panel>
  );
}

/** Only a caller who may list nodes has a fit. The search for moves is costly, and so is asked for less often than the job. */
function Room({ job: { id, cluster } }: { readonly job: Job }): ReactNode {
  const { seesNodes = false, seesAllPods = false } = useAccess(cluster.name) ?? {};
  const named = useNamedNamespace();
  const { data, errors } = useQuery(
    JobRoomDocument,
    seesNodes ? { id, seesAllPods, ...named } : null,
    REFRESH_MS.totals,
  );
  const fit = data?.gpuJob?.waiting?.fit;
  return (
    <>
      <Failures errors={errors} />
      {fit && (
        <>
          <Moves fit={fit} />
          <Domains fit={fit} />
          <Obstacles fit={fit} />
        </>
      )}
    </>
  );
}

function Pods({ job: { pods, state } }: { readonly job: Job }): ReactElement {
  const { items } = pods;
  return (
    <Panel title="Pods">
      <Table
        rows={items}
        empty={state === 'FINISHED' ? 'Its pods are gone.' : 'It has no pods yet.'}
        columns={[
          { title: 'Pod', cell: (pod) => <PodLink pod={pod} /> },
          items.some(({ role }) => role !== null) && { title: 'Role', cell: ({ role }) => role },
          items.some(({ rank }) => rank !== null) && { title: 'Rank', numeric: true, cell: ({ rank }) => rank },
          { title: 'Phase', cell: (pod) => <PodStatus pod={pod} /> },
          { title: 'Node', minor: true, cell: (pod) => <PodNode pod={pod} /> },
          { title: 'Cards', numeric: true, minor: true, cell: ({ cards }) => amount(cards) },
          items.some(({ waitingCards }) => waitingCards > 0) && { ...WAITING_COLUMN, minor: true },
        ]}
      />
      <Pager page={pods} />
    </Panel>
  );
}
