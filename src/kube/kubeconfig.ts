import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { delimiter, dirname, join, resolve } from 'node:path';
import { systemClock, type Clock } from '../base/clock.js';
import { IN_CLUSTER } from './cluster-api.js';
import { openCredentials, type Credentials } from './credentials.js';
import { InputError, quote } from '../base/errors.js';
import { EntryError, parseCluster, parseUser } from './kubeconfig-entries.js';
import { isRecord } from '../base/json.js';
import { reading, readText } from '../base/text-file.js';
import { parseYaml } from '../base/yaml.js';

const MAX_KUBECONFIG_MIB = 16;
const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';
const ANONYMOUS: Entry = { name: 'anonymous', settings: {}, directory: '' };

export interface KubeconfigSearch {
  /** A file that was asked for by name. Nothing else is tried. */
  readonly path?: string | undefined;
  readonly env: NodeJS.ProcessEnv;
  readonly homeDirectory: string;
  /** Where Kubernetes mounts the pod's `token`, `ca.crt` and `namespace`. */
  readonly serviceAccountDirectory?: string;
}

/** A cluster or a user. As in kubectl, what is wrong with it matters only when it is chosen. */
interface Entry {
  readonly name: string;
  readonly settings: unknown;
  /** Its paths are relative to this. */
  readonly directory: string;
}

interface Context {
  readonly name: string;
  readonly cluster: string;
  readonly user?: string | undefined;
  readonly namespace?: string | undefined;
}

interface Entries {
  readonly clusters: readonly Entry[];
  readonly users: readonly Entry[];
  readonly contexts: readonly Context[];
  readonly currentContext: string | undefined;
}

/** Looks where kubectl does: `KUBECONFIG`, the home folder, then the pod's own account. Null when none is there. */
export async function findKubeconfig(search: KubeconfigSearch): Promise<Kubeconfig | null> {
  const paths = pathsToRead(search);
  if (paths.length > 0) return new Kubeconfig(paths.join(', '), await Promise.all(paths.map(readEntries)), search.env);
  const account = await serviceAccountEntries(search);
  return account && new Kubeconfig('of the service account', [account], search.env);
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
    private readonly env: NodeJS.ProcessEnv,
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

  /** The namespace that kubectl uses in this context when it is given none. */
  namespaceOf(contextName: string): string {
    return this.find((file) => file.contexts, contextName)?.namespace ?? 'default';
  }

  /** `onPluginOutput` gets each line that a credential plugin prints for a person. */
  credentials(
    contextName: string,
    clock: Clock = systemClock,
    onPluginOutput: (line: string) => void = () => {},
  ): Credentials {
    const context = this.find((file) => file.contexts, contextName);
    if (!context) throw this.error(`has no context ${quote(contextName)}. ${this.knownContexts()}`);
    const clusterEntry = this.find((file) => file.clusters, context.cluster);
    if (!clusterEntry)
      throw this.error(`has no cluster ${quote(context.cluster)} with a server, which ${quote(contextName)} names.`);
    const userEntry = context.user ? this.find((file) => file.users, context.user) : ANONYMOUS;
    if (!userEntry) throw this.error(`has no user ${quote(context.user)}, which ${quote(contextName)} names.`);
    const [cluster, user] = [
      this.parsed('cluster', clusterEntry, parseCluster),
      this.parsed('user', userEntry, parseUser),
    ];
    const files = [cluster['certificate-authority'], user['client-certificate'], user['client-key']];
    const missing = files.find((file) => file && !existsSync(file));
    if (missing) throw this.error(`refers to ${quote(missing, 300)}, and there is no such file.`);
    return openCredentials(cluster, user, { env: this.env, clock, onPluginOutput });
  }

  private parsed<T>(kind: string, entry: Entry, parse: (settings: unknown, directory: string) => T): T {
    try {
      return parse(entry.settings, entry.directory);
    } catch (error) {
      throw error instanceof EntryError
        ? this.error(`gives the ${kind} ${quote(entry.name)} ${error.message}.`)
        : error;
    }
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
    const entriesOf = (list: unknown, key: string): Entry[] =>
      (Array.isArray(list) ? list : []).filter(isRecord).flatMap((item) => {
        const name = nameIn(item.name);
        return name === undefined ? [] : [{ name, settings: item[key], directory }];
      });
    return {
      clusters: entriesOf(document.clusters, 'cluster').filter(({ settings }) => isRecord(settings) && settings.server),
      users: entriesOf(document.users, 'user'),
      contexts: entriesOf(document.contexts, 'context').flatMap(contextIn),
      currentContext: nameIn(document['current-context']),
    };
  });
}

/** None for a context that names no cluster. */
function contextIn({ name, settings }: Entry): Context[] {
  const [cluster, user, namespace] = isRecord(settings)
    ? [settings.cluster, settings.user, settings.namespace].map(nameIn)
    : [];
  return cluster === undefined ? [] : [{ name, cluster, user, namespace }];
}

/** YAML reads an unquoted name such as `2024` as a number. */
function nameIn(value: unknown): string | undefined {
  return (typeof value === 'string' && value !== '') || typeof value === 'number' ? String(value) : undefined;
}

async function serviceAccountEntries(search: KubeconfigSearch): Promise<Entries | null> {
  const { env, serviceAccountDirectory: directory = SERVICE_ACCOUNT } = search;
  const { KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port } = env;
  if (!host || !port || !existsSync(join(directory, 'token'))) return null;
  const server = `https://${host.includes(':') ? `[${host}]` : host}:${port}`;
  const namespace = nameIn((await readFile(join(directory, 'namespace'), 'utf8').catch(() => '')).trim());
  return {
    clusters: [{ name: IN_CLUSTER, settings: { server, 'certificate-authority': 'ca.crt' }, directory }],
    users: [{ name: IN_CLUSTER, settings: { tokenFile: 'token' }, directory }],
    contexts: [{ name: IN_CLUSTER, cluster: IN_CLUSTER, user: IN_CLUSTER, namespace }],
    currentContext: IN_CLUSTER,
  };
}
