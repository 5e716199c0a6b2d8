import { use, type ReactElement, type ReactNode } from 'react';
import { ClustersContext, useScope } from '../fleet.js';
import { amount, UNKNOWN } from '../format.js';
import { useLiveRows, useQuery } from '../gateway/hooks.js';
import {
  CardsDocument,
  JobsDocument,
  LiveQueuesDocument,
  NodesDocument,
  PodsDocument,
} from '../generated/operations.js';
import { JOB_STATES } from '../jobs/job-states.js';
import { JobTable } from '../jobs/job-tables.js';
import { Link, useParams } from '../navigation.js';
import { isQueueNamed } from '../queues/queue-names.js';
import { QueueTable } from '../queues/queue-table.js';
import { useQueueFilter } from '../queues/use-queues.js';
import { listOf, type Params } from '../routes.js';
import { Meter } from '../ui/figures.js';
import { NamespaceFilter, TextFilter } from '../ui/filters.js';
import { NodeLink } from '../ui/links.js';
import { Page } from '../ui/page.js';
import { Loaded, Panel } from '../ui/panel.js';
import { NodeStatus } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { PHASES } from './pods-page.js';
import { CardTable, PodTable } from './tables.js';

const first = 8;

export function SearchPage(): ReactElement {
  const { search, namespace, cluster: chosen } = useParams();
  const { clusters, withNodes } = useScope();
  const none = (noun: string, where: string): string =>
    `No ${noun}${chosen ? ` in ${chosen}` : ''} has that in its ${where}.`;
  const filter = { clusters, search };
  const seesNodes = withNodes.length > 0;
  const nodes = useQuery(NodesDocument, seesNodes ? { filter, first } : null);
  const cards = useQuery(CardsDocument, seesNodes ? { filter, first, orderBy: 'NODE' } : null);
  const named = { ...filter, namespaces: listOf(namespace) };
  const jobs = useQuery(JobsDocument, { filter: { ...named, states: JOB_STATES.any.states }, first, orderBy: 'NAME' });
  const pods = useQuery(PodsDocument, { filter: { ...named, phases: PHASES.any.phases }, first, orderBy: 'NAME' });
  const allQueues = useLiveRows(LiveQueuesDocument, { filter: useQueueFilter() });
  const queues = allQueues.data?.filter((queue) => isQueueNamed(queue, search)) ?? [];
  const more = (view: string, count = 0, params: Params = {}): ReactNode =>
    count > first && (
      <Link to={[view]} params={{ search, namespace, ...params }}>
        Show all {amount(count)}
      </Link>
    );

  return (
    <Page title="Search" summary={<OtherClusters />}>
      <div className="filters">
        <TextFilter name="search" label="Name, address, UUID or model" />
        <NamespaceFilter />
      </div>
      {seesNodes && (
        <Panel title="Nodes" actions={more('nodes', nodes.data?.clusterNodes.totalCount)}>
          <Loaded answer={nodes}>
            {({ clusterNodes }) => (
              <Table
                rows={clusterNodes.items}
                empty={none('GPU node', 'name or address')}
                columns={[
                  { title: 'Node', cell: (node) => <NodeLink node={node} /> },
                  {
                    title: 'State',
                    cell: (node) => <NodeStatus node={node} />,
                  },
                  { title: 'Cluster', minor: true, cell: ({ cluster }) => cluster.name },
                  { title: 'Address', minor: true, cell: ({ internalIp }) => internalIp ?? UNKNOWN },
                  {
                    title: 'Allocated cards',
                    cell: ({ capacity }) => <Meter value={capacity.allocatedCards} of={capacity.cards} />,
                  },
                ]}
              />
            )}
          </Loaded>
        </Panel>
      )}
      {seesNodes && (
        <Panel title="Cards" actions={more('cards', cards.data?.devices.totalCount)}>
          <Loaded answer={cards}>
            {({ devices }) => <CardTable cards={devices.items} empty={none('card', 'UUID or model')} />}
          </Loaded>
        </Panel>
      )}
      <Panel title="Jobs" actions={more('jobs', jobs.data?.gpuJobs.totalCount, { state: 'any' })}>
        <Loaded answer={jobs}>
          {({ gpuJobs }) => <JobTable jobs={gpuJobs.items} empty={none('GPU job', 'name')} />}
        </Loaded>
      </Panel>
      <Panel title="Pods" actions={more('pods', pods.data?.pods.totalCount, { phase: 'any' })}>
        <Loaded answer={pods}>{(data) => <PodTable pods={data.pods.items} empty={none('GPU pod', 'name')} />}</Loaded>
      </Panel>
      {queues.length > 0 && (
        <Panel title="Queues" actions={more('queues', queues.length)}>
          <QueueTable queues={queues.slice(0, first).map((queue) => ({ queue, depth: 0 }))} />
        </Panel>
      )}
    </Page>
  );
}

/** A cluster that was chosen on another page is easily forgotten. */
function OtherClusters(): ReactNode {
  const { cluster, ...params } = useParams();
  const all = use(ClustersContext);
  if (cluster === undefined || all.length < 2) return null;
  return (
    <span>
      Only {cluster} is searched.{' '}
      <Link to={['search']} params={{ ...params, cluster: undefined }}>
        Search all clusters
      </Link>
    </span>
  );
}
