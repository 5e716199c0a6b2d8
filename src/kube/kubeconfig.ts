import { existsSync } from 'node:fs';
import { delimiter, dirname, join, resolve } from 'node:path';
import { KubeConfig, type Cluster, type Context, type User } from '@kubernetes/client-node';
import type { Clock } from './clock.js';
import { clientCredentials, type Credentials } from './credentials.js';
import { InputError, quote } from './errors.js';
import { ExecPlugin, type ExecConfig } from './exec-plugin.js';
import { isRecord } from './objects.js';
import { reading, readText } from './text-file.js';
import { parseYaml } from './yaml.js';

const MAX_KUBECONFIG_MIB = 16;
const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const IN_CLUSTER = 'in-cluster';

export interface KubeconfigSearch {
  /** A file that was asked for by name. Nothing else is tried. */
  readonly path?: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly homeDirectory: string;
  /** Where Kubernetes mounts the pod's `token` and `ca.crt`. */
  readonly serviceAccountDirectory?: string;
}

interface Entries {
  readonly clusters: readonly Cluster[];
  readonly users: readonly User[];
  readonly contexts: readonly Context[];
  readonly currentContext: string | undefined;
}

/** Looks where kubectl does: `KUBECONFIG`, the home folder, then the pod's own account. Null when none is there. */
export async function findKubeconfig(search: KubeconfigSearch): Promise<Kubeconfig | null> {
  const paths = pathsToRead(search);
  if (paths.length > 0) return new Kubeconfig(paths.join(', '), await Promise.all(paths.map(readEntries)));
  const account = serviceAccountEntries(search);
  return account && new Kubeconfig('of the service account', [account]);
}

function pathsToRead({ path, env, homeDirectory }: KubeconfigSearch): string[] {
  if (path !== undefined) return [path];
  const listed = (env.KUBECONFIG ?? '').split(delimiter).filter((entry) => entry !== '');
  const candidates = listed.length > 0 ? listed : [join(homeDirectory, '.kube', 'config')];
  const present = candidates.filter((candidate) => existsSync(candidate));
  // Some of a list may be missing. When all are, reading the first names the mistake.
  return present.length > 0 ? present : listed.slice(0, 1);
}

/** One or more kubeconfig files. As in kubectl, the first to define a name wins. */
export class Kubeconfig {
  constructor(
    private readonly source: string,
    private readonly files: readonly Entries[],
  ) {}

  contextNames(): string[] {
    return [...new Set(this.files.flatMap((file) => file.contexts.map((context) => context.name)))];
  }

  /** The current context, or the only one. */
  defaultContext(): string {
    const names = this.contextNames();
    const current = this.files.find((file) => file.currentContext)?.currentContext;
    const name = current ?? (names.length === 1 ? names[0] : undefined);
    if (name === undefined) throw this.error(`sets no current context. ${this.knownContexts()}`);
    return name;
  }

  /** Equal for contexts that differ only in their default namespace. */
  routeOf(contextName: string): string {
    const context = this.find((file) => file.contexts, contextName);
    return JSON.stringify(context ? [context.cluster, context.user] : contextName);
  }

  /** `onPluginOutput` gets each line that a credential plugin prints for a person. */
  credentials(contextName: string, clock: Clock, onPluginOutput: (line: string) => void): Credentials {
    const context = this.find((file) => file.contexts, contextName);
    if (!context) throw this.error(`has no context ${quote(contextName)}. ${this.knownContexts()}`);
    const cluster = this.find((file) => file.clusters, context.cluster);
    if (!cluster)
      throw this.error(`has no cluster ${quote(context.cluster)} with a server, which ${quote(contextName)} names.`);
    const user = context.user ? this.find((file) => file.users, context.user) : { name: 'anonymous' };
    if (!user) throw this.error(`has no user ${quote(context.user)}, which ${quote(contextName)} names.`);
    if (!/^https?:\/\//.test(cluster.server) || !URL.canParse(cluster.server)) {
      throw this.error(`gives the cluster ${quote(cluster.name)} a server that is not an http or https URL.`);
    }
    const exec: unknown = user.exec;
    if (exec && !isExecConfig(exec))
      throw this.error(`gives the user ${quote(user.name)} an exec that is not a command with lists of args and env.`);
    const missing = [cluster.caFile, user.certFile, user.keyFile].find((file) => file && !existsSync(file));
    if (missing) throw this.error(`refers to ${quote(missing, 300)}, and there is no such file.`);

    // The client refuses plain HTTP, which is what `kubectl proxy` serves, unless verification is off.
    const skipTLSVerify = cluster.skipTLSVerify || cluster.server.startsWith('http:');
    const plugin = isExecConfig(exec) ? new ExecPlugin(exec, cluster, clock, onPluginOutput) : undefined;
    return clientCredentials({ ...cluster, skipTLSVerify }, user, () => new KubeConfig(), plugin);
  }

  private find<T extends { name: string }>(entriesOf: (file: Entries) => readonly T[], name: string): T | undefined {
    return this.files.flatMap(entriesOf).find((entry) => entry.name === name);
  }

  private knownContexts(): string {
    const names = this.contextNames().map((name) => quote(name));
    return names.length > 0 ? `Choose one with --context: ${names.join(', ')}.` : 'It defines no contexts.';
  }

  private error(predicate: string): InputError {
    return new InputError(`The kubeconfig ${this.source} ${predicate}`);
  }
}

function readEntries(path: string): Promise<Entries> {
  return reading('the kubeconfig', path, async () => {
    const [document = {}] = parseYaml(await readText(path, MAX_KUBECONFIG_MIB));
    if (!isRecord(document)) throw new InputError('it is not a YAML mapping of clusters, users and contexts');
    const directory = dirname(resolve(path));
    for (const entry of Array.isArray(document.users) ? (document.users as unknown[]) : []) {
      if (isRecord(entry) && isRecord(entry.user)) adaptUser(entry.user, directory);
    }
    const config = new KubeConfig();
    // As in kubectl, an incomplete entry matters only when it is chosen.
    config.loadFromString(JSON.stringify(document), { onInvalidEntry: 'filter' });
    config.makePathsAbsolute(directory);
    const { clusters, users, contexts, currentContext } = config;
    return { clusters, users, contexts, currentContext };
  });
}

/** Two things that kubectl does and the client does not: `tokenFile`, and a plugin's path relative to the file. */
function adaptUser(user: Record<string, unknown>, directory: string): void {
  if (typeof user.tokenFile === 'string') {
    user['auth-provider'] = tokenFileProvider(resolve(directory, user.tokenFile));
    delete user.token;
  }
  if (isRecord(user.exec) && typeof user.exec.command === 'string' && /[/\\]/.test(user.exec.command)) {
    user.exec.command = resolve(directory, user.exec.command);
  }
}

/** Makes the client reread the file every minute. */
function tokenFileProvider(tokenFile: string): unknown {
  return { name: 'tokenFile', config: { tokenFile } };
}

function isExecConfig(exec: unknown): exec is ExecConfig {
  const isListOf = (list: unknown, isItem: (item: unknown) => boolean): boolean =>
    list == null || (Array.isArray(list) && list.every(isItem));
  return (
    isRecord(exec) &&
    typeof exec.command === 'string' &&
    exec.command !== '' &&
    isListOf(exec.args, (arg) => typeof arg !== 'object') &&
    isListOf(exec.env, (entry) => isRecord(entry) && typeof entry.name === 'string')
  );
}

function serviceAccountEntries({ env, serviceAccountDirectory = SERVICE_ACCOUNT }: KubeconfigSearch): Entries | null {
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  const tokenFile = join(serviceAccountDirectory, 'token');
  if (!host || !port || !existsSync(tokenFile)) return null;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  return {
    clusters: [{ name: IN_CLUSTER, server, caFile: join(serviceAccountDirectory, 'ca.crt'), skipTLSVerify: false }],
    users: [{ name: IN_CLUSTER, authProvider: tokenFileProvider(tokenFile) }],
    contexts: [{ name: IN_CLUSTER, cluster: IN_CLUSTER, user: IN_CLUSTER }],
    currentContext: IN_CLUSTER,
  };
}
