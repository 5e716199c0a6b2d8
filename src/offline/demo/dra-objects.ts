import type { RawObject } from '../../kube/objects.js';
import { isHealthy, type SimulatedCard } from './hardware.js';
import type { SimulatedNode, SimulatedPod } from './objects.js';

const DRIVER = 'gpu.nvidia.com';

type DraObject = RawObject & { spec: object; status?: object };

export const deviceNameOf = ({ index }: SimulatedCard): string => `gpu-${index}`;

export function sliceObject({ name, uid, hardware, cards }: SimulatedNode): DraObject {
  const devices = cards.map((card) => ({
    name: deviceNameOf(card),
    attributes: {
      type: { string: 'gpu' },
      uuid: { string: card.id },
      productName: { string: hardware?.draProductName },
      driverVersion: { version: '580.82.7' },
    },
    capacity: { memory: { value: `${hardware?.memoryMiB ?? 0}Mi` } },
    taints: isHealthy(card) ? [] : [{ key: `${DRIVER}/xid`, effect: 'NoSchedule' }],
  }));
  return {
    metadata: { name: `${name}-${DRIVER}`, uid: `slice-${uid}` },
    spec: { driver: DRIVER, nodeName: name, pool: { name, generation: 1, resourceSliceCount: 1 }, devices },
  };
}

/** The claim has its cards from when the pod is placed until it finishes. */
export function claimObject({ name, uid, template, stage, binding }: SimulatedPod): DraObject {
  const results = binding?.placements.map(({ card }) => ({
    request: 'gpu',
    driver: DRIVER,
    pool: binding.node.name,
    device: deviceNameOf(card),
  }));
  const holding = stage === 'starting' || stage === 'running';
  return {
    metadata: { name, namespace: template.namespace, uid: `claim-${uid}` },
    spec: { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: DRIVER, count: template.cards } }] } },
    status: holding ? { allocation: { devices: { results } }, reservedFor: [{ resource: 'pods', name, uid }] } : {},
  };
}
