import type { Logger } from 'pino';
import { WatchedBindings } from '../access/bindings.js';
import type { Authority } from '../access/cluster-rights.js';
import { Finder } from '../access/finder.js';
import { kubernetesAuthenticator } from '../access/kubernetes.js';
import { Reviewer } from '../access/reviewer.js';
import { admitAnyone, type Authenticate } from '../access/session.js';
import type { SignOn } from '../access/sign-on.js';
import { InputError, quote } from '../base/errors.js';
import type { ClusterApi } from '../kube/cluster-api.js';
import { HttpReviewApi, type ReviewApi } from '../kube/reviews.js';
import type { Config } from './config-schema.js';
import type { Engine } from './engine.js';
import { completeOidc } from './oidc-config.js';
import { checksCallers } from './server-options.js';

/** A review is kept as long as Kubernetes' own delegating servers keep one. */
const DEFAULT_CACHE_MS = 10_000;
const DEFAULT_RECHECK_MS = 60_000;

interface ReviewedSource {
  readonly cluster: string;
  readonly api: ClusterApi;
  readonly reviews: ReviewApi;
}

export interface Authentication {
  readonly authenticate: Authenticate;
  /** Null unless the mode is `oidc`. */
  readonly signOn: SignOn | null;
  stop(): Promise<void>;
}

/** Throws an `InputError` for settings that do not fit the clusters, and has then started nothing. */
export async function startAuthentication(
  config: Config,
  { fleet, sources }: Engine,
  logger: Logger,
): Promise<Authentication> {
  if (config.oidc && config.auth === undefined)
    throw new InputError('The configuration has "oidc", so add --auth oidc, or name another mode.');
  if (!checksCallers(config)) return { authenticate: admitAnyone, signOn: null, stop: () => Promise.resolve() };
  const warn = (cluster: string, message: string): void => logger.warn({ cluster }, message);
  const names = sources.map(({ name }) => name);
  const { accessCacheMs: cacheMs = DEFAULT_CACHE_MS, accessRecheckMs: recheckMs = DEFAULT_RECHECK_MS } = config;
  if (sources.some(({ credentials }) => !credentials)) {
    throw new InputError(
      `--auth ${config.auth} needs a real cluster to review tokens, and cannot go with --demo or --snapshot.`,
    );
  }
  const home = config.homeCluster ?? (names.length === 1 ? names[0] : undefined);
  if (home === undefined) {
    throw new InputError(`With several clusters, set homeCluster to the one that reviews tokens: ${names.join(', ')}.`);
  }

  function sourceOf(cluster: string, key: string): ReviewedSource {
    const { api, credentials } = sources.find(({ name }) => name === cluster) ?? {};
    if (!api || !credentials)
      throw new InputError(`${key} names ${quote(cluster)}, and the clusters are: ${names.join(', ')}.`);
    return { cluster, api, reviews: new HttpReviewApi(credentials) };
  }

  const homeSource = sourceOf(home, 'homeCluster');
  const trusted = Object.entries(config.clusters ?? {})
    .filter(([name, settings]) => settings.trustHomeIdentities && name !== home)
    .map(([name]) => sourceOf(name, 'clusters'));
  const tokenAudiences = new Map<string, readonly string[]>();
  for (const [name, settings] of Object.entries(config.clusters ?? {})) {
    if (!settings.tokenAudiences) continue;
    if (sourceOf(name, 'clusters').cluster !== home && !settings.trustHomeIdentities)
      throw new InputError(`clusters.${name}.tokenAudiences needs trustHomeIdentities, without which nobody sees it.`);
    tokenAudiences.set(name, settings.tokenAudiences);
  }
  // Its libraries are loaded in no other mode.
  const startSingleSignOn =
    config.auth === 'oidc' &&
    (await (await import('./single-sign-on.js')).prepareSingleSignOn(completeOidc(config.oidc), logger));

  const [{ clock }, random] = [fleet, Math.random];
  const stops: (() => unknown)[] = [];
  function startAuthority({ cluster, api, reviews }: ReviewedSource): Authority {
    const tell = (message: string): void => warn(cluster, message);
    const reviewer = new Reviewer({ cluster, api: reviews, clock, cacheMs, onFailure: tell });
    const bindings = new WatchedBindings({ api, reviews, clock, random, onNotice: tell });
    const finder = new Finder({
      cluster: fleet.cluster(cluster),
      reviewer,
      bindings,
      clock,
      random,
      cacheMs,
      recheckMs,
    });
    stops.push(...[finder, reviewer, bindings].map((part) => () => part.stop()));
    return { reviewer, bindings, finder };
  }

  const trusting = new Map(trusted.map((source) => [source.cluster, startAuthority(source)]));
  for (const name of names.filter((other) => other !== home && !trusting.has(other))) {
    warn(name, 'No caller can see this cluster, since it is not set to trustHomeIdentities.');
  }
  const access = {
    fleet,
    home: { name: home, authority: startAuthority(homeSource) },
    trusting,
    tokenAudiences,
    nodesForAll: config.nodeAccess === 'authenticated',
    cacheMs,
    recheckMs,
    random,
  };
  const single = startSingleSignOn ? startSingleSignOn(access) : null;
  return {
    authenticate: single?.authenticate ?? kubernetesAuthenticator(access),
    signOn: single?.signOn ?? null,
    async stop() {
      await Promise.all([single?.stop(), ...stops.map((stop) => stop())]);
    },
  };
}
