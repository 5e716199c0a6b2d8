// Kueue's scheduler, for one cohort: BestEffortFIFO, topology-aware, with `reclaimWithinCohort: Any`.
import { groupBy } from '../../base/values.js';
import type { Placement } from './hardware.js';
import type { SimulatedJob, SimulatedNode } from './objects.js';
import { GPU } from './operator-hardware.js';
import type { KueueScenario, QueuedTemplate } from './scenario.js';
import { podsWithRoom } from './scheduler.js';

/** The name of the LocalQueue in each namespace. */
export const LOCAL_QUEUE = 'main';
export const TOPOLOGY = 'fabric';

export interface Workload {
  readonly job: SimulatedJob;
  readonly template: QueuedTemplate;
  /** Its ClusterQueue. */
  readonly queue: string;
  readonly flavor: string;
  readonly cards: number;
  /** Why it was last refused. */
  message?: string;
  /** The UID of the job for which it was preempted, until it is admitted again. */
  preemptedFor?: string;
}

/** What Kueue sees of a cluster, and does to it. */
export interface KueueCluster {
  readonly nodes: readonly SimulatedNode[];
  cardsHeldBesides(jobs: readonly SimulatedJob[]): readonly Placement[];
  resume(job: SimulatedJob, now: number): void;
  suspend(job: SimulatedJob, now: number): void;
}

export class Kueue {
  workloads: readonly Workload[] = [];

  constructor(
    readonly scenario: KueueScenario,
    private readonly cluster: KueueCluster,
  ) {}

  add(job: SimulatedJob, template: QueuedTemplate): void {
    const [flavor = ''] = Object.entries(this.scenario.flavors).find(([, it]) => it === template.hardware) ?? [];
    const workload = { job, template, queue: template.namespace, flavor, cards: template.pods * template.cards };
    this.workloads = [...this.workloads, workload];
  }

  delete(job: SimulatedJob): void {
    this.workloads = this.workloads.filter((workload) => workload.job !== job);
  }

  /** Tries each waiting workload once, by priority and then by age. One that is preempted keeps its age. */
  schedule(now: number): void {
    const line = this.workloads.filter(({ job }) => job.state === 'suspended');
    for (const workload of line.sort((a, b) => b.template.priority - a.template.priority)) {
      const refusal = this.refusalOf(workload, []);
      const victims = refusal === null ? [] : this.victimsFor(workload);
      workload.message = refusal ?? undefined;
      if (!victims) continue;
      for (const victim of victims) this.cluster.suspend(victim.job, now);
      workload.job.domain = this.roomFor(workload, []).domain;
      workload.preemptedFor = undefined;
      this.cluster.resume(workload.job, now);
      for (const victim of victims) victim.preemptedFor = workload.job.uid;
    }
  }

  /** In cards, of one queue or of the whole cohort. */
  usageOf(flavor: string, queue: string | null, besides: readonly Workload[] = []): number {
    return this.admittedTo(flavor)
      .filter((it) => it.queue === (queue ?? it.queue) && !besides.includes(it))
      .reduce((sum, { cards }) => sum + cards, 0);
  }

  private nominalOf(flavor: string, queue: string | null): number {
    return Object.entries(this.scenario.quotas)
      .filter(([name]) => name === (queue ?? name))
      .reduce((sum, [, quotas]) => sum + (quotas[flavor] ?? 0), 0);
  }

  /** Negative while a queue borrows. */
  private leftTo(flavor: string, queue: string | null, besides: readonly Workload[]): number {
    return this.nominalOf(flavor, queue) - this.usageOf(flavor, queue, besides);
  }

  private admittedTo(flavor: string): Workload[] {
    return this.workloads.filter((it) => it.flavor === flavor && it.job.state === 'active');
  }

  /** Null when it could be admitted once `victims` had gone. */
  private refusalOf(workload: Workload, victims: readonly Workload[]): string | null {
    const { flavor, cards, template } = workload;
    const short = cards - this.leftTo(flavor, null, victims);
    if (short > 0) return `insufficient unused quota for ${GPU} in flavor ${flavor}, ${short} more needed`;
    const { pods } = this.roomFor(workload, victims);
    if (pods === template.pods) return null;
    const room = pods > 0 ? `allows to fit only ${pods} out of` : "doesn't allow to fit any of";
    return `topology "${TOPOLOGY}" ${room} ${template.pods} pod(s)`;
  }

  /** The domain that takes the most of its pods. */
  private roomFor({ template }: Workload, victims: readonly Workload[]): { domain?: SimulatedNode[]; pods: number } {
    const taken = this.cluster.cardsHeldBesides(victims.map(({ job }) => job));
    const domains = groupBy(
      this.cluster.nodes.filter(({ hardware }) => hardware === template.hardware),
      ({ hardware, zone, ordinal }) => template.within && hardware?.placeLabels?.(zone, ordinal)[template.within],
    );
    const rooms = [...domains.values()].map((domain) => ({
      domain,
      pods: podsWithRoom(template, template.pods, domain, taken),
    }));
    return rooms.sort((a, b) => b.pods - a.pods)[0] ?? { pods: 0 };
  }

  /** A workload that stays within its queue's own quota takes it back from borrowers, newest first. Null when it cannot. */
  private victimsFor(workload: Workload): Workload[] | null {
    const { flavor, queue, cards } = workload;
    if (cards > this.leftTo(flavor, queue, [])) return null;
    const suffice = (victims: Workload[]): boolean => this.refusalOf(workload, victims) === null;
    const candidates = this.admittedTo(flavor).sort(
      (a, b) => a.template.priority - b.template.priority || b.job.stateSince - a.job.stateSince,
    );
    let victims: Workload[] = [];
    for (const candidate of candidates)
      if (this.leftTo(flavor, candidate.queue, victims) < 0 && !suffice(victims)) victims.push(candidate);
    if (!suffice(victims)) return null;
    for (const spared of victims.toReversed()) {
      const rest = victims.filter((victim) => victim !== spared);
      if (suffice(rest)) victims = rest;
    }
    return victims;
  }
}
