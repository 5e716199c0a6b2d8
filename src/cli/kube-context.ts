// What a command takes from kubectl's context besides its cluster: the namespace, and for a gateway, the token.
import { homedir } from 'node:os';
import { loadConfig, type Invocation } from '../app/config.js';
import type { Config } from '../app/config-schema.js';
import { Failure } from '../app/failure.js';
import { systemClock } from '../base/clock.js';
import { InputError, messageOf, quote } from '../base/errors.js';
import { isConfidential } from '../base/loopback.js';
import { findKubeconfig, type Kubeconfig } from '../kube/kubeconfig.js';
import { CONTEXT_FLAGS } from './flags.js';
import type { TokenSource } from './remote-connection.js';
import { printMessage } from './terminal.js';

/** Null when there is no kubeconfig, or several of its contexts are chosen. */
async function chosenContext(invocation: Invocation): Promise<{ kubeconfig: Kubeconfig; name: string } | null> {
  const { kubeconfig: path, contexts = [], allContexts } = await loadConfig({ ...invocation, flags: CONTEXT_FLAGS });
  if (allContexts || contexts.length > 1) return null;
  const kubeconfig = await findKubeconfig({ path, env: invocation.env, homeDirectory: homedir() });
  return kubeconfig && { kubeconfig, name: contexts[0] ?? kubeconfig.defaultContext() };
}

/** The namespace that kubectl would use. There is none unless the command itself uses one context. */
export async function contextNamespace(config: Config, invocation: Invocation): Promise<string | undefined> {
  if (config.demo || config.snapshots || (config.url && !invocation.options.kubeconfigToken)) return undefined;
  const context = await chosenContext(invocation);
  return context?.kubeconfig.namespaceOf(context.name);
}

/** The context's bearer token, for the gateway at `address`. It is renewed as it would be for the API server. */
export async function contextToken(address: string, invocation: Invocation): Promise<TokenSource> {
  const url = new URL(address);
  if (!isConfidential(url))
    throw new InputError(
      `The kubeconfig's token is not sent to ${url.host} over plain HTTP. Give an https:// address.`,
    );
  const context = await chosenContext(invocation);
  if (!context) throw new InputError('--kubeconfig-token needs a kubeconfig, and one context of it.');
  const credentials = context.kubeconfig.credentials(context.name, systemClock, printMessage);
  const subject = `The context ${quote(context.name)}`;
  return {
    async get() {
      const authenticated = await credentials.authenticate(new AbortController().signal).catch((error: unknown) => {
        throw new Failure(`${subject} gave no token: ${messageOf(error)}.`);
      });
      const { headers } = authenticated;
      if (Object.keys(headers).some((name) => name.startsWith('impersonate-')))
        throw new InputError(`${subject} impersonates a user, which a gateway cannot do. Its token is not sent.`);
      const token = /^Bearer ([!-~]+)$/.exec(headers.authorization ?? '')?.[1];
      if (token === undefined)
        throw new InputError(
          `${subject} has no bearer token, and a gateway takes no client certificate or password. ` +
            'Leave out --kubeconfig-token, and put a token in GPUGRAPH_TOKEN, as from "kubectl create token".',
        );
      return { token, forget: () => authenticated.forget() };
    },
    stop: () => credentials.stop(),
  };
}
