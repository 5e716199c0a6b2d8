// Random clusters in which a few sorts of node recur with different pods on them, and pods and requests to try there.
import fc from 'fast-check';
import { parseSelector } from '../../../src/kube/selector.js';
import { claim, draCard, slice } from '../../support/objects/dra-objects.js';
import { container, gpuNode, gpuPod, node, pod } from '../../support/objects/objects.js';
import { LAYOUTS, RESOURCES } from './random-clusters.js';
import { podWith } from './support.js';

const GPU = 'nvidia.com/gpu';
const oneOf = fc.constantFrom;
const mostly = (usual, ...rare) => fc.oneof({ arbitrary: fc.constant(usual), weight: 4 }, oneOf(...rare));
const noSchedule = (key, value) => ({ key, value, effect: 'NoSchedule' });

const anySort = fc.record({
  allocator: fc.oneof(oneOf('hami', 'hami', 'mixed', 'dra', 'none'), oneOf('hami', 'h100', ...Object.keys(LAYOUTS))),
  cards: fc.integer({ min: 1, max: 4 }),
  card: fc.record({
    devmem: mostly(16_000, 8000, 0),
    devcore: mostly(100, 200, 0),
    count: oneOf(1, 2, 4, 10),
    type: oneOf('NVIDIA A40', 'NVIDIA L4'),
  }),
  taints: mostly([], [noSchedule(GPU, 'present')], [noSchedule('team', 'red')]),
});

const anyHost = fc.record({
  sort: fc.nat(2),
  failed: mostly(0, 1, 2),
  ready: mostly(true, true, false),
  cordoned: mostly(false, false, true),
  taints: mostly(
    [],
    [noSchedule('ToBeDeletedByClusterAutoscaler', '1')],
    [noSchedule('ToBeDeletedByClusterAutoscaler', '2')],
    [noSchedule('team', 'blue'), noSchedule('repair')],
  ),
  zone: oneOf('1', '2', '3', undefined),
  resources: fc.record({
    cpu: mostly('8', '3', undefined),
    memory: mostly('64Gi', '6Gi'),
    pods: mostly('110', '2'),
    'rdma/ib': oneOf('1', '3', undefined),
    'ephemeral-storage': mostly('10Gi', '1Gi', undefined),
  }),
  holders: fc.array(
    fc.record({
      card: fc.nat(3),
      memory: oneOf(1000, 3000, 7000, 12_000),
      cores: oneOf(0, 25, 50, 100),
      cpu: fc.nat(2),
    }),
    { maxLength: 6 },
  ),
});

function objectsOf({ allocator, cards, card, taints }, host, name) {
  const { failed, ready, cordoned, zone, resources, holders } = host;
  const labels = { 'kubernetes.io/hostname': name, zone };
  const options = { ready, resources, labels, spec: { unschedulable: cordoned, taints: [...taints, ...host.taints] } };
  const ids = Array.from({ length: cards }, (_, i) => `${name}-${i}`);
  const holding = (limitsOf) =>
    holders.map((holder, i) =>
      podWith(
        `${name}-${i}`,
        { cpu: `${holder.cpu}`, 'rdma/ib': `${holder.card >> 1}`, ...limitsOf(holder) },
        { on: name },
      ),
    );
  if (allocator === 'none') return [node(name, options), ...holding(() => ({}))];
  if (allocator === 'dra') {
    const held = [...new Set(holders.slice(3).map((holder) => ids[holder.card % cards]))];
    const claims = held.map((id) => claim(id, name, [id]));
    return [
      node(name, options),
      slice(
        name,
        ids.map((id) => draCard(id, id)),
      ),
      ...claims,
      ...holding(() => ({})),
    ];
  }
  if (allocator in LAYOUTS) {
    const { units, labels: described } = LAYOUTS[allocator];
    const amounts = (count) => ({
      ...resources,
      ...Object.fromEntries(Object.entries(units).map(([key, { each }]) => [key, `${each * Math.max(0, count)}`])),
    });
    const status = { capacity: amounts(cards), allocatable: amounts(cards - failed) };
    return [
      node(name, { ...options, labels: { ...labels, ...described(cards) }, status }),
      ...holding((holder) => ({ [Object.keys(units).at(-(holder.card % 2))]: holder.cores > 25 ? '1' : '0' })),
    ];
  }
  const entries = ids.map((id, i) => ({
    ...card,
    id,
    health: i >= failed,
    ...(allocator === 'mixed' && i === 0 && { devmem: 24_000 }),
  }));
  const sharers = holders.map(({ card: at, memory, cores, cpu }, i) =>
    gpuPod(`${name}-${i}`, name, [[ids[at % cards], memory, cores]], {
      containers: [
        container('main', { cpu: `${cpu}`, [GPU]: '1', [`${GPU}mem`]: `${memory}`, [`${GPU}cores`]: `${cores}` }),
      ],
    }),
  );
  return [gpuNode(name, entries, options), ...sharers];
}

export const anyCluster = fc
  .tuple(
    fc.array(anySort, { minLength: 1, maxLength: 3 }),
    fc.array(anyHost, { minLength: 2, maxLength: 12, size: 'max' }),
  )
  .map(([sorts, hosts]) => hosts.flatMap((host, i) => objectsOf(sorts[host.sort % sorts.length], host, `n${i}`)));

const anyTolerations = mostly(
  [],
  [{ key: GPU, operator: 'Exists' }],
  [{ key: 'team', value: 'red' }],
  [{ operator: 'Exists' }],
);

export const anyRequest = fc.record({
  cards: oneOf(1, 1, 2, 3, 5),
  memoryMiB: oneOf(null, 2000, 9000, 15_000, 30_000),
  corePercent: oneOf(null, null, 30, 80, 100),
  cpuCores: mostly(null, 2, 9),
  hostMemoryBytes: mostly(null, 8e9, 1e11),
  resources: mostly(null, [{ resource: 'rdma/ib', quantity: 2 }]),
  vendors: mostly(null, ['NVIDIA'], ['AMD']),
  tolerations: anyTolerations,
  nodeSelector: mostly('', 'zone=1', 'zone notin (1,2)', '!zone', 'zone>1,kubernetes.io/hostname!=n1').map(
    parseSelector,
  ),
});

const anyLimits = fc.oneof(
  fc.record({
    [GPU]: oneOf('1', '1', '1', '2', '3', '5'),
    [`${GPU}mem`]: oneOf(undefined, '2000', '9000', '15000', '30000'),
    [`${GPU}cores`]: oneOf(undefined, '0', '30', '80', '100'),
  }),
  fc.record({ [GPU]: oneOf('1', '2'), [`${GPU}mem-percentage`]: oneOf('30', '90') }),
  fc.tuple(oneOf(GPU, GPU, 'cpu', ...RESOURCES), oneOf('1', '2', '5')).map(([name, count]) => ({ [name]: count })),
);

const anyTerm = fc.record({
  matchExpressions: fc.subarray([
    { key: 'zone', operator: 'In', values: ['1', '3', '9'] },
    { key: 'zone', operator: 'Lt', values: ['3'] },
    { key: 'zone', operator: 'Exists' },
    { key: 'kubernetes.io/hostname', operator: 'NotIn', values: ['n0', 'n2'] },
  ]),
  matchFields: mostly(
    [],
    [{ key: 'metadata.name', operator: 'In', values: ['n1'] }],
    [{ key: 'metadata.uid', operator: 'In', values: ['n1'] }],
  ),
});

const anyWaitingPod = fc.record({
  limits: fc.oneof({ arbitrary: fc.tuple(anyLimits), weight: 2 }, fc.tuple(anyLimits, anyLimits)),
  init: fc.oneof({ arbitrary: fc.constant([]), weight: 5 }, fc.tuple(anyLimits)),
  host: mostly(
    {},
    { cpu: '2' },
    { cpu: '9' },
    { memory: '100Gi' },
    { 'rdma/ib': '2' },
    { 'rdma/ib': '1', 'ephemeral-storage': '6Gi' },
  ),
  annotations: mostly(
    {},
    { 'nvidia.com/use-gpuuuid': 'n0-0,n1-0,n1-1' },
    { 'nvidia.com/nouse-gpuuuid': 'n0-0,n2-1' },
    { 'nvidia.com/use-gputype': 'L4' },
    { 'hami.io/gpu-scheduler-policy': 'mutex' },
  ),
  nodeSelector: mostly({}, { zone: '2' }, { 'kubernetes.io/hostname': 'n0' }),
  terms: fc.oneof({ arbitrary: fc.constant(null), weight: 4 }, fc.array(anyTerm, { maxLength: 2 })),
  tolerations: anyTolerations,
});

export const anyWaitingPods = fc.array(anyWaitingPod, { minLength: 10, maxLength: 10 }).map((pods) =>
  pods.map(({ limits, init, host, annotations, nodeSelector, terms, tolerations }, i) =>
    pod(`w${i}`, {
      phase: 'Pending',
      annotations,
      containers: limits.map((each, n) => container(`c${n}`, { ...host, ...each })),
      spec: {
        initContainers: init.map((each) => container('init', each)),
        nodeSelector,
        tolerations,
        affinity: terms && {
          nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: terms } },
        },
      },
    }),
  ),
);
