import type { Needs, Rights } from '../query/caller.js';
import type { Cluster } from '../store/cluster.js';
import { Refusal } from '../base/refusal.js';
import { NODES, PODS, type Resource } from '../kube/cluster-api.js';
import { EVICT_PODS, type KubeUser } from '../kube/reviews.js';
import type { Urgency } from './answers.js';
import type { Bindings } from './bindings.js';
import type { Finder } from './finder.js';
import { NamespaceSet } from './namespaces.js';
import { allTrue } from './rechecks.js';
import type { Reviewer } from './reviewer.js';
import type { Findings, Search } from './search.js';
import { NONE } from '../base/values.js';

const MAX_NAMED_NAMESPACES = 100;
/** Namespaces come and go, and a socket lasts. */
const MAX_DECISIONS = 1_000;
const NAMESPACE = /^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$/;

/** As a namespace, it stands for the whole cluster. */
const EVERYWHERE = '';

/** The ways to learn what callers may do in one cluster. */
export interface Authority {
  readonly reviewer: Reviewer;
  readonly bindings: Pick<Bindings, 'starting'>;
  readonly finder: Finder;
}

export interface RightsOptions {
  readonly cluster: Cluster;
  readonly authority: Authority;
  readonly user: KubeUser;
  readonly isHome: boolean;
  /** The cluster accepts the caller's token, without which they can change nothing in it. */
  readonly takesToken: boolean;
  readonly nodesForAll: boolean;
  /** Called when `stillHold` may well be false, and should not wait for its usual time. */
  readonly onDoubt: () => void;
}

interface ClusterWide {
  readonly seesNodes: boolean;
  readonly seesAllPods: boolean;
  readonly patchesNodes: boolean;
  readonly evictsPods: boolean;
}

/** What a session has been told of the right to list one resource. */
interface Listing {
  readonly resource: Resource;
  /** By namespace. */
  readonly decisions: Map<string, boolean>;
  /** The namespaces whose decisions allow, in order. */
  granted: readonly string[];
  search?: Search;
  /** The latest findings whose candidates have all been decided. */
  findings?: Findings;
  /** Answers have been given as if the user had no right in any of these that has no decision. */
  passedOver: NamespaceSet;
  /** What the session waits for before it first reads its search. */
  opening?: Promise<void> | undefined;
}

/** What one cluster has said of one session's user. A decision is never replaced: `stillHold` tells when one should be. */
export class ClusterRights implements Rights {
  readonly listed = true;
  /** What every operation needs. Null when the cluster could not be asked, and undefined until it has been. */
  private wide: ClusterWide | null | undefined;
  /** By the id of a resource. */
  private readonly listings = new Map<string, Listing>();
  /** A namespace has been granted whose objects earlier answers left out. */
  private hasGrown = false;

  constructor(private readonly options: RightsOptions) {}

  get decided(): boolean {
    return Boolean(this.wide);
  }

  get seesNodes(): boolean {
    return this.wide?.seesNodes ?? false;
  }

  get seesAllPods(): boolean {
    return this.wide?.seesAllPods ?? false;
  }

  get patchesNodes(): boolean {
    return this.wide?.patchesNodes ?? false;
  }

  get evictsPods(): boolean {
    return this.wide?.evictsPods ?? false;
  }

  get searching(): boolean {
    if (!this.decided) return false;
    for (const { findings } of this.listings.values())
      if (findings?.state === 'partial' || findings?.state === 'overdue') return true;
    return false;
  }

  coversEveryNamespace({ id }: Resource): boolean {
    const listing = this.listings.get(id);
    return !this.decided || !listing?.findings || isAnswerable(listing, listing.findings);
  }

  mayList(resource: Resource, namespace = EVERYWHERE): boolean {
    if (!this.decided) return false;
    const everywhere = this.decisionOn(resource, EVERYWHERE);
    // To answer "no" would give an empty list, with nothing to say why.
    if (everywhere === undefined) throw new Error(`A field reads ${resource.id}, and does not declare the right.`);
    return everywhere || this.decisionOn(resource, namespace) === true;
  }

  knows(resource: Resource): boolean {
    return this.decisionOn(resource, EVERYWHERE) !== undefined;
  }

  rulesOut({ id }: Resource, namespace: string): boolean {
    const { search, findings, decisions } = this.listings.get(id) ?? {};
    if (!search || !findings) return false;
    return !(decisions?.get(namespace) ?? !isRuledOut(search, findings, namespace));
  }

  namespacesFor({ id }: Resource): readonly string[] {
    return (this.decided && this.listings.get(id)?.granted) || NONE;
  }

  /**
   * Asks about what an operation needs, and about the namespace `other`. Null when nothing is left to ask, which takes
   * no longer to find out in a cluster of many namespaces.
   */
  inquire(needs: Needs, other: string | null): Promise<unknown> | null {
    if (this.wide === undefined) return this.decideClusterWide();
    if (!this.decided) return null;
    let asking = this.inquireOf(PODS, needs, other);
    for (const resource of needs.rights()) {
      const more = resource.id === PODS.id ? null : this.inquireOf(resource, needs, other);
      if (more) asking = asking ? Promise.all([asking, more]) : more;
    }
    return (
      asking?.catch((error: unknown) => {
        this.tolerate(error);
        this.wide = null;
      }) ?? null
    );
  }

  /** Whether every decision would be the same now. Fails with a `Refusal` when that cannot be found out. */
  async stillHold(): Promise<boolean> {
    if (this.wide === undefined) return true;
    if (this.hasGrown) return false;
    const wide = await this.askClusterWide('renewal');
    if ((wide === null) !== (this.wide === null))
      throw new Refusal('UPSTREAM_UNAVAILABLE', 'A cluster has gone or come back.');
    if (JSON.stringify(wide) !== JSON.stringify(this.wide)) return false;
    if (!this.decided) return true;
    const same = [...this.listings.values()].flatMap((listing) => [
      ...[...listing.decisions].map(
        async ([namespace, was]) => (await this.ask('list', listing.resource, namespace, 'renewal')) === was,
      ),
      this.hasNoNewGrant(listing),
    ]);
    return allTrue(same);
  }

  private async hasNoNewGrant(listing: Listing): Promise<boolean> {
    const { resource, decisions, passedOver } = listing;
    if (!listing.search) return true;
    const search = (listing.search = this.options.authority.finder.searchFor(this.options.user, resource));
    await search.use();
    const late = search.findings().candidates.filter((name) => !decisions.has(name) && passedOver.names.has(name));
    return !(await Promise.all(late.map((name) => this.ask('list', resource, name, 'renewal')))).includes(true);
  }

  private inquireOf(resource: Resource, needs: Needs, other: string | null): Promise<unknown> | null {
    const everywhere = this.decisionOn(resource, EVERYWHERE);
    if (everywhere === undefined) return this.decideOn(this.listingOf(resource), [EVERYWHERE]);
    if (everywhere || !resource.namespaced) return null;
    const named = needs.namespaces();
    if (named.length > MAX_NAMED_NAMESPACES) {
      const message = `An operation may name at most ${MAX_NAMED_NAMESPACES} namespaces.`;
      return Promise.reject(new Refusal('LIMIT_EXCEEDED', message));
    }

    const listing = this.listingOf(resource);
    const { search } = listing;
    if (!search || listing.opening) return (listing.opening ??= this.openSearch(listing));
    const findings = search.findings();
    if (search.waiting) return search.waiting;

    let open = undecided(listing, named, undefined);
    if (findings !== listing.findings) open = undecided(listing, findings.candidates, open);
    if (other !== null && !isRuledOut(search, findings, other) && isAnswerable(listing, findings))
      open = undecided(listing, [other], open);
    if (open) return this.decideOn(listing, [...open]);

    if (findings.state === 'overdue' && listing.granted.length === 0) return Promise.reject(search.refusal);
    // Even findings that have not changed become an answer once a named namespace is granted.
    this.adopt(listing, findings);
    return null;
  }

  private async openSearch(listing: Listing): Promise<void> {
    const { authority, user } = this.options;
    await authority.bindings.starting;
    listing.search = authority.finder.searchFor(user, listing.resource);
    await listing.search.use();
    listing.opening = undefined;
  }

  private adopt(listing: Listing, findings: Findings): void {
    if (listing.findings && listing.findings.unbindings !== findings.unbindings) this.options.onDoubt();
    listing.findings = findings;
    if (isAnswerable(listing, findings)) listing.passedOver = findings.among;
  }

  private listingOf(resource: Resource): Listing {
    let listing = this.listings.get(resource.id);
    if (!listing) {
      listing = { resource, decisions: new Map(), granted: NONE, passedOver: NamespaceSet.EMPTY };
      this.listings.set(resource.id, listing);
    }
    return listing;
  }

  private decisionOn({ id }: Resource, namespace: string): boolean | undefined {
    if (namespace === EVERYWHERE && id === PODS.id) return this.seesAllPods;
    if (namespace === EVERYWHERE && id === NODES.id) return this.seesNodes;
    return this.listings.get(id)?.decisions.get(namespace);
  }

  /** Without the home cluster nothing can be answered. Another is left out, and is not waited for while it is down. */
  private async askClusterWide(urgency: Urgency): Promise<ClusterWide | null> {
    const { cluster, authority, user, isHome, takesToken, nodesForAll } = this.options;
    if (!isHome && cluster.state !== 'LIVE' && !cluster.behindMs) return null;
    try {
      const [seesNodes, seesAllPods, patchesNodes] = await Promise.all([
        nodesForAll || this.ask('list', NODES, EVERYWHERE, urgency),
        this.ask('list', PODS, EVERYWHERE, urgency),
        takesToken && this.ask('patch', NODES, EVERYWHERE, urgency),
      ]);
      const evictsPods = patchesNodes && seesAllPods && (await authority.reviewer.allows(user, EVICT_PODS, urgency));
      return { seesNodes, seesAllPods, patchesNodes, evictsPods };
    } catch (error) {
      this.tolerate(error);
      return null;
    }
  }

  private tolerate(error: unknown): void {
    if (this.options.isHome || !(error instanceof Refusal && error.code === 'UPSTREAM_UNAVAILABLE')) throw error;
  }

  private async decideClusterWide(): Promise<void> {
    const wide = await this.askClusterWide('first');
    if (this.wide === undefined) this.wide = wide;
  }

  private async decideOn(listing: Listing, namespaces: readonly string[]): Promise<void> {
    const { resource, decisions } = listing;
    if (decisions.size + namespaces.length > MAX_DECISIONS) {
      throw new Refusal('LIMIT_EXCEEDED', `A socket can ask about ${MAX_DECISIONS} namespaces. Open a new one.`);
    }
    const answers = await Promise.all(namespaces.map((namespace) => this.ask('list', resource, namespace, 'first')));
    const granted: string[] = [];
    for (const [i, namespace] of namespaces.entries()) {
      if (decisions.has(namespace)) continue;
      decisions.set(namespace, answers[i] === true);
      if (answers[i] && namespace !== EVERYWHERE) granted.push(namespace);
    }
    if (granted.length === 0) return;
    listing.granted = [...listing.granted, ...granted].sort();
    for (const namespace of granted) listing.search?.add(namespace);
    if (!granted.some((namespace) => listing.passedOver.names.has(namespace))) return;
    this.hasGrown = true;
    this.options.onDoubt();
  }

  private ask(verb: string, { group, plural }: Resource, namespace: string, urgency: Urgency): Promise<boolean> {
    const permission = { verb, group, resource: plural, ...(namespace !== EVERYWHERE && { namespace }) };
    return this.options.authority.reviewer.allows(this.options.user, permission, urgency);
  }
}

/** While a search goes on, the namespaces found so far are an answer, with a warning. None at all is not. */
function isAnswerable({ granted }: Listing, { state }: Findings): boolean {
  return state === 'complete' || (state !== 'too-many' && granted.length > 0);
}

/** Whether a namespace that is no candidate needs no review: it has been searched, or no binding is in it. */
function isRuledOut(search: Search, { among }: Findings, namespace: string): boolean {
  return among.names.has(namespace) || !search.mayGrant(namespace);
}

/** Adds to `open` those of some names that need a decision. The set is made only if there is one. */
function undecided({ decisions }: Listing, names: readonly string[], open?: Set<string>): Set<string> | undefined {
  for (const name of names) if (!decisions.has(name) && NAMESPACE.test(name)) (open ??= new Set()).add(name);
  return open;
}
