import type { ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { amount, counted, memory, percent } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { DemandDocument, FleetHistoryDocument, FleetTotalsDocument } from '../generated/operations.js';
import type { TotalsFragment } from '../generated/operations.js';
import { GravestIssues } from '../health/gravest-issues.js';
import { useParams } from '../navigation.js';
import { listOf } from '../routes.js';
import { Stat } from '../ui/figures.js';
import { NamespaceFilter } from '../ui/filters.js';
import { History, seriesOf, useRange } from '../ui/history.js';
import { linked } from '../ui/links.js';
import { Page } from '../ui/page.js';
import { Columns, Failures } from '../ui/panel.js';
import { Age } from '../ui/status.js';
import { Clusters } from './clusters.js';
import { Feed } from './feed.js';
import { Holders } from './holders.js';
import { Problems } from './problems.js';
import { IdleCards, Models } from './rankings.js';

export function OverviewPage(): ReactElement {
  const { clusters, withNodes, withoutNodes, seesAllPods } = useScope();
  const { namespace } = useParams();
  const podFilter = { clusters, namespaces: listOf(namespace) };
  const seesNodes = withNodes.length > 0;
  const feed = <Feed key={JSON.stringify([podFilter, withNodes])} podFilter={podFilter} nodeClusters={withNodes} />;
  const limits = [
    !seesAllPods && 'Jobs and pods are those of the namespaces that you may list.',
    withoutNodes.length > 0 &&
      (seesNodes
        ? `Totals leave out ${withoutNodes.join(', ')}, where you may not list nodes.`
        : 'Totals need the right to list nodes.'),
  ];

  return (
    <Page title="Overview" summary={limits.filter(Boolean).join(' ')} actions={<NamespaceFilter />}>
      <Totals />
      <GravestIssues />
      <Problems />
      {seesNodes ? (
        <Columns
          side={
            <>
              <Holders filter={podFilter} />
              {feed}
            </>
          }
        >
          <FleetHistory clusters={withNodes} />
          <Models clusters={withNodes} />
          <IdleCards clusters={withNodes} />
          <Clusters />
        </Columns>
      ) : (
        <Columns side={feed}>
          <Holders filter={podFilter} />
          <Clusters />
        </Columns>
      )}
    </Page>
  );
}

function Totals(): ReactElement {
  const { clusters, withNodes, withoutNodes, seesAllPods } = useScope();
  const { namespace } = useParams();
  const totals = useQuery(
    FleetTotalsDocument,
    withNodes.length > 0 ? { clusters: withNodes } : null,
    REFRESH_MS.headline,
  );
  const work = useQuery(DemandDocument, { clusters, namespaces: listOf(namespace) });
  const { running, gpuDemand: demand, longest } = work.data ?? {};
  const capacity = totals.data?.capacity ?? undefined;
  const wanted = demand && demand.cards + demand.waitingCards;
  // Some of the demand is no measure against all of the cards, nor all of it against some.
  const isComparable = seesAllPods && namespace === undefined && withoutNodes.length === 0;
  const since = longest?.items[0]?.waiting?.since;
  return (
    <>
      <Failures errors={[...totals.errors, ...work.errors]} />
      <dl className="stats" aria-busy={totals.loading || work.loading}>
        {withNodes.length > 0 && <CardStats capacity={capacity} />}
        <Stat
          name="Running pods"
          value={linked(running?.totalCount, 'pods', { namespace, phase: 'running' })}
          note="that use cards"
        />
        <Stat
          name="Waiting jobs"
          value={linked(demand?.waitingJobs, 'waiting', { namespace })}
          note={
            <>
              {demand && demand.waitingCards > 0 && <div>for {counted(demand.waitingCards, 'card')}</div>}
              {since && (
                <div>
                  longest <Age since={since} />
                </div>
              )}
            </>
          }
        />
        <Stat
          name="Demand"
          value={linked(wanted, 'jobs', { namespace })}
          note={
            <>
              <div>held or awaited</div>
              {isComparable && wanted !== undefined && capacity && capacity.usableCards > 0 && (
                <div>{percent((100 * wanted) / capacity.usableCards)} of usable</div>
              )}
            </>
          }
        />
      </dl>
    </>
  );
}

function CardStats({ capacity }: { readonly capacity: TotalsFragment | undefined }): ReactElement {
  return (
    <>
      <Stat
        name="Cards"
        value={linked(capacity?.cards, 'cards')}
        note={capacity && `on ${counted(capacity.nodes, 'node')}`}
      />
      <Stat
        name="Allocated"
        value={amount(capacity?.allocatedCards)}
        note={capacity?.cards ? `${percent((100 * capacity.allocatedCards) / capacity.cards)} of all cards` : null}
      />
      <Stat
        name="Empty"
        value={linked(capacity?.emptyCards, 'cards', { state: 'empty' })}
        note={capacity && `of ${amount(capacity.usableCards)} usable`}
      />
      <Stat
        name="Empty nodes"
        value={linked(capacity?.emptyNodes, 'nodes', { state: 'empty' })}
        note="every card empty"
      />
      <Stat
        name="Free memory"
        value={memory(capacity?.freeMemoryMiB)}
        note={capacity?.memoryMiB != null && `of ${memory(capacity.memoryMiB)} known`}
      />
      <Stat
        name="Unhealthy"
        alarming={(capacity?.unhealthyCards ?? 0) > 0}
        value={linked(capacity?.unhealthyCards, 'cards', { state: 'unhealthy' })}
        note={capacity && `${amount(capacity.cards - capacity.usableCards)} unusable in all`}
      />
      <Stat
        name="Missing"
        alarming={(capacity?.missingCards ?? 0) > 0}
        value={linked(capacity?.missingCards, 'cards', { state: 'missing' })}
        note="of the unhealthy"
      />
    </>
  );
}

function FleetHistory({ clusters }: { readonly clusters: string[] }): ReactElement {
  const answer = useQuery(FleetHistoryDocument, { clusters, range: useRange() }, REFRESH_MS.history);
  return <History answer={answer} series={seriesOf} />;
}
