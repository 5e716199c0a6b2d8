import './style.css';
import { ApolloProvider } from '@apollo/client/react';
import { StrictMode, useState, type ReactElement } from 'react';
import { createRoot } from 'react-dom/client';
import { connect } from './gateway';
import { Issues, Jobs, Nodes } from './tables';
import { GatewayContext } from './use-live-view';

const ENDPOINT = new URL('/graphql', location.href).href;

function App(): ReactElement {
  const [gateway, setGateway] = useState(() => connect(ENDPOINT));
  const [search, setSearch] = useState('');
  return (
    <main>
      <h1>GPUs, live</h1>
      <form action={(form) => setGateway(connect(ENDPOINT, (form.get('token') as string).trim()))}>
        <input name="token" type="password" aria-label="Token" placeholder="A token, if one is needed" />{' '}
        <button>Use token</button>
      </form>
      <p>
        <input
          type="search"
          aria-label="Search"
          placeholder="Find a job or a node"
          onChange={(event) => setSearch(event.target.value)}
        />
      </p>
      <ApolloProvider client={gateway.client}>
        <GatewayContext value={gateway}>
          <Issues />
          <Jobs search={search} />
          <Nodes search={search} />
        </GatewayContext>
      </ApolloProvider>
    </main>
  );
}

createRoot(document.getElementById('root') ?? document.body).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
