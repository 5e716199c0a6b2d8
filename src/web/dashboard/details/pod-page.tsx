import type { ReactElement, ReactNode } from 'react';
import { useAccess } from '../fleet.js';
import { amount, cardName, counted, distinct, instant, meanOf, percent, UNKNOWN, words } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { PodDocument, PodHistoryDocument, PodUseDocument } from '../generated/operations.js';
import type {
  HeldUseFragment,
  IssueRowFragment,
  PodHistoryQuery,
  PodQuery,
  PodQueryVariables,
} from '../generated/operations.js';
import { IssuePanel } from '../health/issue-list.js';
import { PodNode } from '../lists/tables.js';
import { workloadParamOf } from '../lists/workload-param.js';
import { Link } from '../navigation.js';
import { Requests, WaitingReason } from '../scheduling/waiting-pods.js';
import type { Series } from '../ui/chart.js';
import { History, seriesOf, useRange } from '../ui/history.js';
import { CardLink, JobLink } from '../ui/links.js';
import { Notice, Page } from '../ui/page.js';
import { Columns, Facts, Failures, Labels, Loaded, Panel, Warnings } from '../ui/panel.js';
import { CardStatus, PodStatus, Status } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { holdColumns } from './holds.js';
import { cardTroubleOf } from './pod-trouble.js';

type Pod = NonNullable<PodQuery['pod']>;

const NODE_GONE = 'Its node is no longer in the cluster.';

export function PodPage(key: PodQueryVariables): ReactElement {
  const answer = useQuery(PodDocument, key);
  return (
    <Loaded answer={answer}>
      {({ pod }) =>
        pod ? (
          <PodView key={pod.id} pod={pod} />
        ) : (
          answer.errors.length === 0 && (
            <Notice title="No such pod">
              {key.namespace}/{key.name} has been deleted, or you may not see it.{' '}
              <Link to={['pods']} params={{ namespace: key.namespace }}>
                List the pods of {key.namespace}
              </Link>
            </Notice>
          )
        )
      }
    </Loaded>
  );
}

function PodView({ pod }: { readonly pod: Pod }): ReactElement {
  const { name, namespace, workload, allocations } = pod;
  const key = allocations.length > 0 ? { cluster: pod.cluster.name, namespace, name } : null;
  const range = useRange();
  const use = useQuery(PodUseDocument, key, REFRESH_MS.telemetry);
  const history = useQuery(PodHistoryDocument, key && { ...key, range }, REFRESH_MS.history);
  const trouble = cardTroubleOf(pod);
  const seesNodes = useAccess(pod.cluster.name)?.seesNodes ?? false;
  const isNodeGone = seesNodes && pod.nodeName !== null && pod.node === null;
  const models = distinct(allocations.map(({ model }) => model));
  return (
    <Page
      title={name}
      summary={
        <>
          <PodStatus pod={pod} />
          {trouble?.isCertain && <Status tone="bad">On a failed card</Status>}
          <span>Pod in {namespace}</span>
        </>
      }
    >
      <Warnings of={[pod.statusMessage, trouble?.text, isNodeGone ? NODE_GONE : null].filter((text) => text != null)} />
      <IssuePanel issues={issuesUnder(pod)} hidden={pod.healthSeverity} />
      <Columns
        side={
          <>
            <Panel title="Details">
              <Facts
                of={{
                  Namespace: (
                    <Link to={['pods']} params={{ namespace }}>
                      {namespace}
                    </Link>
                  ),
                  Cluster: pod.cluster.name,
                  Node: <PodNode pod={pod} />,
                  Job: pod.job !== null && <JobLink job={pod.job} />,
                  Role: pod.role ?? false,
                  Rank: pod.rank ?? false,
                  Controller: workload ? (
                    <Link
                      to={['pods']}
                      params={{ cluster: pod.cluster.name, namespace, workload: workloadParamOf(workload) }}
                    >
                      {workload.kind} {workload.name}
                    </Link>
                  ) : (
                    'None'
                  ),
                  Task: pod.taskId ?? false,
                  'Charged cards': amount(isNodeGone && pod.cards === 0 ? null : pod.cards),
                  'Waits for': pod.waitingCards > 0 && counted(pod.waitingCards, 'card'),
                  Model: models.length > 0 && models.join(', '),
                  Created: pod.createdAt && instant(pod.createdAt),
                  Scheduled: pod.scheduledAt !== null && instant(pod.scheduledAt),
                  Finished: pod.finishedAt !== null && instant(pod.finishedAt),
                }}
              />
            </Panel>
            <Labels of={pod.labels} />
          </>
        }
      >
        {pod.phase === 'PENDING' && (
          <Panel title="Why it waits">
            <div className="panel-body">
              <WaitingReason pod={pod} />
            </div>
          </Panel>
        )}
        <Panel title="Cards" actions={<MeanUse of={use.data?.pod?.allocations ?? []} />}>
          <Failures errors={use.errors} />
          <Table
            rows={allocations.toSorted(byCard)}
            empty={isNodeGone ? 'Its cards are not known.' : 'This pod holds no card.'}
            columns={[
              {
                title: 'Card',
                cell: ({ device, deviceUuid }) =>
                  device ? (
                    <CardLink card={device} />
                  ) : deviceUuid !== null ? (
                    <span className="id">{deviceUuid}</span>
                  ) : (
                    <span className="muted nowrap">Unnamed card</span>
                  ),
              },
              allocations.some(({ device }) => device?.healthy === false) && {
                title: 'State',
                cell: ({ device }) => (device ? <CardStatus card={device} /> : UNKNOWN),
              },
              models.length > 1 && {
                title: 'Model',
                minor: true,
                cell: ({ family }) => <span className="nowrap">{family ?? UNKNOWN}</span>,
              },
              ...holdColumns(allocations, use.data?.pod?.allocations, isNodeGone),
            ]}
          />
        </Panel>
        <Containers pod={pod} />
        {key && (
          <History
            answer={history}
            series={seriesOfHolds}
            caveat="A pod’s own use also needs an exporter that tells holders apart."
          />
        )}
      </Columns>
    </Page>
  );
}

/** Those of its node's issues that hit its job, but for those of cards that it is known not to hold. */
function issuesUnder({ node, job, allocations, healthSeverity }: Pod): IssueRowFragment[] | undefined {
  if (healthSeverity === null) return [];
  return node?.healthIssues.filter(
    ({ jobs, device }) =>
      jobs.some(({ id }) => id === job?.id) &&
      (!device || allocations.some((held) => (held.device ?? device).id === device.id)),
  );
}

/** Cards without an index keep their order, after the others. */
function byCard(a: { device: { index: number | null } | null }, b: typeof a): number {
  return (a.device?.index ?? Number.MAX_SAFE_INTEGER) - (b.device?.index ?? Number.MAX_SAFE_INTEGER);
}

function MeanUse({ of }: { readonly of: readonly HeldUseFragment[] }): ReactNode {
  const { mean, count } = meanOf(of.map(({ usage }) => usage?.utilizationPercent));
  if (mean === null || of.length === 1) return null;
  return (
    <span className="muted">
      Mean utilisation {percent(mean)}
      {count < of.length && `, over the ${amount(count)} of ${amount(of.length)} that report`}
    </span>
  );
}

function seriesOfHolds({ pod }: PodHistoryQuery): Series[] {
  const holds = pod?.allocations.toSorted(byCard) ?? [];
  return holds.flatMap((hold) => {
    const names = [hold.device && cardName(hold.device), hold.container?.name].filter(Boolean);
    return seriesOf(hold, holds.length > 1 ? ` · ${names.join(', ')}` : '');
  });
}

function Containers({ pod: { containers } }: { readonly pod: Pod }): ReactElement {
  return (
    <Panel title="Containers">
      <Table
        rows={containers}
        empty="No containers are known."
        columns={[
          { title: 'Container', cell: ({ name, role }) => (role === 'APP' ? name : `${name} (${role.toLowerCase()})`) },
          { title: 'State', cell: ({ state, stateReason }) => stateReason ?? words(state) },
          { title: 'Image', minor: true, cell: ({ image }) => <span className="id">{image ?? UNKNOWN}</span> },
          containers.some(({ deviceRequests }) => deviceRequests.length > 0) && {
            title: 'Asks for',
            cell: (container) => <Requests containers={[container]} />,
          },
          { title: 'Restarts', numeric: true, minor: true, cell: ({ restarts }) => amount(restarts) },
        ]}
      />
    </Panel>
  );
}
