// What a pod needs of a node beside its cards, with each resource in one form.
import { own } from '../../kube/objects.js';
import type { Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import type { Demand } from './demand.js';
import { EPHEMERAL_STORAGE, freeOf } from './other-room.js';

export interface Measure {
  /** As a sentence has it. */
  readonly name: string;
  readonly perCopy: number;
  freeOn(node: Node): number;
  heldBy(pod: Pod): number;
}

const NAMES = { milliCpu: 'CPU', memoryBytes: 'host memory', pods: 'pod slots' };

/** Those of which the pod needs any. */
export function measuresOf({ milliCpu, memoryBytes, others }: Demand): Measure[] {
  const plain = (resource: keyof typeof NAMES, perCopy: number): Measure => ({
    name: NAMES[resource],
    perCopy,
    freeOn: ({ record, requested }) => (record.hostAllocatable[resource] ?? Infinity) - requested[resource],
    heldBy: ({ record }) => (resource === 'pods' ? 1 : record.requests[resource]),
  });
  const named = others.map(({ resource, quantity }): Measure => ({
    name: resource,
    perCopy: quantity,
    freeOn: (node) => freeOf(node, resource),
    heldBy: ({ record: { requests } }) =>
      resource === EPHEMERAL_STORAGE ? requests.ephemeralStorageBytes : (own(requests.others ?? {}, resource) ?? 0),
  }));
  return [...named, plain('milliCpu', milliCpu), plain('memoryBytes', memoryBytes), plain('pods', 1)].filter(
    ({ perCopy }) => perCopy > 0,
  );
}
