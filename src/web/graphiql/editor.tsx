import './workers.js';
import type { Transport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import { useEffect, useMemo, useSyncExternalStore, type ReactElement } from 'react';
import { Brand } from '../brand.js';
import type { GatewayFacts } from '../gateway-facts.js';
import { ConnectionStatus } from './connection-status.js';
import { tabsAt } from './tabs.js';
import { followDashboardTheme } from './theme.js';

interface EditorProps {
  readonly endpoint: string;
  readonly transport: Transport;
  readonly facts: GatewayFacts;
}

function onNewFragment(listener: () => void): () => void {
  addEventListener('hashchange', listener);
  return () => removeEventListener('hashchange', listener);
}

/** GraphiQL, with the tabs that the address calls for. */
export function Editor({ endpoint, transport, facts: { hasCosts, simulated } }: EditorProps): ReactElement {
  const fragment = useSyncExternalStore(onNewFragment, () => location.hash);
  const tabs = useMemo(() => tabsAt(fragment, hasCosts), [fragment, hasCosts]);
  useEffect(followDashboardTheme, []);
  return (
    <GraphiQL key={fragment} transport={transport} {...tabs} brand={<Brand simulated={simulated} />}>
      <GraphiQL.Footer>
        <ConnectionStatus endpoint={endpoint} />
      </GraphiQL.Footer>
    </GraphiQL>
  );
}
