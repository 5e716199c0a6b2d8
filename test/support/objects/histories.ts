// Random histories of a small cluster. Few names are used, so that objects often meet and replace each other.
import fc from 'fast-check';
import { claim, claimingPod, draCard, slice } from './dra-objects.js';
import { container, gpuNode, gpuPod, node, pod } from './objects.js';

const nodeName = fc.constantFrom('n1', 'n2', 'n3');
const cardId = fc.constantFrom('a', 'b', 'c');
const generation = fc.nat(1);
const labels = fc.constantFrom(undefined, { team: 'red' }, { team: 'blue', 'tpi-id': '1' });

const anyNode = fc
  .record({
    name: nodeName,
    generation,
    labels,
    cards: fc.uniqueArray(fc.record({ id: cardId, health: fc.boolean(), devmem: fc.constantFrom(15_360, 46_068) }), {
      selector: ({ id }) => id,
    }),
    ready: fc.boolean(),
    unschedulable: fc.boolean(),
    malformed: fc.nat(7),
  })
  .map(({ name, generation, cards, unschedulable, malformed, ...options }) =>
    gpuNode(name, cards, {
      ...options,
      uid: `${name}-${generation}`,
      spec: { unschedulable },
      annotations: malformed === 0 ? { 'hami.io/node-nvidia-register': '[{' } : {},
    }),
  );

const anyPod = fc
  .record({
    name: fc.constantFrom('p1', 'p2', 'p3', 'p4', 'p5'),
    generation,
    labels,
    host: nodeName,
    bound: fc.boolean(),
    phase: fc.constantFrom('Pending', 'Running', 'Running', 'Succeeded'),
    holds: fc.array(fc.tuple(cardId, fc.nat(20_000), fc.nat(100)), { maxLength: 2 }),
    cpu: fc.constantFrom('100m', '333m', 'nonsense'),
  })
  .map(({ name, generation, host, bound, holds, cpu, ...rest }) => {
    const options = { ...rest, uid: `${name}-${generation}`, on: bound ? host : undefined };
    return holds.length > 0
      ? gpuPod(name, host, holds, options)
      : pod(name, { ...options, containers: [container('main', { cpu })] });
  });

const anyCountedNode = fc
  .record({ name: nodeName, generation, labels, capacity: fc.nat(3), failed: fc.nat(1) })
  .map(({ name, generation, labels, capacity, failed }) =>
    node(name, {
      uid: `${name}-${generation}`,
      labels,
      resources: { 'nvidia.com/gpu': String(capacity) },
      status: { allocatable: { 'nvidia.com/gpu': String(Math.max(0, capacity - failed)) } },
    }),
  );

const claimName = fc.constantFrom('c1', 'c2');

const anyClaimingPod = fc
  .record({ name: fc.constantFrom('p1', 'p6', 'p7'), labels, on: fc.option(nodeName, { nil: undefined }), claimName })
  .map(({ name, claimName, ...options }) => claimingPod(name, claimName, { ...options, uid: `${name}-0` }));

const anySlice = fc
  .record({
    name: fc.constantFrom('s1', 's2', 's3'),
    host: nodeName,
    pool: nodeName,
    generation,
    cards: fc.uniqueArray(cardId),
  })
  .map(({ name, host, cards, ...options }) =>
    slice(
      host,
      cards.map((id) => draCard(id, id)),
      { ...options, name },
    ),
  );

const anyClaim = fc
  .record({ name: claimName, pool: nodeName, devices: fc.uniqueArray(cardId, { maxLength: 2 }) })
  .map(({ name, pool, devices }) => claim(name, pool, devices));

const anyRule = cardId.map((device) => ({
  kind: 'DeviceTaintRule',
  metadata: { name: 'rule', uid: 'rule' },
  spec: { deviceSelector: { device }, taint: { key: 'k', effect: 'NoSchedule' } },
}));

export const anyStep = fc.record({
  type: fc.constantFrom('put', 'put', 'put', 'remove'),
  object: fc.oneof(anyNode, anyCountedNode, anyPod, anyPod, anyPod, anyClaimingPod, anySlice, anyClaim, anyRule),
});

/** What the API server holds: one object for each kind, namespace and name. */
export class Truth {
  private readonly objects = new Map();

  /** Returns the event that a watch would carry, if any. */
  apply({ type, object }) {
    const key = [object.apiVersion, object.kind, object.metadata.namespace, object.metadata.name].join();
    const stored = this.objects.get(key);
    if (type === 'put') this.objects.set(key, object);
    else this.objects.delete(key);
    return type === 'put' ? { type, object } : stored && { type, object: stored };
  }

  all(kind: string) {
    return [...this.objects.values()].filter((object) => object.kind === kind);
  }
}
