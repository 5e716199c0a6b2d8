import { isDeepStrictEqual } from 'node:util';
import type { Caller, Needs, Rights } from '../query/caller.js';
import type { Fleet } from '../store/fleet.js';
import { Refusal } from '../base/refusal.js';
import type { Resource } from '../kube/cluster-api.js';
import type { KubeUser } from '../kube/reviews.js';
import { ClusterRights, type Authority } from './cluster-rights.js';
import { allTrue, Rechecks } from './rechecks.js';
import type { Authenticate, Session } from './session.js';
import { NONE } from '../base/values.js';

export interface AccessOptions {
  readonly fleet: Fleet;
  /** The only cluster to which a token is ever sent. */
  readonly home: { readonly name: string; readonly authority: Authority };
  /** By name, the other clusters that take the home cluster's word for who a caller is. */
  readonly trusting: ReadonlyMap<string, Authority>;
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

/** Lets Kubernetes say who a caller is, and what they may see. */
export function kubernetesAuthenticator(options: AccessOptions): Authenticate {
  return async (authorization, address) => {
    const token = typeof authorization === 'string' ? /^\s*Bearer +([!-~]+)\s*$/i.exec(authorization)?.[1] : undefined;
    if (token === undefined || token.length > MAX_TOKEN_LENGTH) {
      throw new Refusal('UNAUTHENTICATED', 'Send a Kubernetes token, as "Authorization: Bearer TOKEN".');
    }
    const user = await options.home.authority.reviewer.userOf(token, address);
    if (!user) throw new Refusal('UNAUTHENTICATED', 'The token is not accepted. It may have expired.');
    return sessionOf(user, token, options);
  };
}

/** The token stays in this closure, where no log of an object can reach it. */
function sessionOf(user: KubeUser, token: string, options: AccessOptions): Session {
  const { fleet, home } = options;
  let rechecks: Rechecks | undefined;
  const rights = rightsOf(user, options, () => rechecks?.hasten());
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
      tokenFor: (cluster) => (cluster === home.name ? token : undefined),
    };
  }

  async function stillHolds(): Promise<boolean> {
    if (!isDeepStrictEqual(await home.authority.reviewer.userOf(token, null), user)) return false;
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

function rightsOf(user: KubeUser, options: AccessOptions, onDoubt: () => void): Map<string, ClusterRights> {
  const { fleet, home, trusting, nodesForAll } = options;
  const visitor = trusting.size > 0 ? abroad(user) : null;
  const rights = new Map<string, ClusterRights>();
  for (const cluster of fleet.clusters) {
    const isHome = cluster.name === home.name;
    const [authority, known] = isHome ? [home.authority, user] : [trusting.get(cluster.name), visitor];
    if (authority && known)
      rights.set(cluster.name, new ClusterRights({ cluster, authority, user: known, isHome, nodesForAll, onDoubt }));
  }
  return rights;
}

/** A `system:` name is one cluster's own, and means someone else in another: every cluster has a `system:masters`. */
function abroad(user: KubeUser): KubeUser | null {
  if (user.username.startsWith('system:')) return null;
  const groups = user.groups?.filter((group) => group === 'system:authenticated' || !group.startsWith('system:'));
  return { ...user, groups: groups ?? [] };
}
