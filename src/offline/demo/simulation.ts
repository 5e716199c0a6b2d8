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
import { nodeObject, podObject, SIMULATED_VERSION, type SimulatedNode, type SimulatedPod } from './objects.js';
import { Random } from './random.js';
import type { Scenario, WorkloadTemplate } from './scenario.js';
import { place } from './scheduler.js';

const TICK_MS = 1_000;
const HOUR_MS = 3_600_000;
const TICKS_BETWEEN_JOBS = 3;
const TICKS_BETWEEN_CARD_FLIPS = 30;
/** With one job every three ticks, about seven are running at any time. */
const MEAN_JOB_TICKS = 20;
const FINISHED_POD_LIFETIME_MS = 20_000;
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
    stop: every(clock, TICK_MS, () => simulation.tick(clock.now())),
  };
}

/** Plays the scheduler, the kubelets and the users of one cluster. */
class Simulation {
  readonly agents = new Map<string, SimulatedAgent>();
  readonly nodes: SimulatedNode[] = [];
  pods: readonly SimulatedPod[] = [];
  private ticks = 0;

  constructor(
    private readonly scenario: Scenario,
    private readonly api: MemoryCluster,
    private readonly random: Random,
    start: number,
  ) {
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
          createdAt: start - 720 * HOUR_MS,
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
      const [hash, createdAt] = [random.hex(10), start - random.between(1, 72) * HOUR_MS];
      for (let replica = 0; replica < service.replicas; replica++)
        this.advance(this.submit(service, hash, createdAt), createdAt);
    }
    this.breakHardware(start);
  }

  tick(now: number): void {
    for (const pod of this.pods) this.advance(pod, now);
    this.ticks++;
    if (this.ticks % TICKS_BETWEEN_CARD_FLIPS === 0) this.flipFlakyCards();
    if (
      this.ticks % TICKS_BETWEEN_JOBS === 0 &&
      this.pods.filter(({ stage, hash }) => stage === 'waiting' && hash === null).length < MAX_WAITING_JOBS
    ) {
      this.submit(this.random.pick(this.scenario.jobs), null, now);
    }
    for (const agent of this.agents.values()) agent.observe(this.pods, now);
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

  /** A Deployment replaces its pod. */
  evict(uid: string, now: number): void {
    const pod = this.pods.find((candidate) => candidate.uid === uid);
    if (!pod) return;
    this.remove(pod);
    if (pod.hash !== null && pod.stage !== 'refused') this.submit(pod.template, pod.hash, now);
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
        const pod = this.submit(template, this.random.hex(10), now);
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

  private submit(template: WorkloadTemplate, hash: string | null, now: number): SimulatedPod {
    const name = [template.name, hash, this.random.hex(5)].filter((part) => part !== null).join('-');
    const pod: SimulatedPod = {
      name,
      uid: this.random.uuid(),
      template,
      hash,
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
    const enter = (stage: SimulatedPod['stage']): void => {
      pod.stage = stage;
      pod.stageSince = now;
      this.publishPod(pod);
    };
    if (pod.stage === 'waiting') {
      const placed = place(pod.template, this.nodes, this.pods);
      pod.binding = placed && { ...placed, at: now };
      if (placed) enter('starting');
    } else if (pod.stage === 'starting') {
      enter('running');
    } else if (pod.stage === 'running') {
      if (pod.hash === null && this.random.between(1, MEAN_JOB_TICKS) === 1)
        enter(this.random.between(1, 8) === 1 ? 'failed' : 'succeeded');
    } else if (pod.stage !== 'refused' && now - pod.stageSince >= FINISHED_POD_LIFETIME_MS) {
      this.remove(pod);
    }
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
