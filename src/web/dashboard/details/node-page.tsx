import type { ReactElement, ReactNode } from 'react';
import { useAccess, useNamedNamespace } from '../fleet.js';
import { amount, bytes, counted, instant, memory, percent, UNKNOWN, withUnit } from '../format.js';
import { REFRESH_MS, useLiveRows, useQuery } from '../gateway/hooks.js';
import {
  LiveNodeDocument,
  NodeAgentDocument,
  NodeHistoryDocument,
  NodePodsDocument,
  NodeUseDocument,
} from '../generated/operations.js';
import type { NodeDetailsFragment, RequestedFragment } from '../generated/operations.js';
import { PodTable, Share } from '../lists/tables.js';
import { Link } from '../navigation.js';
import { NodeActions } from '../scheduling/node-actions.js';
import { Meter, Stat, Stats } from '../ui/figures.js';
import { NamespaceFilter } from '../ui/filters.js';
import { History, seriesOf, useRange } from '../ui/history.js';
import { CardLink, PodLinks } from '../ui/links.js';
import { Notice, Page } from '../ui/page.js';
import { Columns, Empty, Facts, Failures, Labels, Loaded, Panel } from '../ui/panel.js';
import { Age, CardStatus, NodeStatus, Status } from '../ui/status.js';
import { byId, Table } from '../ui/table.js';
import { Utilization } from './holds.js';

interface NodeKey {
  readonly cluster: string;
  readonly name: string;
}

export function NodePage(key: NodeKey): ReactElement {
  return (
    <Loaded answer={useLiveRows(LiveNodeDocument, key)}>
      {([node]) =>
        node ? (
          <NodeView node={node} />
        ) : (
          <Notice title="No such node">
            {key.cluster} has no node named {key.name} that you can see. <Link to={['nodes']}>Go to the map</Link>
          </Notice>
        )
      }
    </Loaded>
  );
}

function NodeView({ node }: { readonly node: NodeDetailsFragment }): ReactElement {
  const { name, capacity, ready, schedulable } = node;
  const key = { cluster: node.cluster.name, name };
  const { namespaces } = useNamedNamespace();
  const pods = useLiveRows(NodePodsDocument, { ...key, namespaces });
  const use = useQuery(NodeUseDocument, key, REFRESH_MS.telemetry);
  const history = useQuery(NodeHistoryDocument, { ...key, range: useRange() }, REFRESH_MS.history);
  const seesAllPods = useAccess(key.cluster)?.seesAllPods;
  const { usage, devices: measured = [] } = use.data?.clusterNode ?? {};
  const usageOf = new Map(measured.map((card) => [card.id, card.usage]));
  const isMeasured = measured.some((card) => card.usage);
  const models = [...new Set(node.devices.flatMap(({ model }) => model ?? []))];
  const holdersOf = (id: string): ReactElement => (
    <PodLinks pods={pods.data?.filter((pod) => pod.allocations.some(({ device }) => device?.id === id))} />
  );

  return (
    <Page
      title={name}
      summary={
        <>
          <NodeStatus ready={ready} schedulable={schedulable} />
          <span>{[`Node in ${key.cluster}`, ...models].join(' · ')}</span>
        </>
      }
      actions={
        <>
          <NamespaceFilter />
          <NodeActions node={node} />
        </>
      }
    >
      <Stats>
        <Stat name="Allocated" value={amount(capacity.allocatedCards)} note={`of ${counted(capacity.cards, 'card')}`} />
        <Stat name="Empty" value={amount(capacity.emptyCards)} note={`of ${amount(capacity.usableCards)} usable`} />
        <Stat
          name="Free memory"
          value={memory(capacity.freeMemoryMiB)}
          note={capacity.memoryMiB !== null && `of ${memory(capacity.memoryMiB)}`}
        />
        <Stat name="Unhealthy" value={amount(capacity.unhealthyCards)} alarming={capacity.unhealthyCards > 0} />
        {usage && <Stat name="Utilisation" value={percent(usage.utilizationPercent)} note="mean of the cards" />}
        {usage && <Stat name="Power" value={withUnit(usage.powerWatts, ' W')} note="sum of the cards" />}
      </Stats>
      <Columns
        side={
          <>
            <Host node={node} />
            <Agent {...key} />
            <Labels of={node.labels} />
          </>
        }
      >
        <Panel title="Cards">
          <Failures errors={use.errors} />
          <Table
            rows={node.devices}
            keyOf={byId}
            empty="This node reports no cards."
            columns={[
              { title: 'Card', cell: (card) => <CardLink card={card} /> },
              { title: 'State', cell: (card) => <CardStatus card={card} /> },
              models.length > 1 && { title: 'Model', minor: true, cell: ({ model }) => model ?? UNKNOWN },
              { title: 'Allocated', cell: ({ allocated }) => <Share cards={allocated?.cards} /> },
              isMeasured && {
                title: 'Utilisation',
                minor: true,
                cell: ({ id }) => <Utilization of={usageOf.get(id)} />,
              },
              { title: 'Free', numeric: true, minor: true, cell: ({ free }) => memory(free?.memoryMiB) },
              { title: 'Held by', minor: true, cell: ({ id, allocated }) => (allocated ? holdersOf(id) : UNKNOWN) },
            ]}
          />
          {node.devices.some(({ allocated }) => !allocated) && (
            <p className="footnote">
              A dash means that the card’s holder is not known: the node only counts its cards, and no agent names a
              present pod on it.
            </p>
          )}
        </Panel>
        <History answer={history} series={({ clusterNode }) => seriesOf(clusterNode)} />
        <Panel title={namespaces ? `Pods in ${namespaces.join()}` : seesAllPods ? 'Pods' : 'Pods that you can see'}>
          <Loaded answer={pods}>
            {(rows) => (
              <PodTable
                onOneNode
                pods={rows.toSorted((a, b) => b.cards - a.cards || a.name.localeCompare(b.name))}
                empty="No pod that you can see holds a card here."
              />
            )}
          </Loaded>
        </Panel>
      </Columns>
    </Page>
  );
}

function Host({ node }: { readonly node: NodeDetailsFragment }): ReactElement {
  const { system, resources, taints } = node;
  const requests = ({ requested, allocatable }: RequestedFragment, format = amount): ReactElement => (
    <Meter value={requested} of={allocatable} text={`${format(requested)} / ${format(allocatable)}`} />
  );
  return (
    <Panel title="Host">
      <Facts
        of={{
          'CPU requested': requests(resources.cpuCores),
          'Memory requested': requests(resources.memoryBytes, bytes),
          Pods: requests(resources.pods),
          Address: node.internalIp,
          'Join label': node.joined ? 'Set' : 'Not set',
          Taints:
            taints.length > 0 &&
            taints.map(({ key, value, effect }) => (
              <div key={`${key}:${effect}`}>{`${key}${value ? `=${value}` : ''}:${effect}`}</div>
            )),
          System: system.osImage,
          Architecture: system.architecture,
          Kernel: system.kernelVersion,
          Runtime: system.containerRuntimeVersion,
          Kubelet: system.kubeletVersion,
          Age: <Age since={node.createdAt} />,
        }}
      />
    </Panel>
  );
}

/** Where the node disagrees with the API server. A node without an agent has no such panel. */
function Agent(key: NodeKey): ReactNode {
  const { data, errors } = useQuery(NodeAgentDocument, { ...key, ...useNamedNamespace() }, REFRESH_MS.telemetry);
  const runtime = data?.clusterNode?.runtime;
  if (!runtime && errors.length === 0) return null;
  return (
    <Panel title="Agent" actions={runtime && <span className="muted">As of {instant(runtime.observedAt)}</span>}>
      <Failures errors={errors} />
      {runtime?.drift === null && errors.length === 0 && (
        <Empty>The agent cannot tell at present what runs on the node.</Empty>
      )}
      {runtime?.drift?.length === 0 && <Empty>The node agrees with the API server on the pods that you can see.</Empty>}
      {runtime?.drift && runtime.drift.length > 0 && (
        <ul className="feed">
          {runtime.drift.map(({ kind, namespace, name, since, deviceIds }) => (
            <li key={`${namespace}/${name}/${since}`}>
              <Status tone="warn">
                <span>
                  {namespace}/{name}{' '}
                  {kind === 'LINGERING'
                    ? 'has ended for the API server, but is still on the node'
                    : 'is unknown to the runtime'}
                  {deviceIds.length > 0 && <span className="id muted"> {deviceIds.join(' ')}</span>}
                </span>
              </Status>
              <Age since={since} />
            </li>
          ))}
        </ul>
      )}
    </Panel>
  );
}
