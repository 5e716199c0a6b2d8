import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';

export type AuthenticatedOptions = Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders };

/** How to reach one API server, and prove who we are. */
export interface Credentials {
  /** The server's URL, without a trailing slash. */
  readonly server: string;
  /** Asked for on every request, so that rotated tokens and certificates are picked up. */
  requestOptions(signal: AbortSignal): Promise<AuthenticatedOptions>;
  /** Drops whatever is cached, after the server has refused it. */
  forget(): void;
}

/** Credentials from the official client, which knows TLS, proxies, token files and exec plugins. */
export function clientCredentials(cluster: Cluster, user: User, newConfig: () => KubeConfig): Credentials {
  // The client's caches cannot be cleared, so forgetting means a new client.
  let client: KubeConfig | undefined;
  // Shared by concurrent requests, or each would run the exec plugin and open its own login page.
  let pending: Promise<AuthenticatedOptions> | undefined;

  async function authenticate(): Promise<AuthenticatedOptions> {
    if (!client) {
      client = newConfig();
      client.loadFromClusterAndUser(cluster, user);
    }
    const options: AuthenticatedOptions = { headers: {} };
    await client.applyToHTTPSOptions(options);
    // A token file often ends with a newline, which a header cannot hold.
    const { Authorization } = options.headers;
    if (typeof Authorization === 'string') options.headers.Authorization = Authorization.trim();
    return options;
  }

  return {
    server: cluster.server,
    requestOptions(signal) {
      const attempt = (pending ??= authenticate());
      return unlessAborted(attempt, signal).finally(() => {
        if (pending === attempt) pending = undefined;
      });
    },
    forget() {
      client = undefined;
    },
  };
}

/** An exec plugin can hang, and the client offers no way to stop it. We can at least stop waiting. */
function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Error('the credential plugin did not finish'));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
