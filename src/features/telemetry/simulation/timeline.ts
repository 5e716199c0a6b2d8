import { every, type Clock } from '../../../base/clock.js';
import type { Device, Node } from '../../cards/model/node.js';
import type { Hold, Pod } from '../../cards/model/pod.js';
import { compareText } from '../../../base/values.js';
import type { ClusterRecords } from '../telemetry.js';

const RECORD_EVERY_MS = 5_000;
/** Some hours of a busy node. What came before is made up from the oldest that is left. */
const MAX_SCENES_PER_NODE = 1_000;

/** A node and who was on which of its cards, from one instant on. */
export interface Scene {
  readonly at: number;
  readonly node: Node;
  readonly holdsByCard: ReadonlyMap<string, readonly Hold[]>;
}

/** Remembers the simulated nodes, so that a chart's past stays put while pods come and go. */
export class Timeline {
  private readonly scenesByNode = new Map<string, Scene[]>();
  readonly stop: () => void;

  constructor(
    private readonly records: ClusterRecords,
    private readonly clock: Clock,
  ) {
    this.record();
    this.stop = every(clock, RECORD_EVERY_MS, () => this.record());
  }

  /** Brings the timeline up to the present. */
  record(): void {
    for (const node of this.records.nodes()) {
      const { name } = node.record;
      const scenes = this.scenesByNode.get(name) ?? [];
      if (scenes.at(-1)?.node.devices === node.devices) continue;
      const scene = { at: this.clock.now(), node, holdsByCard: deal(node, [...this.records.podsOn(name)]) };
      // Cards that have just been named need a past under their names.
      const isNew = ({ id }: Device): boolean => !scenes[0]?.node.devices.some((device) => device.id === id);
      this.scenesByNode.set(
        name,
        node.devices.some(isNew) ? [scene] : [...scenes.slice(1 - MAX_SCENES_PER_NODE), scene],
      );
    }
  }

  nodeNames(): string[] {
    return [...this.scenesByNode.keys()];
  }

  /** Oldest first. */
  scenesOf(nodeName: string): readonly Scene[] {
    return this.scenesByNode.get(nodeName) ?? [];
  }

  /** For an instant before the first scene, that scene. */
  sceneAt(nodeName: string, at: number): Scene | undefined {
    const scenes = this.scenesByNode.get(nodeName);
    return scenes?.findLast((scene) => scene.at <= at) ?? scenes?.[0];
  }
}

export function isJob({ record }: Pod): boolean {
  return record.workload?.kind === 'Job';
}

/** Gives each hold that is only counted a card with room for it. Services go first, and so keep theirs. */
function deal({ devices }: Node, pods: Pod[]): Map<string, Hold[]> {
  const holdsByCard = new Map(devices.map(({ id, holds }) => [id, [...(holds ?? [])]]));
  const counted = pods
    .sort((a, b) => Number(isJob(a)) - Number(isJob(b)) || compareText(a.record.name, b.record.name))
    .flatMap((pod) => pod.allocations.map((allocation) => ({ pod, allocation })))
    .filter(({ allocation }) => allocation.deviceId === null);
  for (const hold of counted) {
    const hasRoom = ({ id, holds }: Device): boolean =>
      holds === null &&
      (holdsByCard.get(id) ?? []).reduce((cards, { allocation }) => cards + allocation.cards, hold.allocation.cards) <
        1.001;
    holdsByCard.get(devices.find(hasRoom)?.id ?? '')?.push(hold);
  }
  return holdsByCard;
}
