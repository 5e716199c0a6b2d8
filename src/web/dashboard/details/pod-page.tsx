import type { ReactElement } from 'react';
import { amount, cardName, instant, UNKNOWN, words } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { PodDocument, PodHistoryDocument, PodUseDocument } from '../generated/operations.js';
import type { PodHistoryQuery, PodQuery, PodQueryVariables } from '../generated/operations.js';
import { PodNode } from '../lists/tables.js';
import { Link } from '../navigation.js';
import { Requests, WaitingReason } from '../scheduling/waiting-page.js';
import type { Series } from '../ui/chart.js';
import { History, seriesOf, useRange } from '../ui/history.js';
import { CardLink } from '../ui/links.js';
import { Notice, Page } from '../ui/page.js';
import { Columns, Facts, Failures, Labels, Loaded, Panel } from '../ui/panel.js';
import { PodStatus } from '../ui/status.js';
import { byId, Table } from '../ui/table.js';
import { holdColumns } from './holds.js';

type Pod = NonNullable<PodQuery['pod']>;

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
  return (
    <Page
      title={name}
      summary={
        <>
          <PodStatus phase={pod.phase} terminating={pod.terminating} />
          <span>Pod in {namespace}</span>
        </>
      }
    >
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
                  Controller: workload ? `${workload.kind} ${workload.name}` : 'None',
                  Task: pod.taskId ?? false,
                  'Charged cards': amount(pod.cards),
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
        <Panel title="Cards">
          <Failures errors={use.errors} />
          <Table
            rows={allocations}
            keyOf={byId}
            empty="This pod holds no card."
            columns={[
              {
                title: 'Card',
                cell: ({ device, deviceUuid }) =>
                  device ? <CardLink card={device} /> : <span className="id">{deviceUuid ?? UNKNOWN}</span>,
              },
              ...holdColumns(allocations, use.data?.pod?.allocations),
            ]}
          />
        </Panel>
        {key && (
          <History
            answer={history}
            series={seriesOfHolds}
            caveat="A pod’s own use also needs an exporter that tells holders apart."
          />
        )}
        <Containers pod={pod} />
      </Columns>
    </Page>
  );
}

function seriesOfHolds({ pod }: PodHistoryQuery): Series[] {
  const holds = pod?.allocations ?? [];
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
        keyOf={byId}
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
