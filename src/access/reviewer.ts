import { createHash } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { Refusal } from '../base/refusal.js';
import type { Clock } from '../base/clock.js';
import { messageOf } from '../base/errors.js';
import { throttled } from '../base/throttle.js';
import type { KubeUser, Permission, ReviewApi } from '../kube/reviews.js';
import { Answers, type Question, type Urgency } from './answers.js';
import { RateLimit } from './rate-limit.js';
import { ReviewQueue, type Lane } from './review-queue.js';

export interface ReviewerOptions {
  readonly cluster: string;
  readonly api: ReviewApi;
  readonly clock: Clock;
  readonly cacheMs: number;
  readonly onFailure: (message: string) => void;
}

const MAX_ACCEPTED_TOKENS = 100_000;
const LOG_INTERVAL_MS = 10_000;
const MIN_RETRY_MS = 1_000;
/** A sweep's backlog is everyone's, and most callers' own will have ended long before it. */
const MAX_RETRY_MS: Readonly<Record<Lane, number>> = { first: 30_000, renewal: 30_000, sweep: 6_000 };

const identities = new WeakMap<KubeUser, string>();

/** Equal for users of whom a cluster would say the same. */
export function identityOf(user: KubeUser): string {
  // Each request asks several things of one user, and hashing is most of the cost of a remembered answer.
  let identity = identities.get(user);
  if (identity === undefined) identities.set(user, (identity = digestOf(JSON.stringify(user))));
  return identity;
}

/** Asks one cluster for token and access reviews. A failure comes as a `Refusal` that says nothing of the cause. */
export class Reviewer {
  private readonly queue: ReviewQueue;
  /** By a token's digest. One that is not accepted gives null. */
  private readonly users: Answers<KubeUser | null>;
  private readonly permissions: Answers<boolean>;
  /** By a token's digest, the name of the user that it last stood for. */
  private readonly accepted = new LRUCache<string, string>({ maxSize: MAX_ACCEPTED_TOKENS, sizeCalculation: () => 1 });
  private readonly tokensByAddress: RateLimit;
  private readonly permissionsByUser: RateLimit;
  /** Apart from `permissionsByUser`, so that renewing ahead never gets a caller refused. */
  private readonly renewalsByUser: RateLimit;
  private logFailure: (message: string) => void;

  constructor(private readonly options: ReviewerOptions) {
    const { clock, cacheMs, onFailure } = options;
    this.queue = new ReviewQueue(clock);
    const keeping = { clock, cacheMs, latencyMs: () => this.queue.latencyMs };
    this.users = new Answers(keeping);
    this.permissions = new Answers(keeping);
    this.tokensByAddress = new RateLimit(clock, 100, 1_000);
    this.permissionsByUser = new RateLimit(clock, 100, 2_000);
    this.renewalsByUser = new RateLimit(clock, 100, 2_000);
    this.logFailure = throttled(clock, LOG_INTERVAL_MS, onFailure);
  }

  /** `address` is null for the gateway's own rechecks, which the number of sockets already bounds. */
  userOf(token: string, address: string | null): Promise<KubeUser | null> {
    const key = digestOf(token);
    const question: Question<KubeUser | null> = {
      // Behind a proxy everyone has one address, and one client's bad tokens must not hold up those already at work.
      admit: () => {
        if (address !== null && !this.accepted.has(key)) charge(this.tokensByAddress, address);
      },
      ask: async (lane, onSent) => {
        const user = await this.review(lane, this.accepted.get(key) ?? `from ${address}`, (signal) => {
          onSent();
          return this.options.api.userOf(token, signal);
        });
        if (user) this.accepted.set(key, user.username);
        else this.accepted.delete(key);
        return user;
      },
      admitRenewal: (user) => user !== null,
    };
    return this.users.get(key, address === null ? 'renewal' : 'first', question);
  }

  allows(user: KubeUser, permission: Permission, urgency: Urgency = 'first'): Promise<boolean> {
    const { verb, group, resource, subresource = '', namespace = '' } = permission;
    return this.permissions.get(
      `${identityOf(user)} ${verb} ${group} ${resource}/${subresource} ${namespace}`,
      urgency,
      {
        admit: () => charge(this.permissionsByUser, user.username),
        ask: (lane, onSent) =>
          this.review(lane, user.username, (signal) => {
            onSent();
            return this.options.api.allows(user, permission, signal);
          }),
        admitRenewal: () => this.renewalsByUser.take(user.username),
      },
    );
  }

  /** As `allows`, for a sweep: it goes after all other reviews, and its answer is not kept. */
  async probe(user: KubeUser, permission: Permission): Promise<boolean> {
    charge(this.permissionsByUser, user.username);
    return this.review('sweep', user.username, (signal) => this.options.api.allows(user, permission, signal));
  }

  /** About how long the sweeps that have been started will take. */
  get sweepBacklogMs(): number {
    return this.queue.backlogMs('sweep');
  }

  /** What a caller is told when the reviews of a lane have failed, or are taking too long. */
  unavailable(lane: Lane, cause = "The gateway's log has the cause."): Refusal {
    const retryAfterMs = Math.min(Math.max(Math.ceil(this.queue.backlogMs(lane)), MIN_RETRY_MS), MAX_RETRY_MS[lane]);
    const message = `Your access could not be checked with ${this.options.cluster}. ${cause}`;
    return new Refusal('UPSTREAM_UNAVAILABLE', message, retryAfterMs);
  }

  stop(): void {
    this.logFailure = () => {};
    this.users.stop();
    this.permissions.stop();
    this.queue.stop();
  }

  private review<T>(lane: Lane, owner: string, call: (signal: AbortSignal) => Promise<T>): Promise<T> {
    return this.queue.ask(lane, owner, call).catch((error: unknown) => {
      this.logFailure(`Callers are being refused. ${messageOf(error)}`);
      throw this.unavailable(lane);
    });
  }
}

function charge(rate: RateLimit, payer: string): void {
  if (rate.take(payer)) return;
  const message = `You need more than ${rate.perSecond} new access reviews a second. Slow down.`;
  throw new Refusal('LIMIT_EXCEEDED', message, MIN_RETRY_MS);
}

function digestOf(text: string): string {
  return createHash('sha256').update(text).digest('base64');
}
