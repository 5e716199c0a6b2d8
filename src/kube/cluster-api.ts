/** What a cluster is called when it is reached with a pod's own service account. */
export const IN_CLUSTER = 'in-cluster';

/** A kind of object that can be listed and watched: all of them, unless it is narrowed. */
export interface Resource {
  /** The plural and the group, as kubectl takes them: `pods`, or `queues.scheduling.volcano.sh`. No two kinds share it. */
  readonly id: string;
  /** Empty for the core group. */
  readonly group: string;
  /** `/api/v1`, or `/apis/<group>/<version>`. */
  readonly apiPath: string;
  readonly plural: string;
  readonly kind: string;
  readonly namespaced: boolean;
  /** The names of lists, beside `managedFields`, that may be left empty at any depth of its objects. */
  readonly unreadLists?: readonly string[];
  /** Only a real API server heeds these three. */
  readonly namespace?: string;
  readonly labelSelector?: string;
  readonly fieldSelector?: string;
}

export function resourceOf(
  names: Pick<Resource, 'group' | 'plural' | 'kind' | 'namespaced'> & { version: string },
): Resource {
  const { group, version, plural, kind, namespaced } = names;
  return {
    id: group ? `${plural}.${group}` : plural,
    group,
    apiPath: apiPathOf(group, version),
    plural,
    kind,
    namespaced,
  };
}

export function apiPathOf(group: string, version: string): string {
  return group ? `/apis/${group}/${version}` : `/api/${version}`;
}

/** As an object's `apiVersion` has it. */
export function apiVersionOf({ apiPath }: Resource): string {
  return apiPath.replace(/^\/apis?\//, '');
}

export function groupOf(apiVersion: string): string {
  return apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));
}

/** The plurals of those resources that are of an API path's group. */
export function pluralsAt(apiPath: string, resources: Iterable<Resource>): string[] {
  return [...resources].flatMap(({ group, plural }) => (apiPath.startsWith(apiPathOf(group, '')) ? plural : []));
}

export const NODES = resourceOf({ group: '', version: 'v1', plural: 'nodes', kind: 'Node', namespaced: false });
export const PODS = resourceOf({ group: '', version: 'v1', plural: 'pods', kind: 'Pod', namespaced: true });

export interface ListRequest {
  readonly limit: number;
  readonly continueToken: string | null;
  /** Lets the server answer from its cache, at this version or later. `0` is any. Left out, the list is the latest. */
  readonly notOlderThan?: string | undefined;
}

export interface ListPage {
  readonly items: readonly unknown[];
  readonly resourceVersion: string;
  /** Null on the last page. */
  readonly continueToken: string | null;
}

export interface WatchRequest {
  readonly resourceVersion: string;
  /** The server ends the watch cleanly after this long. */
  readonly timeoutSeconds: number;
}

export interface WatchEvent {
  readonly type: 'ADDED' | 'MODIFIED' | 'DELETED' | 'BOOKMARK';
  readonly object: { readonly metadata?: { readonly resourceVersion?: string } };
}

/**
 * All that gpugraph asks of a cluster, whether real or simulated. Calls fail with an `ApiError`. They have no
 * deadline of their own, and end promptly when `signal` aborts.
 */
export interface ClusterApi {
  /** Such as `v1.34.3`. */
  version(signal: AbortSignal): Promise<string | null>;
  /** The UID of the `kube-system` namespace, which is the usual way to tell one cluster from another. */
  identity(signal: AbortSignal): Promise<string | null>;
  /** The plural names of the resources under an API path. None when that path is not served. */
  resourcesAt(apiPath: string, signal: AbortSignal): Promise<readonly string[]>;
  /** One page of the latest state. All the pages of a list are one snapshot. */
  list(resource: Resource, request: ListRequest, signal: AbortSignal): Promise<ListPage>;
  /** The version that a list would have now, at far less cost. Null, or left out, when the source cannot tell. */
  latestVersion?(resource: Resource, signal: AbortSignal): Promise<string | null>;
  /** Resolves once the watch is accepted. Events come in batches; an empty one shows only that bytes arrived. */
  watch(resource: Resource, request: WatchRequest, signal: AbortSignal): Promise<AsyncIterable<readonly WatchEvent[]>>;
}

export type ApiFailure =
  /** The server no longer has the history that was asked for (410). */
  | 'expired'
  /** The answer was not what the protocol promises, so something may have been missed. */
  | 'garbled'
  | 'too-large'
  | 'unauthorized'
  | 'forbidden'
  | 'not-found'
  /** No connection, throttling or a server error: try again later. */
  | 'unavailable';

/** What a server said in refusing. */
export interface ApiStatus {
  readonly code: number;
  readonly message: string;
  readonly causes: readonly { readonly reason: string; readonly message: string }[];
}

/** The message is one sentence for an operator, and never holds a credential. */
export class ApiError extends Error {
  /** Null when no refusal came from the server. */
  status: ApiStatus | null = null;

  constructor(
    readonly failure: ApiFailure,
    message: string,
    /** How long the server asked us to stay away. */
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}
