import { COSTS, type Budget } from '../../query/budget.js';
import { partsOfId } from '../../query/ids.js';
import { allOf, oneOf } from '../../query/matchers.js';
import type { FleetView } from '../../query/view.js';
import type { Fleet } from '../../store/fleet.js';
import type { GpuQueueFilter } from '../generated/schema.js';
import { JOB } from '../jobs/entity.js';
import type { QueueRef } from '../jobs/model/ids.js';
import type { Job } from '../jobs/model/job.js';
import { kindOf, QUEUE_KINDS } from './kinds.js';
import { concernsCards, type Queue } from './model.js';
import { QueueIndex } from './queue-index.js';
import { limitsCardsOf } from './resource-quotas.js';

/** Queues as one operation's caller may see them. A field that reads them declares the rights to `QUEUE_KINDS`. */
export class QueueView {
  constructor(
    private readonly fleet: Fleet,
    private readonly view: FleetView,
    private readonly budget: Budget,
  ) {}

  /** The same caller's view for a later round of a live list. */
  through(view: FleetView, budget: Budget): QueueView {
    return new QueueView(this.fleet, view, budget);
  }

  sees(cluster: string, queue: QueueRef): boolean {
    const kind = kindOf(queue);
    return kind !== undefined && this.view.rightsIn(cluster).mayList(kind, queue.namespace ?? undefined);
  }

  /** In no particular order. */
  list(filter: GpuQueueFilter): Queue[] {
    const { clusters, namespaces, systems, kinds, names } = filter;
    this.view.requireReady();
    for (const values of [clusters, namespaces, systems, kinds, names]) this.budget.charge(values?.length ?? 0);
    const isOfKind = allOf<Pick<QueueRef, 'system' | 'kind'>>(
      oneOf(systems, ({ system }) => system),
      oneOf(kinds, ({ kind }) => kind),
    );
    for (const right of QUEUE_KINDS.filter(isOfKind)) this.view.requireScope({ right }, filter);
    const matches = allOf<Queue>(
      isOfKind,
      oneOf(namespaces, ({ namespace }) => namespace),
      oneOf(names, ({ name }) => name),
      concernsCards,
    );
    return this.view.namesAmong(clusters).flatMap((cluster) => {
      const index = this.indexOf(cluster);
      this.budget.charge(COSTS.collection + (index?.size ?? 0) * COSTS.placing);
      return index?.all().filter((queue) => matches(queue) && this.sees(cluster, queue)) ?? [];
    });
  }

  withId(id: string | null): Queue | undefined {
    const queue = id === null ? undefined : this.indexOf(partsOfId(id)[0] ?? '')?.withId(id);
    return queue && this.sees(queue.cluster, queue) ? queue : undefined;
  }

  /** For a router, which may ask for a queue in an operation that has none of its fields, and so none of its rights. */
  entity(id: string): Queue | undefined {
    const rights = this.view.rightsIn(partsOfId(id)[0] ?? '');
    return QUEUE_KINDS.every((kind) => rights.knows(kind)) ? this.withId(id) : undefined;
  }

  childrenOf({ childIds }: Queue): Queue[] {
    this.budget.charge(childIds.length * COSTS.placing);
    return childIds.flatMap((id) => this.withId(id) ?? []).filter(concernsCards);
  }

  /** In no queue, a job has the ResourceQuota of which it could take the least. */
  queueOf(job: Job): Queue | undefined {
    if (job.queueId !== null) return this.withId(job.queueId);
    const leftIn = ({ quotas }: Queue): number =>
      Math.min(...quotas.filter((it) => limitsCardsOf(it, job)).map(({ nominal, used }) => (nominal ?? 0) - used));
    const quotas = job.standing.quotaIds.flatMap((id) => this.withId(id) ?? []);
    return quotas.sort((a, b) => leftIn(a) - leftIn(b))[0];
  }

  /** Those that the caller may see. */
  waitingJobs(queue: Queue, first: number): Job[] {
    if (queue.namespace === null) this.view.requireEveryNamespace([queue.cluster]);
    const line = this.indexOf(queue.cluster)?.lineOf(queue) ?? new Map<string, unknown>();
    const jobs: Job[] = [];
    for (const id of line.keys()) {
      if (jobs.length === first) break;
      this.budget.charge(COSTS.placing);
      const job = this.view.linked(JOB, id);
      if (job) jobs.push(job);
    }
    return jobs;
  }

  private indexOf(cluster: string): QueueIndex | undefined {
    return this.fleet.clusters.find(({ name }) => name === cluster)?.data?.derived(QueueIndex);
  }
}
