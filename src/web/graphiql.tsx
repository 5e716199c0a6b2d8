import 'graphiql/setup-workers/vite';
import 'graphiql/style.css';
import './graphiql.css';
import { createTransport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import { createClient, type Client } from 'graphql-ws';
import { createRoot } from 'react-dom/client';
import { Brand } from './brand.js';
import { gatewayFacts } from './gateway-facts.js';
import { linkedTabs } from './graphiql-link.js';
import { borrowToken, credentialsOf } from './token.js';
import { TokenField } from './token-field.js';

const endpoint = new URL('graphql', location.href).href;
const examples = import.meta.glob<string>('./examples/*.graphql', { query: '?raw', import: 'default', eager: true });
const root = createRoot(document.getElementById('root') ?? document.body);
const linked = linkedTabs(location.hash);
/** Saved tabs would win over those of a link, and must not be overwritten by them. */
const NO_STORAGE = { length: 0, getItem: () => null, setItem() {}, removeItem() {}, clear() {} };
let socket: Client | undefined;

/** Another token is another caller, so nothing that was running goes on. */
async function show(token: string): Promise<void> {
  const headers = credentialsOf(token);
  const { simulated, hasCosts, needsToken } = await gatewayFacts(endpoint, headers);
  void socket?.dispose();
  // Reconnecting would drop the events in between without a word.
  socket = createClient({ url: endpoint.replace(/^http/, 'ws'), retryAttempts: 0, connectionParams: headers });
  const transport = createTransport({
    url: endpoint,
    headers,
    enableIncrementalDelivery: false,
    subscriptionClient: socket,
  });
  const tabs = Object.values(examples)
    .filter((query) => hasCosts || !query.includes('costPerHour'))
    .map((query) => ({ query }));

  root.render(
    <>
      {(needsToken || token !== '') && (
        <TokenField token={token} required={needsToken} onToken={(next) => void show(next)} />
      )}
      {!needsToken && (
        <GraphiQL
          key={token}
          transport={transport}
          {...(linked.length > 0 ? { defaultTabs: linked, storage: NO_STORAGE } : { defaultTabs: tabs })}
          brand={<Brand simulated={simulated} />}
        />
      )}
    </>,
  );
}

await show(await borrowToken());
