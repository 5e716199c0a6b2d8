import { NONE } from '../base/values.js';
import type { Resource } from '../kube/cluster-api.js';
import type { Turns } from './turns.js';

/** What a caller may see and do in one cluster, as far as is known. Whatever is not known is not allowed. */
export interface Rights {
  /** The cluster exists for this caller. */
  readonly listed: boolean;
  /** False when the cluster could not be asked. It then shows nothing, and counts as stale. */
  readonly decided: boolean;
  /** The caller may list nodes, and so sees cards and totals too. */
  readonly seesNodes: boolean;
  readonly seesAllPods: boolean;
  readonly patchesNodes: boolean;
  /** In every namespace. It is asked only of a caller who patches nodes and sees all pods, and is false for others. */
  readonly evictsPods: boolean;
  /** The caller's namespaces are still being looked for, so they may have more than `namespacesFor` gives. */
  readonly searching: boolean;
  /** False when the caller's namespaces are not known, so that only those that the operation names can be answered for. */
  coversEveryNamespace(resource: Resource): boolean;
  /** Whether the caller may list a resource in a namespace, or without one, everywhere. */
  mayList(resource: Resource, namespace?: string): boolean;
  /** Whether the right has been asked about, as it is for any that an operation's fields declare. */
  knows(resource: Resource): boolean;
  /** Whether a namespace is known to be closed to the caller, so that `inquire` would ask nothing about it. */
  rulesOut(resource: Resource, namespace: string): boolean;
  /** Where a caller who may not list a resource everywhere may, in order. It is the same array while that stays so. */
  namespacesFor(resource: Resource): readonly string[];
}

export interface NamespaceRef {
  readonly cluster: string;
  readonly namespace: string;
}

/** Who is running one operation. */
export interface Caller {
  readonly user: string | null;
  /** The user's groups, as the cluster that checked the token has them. */
  readonly groups: readonly string[];
  readonly namesNamespaces: boolean;
  /** Set where callers take turns, as a server's do. */
  readonly turns?: Turns;
  /** Set where seeing nodes takes more than the right to list them, in the words of a refusal. */
  readonly rightToNodes?: string;
  rightsIn(cluster: string): Rights;
  /** Starts to ask what is not yet known, also about `other`. Null, in constant time, when nothing is left. Fails with a `Refusal`. */
  inquire(other: NamespaceRef | null): Promise<unknown> | null;
  /** A sentence for each cluster that is `searching`, which every answer must carry. */
  warnings(): readonly string[];
  /** What changes are made with: the caller's token, null for the gateway's own account, undefined for nothing. */
  tokenFor(cluster: string): string | null | undefined;
}

/** What an operation needs asked about its caller, beyond nodes and pods. Each is worked out only if it is called. */
export interface Needs {
  /** Those that the operation names. */
  namespaces(): readonly string[];
  /** The resources whose rights its fields declare. */
  rights(): readonly Resource[];
}

/** Who sent a request or holds a socket. */
export interface Identity {
  callerFor(needs: Needs): Caller;
}

/** Runs `read` in the very turn in which nothing is left to ask, so that no new namespace can come in between. */
export async function whenSettled<T>(
  caller: Caller,
  other: NamespaceRef | null,
  read: () => T | Promise<T>,
): Promise<T> {
  for (let asking = caller.inquire(other); asking; asking = caller.inquire(other)) await asking;
  return read();
}

const FULL_RIGHTS: Rights = {
  listed: true,
  decided: true,
  seesNodes: true,
  seesAllPods: true,
  patchesNodes: true,
  evictsPods: true,
  searching: false,
  coversEveryNamespace: () => true,
  mayList: () => true,
  knows: () => true,
  rulesOut: () => false,
  namespacesFor: () => NONE,
};

const UNRESTRICTED: Caller = {
  user: null,
  groups: ['system:unauthenticated'],
  namesNamespaces: false,
  rightsIn: () => FULL_RIGHTS,
  inquire: () => null,
  warnings: () => NONE,
  tokenFor: () => null,
};

/** Without authentication, a caller is as good as the gateway's own account. */
export const ANYONE: Identity = { callerFor: () => UNRESTRICTED };
