import type { ReactElement, ReactNode } from 'react';
import { useAccess, useNamedNamespace } from '../fleet.js';
import { amount, bytes, counted, distinct, instant, memory, percent, withUnit } from '../format.js';
import { REFRESH_MS, useLiveRows, useQuery } from '../gateway/hooks.js';
import {
  LiveNodeDocument,
  NodeAgentDocument,
  NodeHistoryDocument,
  NodePodsDocument,
  NodeUseDocument,
} from '../generated/operations.js';
import type { NodeDetailsFragment, RequestedFragment } from '../generated/operations.js';
import { IssuePanel } from '../health/issue-list.js';
import { PodTable } from '../lists/tables.js';
import { Link } from '../navigation.js';
import { CordonReason } from '../scheduling/cordon-reason.js';
import { NodeActions } from '../scheduling/node-actions.js';
import { withdrawalOf } from '../states.js';
import type { Series } from '../ui/chart.js';
import { Meter, Stat } from '../ui/figures.js';
import { NamespaceFilter } from '../ui/filters.js';
import { History, seriesOf, useRange } from '../ui/history.js';
import { Notice, Page } from '../ui/page.js';
import { Columns, Empty, Facts, Failures, Labels, Loaded, Panel } from '../ui/panel.js';
import { Age, NodeStatus, Status } from '../ui/status.js';
import { NodeCards } from './node-cards.js';
import { NodePlace } from './node-place.js';
import { NodeWarnings, taintText } from './node-warnings.js';
import { PastHolders } from './past-holders.js';

interface NodeKey {
  readonly cluster: string;
  readonly name: string;
}

export function NodePage(key: NodeKey): ReactElement {
  const seesAllPods = useAccess(key.cluster)?.seesAllPods ?? false;
  return (
    <Loaded answer={useLiveRows(LiveNodeDocument, { ...key, seesAllPods })}>
      {([node]) =>
        node ? (
          <NodeView node={node} />
        ) : (
          <div className="stack">
            {' '}
            <Notice title="No such node">
              {key.cluster} has no node named {key.name} that you can see. <Link to={['nodes']}>Go to the map</Link>
            </Notice>
            <PastHolders {...key} />
          </div>
        )
      }
    </Loaded>
  );
}

function NodeView({ node }: { readonly node: NodeDetailsFragment }): ReactElement {
  const { name, capacity } = node;
  const key = { cluster: node.cluster.name, name };
  const { namespaces } = useNamedNamespace();
  const pods = useLiveRows(NodePodsDocument, { ...key, namespaces });
  const use = useQuery(NodeUseDocument, key, REFRESH_MS.telemetry);
  const history = useQuery(NodeHistoryDocument, { ...key, range: useRange() }, REFRESH_MS.history);
  const seesAllPods = useAccess(key.cluster)?.seesAllPods;
  const usage = use.data?.clusterNode?.usage;
  const withdrawal = withdrawalOf(node);
  const models = distinct(node.devices.map(({ model }) => model));
  // A node that is half allocated is not to look full.
  const toScale = (series: Series): Series =>
    series.kind === 'allocation' ? { ...series, floor: capacity.cards } : series;

  return (
    <Page
      title={name}
      summary={
        <>
          <NodeStatus node={node} />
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
      <CordonReason of={node} />
      <NodeWarnings node={node} />
      <dl className="stats">
        <Stat name="Allocated" value={amount(capacity.allocatedCards)} note={`of ${counted(capacity.cards, 'card')}`} />
        <Stat
          name="Empty"
          value={amount(capacity.emptyCards)}
          note={
            withdrawal !== null && capacity.emptyCards > 0 ? (
              <Status tone="warn">but {withdrawal.toLowerCase()}</Status>
            ) : (
              `of ${amount(capacity.usableCards)} usable`
            )
          }
        />
        <Stat
          name="Free memory"
          value={memory(capacity.freeMemoryMiB)}
          note={capacity.memoryMiB !== null && `of ${memory(capacity.memoryMiB)}`}
        />
        <Stat
          name="Unhealthy"
          value={amount(capacity.unhealthyCards)}
          alarming={capacity.unhealthyCards > 0}
          note={capacity.missingCards > 0 && `${amount(capacity.missingCards)} missing`}
        />
        {usage && <Stat name="Utilisation" value={percent(usage.utilizationPercent)} note="mean of the cards" />}
        {usage && <Stat name="Power" value={withUnit(usage.powerWatts, ' W')} note="sum of the cards" />}
      </dl>
      <IssuePanel issues={node.healthIssues} />
      <Columns
        side={
          <>
            <Host node={node} />
            <NodePlace node={node} />
            <Agent {...key} />
            <Labels of={node.labels} />
          </>
        }
      >
        <NodeCards node={node} pods={pods.data} use={use} />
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
        <History answer={history} series={({ clusterNode }) => seriesOf(clusterNode).map(toScale)} />
        <PastHolders {...key} />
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
          Taints: taints.length > 0 && taints.map(taintText).map((text) => <div key={text}>{text}</div>),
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
