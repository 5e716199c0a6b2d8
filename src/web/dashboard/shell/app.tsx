import { useEffect, useReducer, useState, type ReactElement } from 'react';
import { lendToken } from '../../token.js';
import { TokenField } from '../../token-field.js';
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
import { Views } from './views.js';

const ENDPOINT = new URL('graphql', location.href).href.replace(/^http/, 'ws');

export function App(): ReactElement {
  // An object, so that sending the same token again is another try.
  const [attempt, setAttempt] = useState({ token: '' });
  const [connection, setConnection] = useState<Connection>({ phase: 'opening' });
  const [outdated, countOutdated] = useReducer((count: number, change: 1 | -1) => count + change, 0);
  const route = useLocation();
  const { token } = attempt;
  useEffect(() => keepConnected(ENDPOINT, token, setConnection), [attempt]);
  useEffect(() => lendToken(token), [token]);

  function signIn(next: string): void {
    setConnection({ phase: 'opening' });
    setAttempt({ token: next });
  }

  return (
    <RouteContext value={route}>
      <ClientContext value={connection.phase === 'open' ? connection.client : null}>
        {connection.phase === 'open' || connection.phase === 'lost' ? (
          <OutdatedContext value={countOutdated}>
            <Session connection={connection} updating={outdated > 0} onSignOut={token ? () => signIn('') : null} />
          </OutdatedContext>
        ) : (
          <>
            <Header status={null} onSignOut={null} />
            <main>
              {connection.phase === 'opening' ? (
                <p className="empty">Connecting…</p>
              ) : (
                <section className="panel sign-in">
                  <h1>Sign in</h1>
                  <p>
                    You will see what your token may list. Make one with <code>kubectl create token ACCOUNT</code>. It
                    is kept only until this page closes.
                  </p>
                  <TokenField token={token} required onToken={signIn} />
                </section>
              )}
            </main>
          </>
        )}
      </ClientContext>
    </RouteContext>
  );
}

interface SessionProps {
  readonly connection: Connection;
  /** Something on show is from before a gap. */
  readonly updating: boolean;
  readonly onSignOut: (() => void) | null;
}

/** All that is read under one set of rights lives in here, and goes when they do. */
function Session({ connection, updating, onSignOut }: SessionProps): ReactElement {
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
          <Header status={status()} onSignOut={onSignOut} />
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
