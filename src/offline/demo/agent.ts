import { entriesOf } from '../../agent-api/node-agent.js';
import type { Assignments, Holder, NodeAgent, NodePod, NodePodEvent } from '../../agent-api/node-agent.js';
import type { NodeReport, Unit } from '../../agent-api/node-agent.js';
import { Observers, type Observer } from '../../base/observers.js';
import { isHealthy, type SimulatedCard } from './hardware.js';
import { imageOf, podObject, type SimulatedNode, type SimulatedPod } from './objects.js';

/** Other nodes have no agent, so that the demo also shows cards that are only counted. */
export const AGENT_NODES = ['h100-1', 'plain-l4-1', 'plain-l4-2', 'shared-t4-1'];

/** A pod that was deleted by force, and never stopped. */
const LINGERER = { nodeName: 'plain-l4-2', cardIndex: 2, namespace: 'vision', name: 'render-stuck', forMs: 1_500_000 };

/** Plays the agent of one simulated node. */
export class SimulatedAgent implements NodeAgent {
  private readonly assignmentObservers = new Observers<Assignments>();
  private readonly podObservers = new Observers<NodePodEvent>();
  private readonly lingerer: NodePod | null = null;
  private readonly resource: string;
  /** The node's pods, by UID. */
  private pods = new Map<string, NodePod>();
  private observedAt: number;

  constructor(
    private readonly node: SimulatedNode,
    private readonly start: number,
  ) {
    this.observedAt = start;
    this.resource = Object.keys(node.hardware?.nodeResources(1) ?? {})[0] ?? '';
    const card = node.name === LINGERER.nodeName ? node.cards[LINGERER.cardIndex] : undefined;
    if (!card) return;
    const { namespace, name, forMs } = LINGERER;
    const identity = { uid: node.uid.replace(/^.{8}/, '00000000'), namespace, name };
    const image = imageOf({ namespace, name: 'render' });
    this.lingerer = nodePod(identity, { team: namespace }, image, start - 2 * forMs, 'RUNNING', this.unitsOf(card));
  }

  observe(all: readonly SimulatedPod[], now: number): void {
    const before = this.pods;
    this.pods = new Map();
    this.observedAt = now;
    const taken = new Set([...before.values()].flatMap(unitsHeld).map(({ id }) => id));
    for (const pod of all) {
      const { uid, stage, binding } = pod;
      if (binding?.node !== this.node) continue;
      const earlier = before.get(uid);
      const take = ({ card }: { card: SimulatedCard }): Unit[] => {
        const units = this.unitsOf(card);
        const unit = units.find(({ id }) => !taken.has(id)) ?? units[0];
        if (unit) taken.add(unit.id);
        return unit ? [unit] : [];
      };
      const state = stage === 'starting' ? 'CREATED' : stage === 'running' ? 'RUNNING' : 'EXITED';
      const units = state === 'EXITED' ? [] : earlier ? unitsHeld(earlier) : binding.placements.flatMap(take);
      const { metadata } = podObject(pod);
      const identity = { uid, namespace: pod.template.namespace, name: pod.name };
      const described = nodePod(identity, metadata.labels ?? {}, imageOf(pod.template), binding.at, state, units);
      this.pods.set(uid, { ...described, annotations: entriesOf(metadata.annotations ?? {}) });
    }

    this.assignmentObservers.send(this.assignments());
    this.announce('DELETED', before, this.pods);
    this.announce('ADDED', this.pods, before);
  }

  report(): Promise<NodeReport> {
    const { lingerer } = this;
    const since = this.start - LINGERER.forMs;
    const deviceIds = (lingerer ? unitsHeld(lingerer) : []).map(({ id }) => id);
    return Promise.resolve({
      nodeName: this.node.name,
      observedAt: this.observedAt,
      runtimeName: 'containerd',
      runtimeVersion: '2.1.4',
      allocatable: { units: this.unitsOfCards(true), cpus: [], memory: [] },
      pods: this.present(),
      drift: lingerer
        ? [{ kind: 'LINGERING', namespace: lingerer.namespace, name: lingerer.name, since, deviceIds }]
        : [],
      problems: { allocatable: null, assigned: null, pods: null, drift: null },
    });
  }

  followAssignments(observer: Observer<Assignments>): () => void {
    observer.onNext(this.assignments());
    return this.assignmentObservers.add(observer);
  }

  followPods(observer: Observer<NodePodEvent>): () => void {
    return this.podObservers.add(observer);
  }

  /** Tells of the pods that are active in one state and not in the other. */
  private announce(type: NodePodEvent['type'], some: Map<string, NodePod>, others: Map<string, NodePod>): void {
    for (const pod of some.values())
      if (isActive(pod) && !isActive(others.get(pod.uid)))
        this.podObservers.send({ type, observedAt: this.observedAt, pod, forced: false });
  }

  private present(): NodePod[] {
    return [...this.pods.values(), ...(this.lingerer ? [this.lingerer] : [])];
  }

  private assignments(): Assignments {
    const held = this.present()
      .filter(isActive)
      .map((pod): Holder => ({
        uid: pod.uid,
        namespace: pod.namespace,
        name: pod.name,
        container: 'main',
        units: unitsHeld(pod),
      }));
    const [offered, withdrawn] = [this.unitsOfCards(true), this.unitsOfCards(false)];
    return { nodeName: this.node.name, problem: null, offered, withdrawn, held };
  }

  private unitsOfCards(healthy: boolean): Unit[] {
    return this.node.cards.filter((card) => isHealthy(card) === healthy).flatMap((card) => this.unitsOf(card));
  }

  private unitsOf({ id, index }: SimulatedCard): Unit[] {
    const replicas = this.node.hardware?.slots ?? 1;
    return Array.from({ length: replicas }, (_, replica) => ({
      resource: this.resource,
      id: replicas === 1 ? id : `${id}::${replica}`,
      numaNodes: [Math.floor((2 * index) / this.node.cards.length)],
    }));
  }
}

function nodePod(
  identity: Pick<NodePod, 'uid' | 'namespace' | 'name'>,
  labels: Record<string, string>,
  image: string,
  createdAt: number,
  state: 'CREATED' | 'RUNNING' | 'EXITED',
  units: readonly Unit[],
): NodePod {
  const runtimeId = identity.uid.replaceAll('-', '');
  const sandboxId = `5a${runtimeId}`;
  const assigned = state === 'EXITED' ? null : { units, cpus: [], memory: [] };
  return {
    ...identity,
    labels: entriesOf(labels),
    annotations: [],
    sandboxes: [{ runtimeId: sandboxId, runtimeHandler: null, ready: state !== 'EXITED', attempt: 0, createdAt }],
    containers: [{ runtimeId, sandboxId, name: 'main', image, state, attempt: 0, createdAt, assigned }],
  };
}

function unitsHeld({ containers }: NodePod): Unit[] {
  return containers.flatMap(({ assigned }) => assigned?.units ?? []);
}

function isActive(pod: NodePod | undefined): boolean {
  return pod?.sandboxes.some(({ ready }) => ready) ?? false;
}
