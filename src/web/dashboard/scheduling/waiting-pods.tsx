import type { ReactElement, ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { amount, counted } from '../format.js';
import { REFRESH_MS, useQuery } from '../gateway/hooks.js';
import { WaitingPodsDocument, type PendingReason, type WaitingFragment } from '../generated/operations.js';
import { PodFilters, usePodFilter } from '../lists/pods-page.js';
import { Pager } from '../lists/pager.js';
import { NoMatches } from '../lists/tables.js';
import { useParams } from '../navigation.js';
import { PodLink } from '../ui/links.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/panel.js';
import { Age, Status } from '../ui/status.js';
import { Table } from '../ui/table.js';
import { obstacleName } from './obstacles.js';
import { startStateOf } from './start-state.js';

export function WaitingPods({ actions }: { readonly actions: ReactNode }): ReactElement {
  const { after } = useParams();
  const { several } = useScope();
  const answer = useQuery(
    WaitingPodsDocument,
    { filter: { ...usePodFilter(), phases: ['PENDING'] }, after },
    REFRESH_MS.totals,
  );
  return (
    <Page
      title="Waiting"
      summary={answer.data && `${counted(answer.data.pods.totalCount, 'pending pod')}, oldest first`}
      actions={actions}
    >
      <div className="filters">
        <PodFilters />
      </div>
      <div className="panel waiting">
        <Loaded answer={answer}>
          {({ pods }) => (
            <>
              <Table
                rows={pods.items}
                empty={<NoMatches noun="waiting pod">No pod that you can see is waiting for a card.</NoMatches>}
                columns={[
                  {
                    title: 'Pod',
                    cell: (pod) => (
                      <>
                        <PodLink pod={pod} />
                        {several && <div className="muted">{pod.cluster.name}</div>}
                      </>
                    ),
                  },
                  {
                    title: 'Asks for',
                    minor: true,
                    cell: ({ waitingCards, containers }) => (
                      <>
                        {waitingCards > 0 && <div>{counted(waitingCards, 'card')}</div>}
                        <Requests containers={containers} />
                      </>
                    ),
                  },
                  { title: 'Why', cell: (pod) => <WaitingReason pod={pod} /> },
                  {
                    title: 'For',
                    numeric: true,
                    cell: ({ pending, createdAt }) => <Age since={pending?.since ?? createdAt} />,
                  },
                ]}
              />
              <Pager page={pods} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}

export function Requests({ containers }: Pick<WaitingFragment, 'containers'>): ReactNode {
  return containers.flatMap(({ name, deviceRequests }) =>
    deviceRequests.map(({ resource, quantity }) => (
      <div key={`${name} ${resource}`} className="id nowrap">
        <span className="muted">{resource}:</span> {amount(quantity)}
      </div>
    )),
  );
}

const VERDICTS: Partial<Record<PendingReason, string>> = { UNSCHEDULABLE: 'Unschedulable', GATED: 'Gated' };

/** A pending pod either waits for a node, or has one and waits for its containers. */
export function WaitingReason({
  pod: { pending, nodeName, containers },
}: {
  readonly pod: WaitingFragment;
}): ReactElement {
  if (!pending) {
    if (nodeName === null) return <Status tone="plain">No reason is known</Status>;
    const { state, notes } = startStateOf(nodeName, containers);
    return (
      <div className="reason">
        <Status tone={state[0]}>{state[1]}</Status>
        {notes.map((note) => (
          <p key={note} className="muted">
            {note}
          </p>
        ))}
      </div>
    );
  }
  const { reason, explanation, schedulerMessage, fit } = pending;
  return (
    <div className="reason">
      <p>
        <Status tone={reason === 'UNSCHEDULABLE' ? 'warn' : 'plain'}>
          <strong>{VERDICTS[reason] ?? 'No verdict yet'}</strong>
        </Status>{' '}
        {explanation}
      </p>
      {fit && fit.obstacles.length > 0 && (
        <ul className="chips" aria-label="Obstacles">
          {fit.obstacles.map((obstacle) => (
            <li key={obstacle.reason}>
              {obstacleName(obstacle.reason)} <span className="muted">{counted(obstacle.nodeCount, 'node')}</span>
            </li>
          ))}
        </ul>
      )}

      {schedulerMessage && <p className="muted">Scheduler: {schedulerMessage}</p>}
      {fit && fit.unchecked.length > 0 && <p className="muted">Not checked: {fit.unchecked.join(', ')}</p>}
    </div>
  );
}
