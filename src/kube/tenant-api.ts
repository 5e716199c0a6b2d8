import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { sleep, type Clock } from '../base/clock.js';
import { ApiError, NODES, PODS, type ClusterApi, type Resource } from './cluster-api.js';
import type { ListPage, ListRequest, WatchEvent, WatchRequest } from './cluster-api.js';
import { quote } from '../base/errors.js';

type Batches = AsyncIterable<readonly WatchEvent[]>;

export interface TenantOptions {
  /** What to read where the whole cluster is forbidden. */
  readonly namespaces: readonly string[];
  /** False for a single reading, which should not need the right to watch. */
  readonly watches: boolean;
  readonly clock: Clock;
  /** Called when a resource turns out to be forbidden cluster-wide, and has been read in part or not at all. */
  readonly onNarrowed: (resource: Resource) => void;
}

/** How far a list of several namespaces has come. As JSON, it is that list's continue token. */
interface Progress {
  /** Of the namespaces that have been read whole, in order. */
  readonly versions: readonly string[];
  readonly continueToken: string | null;
}

/**
 * A cluster for an account that may have rights in some namespaces only. Each resource is asked for cluster-wide first.
 * If that is forbidden, a namespaced kind is read from the namespaces, and nodes read as none. The choice then stands.
 *
 * The resource version of such a resource is a JSON list of its namespaces' versions, so that each resumes from its own.
 */
export class TenantApi implements ClusterApi {
  /** Nodes or pods have turned out to be forbidden cluster-wide. */
  isTenant = false;
  private readonly reach = new Map<string, 'cluster' | 'namespaces'>();

  constructor(
    private readonly api: ClusterApi,
    private readonly options: TenantOptions,
  ) {}

  get hidesNodes(): boolean {
    return this.reach.get(NODES.id) === 'namespaces';
  }

  version(signal: AbortSignal): Promise<string | null> {
    return this.api.version(signal);
  }

  identity(signal: AbortSignal): Promise<string | null> {
    return this.api.identity(signal);
  }

  resourcesAt(apiPath: string, signal: AbortSignal): Promise<readonly string[]> {
    return this.api.resourcesAt(apiPath, signal);
  }

  async list(resource: Resource, request: ListRequest, signal: AbortSignal): Promise<ListPage> {
    const reach = this.reachOf(resource);
    if (reach === 'cluster') return this.api.list(resource, request, signal);
    if (reach === 'namespaces') return this.listNamespaces(resource, request, signal);
    try {
      const page = await this.api.list(resource, request, signal);
      this.reach.set(resource.id, 'cluster');
      return page;
    } catch (error) {
      if (!isForbidden(error)) throw error;
      this.isTenant ||= resource.id === NODES.id || resource.id === PODS.id;
      const page = await this.listNamespaces(resource, request, signal);
      this.reach.set(resource.id, 'namespaces');
      this.options.onNarrowed(resource);
      return page;
    }
  }

  /** Several namespaces' watches have no one version. */
  async latestVersion(resource: Resource, signal: AbortSignal): Promise<string | null> {
    return (this.reachOf(resource) === 'cluster' ? await this.api.latestVersion?.(resource, signal) : null) ?? null;
  }

  async watch(resource: Resource, request: WatchRequest, signal: AbortSignal): Promise<Batches> {
    try {
      return await (this.reachOf(resource) === 'namespaces'
        ? this.watchNamespaces(resource, request, signal)
        : this.api.watch(resource, request, signal));
    } catch (error) {
      if (this.options.watches || !isForbidden(error)) throw error;
      return this.silence(request, signal);
    }
  }

  /** Undefined until a list has shown it. */
  private reachOf({ id, namespace, namespaced }: Resource): 'cluster' | 'namespaces' | undefined {
    const narrows = namespace === undefined && (id === NODES.id || namespaced);
    return narrows ? this.reach.get(id) : 'cluster';
  }

  private namespacesOf({ namespaced }: Resource): readonly string[] {
    return namespaced ? this.options.namespaces : [];
  }

  private async listNamespaces(resource: Resource, request: ListRequest, signal: AbortSignal): Promise<ListPage> {
    const namespaces = this.namespacesOf(resource);
    const { versions, continueToken }: Progress =
      request.continueToken === null
        ? { versions: [], continueToken: null }
        : (JSON.parse(request.continueToken) as Progress);
    const namespace = namespaces[versions.length];
    if (namespace === undefined) return { items: [], resourceVersion: '[]', continueToken: null };

    const page = await this.api
      .list({ ...resource, namespace }, { ...request, continueToken }, signal)
      .catch(refusedIn(namespace, `list ${resource.plural}`));
    const next: Progress = {
      versions: page.continueToken === null ? [...versions, page.resourceVersion] : versions,
      continueToken: page.continueToken,
    };
    return {
      items: page.items,
      resourceVersion: JSON.stringify(next.versions),
      continueToken: next.versions.length < namespaces.length ? JSON.stringify(next) : null,
    };
  }

  private async watchNamespaces(resource: Resource, request: WatchRequest, signal: AbortSignal): Promise<Batches> {
    const namespaces = this.namespacesOf(resource);
    if (namespaces.length === 0) return this.silence(request, signal);
    const versions = JSON.parse(request.resourceVersion) as string[];
    const watches = await Promise.all(
      namespaces.map((namespace, i) =>
        this.api
          .watch({ ...resource, namespace }, { ...request, resourceVersion: versions[i] ?? '' }, signal)
          .catch(refusedIn(namespace, `watch ${resource.plural}`)),
      ),
    );
    return merged(watches, versions);
  }

  /** A watch in which nothing happens. */
  private async *silence({ timeoutSeconds }: WatchRequest, signal: AbortSignal): Batches {
    await sleep(this.options.clock, timeoutSeconds * 1000, signal);
    yield [];
  }
}

/** Ends when all of the watches have, or one fails. Each batch closes with a bookmark that holds every position. */
async function* merged(watches: readonly Batches[], versions: string[]): Batches {
  const arrivals = new PassThrough({ objectMode: true }).setMaxListeners(0);
  const copies = watches.map((watch, i) =>
    pipeline(
      async function* () {
        for await (const events of watch) yield [i, events];
      },
      arrivals,
      { end: false },
    ),
  );
  Promise.all(copies).then(
    () => arrivals.end(),
    (error: unknown) => arrivals.destroy(error as Error),
  );
  for await (const [i, events] of arrivals as AsyncIterable<[number, readonly WatchEvent[]]>) {
    const version = events.at(-1)?.object.metadata?.resourceVersion;
    if (version !== undefined) versions[i] = version;
    yield [...events, { type: 'BOOKMARK', object: { metadata: { resourceVersion: JSON.stringify(versions) } } }];
  }
}

function isForbidden(error: unknown): boolean {
  return error instanceof ApiError && error.failure === 'forbidden';
}

/** Rewords a refusal, whose usual remedy is a ClusterRole. */
function refusedIn(namespace: string, action: string): (error: unknown) => never {
  return (error) => {
    if (!isForbidden(error)) throw error;
    const cause = `the API server forbids it in the namespace ${quote(namespace)} (403)`;
    const remedy = `Grant this account "${action}" in a Role there, or choose another namespace`;
    throw new ApiError('forbidden', `Cannot ${action}: ${cause}. ${remedy}.`);
  };
}
