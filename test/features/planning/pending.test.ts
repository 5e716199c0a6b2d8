import { describe, expect, it } from 'vitest';
import { projectPod } from '../../../src/features/cards/providers/pod-record.js';
import { DEFAULT_SETTINGS } from '../../../src/features/cards/providers/provider.js';
import { claim, claimingPod, draCard, slice } from '../../support/objects/dra-objects.js';
import { startGraph } from '../../support/graph.js';
import { container, gpuNode, gpuPod, node, pod, registration } from '../../support/objects/objects.js';
import { countedNode, podWith, tenant, verdictsOf } from './support.js';
import { trimObject } from '../../support/kinds.js';

const PENDING = `{ pod(namespace: "default", name: "w") { pending { since reason gates schedulerMessage explanation
  fit { copies unchecked candidates { copies node { name } } obstacles { reason nodes { name } } } } } }`;
const REFUSED = {
  conditions: [
    {
      type: 'PodScheduled',
      status: 'False',
      reason: 'Unschedulable',
      message: '0/1 nodes',
      lastTransitionTime: '2026-03-02T09:00:00Z',
    },
  ],
};

const nvidia = (limits) =>
  Object.fromEntries(Object.entries(limits).map(([name, amount]) => [`nvidia.com/${name}`, String(amount)]));
const waiting = (limits, options = {}) => podWith('w', limits, { phase: 'Pending', status: REFUSED, ...options });
const requiring = (...nodeSelectorTerms) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});

/** A snapshot has to give the same answer. */
async function pendingIn(...objects) {
  const trimmed = objects.map((object) => ({
    apiVersion: object.apiVersion,
    kind: object.kind,
    ...trimObject(object.kind, object),
  }));
  const answer = await (await startGraph(objects)).query(PENDING);
  expect(await (await startGraph(trimmed)).query(PENDING)).toEqual(answer);
  return answer.pod.pending;
}

/** 30,000 MiB and 40% are free on its one card. */
const busy = [gpuNode('n', ['a']), gpuPod('holder', 'n', [['a', 10_000, 60]])];

it("gives the nearest miss beside the scheduler's words", async () => {
  expect(await pendingIn(...busy, waiting(nvidia({ gpu: 1, gpumem: 40_960 })))).toMatchObject({
    since: '2026-03-02T09:00:00Z',
    reason: 'UNSCHEDULABLE',
    gates: [],
    schedulerMessage: '0/1 nodes',
    explanation: 'Needs 40 GiB on one card; the most free on any usable card is 29.2 GiB.',
  });
});

describe('explains', () => {
  const small = nvidia({ gpumem: 1000 });
  it.each([
    [nvidia({ gpumem: 30_001 }), {}, 'Needs 30001 MiB on one card; the most free on any usable card is 30000 MiB.'],
    [nvidia({ gpu: 1 }), {}, 'Needs 100% of the memory on one card; the most free on any usable card is 29.2 GiB.'],
    [
      nvidia({ 'gpumem-percentage': 76 }),
      {},
      'Needs 76% of the memory on one card; the most free on any usable card is 29.2 GiB.',
    ],
    [nvidia({ 'gpumem-percentage': 75 }), {}, "It seems to fit on 1 node; see the scheduler's message."],
    [small, { status: {} }, 'It seems to fit on 1 node; no scheduler has said why it waits.'],
    [
      nvidia({ gpumem: 1, gpucores: 50 }),
      {},
      'Needs 50% of the compute on one card; the most free on any card with enough memory is 40%.',
    ],
    [nvidia({ gpu: 2, gpumem: 1 }), {}, 'Needs 2 cards on one node; the most on any usable node is 1.'],
    [
      small,
      { annotations: { 'hami.io/gpu-scheduler-policy': 'spread,mutex' } },
      'Needs 1 card to itself; every suitable one is in use.',
    ],
    [{ 'amd.com/gpu': '1' }, {}, 'Needs amd.com/gpu; no usable node offers that.'],
    [{ ...small, cpu: '33' }, {}, 'Needs 33 CPU cores; the most free on any node with room for its cards is 32.'],
    [
      { memory: '200Gi' },
      {},
      'Needs 200 GiB of host memory; the most free on any node that otherwise has room is 128 GiB.',
    ],
    [
      small,
      { spec: { nodeSelector: { zone: 'b' } } },
      'No node with suitable cards matches its node selector and affinity.',
    ],
    [
      small,
      { spec: { schedulingGates: [{ name: 'queue' }] } },
      'It is gated: no scheduler will try it until queue is lifted.',
    ],
  ])('%j with %j', async (limits, options, explanation) => {
    expect((await pendingIn(...busy, waiting(limits, options))).explanation).toBe(explanation);
  });

  it.each([
    [{ spec: { unschedulable: true } }, 'The only suitable node is cordoned.'],
    [{ ready: false }, 'The only suitable node is not ready.'],
    [
      { spec: { taints: [{ key: 'team', value: 'red', effect: 'NoSchedule' }] } },
      'The only suitable node has a taint that it does not tolerate: team=red:NoSchedule.',
    ],
  ])('a node that is closed by %j, past the many that have other cards', async (options, explanation) => {
    const others = ['a', 'b'].map((name) => node(name, { resources: { 'amd.com/gpu': '8' } }));
    expect((await pendingIn(...others, countedNode('n', 1, options), waiting(nvidia({ gpu: 1 })))).explanation).toBe(
      explanation,
    );
  });

  it('counted cards that are partly taken', async () => {
    const { explanation } = await pendingIn(
      countedNode('n', 4),
      podWith('p', nvidia({ gpu: 1 }), { on: 'n' }),
      waiting(nvidia({ gpu: 4 })),
    );
    expect(explanation).toBe('Needs 4 cards on one node; the most available on any usable node is 3.');
  });

  it('a pod whose cards are reserved, without counting them against it', async () => {
    const assigned = gpuPod('w', 'n', [['a', 40_000, 100]], { phase: 'Pending', spec: { nodeName: undefined } });
    expect(await pendingIn(gpuNode('n', ['a']), assigned)).toMatchObject({
      explanation: expect.stringMatching(/^Cards are reserved for it/),
      fit: null,
    });
  });
});

it.each([{ on: 'n' }, { phase: 'Failed' }, { metadata: { deletionTimestamp: '2026-03-02T09:00:00Z' } }])(
  'is null for %j',
  async (options) => {
    expect(await pendingIn(...busy, waiting({}, options))).toBeNull();
  },
);

it('forgets a gate once it is lifted', async () => {
  const status = {
    conditions: [{ type: 'PodScheduled', status: 'False', reason: 'SchedulingGated', message: 'gated' }],
  };
  expect(await pendingIn(...busy, waiting({}, { status }))).toMatchObject({
    reason: 'UNKNOWN',
    schedulerMessage: null,
  });
});

it.each([
  [{ annotations: { 'nvidia.com/use-gputype': 'v100, a40' } }, ['a40']],
  [{ annotations: { 'nvidia.com/nouse-gputype': 'A40' } }, ['t4']],
  [{ annotations: { 'nvidia.com/use-gpuuuid': 'GPU-t,GPU' } }, ['t4']],
  [{ annotations: { 'nvidia.com/nouse-gpuuuid': 'GPU-t' } }, ['a40']],
  [{ annotations: { 'nvidia.com/vgpu-mode': 'mps' } }, ['t4']],
  [{ annotations: { 'hygon.com/use-dcutype': 'K100' } }, ['a40', 't4']],
  [{ spec: { nodeSelector: { size: '9' } } }, ['a40']],
  [{ spec: requiring({ matchExpressions: [{ key: 'size', operator: 'Gt', values: ['8'] }] }) }, ['a40']],
  [{ spec: requiring({}, { matchFields: [{ key: 'metadata.name', operator: 'In', values: ['t4'] }] }) }, ['t4']],
  [{ spec: requiring({ matchExpressions: [{ key: 'size', operator: 'NotIn', values: ['9'] }] }) }, ['t4']],
  [{ spec: requiring({}) }, []],
])('%j leaves %j', async (options, names) => {
  const nodes = [
    gpuNode('a40', ['GPU-a'], { labels: { size: '9' } }),
    gpuNode('t4', [{ id: 'GPU-t', type: 'NVIDIA-Tesla T4', mode: 'mps' }]),
  ];
  const { fit } = await pendingIn(...nodes, waiting(nvidia({ gpu: 1 }), options));
  expect(fit.candidates.map(({ node }) => node.name)).toEqual(names);
});

it('tells like cards apart by their ids', async () => {
  const annotations = { 'nvidia.com/nouse-gpuuuid': 'a' };
  const { fit } = await pendingIn(gpuNode('n', ['a', 'b', 'c']), waiting(nvidia({ gpu: 1 }), { annotations }));
  expect(fit.copies).toBe(2);
});

it('adds up containers and sidecars, and tries an init container alone', async () => {
  const asking = (name, gpumem, more?) => container(name, nvidia({ gpumem }), more);
  const verdict = async (containers, initContainers = []) =>
    verdictsOf((await pendingIn(gpuNode('n', ['a']), waiting({}, { containers, spec: { initContainers } }))).fit).n;
  expect(await verdict([asking('a', 5000), asking('b', 8000)])).toBe(3);
  expect(await verdict([asking('a', 25_000), asking('b', 25_000)])).toBe('CARD_MEMORY');
  expect(await verdict([asking('a', 25_000)], [asking('i', 25_000)])).toBe(1);
  expect(await verdict([asking('a', 25_000)], [asking('s', 25_000, { restartPolicy: 'Always' })])).toBe('CARD_MEMORY');
});

it('says that several containers might be packed in another way', async () => {
  const containers = [container('a', nvidia({ gpumem: 10_000 })), container('b', nvidia({ gpumem: 35_000 }))];
  const { fit } = await pendingIn(
    gpuNode('n', ['a', 'b']),
    gpuPod('p', 'n', [['b', 25_000, 0]]),
    waiting({}, { containers }),
  );
  expect(fit.unchecked).toEqual([expect.stringContaining('several containers')]);
});

it.each([
  [
    'Cambricon units',
    { resources: { 'cambricon.com/mlu.smlu.vcore': '100', 'cambricon.com/mlu.smlu.vmemory': '96' } },
    { 'cambricon.com/vmlu': '1', 'cambricon.com/mlu.smlu.vmemory': '32', 'cambricon.com/mlu.smlu.vcore': '10' },
    3,
  ],
  [
    'all cores by default on Hygon',
    { annotations: { 'hami.io/node-dcu-register': 'd,4,64000,100,K100,0,true:' } },
    { 'hygon.com/dcunum': '1', 'hygon.com/dcumem': '1000' },
    1,
  ],
  [
    'Ascend templates',
    { annotations: { 'hami.io/node-register-Ascend910B3': registration({ id: 'a', devmem: 65_536, devcore: 20 }) } },
    { 'huawei.com/Ascend910B3': '1', 'huawei.com/Ascend910B3-memory': '17000' },
    2,
  ],
  [
    'Volcano',
    { annotations: { 'volcano.sh/node-vgpu-register': 'v,10,24000,NVIDIA-A10,true:' } },
    { 'volcano.sh/vgpu-number': '1', 'volcano.sh/vgpu-memory': '5000' },
    4,
  ],
  [
    'time-sliced replicas',
    { labels: { 'nvidia.com/gpu.replicas': '4' }, resources: { 'nvidia.com/gpu': '4' } },
    nvidia({ gpu: 1 }),
    4,
  ],
  [
    'no share from a plain plugin',
    { resources: { 'nvidia.com/gpu': '4' } },
    nvidia({ gpu: 1, gpumem: 1 }),
    'CARD_MODEL',
  ],
])('knows %s', async (_, options, limits, verdict) => {
  expect(verdictsOf((await pendingIn(node('n', options), waiting(limits))).fit)).toEqual({ n: verdict });
});

it('reads the count from a claim, and does not guess at one that is missing', async () => {
  const cluster = [node('n'), slice('n', [draCard('gpu-0', 'a')]), claimingPod('w', 'c', { phase: 'Pending' })];
  const exactly = { deviceClassName: 'gpu.nvidia.com', count: 2, selectors: [{ cel: { expression: 'true' } }] };
  expect(
    await pendingIn(...cluster, {
      ...claim('c', 'n', []),
      spec: { devices: { requests: [{ name: 'gpu', exactly }] } },
    }),
  ).toMatchObject({
    explanation: 'Needs 2 cards on one node; the most on any usable node is 1.',
    fit: { unchecked: ['DRA selectors'] },
  });
  expect(await pendingIn(...cluster)).toMatchObject({
    explanation: expect.stringContaining('claims is missing'),
    fit: null,
  });
});

it('lists what it did not evaluate', async () => {
  const term = { requiredDuringSchedulingIgnoredDuringExecution: [{ topologyKey: 'zone' }] };
  const spec = {
    schedulerName: 'volcano',
    affinity: { podAffinity: term, podAntiAffinity: term },
    topologySpreadConstraints: [{ whenUnsatisfiable: 'DoNotSchedule' }],
    volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }],
  };
  const containers = [container('main', nvidia({ gpumem: 1, priority: 1 }), { ports: [{ hostPort: 80 }] })];
  const { fit } = await pendingIn(
    ...busy,
    waiting({}, { spec, containers, annotations: { 'nvidia.com/numa-bind': 'true' } }),
  );
  expect(fit.unchecked).toEqual([
    'NUMA binding',
    'host ports',
    'persistent volumes',
    'pod affinity',
    'pod anti-affinity',
    'the policies of volcano',
    'topology spread',
  ]);
});

it('tells nothing of nodes to a caller who may not list them', async () => {
  const graph = await startGraph([...busy, waiting(nvidia({ gpumem: 40_960 }))]);
  const { data } = await graph.request(PENDING, undefined, undefined, tenant('default', { seesNodes: false }));
  expect(data.pod.pending).toMatchObject({
    explanation: "Working out what is in the way needs the right to list nodes; see the scheduler's message.",
    schedulerMessage: '0/1 nodes',
    fit: null,
  });
});

it('keeps one shared value for ordinary pods, and for the pods of a DaemonSet', () => {
  const needsOf = (name, options) => projectPod(pod(name, { on: name, ...options }), 'c', DEFAULT_SETTINGS).needs;
  const tolerations = [{ key: 'node.kubernetes.io/not-ready', operator: 'Exists', effect: 'NoExecute' }];
  expect(needsOf('a', { spec: { tolerations } })).toBe(needsOf('b', {}));
  const metadata = { ownerReferences: [{ apiVersion: 'apps/v1', kind: 'DaemonSet', name: 'd', controller: true }] };
  const daemon = (name) =>
    needsOf(name, {
      metadata,
      spec: requiring({ matchFields: [{ key: 'metadata.name', operator: 'In', values: [name] }] }),
    });
  expect(daemon('a')).toBe(daemon('b'));
});
