import type { NodeAgent } from '../../agent-api/node-agent.js';
import { every, type Clock } from '../../base/clock.js';
import { Random } from '../../base/random.js';
import type { ClusterApi } from '../../kube/cluster-api.js';
import type { NodeOperator } from '../../kube/node-operator.js';
import { MemoryCluster } from '../memory-cluster.js';
import { AGENT_NODES, SimulatedAgent } from './agent.js';
import { scrape, type ScrapedCard } from './exporter.js';
import { Incident } from './incident.js';
import { Nodes } from './nodes.js';
import { CLUSTER_AGE_MS, SIMULATED_VERSION } from './objects.js';
import { simulatedOperator } from './operator.js';
import type { Scenario } from './scenario.js';
import { Workloads } from './workloads.js';

const TICK_MS = 1_000;
const TICKS_BETWEEN_CARD_FLIPS = 30;
/** The ticks played before anyone looks, so that the cluster opens in mid-stride. */
const WARM_UP_TICKS = 45;
/** How long before the start the troubles with which a cluster opens began. */
const OPENING_TROUBLE_AGE_MS = 47 * 60_000;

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
  const nodes = new Nodes(scenario, api, random, start - CLUSTER_AGE_MS);
  const withAgents = nodes.all.filter(({ name }) => AGENT_NODES.includes(name));
  const agents = new Map(withAgents.map((node) => [node.name, new SimulatedAgent(node, start)]));
  const workloads = new Workloads(scenario, api, nodes.all, random, start);
  const incident = scenario.incident === undefined ? null : new Incident(scenario.incident, nodes, workloads);
  setScene(scenario, nodes, workloads, start);

  let ticks = 0;
  function tick(now: number): void {
    const isOpen = ++ticks > WARM_UP_TICKS;
    if (isOpen) incident?.tick(ticks - WARM_UP_TICKS, now);
    workloads.tick(now, isOpen);
    if (ticks % TICKS_BETWEEN_CARD_FLIPS === 0)
      nodes.changeCards(scenario.flakyCards, (card) => (card.failedAt = card.failedAt === null ? now : null));
    for (const agent of agents.values()) agent.observe(workloads.pods, now);
  }
  while (ticks < WARM_UP_TICKS) tick(start + (ticks + 1) * TICK_MS);
  workloads.publishJobs();

  return {
    name: scenario.name,
    api,
    operator: simulatedOperator(api, nodes, workloads, clock),
    agents,
    scrape: () => scrape(nodes.all, workloads.pods),
    stop: every(clock, TICK_MS, () => {
      tick(clock.now());
      workloads.publishJobs();
    }),
  };
}

/** Some troubles come before the services are placed, and some after, so that those have holders. */
function setScene(scenario: Scenario, nodes: Nodes, workloads: Workloads, start: number): void {
  const since = start - OPENING_TROUBLE_AGE_MS;
  for (const [name, reason] of Object.entries(scenario.cordons ?? {}))
    nodes.cordon(nodes.named(name), reason, 'scenario', since);
  for (const name of scenario.driverUpgrades ?? []) {
    const labels = { 'nvidia.com/gpu-driver-upgrade-state': 'validation-required' };
    nodes.patch(
      nodes.named(name),
      { metadata: { labels }, spec: { unschedulable: true } },
      { by: 'scenario', now: since },
    );
  }
  nodes.changeCards(scenario.deadCards, (card) => (card.failedAt = since));
  nodes.changeCards(scenario.wornCards, (card) => (card.wornAt = since));

  workloads.startServices();
  nodes.changeCards(scenario.cardsFailedInUse, (card) => (card.failedAt = since));
  for (const name of scenario.deadPlugins ?? []) nodes.publish(Object.assign(nodes.named(name), { pluginDead: true }));
  for (const template of scenario.refusedPods ?? []) workloads.addRefusedPod(template, nodes.named(template.nodeName));
  workloads.fillQueues();
}
