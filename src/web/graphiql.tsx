import 'graphiql/setup-workers/vite';
import 'graphiql/style.css';
import './graphiql.css';
import { createTransport } from '@graphiql/toolkit';
import { GraphiQL } from 'graphiql';
import { CloseCode, createClient } from 'graphql-ws';
import { useEffect, useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { Brand } from './brand.js';
import { gatewayFacts, type GatewayFacts } from './gateway-facts.js';
import { linkedTabs } from './graphiql-link.js';
import { SignInBar } from './sign-in/bar.js';
import { perCaller, type ClosableTransport } from './sign-in/caller-transport.js';
import { useStanding } from './sign-in/controls.js';
import { SignIn } from './sign-in/sign-in.js';
import { borrowToken, credentialsOf } from './sign-in/token.js';

const signIn = new SignIn('graphiql');
const endpoint = new URL('graphql', location.href).href;
const examples = import.meta.glob<string>('./examples/*.graphql', { query: '?raw', import: 'default', eager: true });
const root = createRoot(document.getElementById('root') ?? document.body);
const linked = linkedTabs(location.hash);
/** Saved tabs would win over those of a link, and must not be overwritten by them. */
const NO_STORAGE = { length: 0, getItem: () => null, setItem() {}, removeItem() {}, clear() {} };

function openTransport(headers: Record<string, string>): ClosableTransport {
  const socket = createClient({
    url: endpoint.replace(/^http/, 'ws'),
    // Reconnecting would drop the events in between without a word.
    retryAttempts: 0,
    connectionParams: headers,
    on: {
      connected: signIn.keepOpen,
      closed: (event) => (event as CloseEvent).code === CloseCode.Forbidden && void signIn.check(),
    },
  });
  const transport = createTransport({
    url: endpoint,
    headers,
    async fetch(url, request) {
      const response = await fetch(url, request);
      if (response.status === 401) void signIn.check();
      return response;
    },
    enableIncrementalDelivery: false,
    subscriptionClient: socket,
  });
  return { transport, close: () => void socket.dispose() };
}

function Editor({ token }: { readonly token: string }): ReactNode {
  const [opened, setOpened] = useState<(GatewayFacts & ClosableTransport) | null>(null);
  useEffect(() => {
    const headers = credentialsOf(token);
    const caller = perCaller(headers, openTransport);
    void gatewayFacts(endpoint, headers).then((facts) => setOpened({ ...facts, ...caller }));
    return () => caller.close();
  }, [token]);
  if (!opened) return null;
  const tabs = Object.values(examples)
    .filter((query) => opened.hasCosts || !query.includes('costPerHour'))
    .map((query) => ({ query }));
  return (
    <GraphiQL
      transport={opened.transport}
      {...(linked.length > 0 ? { defaultTabs: linked, storage: NO_STORAGE } : { defaultTabs: tabs })}
      brand={<Brand simulated={opened.simulated} />}
    />
  );
}

/** Another user is another caller, so nothing that was running goes on. */
function Page(): ReactNode {
  const { phase, token, user } = useStanding(signIn);
  return (
    <>
      <SignInBar signIn={signIn} />
      {phase === 'admitted' && <Editor key={user} token={token} />}
    </>
  );
}

root.render(<Page />);
signIn.enter(await borrowToken());
