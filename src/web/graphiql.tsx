import 'graphiql/setup-workers/vite';
import 'graphiql/style.css';
import './graphiql.css';
import { createTransport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import { createClient } from 'graphql-ws';
import { createRoot } from 'react-dom/client';
import { Brand } from './brand.js';
import { gatewayFacts } from './gateway-facts.js';

const endpoint = new URL('graphql', location.href).href;

const transport = createTransport({
  url: endpoint,
  enableIncrementalDelivery: false,
  // Reconnecting would drop the events in between without a word.
  subscriptionClient: createClient({ url: endpoint.replace(/^http/, 'ws'), retryAttempts: 0 }),
});

const { simulated, hasCosts } = await gatewayFacts(endpoint);
const examples = import.meta.glob<string>('./examples/*.graphql', { query: '?raw', import: 'default', eager: true });
const tabs = Object.values(examples)
  .filter((query) => hasCosts || !query.includes('costPerHour'))
  .map((query) => ({ query }));

createRoot(document.getElementById('root') ?? document.body).render(
  <GraphiQL transport={transport} defaultTabs={tabs} brand={<Brand simulated={simulated} />} />,
);
