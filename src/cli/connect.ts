import type { Invocation } from '../app/config.js';
import type { Config } from '../app/config-schema.js';
import { InputError } from '../base/errors.js';
import { IS_KUBECTL_PLUGIN } from './command-name.js';
import type { Connection, ConnectionOptions } from './connection.js';

/** Loads only the kind of connection that is needed, since a command that asks a URL needs no engine. */
export async function connect(config: Config, invocation: Invocation, options: ConnectionOptions): Promise<Connection> {
  const { kubeconfigToken } = invocation.options;
  if (config.url === undefined) {
    if (kubeconfigToken) throw new InputError('--kubeconfig-token is for a gateway. Give its --url.');
    return (await import('./local-connection.js')).connectLocally(config, options);
  }
  const { connectRemotely, fixedToken } = await import('./remote-connection.js');
  const tokens = kubeconfigToken
    ? await (await import('./kube-context.js')).contextToken(config.url, invocation)
    : fixedToken(invocation.env.GPUGRAPH_TOKEN?.trim());
  return connectRemotely(config.url, tokens);
}

/** Where to look when no flag says: `kubectl gpu` keeps to the context's namespace, and `gpugraph` looks in all. */
export async function defaultNamespace(config: Config, invocation: Invocation): Promise<string | undefined> {
  if (!IS_KUBECTL_PLUGIN || invocation.options.allNamespaces) return undefined;
  return (await import('./kube-context.js')).contextNamespace(config, invocation);
}
