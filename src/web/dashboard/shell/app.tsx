import { useEffect, useReducer, useState, type ReactElement } from 'react';
import { Account, useStanding } from '../../sign-in/controls.js';
import type { SignIn } from '../../sign-in/sign-in.js';
import { lendToken } from '../../sign-in/token.js';
import { ClustersContext, type Cluster } from '../fleet.js';
import { keepConnected, type Connection } from '../gateway/connection.js';
import { ClientContext, REFRESH_MS, useRefreshed, useStream } from '../gateway/hooks.js';
import { OutdatedContext } from '../gateway/outdated.js';
import { ClustersDocument, ClusterStatesDocument } from '../generated/operations.js';
import { HealthCounts } from '../health/counts.js';
import { RouteContext, useLocation } from '../navigation.js';
import { Drains } from '../scheduling/drains.js';
import { Loaded } from '../ui/panel.js';
import { Banners } from './banners.js';
import { Header, type ConnectionStatus } from './header.js';
import { SignInPage } from './sign-in-page.js';
import { Views } from './views.js';

const ENDPOINT = new URL('graphql', location.href).href.replace(/^http/, 'ws');

export function App({ signIn }: { readonly signIn: SignIn }): ReactElement {
  const { phase, token, user } = useStanding(signIn);
  const route = useLocation();
  useEffect(() => lendToken(token), [token]);
  return (
    <RouteContext value={route}>
      {phase === 'admitted' ? <Connected key={user} signIn={signIn} token={token} /> : <Outside signIn={signIn} />}
    </RouteContext>
  );
}

function Outside({ signIn }: { readonly signIn: SignIn }): ReactElement {
  return (
    <>
      <Header status={null} />
      <main>
        <SignInPage signIn={signIn} />
      </main>
    </>
  );
}

function Connected({ signIn, token }: { readonly signIn: SignIn; readonly token: string }): ReactElement {
  const [connection, setConnection] = useState<Connection>({ phase: 'opening' });
  const [outdated, countOutdated] = useReducer((count: number, change: 1 | -1) => count + change, 0);
  useEffect(() => keepConnected(ENDPOINT, signIn, setConnection), [token]);
  if (connection.phase === 'opening') return <Outside signIn={signIn} />;
  return (
    <ClientContext value={connection.phase === 'open' ? connection.client : null}>
      <OutdatedContext value={countOutdated}>
        <Session connection={connection} updating={outdated > 0} signIn={signIn} />
      </OutdatedContext>
    </ClientContext>
  );
}

interface SessionProps {
  readonly connection: Connection;
  /** Something on show is from before a gap. */
  readonly updating: boolean;
  readonly signIn: SignIn;
}

/** All that is read under one set of rights lives in here, and goes when they do. */
function Session({ connection, updating, signIn }: SessionProps): ReactElement {
  // The stream tells of a new state at once. The query also has the latest message, and the clusters that are stale
  // because the caller's rights there could not be checked.
  const [states, setStates] = useState('');
  useStream(
    ClusterStatesDocument,
    {},
    () =>
      ({ data }) =>
        data && setStates(JSON.stringify(data)),
  );
  const answer = useRefreshed(ClustersDocument, {}, REFRESH_MS.totals, states);
  const stale = answer.staleClusters ?? [];
  const lost = connection.phase === 'lost';

  function status(): ConnectionStatus | null {
    if (lost) return 'Disconnected';
    if (!answer.data) return null;
    if (stale.length > 0) return 'Not live';
    if (updating) return 'Updating';
    if (answer.staleFeatures?.length) return 'Partly live';
    return answer.data.clusters.every(({ state }) => state === 'SNAPSHOT') ? 'Snapshot' : 'Live';
  }

  return (
    <ClustersContext value={answer.data?.clusters ?? []}>
      <HealthCounts>
        <div className="top">
          <Header status={status()} account={<Account signIn={signIn} />} />
          <Banners connection={connection} stale={stale} />
          <Drains />
        </div>
        <main tabIndex={-1} data-outdated={lost || updating || undefined}>
          <Loaded answer={{ ...answer, loading: false }}>
            {({ clusters }) => <Views key={unknownNamespacesIn(clusters)} />}
          </Loaded>
        </main>
      </HealthCounts>
    </ClustersContext>
  );
}

/** Live views are refused while a tenant's namespaces are unknown, so they start again when this changes. */
function unknownNamespacesIn(clusters: readonly Cluster[]): string {
  return clusters.flatMap(({ name, access }) => (access.searching && access.namespaces === null ? name : [])).join();
}
