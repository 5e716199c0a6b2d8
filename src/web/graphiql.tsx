import 'graphiql/style.css';
import './graphiql.css';
import { CloseCode } from 'graphql-ws';
import { useEffect, useState, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { gatewayFacts, type GatewayFacts } from './gateway-facts.js';
import { Editor } from './graphiql/editor.js';
import { openTransport } from './graphiql/transport.js';
import { SignInBar } from './sign-in/bar.js';
import { perCaller, type ClosableTransport } from './sign-in/caller-transport.js';
import { useStanding } from './sign-in/controls.js';
import { SignIn } from './sign-in/sign-in.js';
import { borrowToken, credentialsOf } from './sign-in/token.js';

const signIn = new SignIn('graphiql');
const endpoint = new URL('graphql', location.href).href;
const root = createRoot(document.getElementById('root') ?? document.body);

function openAs(credentials: Record<string, string>): ClosableTransport {
  return openTransport(endpoint, credentials, {
    on: {
      connected: signIn.keepOpen,
      closed: (event) => (event as { code?: CloseCode }).code === CloseCode.Forbidden && void signIn.check(),
    },
    onResponse({ status }) {
      if (status === 401) void signIn.check();
    },
  });
}

function Session({ token }: { readonly token: string }): ReactNode {
  const [opened, setOpened] = useState<(GatewayFacts & ClosableTransport) | null>(null);
  useEffect(() => {
    const headers = credentialsOf(token);
    const caller = perCaller(headers, openAs);
    void gatewayFacts(endpoint, headers).then((facts) => setOpened({ ...facts, ...caller }));
    return () => caller.close();
  }, [token]);
  return opened && <Editor endpoint={endpoint} transport={opened.transport} facts={opened} />;
}

/** Another user is another caller, so nothing that was running goes on. */
function Page(): ReactNode {
  const { phase, token, user } = useStanding(signIn);
  return (
    <>
      <SignInBar signIn={signIn} />
      {phase === 'admitted' && <Session key={user} token={token} />}
    </>
  );
}

root.render(<Page />);
signIn.enter(await borrowToken());
