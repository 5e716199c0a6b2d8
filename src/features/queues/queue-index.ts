import { Multimap } from '../../base/multimap.js';
import { equal, groupBy, NONE } from '../../base/values.js';
import type { ClusterData, Derived, DerivedOutput } from '../../store/cluster-data.js';
import type { Troubles } from '../../store/problem.js';
import { JobIndex, type Queues } from '../jobs/derive/job-index.js';
import { readable } from '../jobs/kinds/tables.js';
import { namesInQueueId } from '../jobs/model/ids.js';
import type { Job, Standing, Submission } from '../jobs/model/job.js';
import { Family, TANGLED } from './family.js';
import { Hierarchy } from './hierarchy.js';
import { kindOf } from './kinds.js';
import { Lines, type Line } from './lines.js';
import type { Queue, QueueRecord } from './model.js';
import { limitsCardsOf, limitsOn } from './resource-quotas.js';

/** What the change log has for a change to a queue's quota or line. With no id, any queue may have changed. */
export interface QueueChange {
  readonly cluster: string;
  readonly id: string | null;
}

export const QUEUE_CHANGE = 'QueueChange';

/**
 * One cluster's queues. One job's admission changes what is left to every queue of its cohort, and the place of every job
 * behind it, so a change only forgets a family, which is worked out again when it is read. Its dirty keys are `queue/ID`,
 * `claims/NAMESPACE`, and `queues/` for all. No caller's rights have been applied to it.
 */
export class QueueIndex implements Derived, Queues {
  private readonly hierarchy = new Hierarchy();
  private readonly lines = new Lines();
  private readonly quotasByNamespace = new Multimap<QueueRecord>();
  /** By the id of the queue that each names, whether or not that exists. */
  private readonly submitted = new Multimap<Job>();
  /** The jobs that wait, by the same ids and by namespace. */
  private readonly waiting = new Multimap<Job>();
  /** By the id of a root, or by a namespace. */
  private readonly families = new Map<string, Family>();
  private readonly paths = new Map<string, readonly string[]>();
  /** Under null are those of every family. */
  private readonly waitingByFamily = new Map<Family | null, readonly Job[]>();
  private listed: readonly Queue[] | null = null;
  private readonly jobs: JobIndex;

  constructor(
    private readonly data: ClusterData,
    private readonly output: DerivedOutput,
  ) {
    this.jobs = data.derived(JobIndex);
    this.jobs.queues = this;
  }

  get size(): number {
    return this.hierarchy.records.size;
  }

  withId(id: string): Queue | undefined {
    return this.familyOf(id)?.queues.get(id);
  }

  all(): readonly Queue[] {
    return (this.listed ??= this.hierarchy.ids().flatMap((id) => this.withId(id) ?? []));
  }

  /** The ResourceQuotas of a namespace, those that limit no cards too. */
  quotasIn(namespace: string): Queue[] {
    return [...this.quotasByNamespace.get(namespace)].flatMap(({ id }) => this.withId(id) ?? []);
  }

  lineOf({ id }: Queue): Line {
    return this.familyOf(id)?.lineOf(id) ?? new Map();
  }

  /** The waiting jobs whose explanations a change can alter. It is the same list until there is another. */
  waitingUnder(id: string | null): readonly Job[] {
    const family = id === null ? null : this.familyOf(id);
    if (family === undefined) return NONE;
    const known = this.waitingByFamily.get(family);
    if (known) return known;
    const keys = family
      ? new Set(
          [...family.queues.values()].map((it) => (it.system === 'RESOURCE_QUOTA' ? it.namespace : null) ?? it.id),
        )
      : this.waiting.keys();
    const jobs = [...new Set([...keys].flatMap((key) => [...this.waiting.get(key)]))];
    this.waitingByFamily.set(family, jobs);
    return jobs;
  }

  refresh(scope: string, key: string): void {
    if (scope === 'queue') this.refreshQueue(key);
    else if (scope === 'claims') this.recount(key);
    else if (scope === 'queues') this.forgetAll(null);
  }

  standingOf(submission: Submission): Standing {
    const { queueId, namespace, scope } = submission;
    const queueIds = queueId === null ? NONE : this.pathOf(queueId);
    const quotas = [...this.quotasByNamespace.get(namespace)].map((quota) => ({
      id: quota.id,
      limits: limitsOn(quota, scope),
    }));
    const ofCards = quotas.filter(({ limits }) => limits.some((limit) => limitsCardsOf(limit, submission)));
    return {
      queueIds,
      quotaIds: ofCards.map(({ id }) => id).sort(),
      isLimited: ofCards.length > 0 || quotas.some(({ limits }) => limits.some((limit) => !limit.isAccelerator)),
    };
  }

  replaceJob(before: Job | null, after: Job | null): void {
    this.submitted.replace(before, after, ({ queueId }) => (queueId === null ? NONE : [queueId]));
    for (const id of this.lines.replace(before, after)) this.forget(id);
    if (!before?.waiting && !after?.waiting) return;
    this.waiting.replace(before, after, ({ waiting, namespace, queueId }) =>
      waiting ? [namespace, queueId ?? namespace] : NONE,
    );
    this.forgetWaiting();
  }

  recount(namespace: string): void {
    for (const { id, limits } of this.quotasByNamespace.get(namespace))
      if (limits.some(({ used }) => used === null)) this.forget(id);
  }

  troubles(): Troubles[] {
    const tangled = [...this.hierarchy.records.values()]
      .filter(
        ({ id, parentId, namespace }) => parentId !== null && namespace === undefined && this.hierarchy.isTangled(id),
      )
      .map(({ id }) => namesInQueueId(id));
    return [...groupBy(tangled, ({ kind }) => kind)].map(([kind, queues]) => ({
      kind,
      namesTenants: true,
      objects: queues.map(({ name }) => ({ name, problems: [`${TANGLED} No queue at or below it admits a job.`] })),
    }));
  }

  private refreshQueue(id: string): void {
    const ref = namesInQueueId(id);
    const kind = kindOf(ref);
    const before = this.hierarchy.records.get(id);
    const after = kind && readable(this.data, kind)?.named(ref.name, ref.namespace ?? '');
    this.hierarchy.replace(before, after);
    if (ref.system === 'RESOURCE_QUOTA') {
      this.quotasByNamespace.replace(before, after, ({ namespace = '' }) => [namespace]);
      if (!equal(reachOf(before), reachOf(after))) this.jobs.review(this.jobs.byNamespace.get(ref.namespace ?? ''));
      this.forget(id);
    } else if (before?.parentId === after?.parentId) {
      this.forget(id);
    } else {
      this.forgetAll(id);
      if (before?.parentId) this.announce(before.parentId);
      for (const moved of this.hierarchy.below(id)) this.jobs.review(this.submitted.get(moved));
    }
  }

  private pathOf(id: string): readonly string[] {
    const path = this.paths.get(id) ?? this.hierarchy.pathOf(id);
    // Jobs can name any number of queues that do not exist.
    if (path.length > 0) this.paths.set(id, path);
    return path;
  }

  private familyKeyOf(id: string): string | undefined {
    return id.includes('/RESOURCE_QUOTA/ResourceQuota/')
      ? (namesInQueueId(id).namespace ?? '')
      : this.pathOf(id).at(-1);
  }

  private familyOf(id: string): Family | undefined {
    const key = this.familyKeyOf(id);
    if (key === undefined) return undefined;
    const known = this.families.get(key);
    if (known) return known;
    const roots = this.hierarchy.has(key) ? [key] : [...this.quotasByNamespace.get(key)].map((quota) => quota.id);
    if (roots.length === 0) return undefined;
    const family = new Family(roots, { data: this.data, hierarchy: this.hierarchy, lines: this.lines });
    this.families.set(key, family);
    return family;
  }

  private forget(id: string): void {
    this.families.delete(this.familyKeyOf(id) ?? '');
    this.announce(id);
  }

  private forgetAll(id: string | null): void {
    this.families.clear();
    this.paths.clear();
    this.announce(id);
  }

  private forgetWaiting(): void {
    if (this.waitingByFamily.size > 0) this.waitingByFamily.clear();
  }

  private announce(id: string | null): void {
    this.listed = null;
    this.forgetWaiting();
    const after: QueueChange = { cluster: this.data.cluster, id };
    this.output.announce(() => [{ type: QUEUE_CHANGE, scope: 'jobs', before: null, after, fields: NONE }]);
  }
}

/** What decides which jobs a ResourceQuota is over. */
function reachOf(quota: QueueRecord | undefined): unknown {
  return quota && [quota.scopes, quota.limits.map(({ resource, isGranted }) => [resource, isGranted])];
}
