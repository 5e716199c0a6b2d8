import pLimit from 'p-limit';
import { sleep } from '../../base/clock.js';
import { groupBy } from '../../base/values.js';
import { ApiError } from '../../kube/cluster-api.js';
import type { RawPod } from '../../kube/objects.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { PodRecord } from '../cards/model/pod.js';
import { blocks, daemonSetOf, inDrainOrder, inEvictionOrder } from '../planning/drain-rules.js';
import { verdictOn, waveOf, type DrainRules } from '../planning/drain-rules.js';
import { blockersAmong, evict, refusalsAmong, remains } from './evictions.js';
import type { DrainedPod, DrainSite, Eviction } from './evictions.js';
import { expectReplacements } from './replacements.js';
import { userErrorOf, type UserError } from './user-error.js';

export interface DrainRequest extends DrainRules {
  readonly timeoutSeconds: number;
  readonly dryRun: boolean;
  /** The nodes are expected to be cordoned already. */
  readonly resume: boolean;
}

export interface DrainResult {
  readonly complete: boolean;
  readonly pods: readonly DrainedPod[];
  readonly userErrors: readonly UserError[];
  /** For a dry run, the refusals of evictions that the real drain would meet. */
  readonly foreseenErrors: readonly UserError[];
}

const POLL_MS = 1_000;
/** Each poll lists the pods of every node that still has some, so those of many nodes are further apart. */
const POLL_MS_PER_NODE = 20;
/** Smaller pods wait at most this long for the replacements of larger ones to be made, and look this often. */
const [HEAD_START_MS, LOOK_MS] = [5_000, 250];
/** At most this many evictions follow one look at their nodes' cordons. */
const BATCH_SIZE = 64;
/** Evictions that are due are still asked for this long after the timeout, so that a timeout of 0 starts them all. */
const OVERRUN_MS = 15_000;
const MAX_CONCURRENT_CALLS = 16;

/** Cordons some nodes and empties them. It acts only on what the API server says, so any gateway can go on. */
export class Drain {
  private readonly limit = pLimit(MAX_CONCURRENT_CALLS);
  private readonly endsAt: number;
  /** The nodes that it has cordoned, as last seen. */
  private readonly records = new Map<string, NodeRecord>();
  private readonly uncordoned = new Set<string>();
  /** In the order of eviction. Pods that come later are left alone: one that tolerates the cordon would be evicted without end. */
  private evictions: Eviction[] = [];
  /** Those of the latest round of calls. */
  private failures: UserError[] = [];

  constructor(
    private readonly site: DrainSite,
    private readonly request: DrainRequest,
  ) {
    this.endsAt = site.clock.now() + request.timeoutSeconds * 1000;
  }

  async run(): Promise<DrainResult & { readonly records: readonly NodeRecord[] }> {
    const { dryRun } = this.request;
    if ((await this.isWorthCordoning()) && (await this.cordon()) && (await this.survey())) {
      if (dryRun) await this.rehearse();
      else if (!this.evictions.some(blocks)) await this.empty();
    }
    const stops = [...this.uncordoned].map((nodeName): UserError => {
      return { code: 'UNCORDONED', nodeName, message: `${nodeName} has been uncordoned, so the drain has stopped.` };
    });
    const refusals = refusalsAmong(this.evictions);
    const userErrors = [...stops, ...this.failures, ...blockersAmong(this.evictions), ...(dryRun ? [] : refusals)];
    return {
      complete: userErrors.length === 0 && !this.evictions.some(remains),
      pods: this.evictions.toSorted((a, b) => inDrainOrder(a.pod, b.pod)),
      userErrors,
      foreseenErrors: dryRun ? refusals : [],
      records: this.site.nodeNames.flatMap((name) => this.records.get(name) ?? []),
    };
  }

  private get mayGoOn(): boolean {
    return this.failures.length + this.uncordoned.size === 0;
  }

  /** A caller who may evict none of the pods is refused before anything is cordoned. */
  private async isWorthCordoning(): Promise<boolean> {
    const { site, request } = this;
    if (request.dryRun || request.resume || !site.nodeNames.some((name) => site.looksSchedulable(name))) return true;
    if (await this.mayEvict(null)) return true;
    if (!(await this.survey())) return false;
    const due = this.evictions.filter(({ outcome }) => outcome === 'TO_EVICT');
    await this.markDenied(due);
    if (due.length > 0 && due.every(({ denied }) => denied)) {
      for (const eviction of due) eviction.outcome = 'FAILED';
      return false;
    }
    this.evictions = [];
    return true;
  }

  /** Where the cluster will not say, the caller may try. */
  private mayEvict(namespace: string | null): Promise<boolean> {
    return this.site.call((operator, signal) => operator.mayEvict(namespace, signal)).catch(whenRefused(true));
  }

  private async markDenied(due: readonly Eviction[]): Promise<void> {
    const byNamespace = groupBy(due, ({ pod }) => pod.record.namespace);
    await this.limit.map(byNamespace, async ([namespace, evictions]) => {
      if (await this.mayEvict(namespace)) return;
      const message = `You may not evict pods in ${namespace}. That takes "create" on "pods/eviction".`;
      for (const eviction of evictions) Object.assign(eviction, { message, denied: true });
    });
  }

  /** Several are tried out first, so that one that is missing or refused leaves the others as they were. */
  private async cordon(): Promise<boolean> {
    const { site } = this;
    const { dryRun, resume } = this.request;
    if (resume) return this.checkCordons(site.nodeNames);
    if (site.nodeNames.length > 1 && !dryRun) await this.onEach(site.nodeNames, (name) => site.cordon(name, true));
    if (!this.mayGoOn) return false;
    await this.onEach(site.nodeNames, async (name) => this.records.set(name, await site.cordon(name, dryRun)));
    if (!dryRun) this.failures = this.failures.map(notingUnknownCordon);
    return this.mayGoOn;
  }

  /** A dry run of an empty patch reads a node with no right beyond the one to cordon it. A node that is deleted is drained. */
  private checkCordons(names: Iterable<string>): Promise<boolean> {
    return this.onEach(names, async (name) => {
      const record = await this.site.patch(name, {}, true).catch(whenRefused(null, 'not-found'));
      if (record) this.records.set(name, record);
      else this.records.delete(name);
      if (record?.schedulable) this.uncordoned.add(name);
    });
  }

  /** Lists the nodes' pods, and judges each. */
  private async survey(): Promise<boolean> {
    const { site, request } = this;
    const daemonSets = new Map<string, Promise<boolean>>();
    const exists = (namespace: string, name: string): Promise<boolean> => {
      const key = `${namespace}/${name}`;
      const answer =
        daemonSets.get(key) ?? site.call((operator, signal) => operator.daemonSetExists(namespace, name, signal));
      daemonSets.set(key, answer);
      return answer;
    };
    const found: Eviction[] = [];
    await this.onEach(site.nodeNames, async (nodeName) => {
      for (const raw of await this.podsOn(nodeName)) {
        const pod = site.podOf(raw);
        const daemonSet = daemonSetOf(pod.record);
        const daemonSetExists = daemonSet !== null && (await exists(pod.record.namespace, daemonSet));
        const verdict = verdictOn(pod.record, { usesCards: site.mayUseCards(pod), daemonSetExists }, request);
        // Evicting a terminating pod again can only shorten its grace.
        const hastens = request.gracePeriodSeconds != null && (request.agreed?.has(pod.record.uid) ?? true);
        const isDue = verdict.outcome === 'TO_EVICT' || (verdict.outcome === 'TERMINATING' && hastens);
        found.push({ raw, pod, nodeName, ...verdict, dueAt: isDue ? 0 : null, denied: false });
      }
    });
    if (this.mayGoOn) this.evictions = found.sort((a, b) => inEvictionOrder(a.pod, b.pod));
    return this.mayGoOn;
  }

  /** It takes no right to evict: a pod that the caller may not ask about is judged by the watched budgets alone. */
  private async rehearse(): Promise<void> {
    const due = this.evictions.filter(({ outcome }) => outcome === 'TO_EVICT');
    if (!(await this.mayEvict(null))) await this.markDenied(due);
    const allowed = due.filter(({ denied }) => !denied);
    await this.limit.map(allowed, (eviction) => evict(eviction, this.site, this.request));
    for (const eviction of due)
      if (eviction.outcome === 'TO_EVICT') Object.assign(eviction, this.site.disruptions.evict(eviction.pod.record));
  }

  private async empty(): Promise<void> {
    const { clock, stopping, nodeNames } = this.site;
    while (this.evictions.some(remains)) {
      this.failures = [];
      await this.evictDue();
      const occupied = await this.markGone();
      const isHopeless =
        this.uncordoned.size > 0 ||
        this.failures.some(({ code }) => code === 'FORBIDDEN') ||
        this.evictions.filter(remains).every(({ outcome, dueAt }) => outcome === 'FAILED' && dueAt === null);
      if (isHopeless || clock.now() >= this.endsAt || stopping.aborted) break;
      await this.wait(Math.max(POLL_MS, occupied * POLL_MS_PER_NODE));
    }
    if (this.failures.length === 0) await this.checkCordons(nodeNames);
  }

  /** The pods of one size at a time, and none from the moment that a node is seen to be uncordoned. */
  private async evictDue(): Promise<void> {
    const { site } = this;
    const { clock, stopping } = site;
    const suspects = (): string[] => site.nodeNames.filter((name) => site.looksSchedulable(name));
    const due = this.evictions.filter(({ dueAt }) => dueAt !== null && dueAt <= clock.now());
    if (due.length === 0) await this.checkCordons(suspects());
    const waves = [...groupBy(due, ({ pod }) => waveOf(pod)).values()];
    for (const alike of waves) {
      const headStart = alike === waves.at(-1) ? null : this.headStartFor(alike);
      for (let from = 0; from < alike.length; from += BATCH_SIZE) {
        const batch = alike.slice(from, from + BATCH_SIZE);
        if (stopping.aborted || clock.now() > this.endsAt + OVERRUN_MS) return;
        if (!(await this.checkCordons(new Set([...batch.map(({ nodeName }) => nodeName), ...suspects()])))) return;
        await this.limit.map(batch, (eviction) => evict(eviction, site, this.request));
      }
      await headStart?.();
    }
  }

  /** Call it before the evictions, and its result after them. A scheduler takes pods of one priority as they were made. */
  private headStartFor(wave: readonly Eviction[]): () => Promise<void> {
    const { clock, stopping, watchedPods } = this.site;
    const recordsOf = (some: readonly Eviction[]): PodRecord[] => some.map(({ pod }) => pod.record);
    const haveCome = expectReplacements(watchedPods, recordsOf(wave));
    return async () => {
      const evicted = recordsOf(wave.filter(({ outcome }) => outcome === 'TERMINATING'));
      const until = Math.min(clock.now() + HEAD_START_MS, this.endsAt);
      while (!haveCome(evicted) && clock.now() < until && !stopping.aborted) await this.wait(LOOK_MS);
    };
  }

  /** Resolves to the number of nodes that were asked about. */
  private async markGone(): Promise<number> {
    const byNode = groupBy(this.evictions.filter(remains), ({ nodeName }) => nodeName);
    await this.onEach(byNode.keys(), async (name) => {
      const present = new Set((await this.podsOn(name)).map(({ metadata }) => metadata.uid));
      for (const eviction of byNode.get(name) ?? [])
        if (!present.has(eviction.raw.metadata.uid))
          Object.assign(eviction, { outcome: 'GONE', message: null, dueAt: null });
    });
    return byNode.size;
  }

  /** Makes a call for each node, and tells whether the drain may go on. After a failure the rest are not tried. */
  private async onEach(names: Iterable<string>, call: (name: string) => Promise<unknown>): Promise<boolean> {
    await this.limit.map(names, async (name) => {
      if (this.failures.length === 0)
        await call(name).catch((error: unknown) => this.failures.push(userErrorOf(error, name)));
    });
    return this.mayGoOn;
  }

  private podsOn(name: string): Promise<RawPod[]> {
    return this.site.call((operator, signal) => operator.podsOn(name, signal));
  }

  /** Never past the timeout. */
  private async wait(ms: number): Promise<void> {
    const { clock, stopping } = this.site;
    const left = Math.min(ms, this.endsAt - clock.now());
    if (left > 0) await sleep(clock, left, stopping);
  }
}

/** A cordon that got no answer may have been made, and its node is not among the payload's. */
function notingUnknownCordon(failure: UserError): UserError {
  const { code, message, nodeName } = failure;
  return code === 'UNAVAILABLE' ? { ...failure, message: `${nodeName} may have been cordoned. ${message}` } : failure;
}

/** Gives `answer` in place of an `ApiError`, or of one kind of them. */
function whenRefused<T>(answer: T, failure?: ApiError['failure']): (error: unknown) => T {
  return (error) => {
    if (error instanceof ApiError && error.failure === (failure ?? error.failure)) return answer;
    throw error;
  };
}
