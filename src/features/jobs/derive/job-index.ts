import { Multimap } from '../../../base/multimap.js';
import { equal, groupBy, NONE } from '../../../base/values.js';
import type { ClusterData, Derived, DerivedOutput } from '../../../store/cluster-data.js';
import type { Troubles } from '../../../store/problem.js';
import { ClusterIndex, type Jobs } from '../../cards/derive/cluster-index.js';
import type { Pod, PodRecord } from '../../cards/model/pod.js';
import { internData } from '../../cards/providers/interning.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { changedJobFields } from '../fields.js';
import { rankOf, roleOf } from '../frameworks.js';
import { NAMESPACES } from '../kinds/namespaces.js';
import { readable } from '../kinds/tables.js';
import { markedGangSizeOf, markedPodOf } from '../membership.js';
import { namesInJobId } from '../model/ids.js';
import type { Job, Standing, Submission } from '../model/job.js';
import type { Attribution } from '../model/records.js';
import { areAlike } from './alike.js';
import { deriveJob, type Surroundings } from './derive-job.js';
import { JobParts } from './job-parts.js';
import { MAX_OWNERS, Owners, type PartHolder } from './owners.js';
import type { Part } from './parts.js';

/** How a later feature puts jobs in queues. */
export interface Queues {
  /** When the answer changes for the same submission, the job is to be marked dirty. */
  standingOf(submission: Submission): Standing;
  replaceJob(before: Job | null, after: Job | null): void;
  /** Hears that what a namespace's pods use may have changed, which their jobs do not always show. */
  recount(namespace: string): void;
}

const IN_NO_QUEUE: Standing = { queueIds: NONE, quotaIds: NONE, isLimited: false };
const TANGLED = `Its owners form a cycle, or are more than ${MAX_OWNERS} deep, so they do not lead to one job.`;

/**
 * Gathers pods, controllers and gangs into jobs. Its dirty keys are `job/ID`, `controller/ID`, `gang/UID`,
 * `namespace/NAME` and `claim-template/NAMESPACE/NAME`. No caller's rights have been applied to it.
 */
export class JobIndex implements Derived, Jobs, PartHolder, Surroundings {
  readonly byId = new Map<string, Job>();
  readonly byNamespace = new Multimap<Job>();
  readonly owners: Owners;
  queues: Queues | null = null;
  /** Also of would-be jobs, none of whose parts has cards. */
  private readonly parts = new Map<string, JobParts>();
  private readonly settings: ProviderSettings;

  constructor(
    private readonly data: ClusterData,
    private readonly output: DerivedOutput,
  ) {
    this.settings = data.settings as ProviderSettings;
    this.owners = new Owners(data, output, this);
    data.derived(ClusterIndex).jobs = this;
  }

  refresh(scope: string, key: string): void {
    if (scope === 'job') this.refreshJob(key);
    else if (scope === 'controller') this.owners.refreshController(key);
    else if (scope === 'gang') this.owners.refreshGang(key);
    else if (scope === 'claim-template') this.owners.refreshClaimTemplate(key);
    else if (scope === 'namespace') this.review(this.byNamespace.get(key));
  }

  /** Has some jobs derived again, because something outside them has changed. */
  review(jobs: Iterable<Job>): void {
    for (const { id } of [...jobs]) this.output.markDirty(`job/${id}`);
  }

  partsOf(jobId: string): readonly Part[] {
    return this.parts.get(jobId)?.all() ?? NONE;
  }

  podsOf(jobId: string): Pod[] {
    return this.partsOf(jobId).filter((part) => 'record' in part);
  }

  /** Whether a pod must start and stop together with others. */
  isInGang({ record, jobId }: Pod): boolean {
    const minPods = this.owners.gangOf(record)?.gang.minPods ?? markedGangSizeOf(record);
    return (minPods ?? this.byId.get(jobId ?? '')?.minPods ?? 1) > 1;
  }

  jobIdOf(record: PodRecord): string | null {
    return this.owners.jobIdOf(record);
  }

  changedPodFields(before: PodRecord, after: PodRecord): readonly string[] {
    if (equal(before.labels, after.labels) && equal(before.annotations, after.annotations)) return NONE;
    const isRoleSame = roleOf(markedPodOf(before)) === roleOf(markedPodOf(after));
    return [...(isRoleSame ? NONE : ['role']), ...(this.rankOf(before) === this.rankOf(after) ? NONE : ['rank'])];
  }

  rankOf(record: PodRecord): number | null {
    const pod = markedPodOf(record);
    const controller = pod.controller && this.owners.controllerNamed(record, pod.controller)?.controller;
    return rankOf(pod, controller?.completions ?? null);
  }

  sharedId(jobId: string): string {
    return this.parts.get(jobId)?.jobId ?? jobId;
  }

  replacePod(before: Pod | null, after: Pod | null): void {
    if (before && after && areAlike(before, after)) {
      this.parts.get(after.jobId ?? '')?.swap(before, after);
    } else {
      this.replacePart(before, after);
      this.owners.replacePod(before, after);
    }
    this.queues?.recount((before ?? after)?.record.namespace ?? '');
  }

  replacePart(before: Part | null, after: Part | null): void {
    if (before?.jobId) {
      this.parts.get(before.jobId)?.remove(before);
      this.output.markDirty(`job/${before.jobId}`);
    }
    if (after?.jobId) {
      const parts = this.parts.get(after.jobId) ?? new JobParts(after.jobId);
      if (parts.size === 0) this.parts.set(after.jobId, parts);
      parts.add(after, this.settings);
      if (after.jobId !== before?.jobId) this.output.markDirty(`job/${after.jobId}`);
    }
  }

  attributionIn(namespace: string): Attribution | undefined {
    return readable(this.data, NAMESPACES)?.named(namespace);
  }

  standingOf(submission: Submission): Standing {
    return this.queues?.standingOf(submission) ?? IN_NO_QUEUE;
  }

  troubles(): Troubles[] {
    const controllers = [...this.owners.tangled].map(({ controller }) => namesInJobId(controller.id));
    const { podsByUid } = this.data.derived(ClusterIndex);
    const pods = [...this.owners.ownedByPods]
      .flatMap((uid) => podsByUid.get(uid) ?? [])
      .filter((pod) => this.isTangled(pod));
    const all = [...controllers, ...pods.map(({ record: { namespace, name } }) => ({ kind: 'Pod', namespace, name }))];
    return [...groupBy(all, ({ kind }) => kind)].map(([kind, objects]) => ({
      kind,
      objects: objects.map(({ namespace, name }) => ({ namespace, name, problems: [TANGLED] })),
    }));
  }

  private isTangled(pod: Pod): boolean {
    const index = this.data.derived(ClusterIndex);
    let next: Pod | undefined = pod;
    for (let depth = 0; next && depth <= MAX_OWNERS; depth++) {
      const { workload, namespace }: PodRecord = next.record;
      next = workload?.kind === 'Pod' ? index.podNamed(namespace, workload.name) : undefined;
    }
    return next !== undefined;
  }

  private refreshJob(id: string): void {
    const parts = this.parts.get(id);
    if (parts?.size === 0) this.parts.delete(id);
    const [before, tally] = [this.byId.get(id) ?? null, parts?.tally(this.settings)];
    const after = parts && tally?.cardParts ? deriveJob(parts.jobId, tally, this, before) : null;
    // Equal bags that were not one would share less with each change, and take ever longer to compare.
    if (tally && after) tally.nodeNames = after.nodeNames;
    if (equal(before, after)) return;
    if (after) this.byId.set(after.id, after);
    else this.byId.delete(id);
    this.byNamespace.replace(before, after, ({ namespace }) => [namespace]);
    this.output.announce(() => {
      const fields = before && after ? internData(changedJobFields(before, after)) : NONE;
      return [{ type: 'GpuJob', scope: 'jobs', before, after, fields }];
    });
    this.queues?.replaceJob(before, after);
  }
}
