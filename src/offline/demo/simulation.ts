import { every, type Clock } from '../../base/clock.js';
import { ApiError, NODES, PODS, type ClusterApi } from '../../kube/cluster-api.js';
import { CLAIMS, SLICES } from '../../features/cards/kinds/dra.js';
import type { NodeAgent } from '../../agent-api/node-agent.js';
import type { NodeOperator, NodePatch } from '../../kube/node-operator.js';
import type { RawNode } from '../../kube/objects.js';
import { MemoryCluster } from '../memory-cluster.js';
import { AGENT_NODES, SimulatedAgent } from './agent.js';
import { claimObject, sliceObject } from './dra-objects.js';
import { scrape, type ScrapedCard } from './exporter.js';
import { jobObjects } from './job-objects.js';
import { Kueue, LOCAL_QUEUE } from './kueue.js';
import { kueueObjects } from './kueue-objects.js';
import { cardsHeld, isUnfinished, nodeObject, podObject, SIMULATED_VERSION } from './objects.js';
import type { SimulatedJob, SimulatedNode, SimulatedPod } from './objects.js';
import { Publisher } from './publisher.js';
import { Random } from '../../base/random.js';
import { quotaObjects, refusalOf } from './resource-quotas.js';
import { PEOPLE, type QueuedTemplate, type Scenario, type WorkloadTemplate } from './scenario.js';
import { place } from './scheduler.js';

const TICK_MS = 1_000;
const HOUR_MS = 3_600_000;
const CLUSTER_AGE_MS = 720 * HOUR_MS;
const TICKS_BETWEEN_JOBS = 3;
const TICKS_BETWEEN_CARD_FLIPS = 30;
/** With one job every three ticks, about seven are running at any time. */
const MEAN_JOB_TICKS = 20;
const MEAN_QUEUED_JOB_TICKS = 60;
const MEAN_TICKS_TO_RESUBMIT = 8;
const FINISHED_JOB_LIFETIME_MS = 20_000;
/** Between the submissions to Kueue with which the cluster opens. */
const OPENING_STEP_MS = 7 * 60_000;
const MAX_WAITING_JOBS = 3;
/** The ticks played before anyone looks, so that the cluster opens in mid-stride. */
const WARM_UP_TICKS = 45;

export interface SimulatedCluster {
  readonly name: string;
  readonly api: ClusterApi;
  readonly operator: NodeOperator;
  /** The agents, by node. */
  readonly agents: ReadonlyMap<string, NodeAgent>;
  /** By node, what an exporter would see now. */
  readonly scrape: () => ReadonlyMap<string, readonly ScrapedCard[]>;
  stop(): void;
}

/** Plays a scenario. The same seed gives the same objects and the same sequence of changes. */
export function startSimulation(scenario: Scenario, options: { clock: Clock; seed: number }): SimulatedCluster {
  const { clock, seed } = options;
  const api = new MemoryCluster(clock, SIMULATED_VERSION);
  const start = clock.now() - WARM_UP_TICKS * TICK_MS;
  // Two clusters on one seed would make up the same UIDs.
  const random = new Random(
    Array.from(scenario.name, (letter) => letter.charCodeAt(0)).reduce(
      (mixed, code) => Math.imul(mixed, 31) + code,
      seed,
    ),
  );
  const simulation = new Simulation(scenario, api, random, start);
  for (let tick = 1; tick <= WARM_UP_TICKS; tick++) simulation.tick(start + tick * TICK_MS);
  simulation.publishJobs();

  const operator: NodeOperator = {
    patchNode: (name, patch, dryRun) => new Promise((resolve) => resolve(simulation.patchNode(name, patch, dryRun))),
    podsOn: (name) =>
      Promise.resolve(simulation.pods.filter(({ binding }) => binding?.node.name === name).map(podObject)),
    daemonSetExists: () => Promise.resolve(false),
    mayEvict: () => Promise.resolve(true),
    evict({ metadata }, { dryRun }) {
      if (!dryRun) simulation.evict(metadata.uid, clock.now());
      return Promise.resolve();
    },
  };
  return {
    name: scenario.name,
    api,
    operator,
    agents: simulation.agents,
    scrape: () => scrape(simulation.nodes, simulation.pods),
    stop: every(clock, TICK_MS, () => {
      simulation.tick(clock.now());
      simulation.publishJobs();
    }),
  };
}

/** Plays the controllers, the scheduler, the kubelets and the users of one cluster. */
class Simulation {
  readonly agents = new Map<string, SimulatedAgent>();
  readonly nodes: SimulatedNode[] = [];
  pods: readonly SimulatedPod[] = [];
  private jobs: readonly SimulatedJob[] = [];
  private readonly kueue: Kueue | undefined;
  private readonly publisher: Publisher;
  private ticks = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly api: MemoryCluster,
    private readonly random: Random,
    private readonly start: number,
  ) {
    this.publisher = new Publisher(api);
    for (const { names, hardware, cardsPerNode } of scenario.pools) {
      for (const name of names) {
        const cards = Array.from({ length: cardsPerNode }, (_, index) => ({
          id: hardware?.cardId(name, index, random) ?? '',
          index,
          healthy: !scenario.deadCards?.includes(`${name}/${index}`),
        }));
        this.nodes.push({
          name,
          uid: random.uuid(),
          subnet: scenario.subnet,
          ordinal: this.nodes.length,
          zone: scenario.zones[this.nodes.length % scenario.zones.length] ?? scenario.zones[0],
          createdAt: start - CLUSTER_AGE_MS,
          hardware,
          cards,
          taint: scenario.taints?.[name],
          cordoned: scenario.cordonedNodes?.includes(name) ?? false,
          pluginDead: false,
          labelChanges: {},
        });
      }
    }
    for (const node of this.nodes) {
      this.publishNode(node);
      if (AGENT_NODES.includes(node.name)) this.agents.set(node.name, new SimulatedAgent(node, start));
    }

    for (const service of scenario.services) {
      const job = this.deploy(service, service.replicas, start);
      this.startPods(job, job.createdAt);
    }
    this.breakHardware(start);

    this.kueue =
      scenario.kueue &&
      new Kueue(scenario.kueue, {
        nodes: this.nodes,
        cardsHeldBesides: (jobs) => this.pods.filter(({ job }) => !jobs.includes(job)).flatMap(cardsHeld),
        resume: (job, now) => this.startPods(Object.assign(job, { state: 'active', stateSince: now }), now),
        suspend: (job, now) => this.removePods(Object.assign(job, { state: 'suspended', stateSince: now })),
      });
    scenario.kueue?.jobs.forEach((template, index, { length }) => {
      const now = start - (length - index) * OPENING_STEP_MS;
      this.enqueue(template, now);
      this.kueue?.schedule(now);
    });
  }

  tick(now: number): void {
    this.ticks++;
    for (const job of this.jobs) this.reconcile(job, now);
    for (const pod of this.pods) this.advance(pod, now);
    if (this.ticks % TICKS_BETWEEN_CARD_FLIPS === 0) this.flipFlakyCards();
    const waiting = this.jobs.filter((job) => job.kind === 'Job' && job.queue === undefined && this.waits(job));
    if (this.ticks % TICKS_BETWEEN_JOBS === 0 && waiting.length < MAX_WAITING_JOBS)
      this.makePods(this.submit(this.random.pick(this.scenario.jobs), now), now);
    if (this.isOpen) this.playKueue(now);
    for (const agent of this.agents.values()) agent.observe(this.pods, now);
  }

  /** Publishes all that is worked out from the jobs and their pods. */
  publishJobs(): void {
    this.publisher.publish([
      ...jobObjects(this.jobs, this.pods, this.scenario.name),
      ...quotaObjects(this.scenario, this.pods),
      ...(this.kueue ? kueueObjects(this.kueue, this.start - CLUSTER_AGE_MS) : []),
    ]);
  }

  patchNode(name: string, { metadata, spec }: NodePatch, dryRun: boolean): RawNode {
    const node = this.nodes.find((candidate) => candidate.name === name);
    if (!node) throw new ApiError('not-found', `Cannot patch nodes: there is no ${name}.`);
    const changes = {
      cordoned: spec?.unschedulable ?? node.cordoned,
      labelChanges: { ...node.labelChanges, ...metadata?.labels },
    };
    if (!dryRun) this.publishNode(Object.assign(node, changes));
    return nodeObject({ ...node, ...changes });
  }

  /** Its controller replaces the pod. */
  evict(uid: string, now: number): void {
    const pod = this.pods.find((candidate) => candidate.uid === uid);
    if (!pod) return;
    this.remove(pod);
    this.makePods(pod.job, now);
  }

  /** Kueue's jobs stand still until the warm-up is over, so that the cluster opens as its scenario says. */
  private get isOpen(): boolean {
    return this.ticks > WARM_UP_TICKS;
  }

  private playKueue(now: number): void {
    for (const template of this.scenario.kueue?.jobs ?? []) {
      const exists = this.jobs.some((job) => job.template === template);
      if (!exists && this.random.between(1, MEAN_TICKS_TO_RESUBMIT) === 1) this.enqueue(template, now);
    }
    this.kueue?.schedule(now);
  }

  /** Brings about the faults that come after pods have been placed. */
  private breakHardware(now: number): void {
    const { cardsFailedInUse = [], deadPlugins = [], refusedPods = [] } = this.scenario;
    for (const node of this.nodes) {
      node.pluginDead = deadPlugins.includes(node.name);
      const failed = node.cards.filter(({ index }) => cardsFailedInUse.includes(`${node.name}/${index}`));
      for (const card of failed) card.healthy = false;
      if (node.pluginDead || failed.length > 0) this.publishNode(node);

      for (const template of refusedPods.filter(({ nodeName }) => nodeName === node.name)) {
        const pod = this.createPod(this.deploy(template, 0, now), 0, now);
        pod.stage = 'refused';
        pod.binding = { node, placements: [], at: now };
        this.publishPod(pod);
      }
    }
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

  private reconcile(job: SimulatedJob, now: number): void {
    if (job.state === 'succeeded' || job.state === 'failed') {
      if (now - job.stateSince < FINISHED_JOB_LIFETIME_MS) return;
      this.removePods(job);
      this.jobs = this.jobs.filter((other) => other !== job);
      this.kueue?.delete(job);
      return;
    }
    this.makePods(job, now);
    if (job.kind === 'Deployment' || (job.queue !== undefined && !this.isOpen)) return;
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

  private publishNode(node: SimulatedNode): void {
    this.api.put(NODES, nodeObject(node));
    if (node.hardware?.draProductName) this.api.put(SLICES, sliceObject(node));
  }

  private publishPod(pod: SimulatedPod): void {
    this.api.put(PODS, podObject(pod));
    if (pod.template.hardware?.draProductName) this.api.put(CLAIMS, claimObject(pod));
  }

  private flipFlakyCards(): void {
    for (const node of this.nodes) {
      const flaky = node.cards.filter(({ index }) => this.scenario.flakyCards?.includes(`${node.name}/${index}`));
      for (const card of flaky) card.healthy = !card.healthy;
      if (flaky.length > 0) this.publishNode(node);
    }
  }
}
