import type { ReactElement } from 'react';
import { useAccess, useNamedNamespace } from '../fleet.js';
import { amount, cardName, memory, percent, withUnit } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { CardDocument, CardHistoryDocument, CardUseDocument, type CardQuery } from '../generated/operations.js';
import { IssuePanel } from '../health/issue-list.js';
import { Link } from '../navigation.js';
import { CardCordon } from '../scheduling/card-cordon.js';
import { CordonReason } from '../scheduling/cordon-reason.js';
import { Stat } from '../ui/figures.js';
import { NamespaceFilter } from '../ui/filters.js';
import { History, seriesOf, useRange } from '../ui/history.js';
import { NodeLink, PodLink } from '../ui/links.js';
import { Notice, Page } from '../ui/page.js';
import { Columns, Empty, Facts, Failures, Loaded, Panel } from '../ui/panel.js';
import { CardStatus } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { holdColumns } from './holds.js';
import { sourceName } from './name-sources.js';

const ALLOCATORS: Record<string, string> = { HAMI: 'HAMi', VOLCANO: 'Volcano', DEVICE_PLUGIN: 'Device plugin' };

export function CardPage({ id }: { readonly id: string }): ReactElement {
  const answer = useQuery(CardDocument, { id, ...useNamedNamespace() });
  return (
    <Loaded answer={answer}>
      {({ device }) =>
        device ? (
          <CardView
            card={device}
            isRefused={answer.errors.some(({ extensions }) => extensions?.code === 'FORBIDDEN')}
          />
        ) : (
          answer.errors.length === 0 && (
            <Notice title="No such card">
              It has been removed, or has gained or lost its name. <Link to={['cards']}>List the cards</Link>
            </Notice>
          )
        )
      }
    </Loaded>
  );
}

interface CardViewProps {
  readonly card: NonNullable<CardQuery['device']>;
  /** The card's holders are null because the caller has to name a namespace, and not because they are unknown. */
  readonly isRefused: boolean;
}

function CardView({ card, isRefused }: CardViewProps): ReactElement {
  const { id, node, allocated, allocations } = card;
  const use = useQuery(CardUseDocument, { id, ...useNamedNamespace() }, REFRESH_MS.telemetry);
  const history = useQuery(CardHistoryDocument, { id, range: useRange() }, REFRESH_MS.history);
  const seesAllPods = useAccess(node.cluster.name)?.seesAllPods;
  const { usage, driverVersion, allocations: measured } = use.data?.device ?? {};
  return (
    <Page
      title={`${cardName(card)} of ${node.name}`}
      summary={
        <>
          <CardStatus card={card} node={node} />
          <span>{card.model}</span>
        </>
      }
      actions={<NamespaceFilter />}
    >
      <CordonReason of={card} />
      <Failures errors={use.errors.filter(({ extensions }) => allocations || extensions?.code !== 'FORBIDDEN')} />
      <dl className="stats">
        <Stat
          name="Allocated"
          value={percent(allocated && allocated.cards * 100)}
          note={allocated && card.slots !== null && `${amount(allocated.slots)} of ${amount(card.slots)} slots`}
        />
        <Stat
          name="Memory allocated"
          value={memory(allocated?.memoryMiB)}
          note={card.memoryMiB !== null && `of ${memory(card.memoryMiB)}`}
        />
        <Stat
          name="Compute allocated"
          value={percent(allocated?.corePercent)}
          note={card.corePercent !== null && `of ${percent(card.corePercent)}`}
        />
        {usage && <Stat name="Utilisation" value={percent(usage.utilizationPercent)} />}
        {usage && <Stat name="Memory used" value={memory(usage.memoryUsedMiB)} />}
        {usage && <Stat name="Temperature" value={withUnit(usage.temperatureCelsius, ' °C')} />}
      </dl>
      <IssuePanel issues={card.healthIssues} />
      <Columns
        side={
          <Panel title="Identity">
            <Facts
              of={{
                Node: <NodeLink node={node} />,
                Cluster: node.cluster.name,
                UUID: card.uuid && <span className="id">{card.uuid}</span>,
                Alias: card.aliasId !== null && <span className="id">{card.aliasId}</span>,
                'Named by': card.identifiedBy ? sourceName(card.identifiedBy) : 'Nothing: its node only counts it',
                Index: card.index,
                Family: card.family,
                Vendor: card.vendor,
                Allocator: ALLOCATORS[card.allocator] ?? card.allocator,
                Mode: card.mode,
                'NUMA node': card.numaNode,
                Driver: driverVersion,
                'Last error code':
                  Boolean(usage?.lastErrorCode) &&
                  [usage?.lastErrorCode, usage?.lastErrorMeaning].filter(Boolean).join(': '),
              }}
            />
          </Panel>
        }
      >
        <Panel title={seesAllPods ? 'Holders' : 'Holders that you can see'}>
          {allocations ? (
            <Table
              rows={allocations}
              empty="No pod that you can see holds this card."
              columns={[
                { title: 'Pod', cell: ({ pod }) => <PodLink pod={pod} /> },
                ...holdColumns(allocations, measured),
              ]}
            />
          ) : isRefused ? (
            <Empty>Name your namespace above, to see which of your pods hold this card.</Empty>
          ) : (
            <Empty>It is not known which pods hold this card. Its node lists the pods that hold any.</Empty>
          )}
        </Panel>
        <CardCordon card={card} />
        <History answer={history} series={({ device }) => seriesOf(device)} />
      </Columns>
    </Page>
  );
}
