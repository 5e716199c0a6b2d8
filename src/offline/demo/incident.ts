// The demo's story: a card that a job holds falls off the bus, and its node is taken out, repaired and put back.
import { uncordon } from '../../features/mutations/node-cordon.js';
import type { SimulatedCard } from './hardware.js';
import type { Nodes } from './nodes.js';
import { cardsHeld, nodeObject, type SimulatedCondition, type SimulatedNode } from './objects.js';
import type { Workloads } from './workloads.js';

/** The second of each round at which each step comes. */
const AT = { fail: 15, cordon: 45, drain: 60, repair: 100, uncordon: 110 };
const ROUND_SECONDS = 240;

/** Plays the hardware, the node's health checks and the person on call. */
export class Incident {
  private victim: { readonly node: SimulatedNode; readonly card: SimulatedCard } | null = null;

  constructor(
    /** The service whose card fails, wherever that runs by then. */
    private readonly service: string,
    private readonly nodes: Nodes,
    private readonly workloads: Workloads,
  ) {}

  /** `seconds` counts from the demo's opening. A cordon that a user has made, changed or lifted is left to them. */
  tick(seconds: number, now: number): void {
    const { nodes, workloads } = this;
    const second = seconds % ROUND_SECONDS;
    if (second === AT.fail) this.victim = this.heldCard();
    if (!this.victim) return;
    const { node, card } = this.victim;
    const isOurs = node.cordon?.by === 'incident';

    if (second === AT.fail || second === AT.repair) {
      card.failedAt = second === AT.fail ? now : null;
      node.conditions = [busCondition(card, now)];
      nodes.publish(node);
    }
    if (second === AT.cordon && !node.cordon)
      nodes.cordon(node, `Card ${card.index} fell off the bus (XID 79). Draining to restart it.`, 'incident', now);
    if (second === AT.drain && isOurs) for (const { uid } of workloads.podsOn(node.name)) workloads.evict(uid, now);
    if (second === AT.uncordon && isOurs) nodes.patch(node, uncordon(nodeObject(node)), { by: 'incident', now });
  }

  /** A card from the middle of the service's newest pod. Null when none of its pods runs on a node that is in service. */
  private heldCard(): Incident['victim'] {
    const pod = this.workloads.pods.findLast(
      ({ template, stage, binding }) => template.name === this.service && stage === 'running' && !binding?.node.cordon,
    );
    const held = pod ? cardsHeld(pod) : [];
    const card = held[held.length >> 1]?.card;
    return pod?.binding && card ? { node: pod.binding.node, card } : null;
  }
}

/** As the GPU checks that OCI adds to node-problem-detector report it. */
function busCondition({ failedAt }: SimulatedCard, since: number): SimulatedCondition {
  return failedAt === null
    ? { type: 'GpuBus', holds: false, since, reason: 'GpuBusHasNoIssues', message: 'No GPU bus issues were found.' }
    : { type: 'GpuBus', holds: true, since, reason: 'GpuBusHasIssues', message: 'A GPU has fallen off the bus.' };
}
