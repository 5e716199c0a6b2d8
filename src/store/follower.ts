import { sleep, type Clock } from '../base/clock.js';
import type { ClusterApi, Resource } from '../kube/cluster-api.js';
import { discoverer } from '../kube/discovery.js';
import { startReflector } from '../kube/reflector.js';
import { BEHIND_MS, WatchLag } from '../kube/watch-lag.js';
import type { ClusterStore } from './cluster-data.js';
import type { ClusterHealth } from './cluster-health.js';
import type { OptionalNeed, WatchedKind } from './kind.js';
import { apiProblem, type Problem } from './problem.js';
import { refusalProblem, type Refusal } from './refusals.js';
import { Watch } from './watch.js';

export interface FollowerOptions {
  readonly cluster: string;
  readonly kinds: readonly WatchedKind[];
  readonly excuses?: ((kind: Resource) => boolean) | undefined;
  readonly api: ClusterApi;
  readonly store: ClusterStore;
  readonly health: ClusterHealth;
  readonly clock: Clock;
  readonly random: () => number;
  readonly watchSeconds?: number | undefined;
  /** For a source that never changes. */
  readonly listOnly: boolean;
  readonly signal: AbortSignal;
  /** The API server was heard from. */
  readonly onContact: () => void;
  /** The problems or the stale features may have changed. */
  readonly onChange: () => void;
}

/** A feature with an optional kind whose watch is failing or behind, in a cluster that is otherwise current. */
export interface StaleFeature {
  readonly cluster: string;
  readonly name: string;
  readonly message: string;
}

interface Following {
  readonly apiPath: string;
  readonly watch: Watch;
  /** Resolves once its first list has been derived, or has failed. */
  readonly begun: Promise<void>;
  beat(): void;
  stop(): Promise<void>;
}

const DISCOVERY_INTERVAL_MS = 30_000;
const DISCOVERY_RETRY_MS = 5_000;

/** Keeps a cluster's tables current: those of the required kinds at once, and the others while the server has them. */
export class Follower {
  private readonly following = new Map<WatchedKind, Following>();
  /** The optional kinds of which it has never been learnt whether they are served, and why not. */
  private readonly undiscovered = new Map<WatchedKind, string | null>();
  /** What `report` has given as news, of what still holds: problems' messages, and the ids of refused kinds. */
  private told = new Set<string>();
  private impatience = new AbortController();

  constructor(private options: FollowerOptions) {
    for (const kind of options.kinds) {
      if (kind.need === 'required') this.start(kind, kind);
      else this.undiscovered.set(kind, null);
    }
  }

  get watches(): Watch[] {
    return [...this.following.values()].map(({ watch }) => watch);
  }

  /** Of the required kinds' watches. Null when none is behind. */
  furthestBehind(): Watch | null {
    let furthest: Watch | null = null;
    for (const { watch } of this.following.values()) {
      if (watch.kind.need === 'required' && watch.behind && (watch.lagMs ?? 0) >= (furthest?.lagMs ?? 0))
        furthest = watch;
    }
    return furthest;
  }

  /** Brings each watch's lag up to date. */
  beat(): void {
    for (const following of this.following.values()) following.beat();
  }

  /** What is wrong with the kinds. The failures of optional ones are left out unless the cluster is `live`. */
  report(live: boolean): { problems: Problem[]; staleFeatures: StaleFeature[]; news: string[] } {
    const { cluster, kinds } = this.options;
    const problems = new Map<string, Problem>();
    const stale = new Map<string, StaleFeature>();
    const refusals: Refusal[] = [];
    const add = (name: string, message: string): unknown =>
      problems.has(name) || problems.set(name, apiProblem(name, message));
    for (const kind of kinds) {
      const { id, group, plural, need } = kind;
      const { error, behind, sentUnidentified } = this.following.get(kind)?.watch ?? {};
      const undiscovered = this.undiscovered.get(kind);
      if (need !== 'required') {
        if (undiscovered) add(group, `${undiscovered} ${need.without}`);
        if (error?.failure === 'forbidden') {
          if (this.options.excuses?.(kind)) continue;
          const refusal = { kind, need, message: error.message };
          if (need.essential) problems.set(id, refusalProblem([refusal]));
          else refusals.push(refusal);
        } else if (live && (error || behind)) {
          const cause = error?.message ?? `The watch of ${plural} is more than ${BEHIND_MS / 1000} s behind.`;
          const message = `${cause} ${this.consequenceOf(kind, need)}`;
          if (error) add(id, message);
          if (!stale.has(need.feature)) stale.set(need.feature, { cluster, name: need.feature, message });
        }
      }
      if (sentUnidentified) add(id, `The API server sent ${plural} with no name or no UID, which are left out.`);
    }
    const news = this.newsOf([...problems.values()], refusals);
    if (refusals.length > 0) problems.set('', refusalProblem(refusals));
    return { problems: [...problems.values()], staleFeatures: [...stale.values()], news };
  }

  /** Starts and stops reflectors to match what is served. A failure shows no absence, so it changes nothing. */
  async discover(kinds = this.options.kinds): Promise<void> {
    const { api, clock, signal, onChange } = this.options;
    const discover = discoverer(api, clock, signal);
    const optional = kinds.filter(({ need }) => need !== 'required');
    const found = await Promise.all(optional.map((kind) => discover(kind).catch((error: unknown) => error as Error)));
    if (signal.aborted) return;
    // Kinds that are found together are unread together, so that none is derived from before the others have come.
    await Promise.all(
      optional.map(async (kind, i) => {
        const resource = found[i] ?? null;
        if (!(resource instanceof Error)) await this.follow(kind, resource);
        else if (this.undiscovered.has(kind)) this.undiscovered.set(kind, resource.message);
      }),
    );
    onChange();
  }

  /** Follows further optional kinds. Resolves once each has been read, has failed, or is known not to be served. */
  async include(kinds: readonly WatchedKind[]): Promise<void> {
    const added = kinds.filter((kind) => !this.options.kinds.includes(kind));
    this.options = { ...this.options, kinds: [...this.options.kinds, ...added] };
    for (const kind of added) this.undiscovered.set(kind, null);
    await this.discover(added);
    await Promise.all(added.flatMap((kind) => this.following.get(kind)?.begun ?? []));
  }

  /** Discovers again and again, until the signal aborts. */
  async run(): Promise<void> {
    const { clock, signal } = this.options;
    signal.addEventListener('abort', () => this.discoverSoon());
    while (!signal.aborted) {
      const ms = this.undiscovered.size === 0 ? DISCOVERY_INTERVAL_MS : DISCOVERY_RETRY_MS;
      await sleep(clock, ms, this.impatience.signal);
      this.impatience = new AbortController();
      await this.discover();
    }
  }

  /** For when the server may have changed what it serves. */
  discoverSoon(): void {
    this.impatience.abort();
  }

  async stopReflectors(): Promise<void> {
    await Promise.all([...this.following.values()].map((following) => following.stop()));
  }

  /** Refusals come and go one by one. They are news together, once every kind has been tried, and not as they go. */
  private newsOf(problems: readonly Problem[], refusals: readonly Refusal[]): string[] {
    const { told } = this;
    const isSettled = this.watches.every(({ kind, lists, error }) => kind.need === 'required' || lists > 0 || error);
    const messages = problems.map(({ message }) => message);
    const refused = refusals.map(({ kind }) => kind.id).filter((id) => isSettled || told.has(id));
    this.told = new Set([...messages, ...refused]);
    const news = messages.filter((message) => !told.has(message));
    return refused.every((id) => told.has(id)) ? news : [...news, refusalProblem(refusals).message];
  }

  private consequenceOf(kind: WatchedKind, { without }: OptionalNeed): string {
    return this.options.store.of(kind).status === 'read' ? `The ${kind.plural} that were last read are used.` : without;
  }

  private async follow(kind: WatchedKind, resource: Resource | null): Promise<void> {
    const { store, signal } = this.options;
    const current = this.following.get(kind);
    this.undiscovered.delete(kind);
    if (current?.apiPath === resource?.apiPath) return;
    if (current) await current.stop();
    if (resource) {
      if (!signal.aborted) this.start(kind, resource);
    } else {
      this.following.delete(kind);
      await store.storeFor(kind).beginList().commit();
      store.setStatus(kind, 'absent');
    }
  }

  private start(kind: WatchedKind, resource: Resource): void {
    const { api, store, health, clock, listOnly, onContact, onChange } = this.options;
    const watch = new Watch(kind, clock);
    const stopping = new AbortController();
    const lag = new WatchLag({ api, resource, clock, signal: stopping.signal });
    const advance = (): void =>
      watch.advanceTo(lag.currentAt === null ? null : Math.min(lag.currentAt, store.queue.waitingSince ?? Infinity));
    const tracker = health.track();
    // The first sync waits for what the kind's table touches, and not for an optional kind that fails.
    let onBegun = (): void => {};
    const begun = new Promise<void>((resolve) => (onBegun = resolve));
    const begin = (): void => void store.queue.drained.then(() => tracker.begin()).then(onBegun);
    if (store.of(kind).status === 'absent') store.setStatus(kind, 'unread');
    const reflector = startReflector({
      ...this.options,
      resource,
      store: store.storeFor(kind),
      progress: listOnly ? undefined : lag,
      listener: {
        onContact() {
          watch.readAt = clock.now();
          onContact();
        },
        onListed(complete) {
          advance();
          watch.lists++;
          watch.sentUnidentified = !complete;
        },
        onUnidentified() {
          watch.sentUnidentified = true;
          onChange();
        },
        onCurrent() {
          watch.current = true;
          store.setStatus(kind, 'read');
          tracker.report(null);
          // Until all that the kind touches has been derived, totals are partial, and its failure stands.
          void store.queue.drained.then(() => {
            if (watch.current) watch.error = null;
            onChange();
          });
          begin();
        },
        onFailure: (error) => {
          watch.fail(error);
          if (kind.need === 'required') {
            tracker.report(error.message);
            return;
          }
          if (error.failure === 'forbidden') store.setStatus(kind, 'unread');
          if (error.failure === 'not-found') this.discoverSoon();
          begin();
          onChange();
        },
      },
    });
    this.following.set(kind, {
      apiPath: resource.apiPath,
      watch,
      begun,
      beat() {
        lag.beat();
        advance();
      },
      stop: async () => {
        stopping.abort();
        await reflector.stop();
        if (!this.options.signal.aborted) begin();
      },
    });
  }
}
