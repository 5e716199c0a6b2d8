import type { OutgoingHttpHeaders } from 'node:http';
import type { RequestOptions } from 'node:https';
import type { Cluster, KubeConfig, User } from '@kubernetes/client-node';
import type { ExecPlugin } from './exec-plugin.js';

export type AuthenticatedOptions = Omit<RequestOptions, 'headers'> & { headers: OutgoingHttpHeaders };

/** How to reach one API server, and prove who we are. */
export interface Credentials {
  /** The server's URL, without a trailing slash. */
  readonly server: string;
  /** Asked for on every request, so that rotated tokens and certificates are picked up. */
  requestOptions(signal: AbortSignal): Promise<AuthenticatedOptions>;
  /** The same server, as the bearer of this token alone: none of our certificates or impersonation goes along. */
  withToken(token: string): Credentials;
  /** Drops whatever is cached, after the server has refused it. */
  forget(): void;
  /** Ends any credential plugin that is still running. */
  stop(): void;
}

/** Credentials from the official client, which knows TLS, proxies, token files and OIDC. */
export function clientCredentials(
  cluster: Cluster,
  user: User,
  newConfig: () => KubeConfig,
  plugin?: ExecPlugin,
): Credentials {
  // The client's caches cannot be cleared, so forgetting means a new client.
  let client = newConfig();

  async function authenticate(): Promise<AuthenticatedOptions> {
    const issued = await plugin?.get();
    client.loadFromClusterAndUser(cluster, { ...user, exec: undefined, ...issued });
    const options: AuthenticatedOptions = { headers: {} };
    await client.applyToHTTPSOptions(options);
    // A token file often ends with a newline, which a header cannot hold.
    const { Authorization } = options.headers;
    if (typeof Authorization === 'string') options.headers.Authorization = Authorization.trim();
    return options;
  }

  return {
    server: cluster.server,
    requestOptions: (signal) => unlessAborted(authenticate(), signal),
    withToken: (token) => clientCredentials(cluster, { name: user.name, token }, newConfig),
    forget() {
      client = newConfig();
      plugin?.forget();
    },
    stop: () => plugin?.stop(),
  };
}

function unlessAborted<T>(promise: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(new Error('the credential plugin has not finished yet'));
    if (signal.aborted) abort();
    signal.addEventListener('abort', abort);
    void promise.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
