import type { Random } from '../../base/random.js';
import { CLAIMS } from '../../features/cards/kinds/dra.js';
import { PODS } from '../../kube/cluster-api.js';
import type { MemoryCluster } from '../memory-cluster.js';
import { claimObject } from './dra-objects.js';
import { jobObjects } from './job-objects.js';
import { Kueue, LOCAL_QUEUE } from './kueue.js';
import { kueueObjects } from './kueue-objects.js';
import { cardsHeld, CLUSTER_AGE_MS, isUnfinished, podObject } from './objects.js';
import type { SimulatedJob, SimulatedNode, SimulatedPod } from './objects.js';
import { Publisher } from './publisher.js';
import { quotaObjects, refusalOf } from './resource-quotas.js';
import { PEOPLE, type QueuedTemplate, type Scenario, type WorkloadTemplate } from './scenario.js';
import { place } from './scheduler.js';

const HOUR_MS = 3_600_000;
const TICKS_BETWEEN_JOBS = 3;
/** With one job every three ticks, about seven are running at any time. */
const MEAN_JOB_TICKS = 20;
const MEAN_QUEUED_JOB_TICKS = 60;
const MEAN_TICKS_TO_RESUBMIT = 8;
const FINISHED_JOB_LIFETIME_MS = 20_000;
/** Between the submissions to Kueue with which the cluster opens. */
const OPENING_STEP_MS = 7 * 60_000;
const MAX_WAITING_JOBS = 3;

/** The jobs and pods of one simulated cluster. It plays their users, controllers and kubelets. */
export class Workloads {
  pods: readonly SimulatedPod[] = [];
  private jobs: readonly SimulatedJob[] = [];
  private readonly kueue: Kueue | undefined;
  private readonly publisher: Publisher;
  private ticks = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly api: MemoryCluster,
    private readonly nodes: readonly SimulatedNode[],
    private readonly random: Random,
    private readonly start: number,
  ) {
    this.publisher = new Publisher(api);
    this.kueue =
      scenario.kueue &&
      new Kueue(scenario.kueue, {
        nodes,
        cardsHeldBesides: (jobs) => this.pods.filter(({ job }) => !jobs.includes(job)).flatMap(cardsHeld),
        resume: (job, now) => this.startPods(Object.assign(job, { state: 'active', stateSince: now }), now),
        suspend: (job, now) => this.removePods(Object.assign(job, { state: 'suspended', stateSince: now })),
      });
  }

  startServices(): void {
    for (const service of this.scenario.services) {
      const job = this.deploy(service, service.replicas, this.start);
      this.startPods(job, job.createdAt);
    }
  }

  addRefusedPod(template: WorkloadTemplate, node: SimulatedNode): void {
    const pod = this.createPod(this.deploy(template, 0, this.start), 0, this.start);
    pod.binding = { node, placements: [], at: this.start };
    this.enter(pod, 'refused', this.start);
  }

  /** Submits the jobs with which Kueue's queues open. */
  fillQueues(): void {
    this.scenario.kueue?.jobs.forEach((template, index, { length }) => {
      const now = this.start - (length - index) * OPENING_STEP_MS;
      this.enqueue(template, now);
      this.kueue?.schedule(now);
    });
  }

  /** Kueue's jobs stand still until the cluster is open, so that it opens as its scenario says. */
  tick(now: number, isOpen: boolean): void {
    this.ticks++;
    for (const job of this.jobs) this.reconcile(job, now, isOpen);
    for (const pod of this.pods) this.advance(pod, now);
    const waiting = this.jobs.filter((job) => job.kind === 'Job' && job.queue === undefined && this.waits(job));
    if (this.ticks % TICKS_BETWEEN_JOBS === 0 && waiting.length < MAX_WAITING_JOBS)
      this.makePods(this.submit(this.random.pick(this.scenario.jobs), now), now);
    if (isOpen) this.playKueue(now);
  }

  /** Publishes all that is worked out from the jobs and their pods. */
  publishJobs(): void {
    this.publisher.publish([
      ...jobObjects(this.jobs, this.pods, this.scenario.name),
      ...quotaObjects(this.scenario, this.pods),
      ...(this.kueue ? kueueObjects(this.kueue, this.start - CLUSTER_AGE_MS) : []),
    ]);
  }

  podsOn(nodeName: string): SimulatedPod[] {
    return this.pods.filter(({ binding }) => binding?.node.name === nodeName);
  }

  /** Its controller replaces the pod. */
  evict(uid: string, now: number): void {
    const pod = this.pods.find((candidate) => candidate.uid === uid);
    if (!pod) return;
    this.remove(pod);
    this.makePods(pod.job, now);
  }

  private playKueue(now: number): void {
    for (const template of this.scenario.kueue?.jobs ?? []) {
      const exists = this.jobs.some((job) => job.template === template);
      if (!exists && this.random.between(1, MEAN_TICKS_TO_RESUBMIT) === 1) this.enqueue(template, now);
    }
    this.kueue?.schedule(now);
  }

  private remove(pod: SimulatedPod): void {
    this.pods = this.pods.filter((other) => other !== pod);
    this.api.delete(PODS, podObject(pod));
    if (pod.template.hardware?.draProductName) this.api.delete(CLAIMS, claimObject(pod));
  }

  private removePods(job: SimulatedJob): void {
    for (const pod of this.podsOf(job)) this.remove(pod);
  }

  private podsOf(job: SimulatedJob): SimulatedPod[] {
    return this.pods.filter((pod) => pod.job === job);
  }

  private waits(job: SimulatedJob): boolean {
    return job.state === 'active' && this.podsOf(job).every(({ stage }) => stage === 'waiting');
  }

  private deploy(template: WorkloadTemplate, replicas: number, before: number): SimulatedJob {
    const [hash, createdAt] = [this.random.hex(10), before - this.random.between(1, 72) * HOUR_MS];
    return this.submit(template, createdAt, { kind: 'Deployment', name: template.name, hash, replicas });
  }

  private enqueue(template: QueuedTemplate, now: number): void {
    const { kind, pods: replicas } = template;
    this.kueue?.add(this.submit(template, now, { kind, replicas, queue: LOCAL_QUEUE, state: 'suspended' }), template);
  }

  private submit(template: WorkloadTemplate, now: number, fields?: Partial<SimulatedJob>): SimulatedJob {
    const people = PEOPLE[template.namespace] ?? [];
    const job: SimulatedJob = {
      kind: 'Job',
      name: `${template.name}-${this.random.hex(4)}`,
      uid: this.random.uuid(),
      template,
      hash: null,
      owner: people[this.random.between(0, people.length - 1)],
      replicas: 1,
      createdAt: now,
      state: 'active',
      stateSince: now,
      ...fields,
    };
    this.jobs = [...this.jobs, job];
    return job;
  }

  private reconcile(job: SimulatedJob, now: number, isOpen: boolean): void {
    if (job.state === 'succeeded' || job.state === 'failed') {
      if (now - job.stateSince < FINISHED_JOB_LIFETIME_MS) return;
      this.removePods(job);
      this.jobs = this.jobs.filter((other) => other !== job);
      this.kueue?.delete(job);
      return;
    }
    this.makePods(job, now);
    if (job.kind === 'Deployment' || (job.queue !== undefined && !isOpen)) return;
    const running = this.podsOf(job).filter(({ stage }) => stage === 'running');
    const meanTicks = job.queue === undefined ? MEAN_JOB_TICKS : MEAN_QUEUED_JOB_TICKS;
    if (running.length < job.replicas || this.random.between(1, meanTicks) > 1) return;
    job.state = this.random.between(1, 8) === 1 ? 'failed' : 'succeeded';
    job.stateSince = now;
    for (const pod of running) this.enter(pod, job.state, now);
  }

  /** Makes those of a job's pods that it lacks, as far as its namespace's quota allows. */
  private makePods(job: SimulatedJob, now: number): void {
    if (job.state !== 'active') return;
    const ranks = new Set(this.podsOf(job).flatMap((pod) => (isUnfinished(pod) ? pod.rank : [])));
    for (let rank = 0; rank < job.replicas; rank++) {
      if (ranks.has(rank)) continue;
      const message = refusalOf(job, this.scenario, this.pods);
      job.refusal = message === null ? undefined : (job.refusal ?? { since: now, message });
      if (job.refusal) return;
      this.createPod(job, rank, now);
    }
  }

  /** Its pods are placed before any others can take their room. */
  private startPods(job: SimulatedJob, now: number): void {
    this.makePods(job, now);
    for (const pod of this.podsOf(job)) this.advance(pod, now);
  }

  private createPod(job: SimulatedJob, rank: number, now: number): SimulatedPod {
    const suffix = job.kind === 'PyTorchJob' ? `worker-${rank}` : this.random.hex(5);
    const pod: SimulatedPod = {
      name: [job.name, job.hash, suffix].filter((part) => part !== null).join('-'),
      uid: this.random.uuid(),
      template: job.template,
      job,
      rank,
      createdAt: now,
      stage: 'waiting',
      stageSince: now,
      binding: null,
    };
    this.pods = [...this.pods, pod];
    this.publishPod(pod);
    return pod;
  }

  private advance(pod: SimulatedPod, now: number): void {
    if (pod.stage === 'starting') this.enter(pod, 'running', now);
    if (pod.stage !== 'waiting') return;
    const placed = place(pod.template, pod.job.domain ?? this.nodes, this.pods.flatMap(cardsHeld));
    pod.binding = placed && { ...placed, at: now };
    if (placed) this.enter(pod, 'starting', now);
  }

  private enter(pod: SimulatedPod, stage: SimulatedPod['stage'], now: number): void {
    pod.stage = stage;
    pod.stageSince = now;
    this.publishPod(pod);
  }

  private publishPod(pod: SimulatedPod): void {
    this.api.put(PODS, podObject(pod));
    if (pod.template.hardware?.draProductName) this.api.put(CLAIMS, claimObject(pod));
  }
}
