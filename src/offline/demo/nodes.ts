import type { Random } from '../../base/random.js';
import { SLICES } from '../../features/cards/kinds/dra.js';
import { hamiCordonsOf } from '../../features/cards/model/cordon.js';
import { isCordonTaint } from '../../features/cards/providers/cordon-reason.js';
import { cordonWith } from '../../features/mutations/node-cordon.js';
import { ApiError, NODES } from '../../kube/cluster-api.js';
import type { NodePatch } from '../../kube/node-operator.js';
import { instantOf, type RawNode } from '../../kube/objects.js';
import { errorFromStatus } from '../../kube/status.js';
import type { MemoryCluster } from '../memory-cluster.js';
import { sliceObject } from './dra-objects.js';
import type { SimulatedCard } from './hardware.js';
import { nodeObject, type Cordoner, type SimulatedNode } from './objects.js';
import type { Scenario } from './scenario.js';

/** The nodes of one simulated cluster, and their objects. */
export class Nodes {
  readonly all: SimulatedNode[] = [];

  constructor(
    scenario: Scenario,
    private readonly api: MemoryCluster,
    random: Random,
    createdAt: number,
  ) {
    for (const { names, hardware, cardsPerNode } of scenario.pools) {
      for (const name of names) {
        const cards = Array.from({ length: cardsPerNode }, (_, index) => ({
          id: hardware?.cardId(name, index, random) ?? '',
          index,
          failedAt: null,
          wornAt: null,
          cordoned: false,
        }));
        this.all.push({
          name,
          uid: random.uuid(),
          subnet: scenario.subnet,
          ordinal: this.all.length,
          zone: scenario.zones[this.all.length % scenario.zones.length] ?? scenario.zones[0],
          createdAt,
          hardware,
          cards,
          taint: scenario.taints?.[name],
          cordon: null,
          pluginDead: false,
          conditions: [],
          labelChanges: {},
          annotationChanges: {},
          version: 0,
        });
      }
    }
    for (const node of this.all) this.publish(node);
  }

  named(name: string): SimulatedNode {
    const node = this.all.find((candidate) => candidate.name === name);
    if (node) return node;
    throw new ApiError('not-found', `Cannot patch nodes: there is no ${name}.`);
  }

  /** Changes each of some cards, which are written as `<node>/<index>`. */
  changeCards(names: readonly string[] = [], change: (card: SimulatedCard) => void): void {
    for (const node of this.all) {
      const cards = node.cards.filter(({ index }) => names.includes(`${node.name}/${index}`));
      cards.forEach(change);
      if (cards.length > 0) this.publish(node);
    }
  }

  cordon(node: SimulatedNode, reason: string, by: Cordoner, now: number): void {
    this.patch(node, cordonWith(reason, now)(nodeObject(node)), { by, now });
  }

  /** Plays the API server, and the controller that keeps a taint on a cordoned node. */
  patch(
    node: SimulatedNode,
    { metadata = {}, spec = {} }: NodePatch,
    write: { by: Cordoner; now: number; dryRun?: boolean },
  ): RawNode {
    const { resourceVersion = String(node.version) } = metadata;
    if (resourceVersion !== String(node.version)) throw errorFromStatus('patch nodes', 409, null);
    const since = instantOf(spec.taints?.find(isCordonTaint)?.timeAdded) ?? node.cordon?.since ?? write.now;
    const changes = {
      cordon: spec.unschedulable === undefined ? node.cordon : spec.unschedulable ? { since, by: write.by } : null,
      labelChanges: { ...node.labelChanges, ...metadata.labels },
      annotationChanges: { ...node.annotationChanges, ...metadata.annotations },
    };
    if (write.dryRun) return nodeObject({ ...node, ...changes });
    if (!node.hardware?.draProductName) {
      const cordons = hamiCordonsOf(changes.annotationChanges);
      for (const card of node.cards) card.cordoned = cordons.has(card.id);
    }
    this.publish(Object.assign(node, changes));
    return nodeObject(node);
  }

  publish(node: SimulatedNode): void {
    node.version++;
    this.api.put(NODES, nodeObject(node));
    if (node.hardware?.draProductName) this.api.put(SLICES, sliceObject(node));
  }
}
