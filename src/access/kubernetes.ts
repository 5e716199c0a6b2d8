import { isDeepStrictEqual } from 'node:util';
import type { Caller, Needs, Rights } from '../query/caller.js';
import type { Fleet } from '../store/fleet.js';
import { Refusal } from '../base/refusal.js';
import type { Resource } from '../kube/cluster-api.js';
import type { KubeUser } from '../kube/reviews.js';
import { ClusterRights, type Authority } from './cluster-rights.js';
import { claimsOf, isForAny, whyRefused } from './jwt.js';
import { allTrue, Rechecks } from './rechecks.js';
import type { Authenticate, Session } from './session.js';
import { NONE } from '../base/values.js';

export interface AccessOptions {
  readonly fleet: Fleet;
  /** The cluster that reviews tokens. */
  readonly home: { readonly name: string; readonly authority: Authority };
  /** By name, the other clusters that take the home cluster's word for who a caller is. */
  readonly trusting: ReadonlyMap<string, Authority>;
  /** By a cluster's name, the audiences of the JWTs that its API server accepts. */
  readonly tokenAudiences: ReadonlyMap<string, readonly string[]>;
  /** Nodes, cards and totals are shown to every authenticated caller. */
  readonly nodesForAll: boolean;
  readonly cacheMs: number;
  readonly recheckMs: number;
  readonly random: () => number;
}

const MAX_TOKEN_LENGTH = 16 * 1024;

const NO_RIGHTS: Rights = {
  listed: false,
  decided: true,
  seesNodes: false,
  seesAllPods: false,
  patchesNodes: false,
  evictsPods: false,
  searching: false,
  coversEveryNamespace: () => true,
  mayList: () => false,
  knows: () => true,
  rulesOut: () => true,
  namespacesFor: () => NONE,
};

/** A user, and the token that they have shown. */
export interface Credential {
  readonly user: KubeUser;
  /** The newest one. It stays in a closure, where no log of an object can reach it. */
  readonly token: () => string;
  /** The home cluster has accepted the token, and is asked about it again at each check. */
  readonly isReviewed: boolean;
}

/** Lets Kubernetes say who a caller is, and what they may see. */
export function kubernetesAuthenticator(options: AccessOptions): Authenticate {
  return async (authorization, address) => {
    const token = bearerTokenIn(authorization);
    const user = await options.home.authority.reviewer.userOf(token, address);
    if (!user) throw new Refusal('UNAUTHENTICATED', whyRefused(claimsOf(token), options.fleet.clock.now()));
    return sessionOf({ user, token: () => token, isReviewed: true }, options);
  };
}

/** Throws a `Refusal` if there is none. */
export function bearerTokenIn(authorization: unknown): string {
  const token = typeof authorization === 'string' ? /^\s*Bearer +([!-~]+)\s*$/i.exec(authorization)?.[1] : undefined;
  if (token === undefined || token.length > MAX_TOKEN_LENGTH) {
    throw new Refusal('UNAUTHENTICATED', 'Send a Kubernetes token, as "Authorization: Bearer TOKEN".');
  }
  return token;
}

/** Each cluster's access reviews decide what the session may see. */
export function sessionOf(credential: Credential, options: AccessOptions): Session {
  const { user, token, isReviewed } = credential;
  const { fleet, home } = options;
  let rechecks: Rechecks | undefined;
  const takers = takersOf(credential, options);
  const rights = rightsOf(user, takers, options, () => rechecks?.hasten());
  const inClusters = [...rights].map(([name, inCluster]) => ({ name, inCluster }));

  function warnings(): readonly string[] {
    let sentences: string[] | undefined;
    for (const { name, inCluster } of inClusters) {
      if (inCluster.searching)
        (sentences ??= []).push(`Your namespaces in ${name} are still being looked for, so some may be left out.`);
    }
    return sentences ?? NONE;
  }

  function callerFor(asked: Needs): Caller {
    let named: readonly string[] | undefined;
    let resources: readonly Resource[] | undefined;
    const needs: Needs = {
      namespaces: () => (named ??= asked.namespaces()),
      rights: () => (resources ??= asked.rights()),
    };
    return {
      user: user.username,
      groups: user.groups ?? NONE,
      get namesNamespaces() {
        return needs.namespaces().length > 0;
      },
      rightsIn: (cluster) => rights.get(cluster) ?? NO_RIGHTS,
      inquire(other) {
        let asking: Promise<unknown>[] | undefined;
        for (const { name, inCluster } of inClusters) {
          const more = inCluster.inquire(needs, other?.cluster === name ? other.namespace : null);
          if (more) (asking ??= []).push(more);
        }
        return asking ? Promise.all(asking) : null;
      },
      warnings,
      tokenFor: (cluster) => (takers.includes(cluster) && rights.has(cluster) ? token() : undefined),
    };
  }

  async function stillHolds(): Promise<boolean> {
    if (isReviewed && !isDeepStrictEqual(await home.authority.reviewer.userOf(token(), null), user)) return false;
    return allTrue(inClusters.map(({ inCluster }) => inCluster.stillHold()));
  }

  return {
    callerFor,
    watch(onLapse) {
      const started = (rechecks = new Rechecks({ ...options, clock: fleet.clock, stillHolds, onLapse }));
      return () => started.stop();
    },
  };
}

/** The clusters that accept the caller's token. It is sent to no other. */
function takersOf({ token, isReviewed }: Credential, { home, tokenAudiences }: AccessOptions): string[] {
  const takers = isReviewed ? [home.name] : [];
  if (tokenAudiences.size === 0) return takers;
  const claims = claimsOf(token());
  for (const [cluster, audiences] of tokenAudiences) if (isForAny(claims, audiences)) takers.push(cluster);
  return takers;
}

function rightsOf(
  user: KubeUser,
  takers: readonly string[],
  options: AccessOptions,
  onDoubt: () => void,
): Map<string, ClusterRights> {
  const { fleet, home, trusting, nodesForAll } = options;
  const visitor = trusting.size > 0 ? abroad(user) : null;
  const rights = new Map<string, ClusterRights>();
  for (const cluster of fleet.clusters) {
    const isHome = cluster.name === home.name;
    const [authority, known] = isHome ? [home.authority, user] : [trusting.get(cluster.name), visitor];
    if (!authority || !known) continue;
    const takesToken = takers.includes(cluster.name);
    rights.set(
      cluster.name,
      new ClusterRights({ cluster, authority, user: known, isHome, takesToken, nodesForAll, onDoubt }),
    );
  }
  return rights;
}

/** A `system:` name is one cluster's own, and means someone else in another: every cluster has a `system:masters`. */
function abroad(user: KubeUser): KubeUser | null {
  if (user.username.startsWith('system:')) return null;
  const groups = user.groups?.filter((group) => group === 'system:authenticated' || !group.startsWith('system:'));
  return { ...user, groups: groups ?? [] };
}
