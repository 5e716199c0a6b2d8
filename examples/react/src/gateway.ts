import { ApolloClient, ApolloLink, HttpLink, InMemoryCache } from '@apollo/client';
import { GraphQLWsLink } from '@apollo/client/link/subscriptions';
import { OperationTypeNode } from 'graphql';
import { createClient, type Client } from 'graphql-ws';
import { typePolicies } from './type-policies';

export interface Gateway {
  readonly client: ApolloClient;
  readonly socket: Client;
}

const PING_MS = 5_000;

/**
 * Queries and mutations over HTTP, and subscriptions over a socket that is open while there are any. Make one for each
 * caller, since the cache holds what that caller may see.
 */
export function connect(url: string, token = ''): Gateway {
  const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
  let pongDeadline: ReturnType<typeof setTimeout> | undefined;
  const socket = createClient({
    url: url.replace(/^http/, 'ws'),
    connectionParams: headers,
    // By default it gives up after five tries, and at once when a connection is refused.
    retryAttempts: Infinity,
    shouldRetry: () => true,
    retryWait(retries) {
      const ms = Math.min(250 * 2 ** retries, 5_000) * (1 + Math.random());
      return new Promise((resolve) => setTimeout(resolve, ms));
    },
    // A dead connection looks like a quiet cluster, unless it is asked.
    keepAlive: PING_MS,
    on: {
      ping(received) {
        if (!received) pongDeadline = setTimeout(() => socket.terminate(), PING_MS);
      },
      pong(received) {
        if (received) clearTimeout(pongDeadline);
      },
      closed: () => clearTimeout(pongDeadline),
    },
  });
  const client = new ApolloClient({
    link: ApolloLink.split(
      ({ operationType }) => operationType === OperationTypeNode.SUBSCRIPTION,
      new GraphQLWsLink(socket),
      new HttpLink({ uri: url, headers }),
    ),
    cache: new InMemoryCache({ typePolicies }),
    // The cluster changes all the time, so a cached answer is only good until the real one comes.
    defaultOptions: { query: { fetchPolicy: 'network-only' }, watchQuery: { fetchPolicy: 'cache-and-network' } },
  });
  return { client, socket };
}
