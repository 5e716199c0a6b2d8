import { useState, type ReactElement, type ReactNode } from 'react';
import { amount, counted } from '../format.js';
import type { DrainPlanQuery } from '../generated/operations.js';
import { JobLink, NodeLink, PodLink } from '../ui/links.js';
import { Warnings } from '../ui/panel.js';
import { Status } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { namesOf, Outcome, stays } from './drain-fate.js';

export type Plan = NonNullable<DrainPlanQuery['drainPlan']>;

type Planned = Plan['pods'][number];

export function DrainPlan({ plan }: { readonly plan: Plan }): ReactElement {
  const { nodes, interruptions, pods, podUids, blocked } = plan;
  const [atFirst] = useState(() => new Set([...nodes, ...pods.map(({ pod }) => pod)].map(({ id }) => id)));
  const agreed = new Set(podUids);
  const isNew = ({ pod }: Planned): boolean => agreed.has(pod.uid) && !atFirst.has(pod.id);
  const added = [...nodes.filter(({ id }) => !atFirst.has(id)), ...pods.filter(isNew).map(({ pod }) => pod)];
  const several = nodes.length > 1;
  // The DaemonSets of a rack would bury the pods that go.
  const rows = pods.filter(({ pod }) => !several || agreed.has(pod.uid));
  const concerns = [
    isNew,
    blocks,
    isHeld,
    (each: Planned) => each.stranded || each.roomUnknown || each.dependsOnScheduler,
    (each: Planned) => !stays(each),
    () => true,
  ];
  const rankOf = (planned: Planned): number => concerns.findIndex((applies) => applies(planned));
  return (
    <>
      <Warnings of={added.length > 0 ? [`New since this plan was first shown: ${namesOf(added)}.`] : []} />
      <p role="status">
        {blocked ? (
          <strong>The drain is blocked. Allow it above, or move the pods that block it yourself.</strong>
        ) : (
          <Summary plan={plan} />
        )}
      </p>
      {several && (
        <details>
          <summary>
            The {counted(nodes.length, 'node')}
            {pods.length > rows.length && `, on which ${counted(pods.length - rows.length, 'pod')} would stay`}
          </summary>
          <p>{nodes.map(({ name }) => name).join(', ')}</p>
        </details>
      )}
      {interruptions.length > 0 && <Interruptions rows={interruptions} />}
      <Table
        rows={rows.sort((a, b) => rankOf(a) - rankOf(b))}
        keyOf={({ pod }) => pod.id}
        empty={several ? 'No pod has to leave these nodes.' : 'There are no pods on this node.'}
        columns={[
          { title: 'Pod', cell: ({ pod }) => <PodLink pod={pod} /> },
          several && { title: 'Node', minor: true, cell: ({ pod }) => pod.nodeName },
          { title: 'Cards', numeric: true, minor: true, cell: ({ pod }) => amount(pod.cards) },
          {
            title: 'Plan',
            cell: (planned) => <Outcome fate={planned} isOver={false} mayGo={agreed.has(planned.pod.uid)} />,
          },
          { title: 'Would fit on', cell: Destination },
        ]}
      />
    </>
  );
}

const blocks = ({ blockers }: Planned): boolean => blockers.length > 0;
const isHeld = ({ outcome }: Planned): boolean => outcome === 'REFUSED_BY_BUDGET' || outcome === 'FAILED';

function Interruptions({ rows }: { readonly rows: Plan['interruptions'] }): ReactElement {
  return (
    <Table
      rows={rows}
      keyOf={({ job }) => job.id}
      columns={[
        { title: 'Job', cell: ({ job }) => <JobLink job={job} /> },
        rows.some(({ job }) => job.owner !== null) && { title: 'Owner', minor: true, cell: ({ job }) => job.owner },
        { title: 'Cards that stop', numeric: true, cell: ({ cards }) => amount(cards) },
        {
          title: 'Stops',
          cell: ({ stopsGang, cardsElsewhere, nodesElsewhere }) =>
            nodesElsewhere > 0
              ? `As a gang, with ${counted(cardsElsewhere, 'card')} on ${counted(nodesElsewhere, 'other node')}`
              : stopsGang
                ? 'As a gang'
                : 'Only its pods below',
        },
      ]}
    />
  );
}

function Summary({ plan }: { readonly plan: Plan }): ReactElement {
  const { nodes, pods, interruptions, strandedRange, roomUnknownPods, unchecked } = plan;
  const { fewest, most } = strandedRange;
  const uncertain = pods.filter(({ dependsOnScheduler }) => dependsOnScheduler).length;
  const elsewhere = interruptions.reduce((sum, { cardsElsewhere }) => sum + cardsElsewhere, 0);
  const having = (outcome: Planned['outcome']): number => pods.filter((each) => each.outcome === outcome).length;
  const [waiting, failing, stopping] = [having('REFUSED_BY_BUDGET'), having('FAILED'), having('TERMINATING')];
  return (
    <>
      <strong>
        {nodes.length === 1 ? 'The node' : counted(nodes.length, 'node')} will be cordoned, and{' '}
        {counted(having('TO_EVICT') + waiting, 'pod')} evicted.
      </strong>{' '}
      {most > 0 &&
        `No other node has room for ${fewest < most ? `${amount(fewest)} to ` : ''}${amount(most)} of them. `}
      {uncertain > 0 && `For ${counted(uncertain, 'pod')}, finding room depends on the scheduler's choices. `}
      {roomUnknownPods > 0 && `For ${counted(roomUnknownPods, 'pod')}, it is not known whether there is room. `}
      {elsewhere > 0 && `Gangs stop as a whole, which idles ${counted(elsewhere, 'card')} on other nodes. `}
      {waiting > 0 && `${amount(waiting)} will have to wait for a disruption budget. `}
      {stopping > 0 && `Already stopping: ${counted(stopping, 'pod')}. `}
      {failing > 0 && `${counted(failing, 'pod')} cannot be evicted, so the drain will not finish. `}
      {unchecked.length > 0 && `Not checked: ${unchecked.join('; ')}.`}
    </>
  );
}

/** A pod that has finished is evicted too, but needs no other place. */
function Destination({ destination, stranded, roomUnknown, dependsOnScheduler, pod: { phase } }: Planned): ReactNode {
  if (roomUnknown) return <Status tone="plain">Not known</Status>;
  if (dependsOnScheduler)
    return (
      <Status tone="warn">
        <span>Perhaps {destination ? <NodeLink node={destination} /> : 'nowhere'}</span>
      </Status>
    );
  if (destination) return <NodeLink node={destination} />;
  if (stranded) return <Status tone="bad">Nowhere</Status>;
  return (phase === 'SUCCEEDED' || phase === 'FAILED') && <span className="muted">Has finished</span>;
}
