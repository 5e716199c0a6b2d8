import { describe, expect, it } from 'vitest';
import { PODS } from '../../src/features/cards/kinds/pods.js';
import { trim } from '../../src/store/shape.js';
import { startGraph } from '../support/graph.js';
import { container, gpuNode, gpuPod, node, pod, waitingPod } from '../support/objects/objects.js';

const createdOn = (day) => ({ creationTimestamp: `2026-03-0${day}T09:00:00Z` });
const ofDeployment = { ownerReferences: [{ kind: 'ReplicaSet', name: 'serve-77', controller: true }] };
const served = { namespace: 'chat', labels: { team: 'red', 'pod-template-hash': '77' } };

const CLUSTER = [
  gpuNode('ash', ['GPU-a0', 'GPU-a1', { id: 'GPU-a2', health: false }], {
    labels: { gpu: 'on', zone: 'a' },
    annotations: { 'hami.io/node-dcu-register': 'DCU-0,4,32000,100,DCU-Z100L,0,true,3,hami:' },
    status: {
      addresses: [
        { type: 'Hostname', address: 'ash' },
        { type: 'InternalIP', address: '192.0.2.7' },
      ],
    },
  }),
  gpuNode('beech', [{ id: 'GPU-b0', type: 'NVIDIA L4', devmem: 20_000 }], {
    labels: { zone: 'b' },
    spec: { unschedulable: true },
  }),
  node('cedar', {
    ready: false,
    annotations: { 'hami.io/node-dcu-register': 'DCU-0,4,32000,100,DCU-Z100L,0,true,0,hami:' },
  }),
  node('dogwood', { labels: { gpu: 'on' } }),
  node('elm'),
  gpuPod('serve-1', 'ash', [['GPU-a0', 10_000, 10]], { ...served, metadata: { ...createdOn(2), ...ofDeployment } }),
  gpuPod('serve-2', 'ash', [['GPU-a0', 10_000, 50]], { ...served, metadata: { ...createdOn(3), ...ofDeployment } }),
  gpuPod('train', 'beech', [['GPU-b0', 20_000, 100]], {
    namespace: 'lab',
    labels: { team: 'blue' },
    metadata: createdOn(1),
  }),
  gpuPod('done', 'ash', [['GPU-a1', 40_000, 100]], { namespace: 'lab', phase: 'Succeeded' }),
  waitingPod('train', { namespace: 'chat' }),
  pod('dns', { on: 'ash', containers: [container('b', { cpu: '250m', memory: '1Gi' }), container('a')] }),
];

const start = () => startGraph(CLUSTER);

describe('filters and orders', () => {
  it.each([
    ['first: 100', 'ash beech cedar dogwood'],
    ['filter: { gpuOnly: false }', 'ash beech cedar dogwood elm'],
    ['filter: { names: ["beech", "beech", "elm", "fir"] }', 'beech'],
    ['filter: { names: [] }', ''],
    ['filter: { clusters: ["other"] }', ''],
    ['filter: { search: "ED" }', 'cedar'],
    ['filter: { search: "0.2.7" }', 'ash'],
    ['filter: { search: "node/ced" }', 'cedar'],
    ['filter: { search: "test/ash" }', 'ash'],
    ['filter: { search: "pod/ash" }', ''],
    ['filter: { selector: "zone in (a,b),!gpu" }', 'beech'],
    ['filter: { vendors: [HYGON] }', 'ash cedar'],
    ['filter: { vendors: [HYGON], models: ["NVIDIA A40"] }', ''],
    ['filter: { ready: false }', 'cedar'],
    ['filter: { schedulable: false, ready: null }', 'beech'],
    ['filter: { joined: true }', 'ash dogwood'],
    ['orderBy: MOST_ALLOCATED', 'beech ash cedar dogwood'],
    ['orderBy: MOST_FREE, first: 1', 'ash'],
  ])('clusterNodes(%s)', async (args, names) => {
    const { clusterNodes } = await (await start()).query(`{ clusterNodes(${args}) { items { name } } }`);
    expect(clusterNodes.items.map(({ name }) => name).join(' ')).toBe(names);
  });

  it.each([
    ['first: 100', 'GPU-a0 GPU-a1 GPU-a2 DCU-0 GPU-b0 DCU-0'],
    ['filter: { search: "l4" }', 'GPU-b0'],
    ['filter: { nodeNames: ["ash"], vendors: [HYGON] }', 'DCU-0'],
    ['filter: { nodeSelector: "zone=b" }', 'GPU-b0'],
    ['filter: { models: ["NVIDIA A40"], healthy: true }', 'GPU-a0 GPU-a1'],
    ['filter: { usable: false }', 'GPU-a2 GPU-b0 DCU-0'],
    ['filter: { minFreeMemoryMiB: 32001 }', 'GPU-a1 GPU-a2'],
    ['orderBy: MOST_ALLOCATED, first: 2', 'GPU-b0 GPU-a0'],
    ['orderBy: MOST_FREE', 'GPU-a1 DCU-0 GPU-a0 GPU-a2 DCU-0 GPU-b0'],
  ])('devices(%s)', async (args, uuids) => {
    const { devices } = await (await start()).query(`{ devices(${args}) { items { uuid } } }`);
    expect(devices.items.map(({ uuid }) => uuid).join(' ')).toBe(uuids);
  });

  it.each([
    ['first: 100', 'chat/serve-1 chat/serve-2 chat/train lab/train'],
    ['filter: { gpuOnly: false, nodeNames: ["ash", "ash"] }', 'default/dns chat/serve-1 chat/serve-2'],
    ['filter: { phases: [SUCCEEDED], vendors: [NVIDIA] }', 'lab/done'],
    ['filter: { vendors: [HYGON] }', ''],
    ['filter: { namespaces: ["chat"], search: "TRA" }', 'chat/train'],
    ['filter: { search: "lab" }', ''],
    ['filter: { search: " Lab/train " }', 'lab/train'],
    ['filter: { search: "lab/" }', 'lab/train'],
    ['filter: { search: "pod/train" }', 'chat/train lab/train'],
    ['filter: { search: "pods/chat/train" }', 'chat/train'],
    ['filter: { search: "pod/chat" }', ''],
    ['filter: { search: "node/train" }', ''],
    ['filter: { workloadKinds: ["Deployment"], workloadNames: ["serve"] }', 'chat/serve-1 chat/serve-2'],
    ['filter: { workloadKinds: ["Job"], workloadNames: ["serve"] }', ''],
    ['filter: { workloadNames: ["serv"] }', ''],
    ['filter: { hasWorkload: false }', 'chat/train lab/train'],
    ['filter: { selector: "team!=red" }', 'chat/train lab/train'],
    ['orderBy: NEWEST', 'chat/serve-2 chat/serve-1 lab/train chat/train'],
    ['orderBy: OLDEST', 'lab/train chat/serve-1 chat/serve-2 chat/train'],
    ['orderBy: MOST_CARDS', 'lab/train chat/serve-2 chat/serve-1 chat/train'],
  ])('pods(%s)', async (args, names) => {
    const { pods } = await (await start()).query(`{ pods(${args}) { items { namespace name } } }`);
    expect(pods.items.map(({ namespace, name }) => `${namespace}/${name}`).join(' ')).toBe(names);
  });

  it.each([
    ['chat', 'chat/serve chat/train'],
    ['lab/tr', 'lab/train'],
    ['job/serve', 'chat/serve'],
    ['deployment.apps/serve', 'chat/serve'],
    ['statefulset.apps/serve', ''],
  ])('finds jobs by %j', async (search, names) => {
    const { gpuJobs } = await (
      await start()
    ).query(`{ gpuJobs(filter: { search: "${search}" }, orderBy: NAME) { items { namespace name } } }`);
    expect(gpuJobs.items.map(({ namespace, name }) => `${namespace}/${name}`).join(' ')).toBe(names);
  });

  it('ranks nodes by the cards that the filter names, as they change', async () => {
    const l4 = (id) => ({ id, type: 'NVIDIA L4' });
    const graph = await startGraph([
      gpuNode('mixed', [l4('GPU-m0'), 'GPU-m1', 'GPU-m2', 'GPU-m3', 'GPU-m4']),
      gpuNode('plain', [l4('GPU-p0'), l4('GPU-p1')]),
      gpuPod('other', 'mixed', [['GPU-m1', 40_000, 100]]),
    ]);
    const ranked = async (filter, order = 'MOST_FREE') => {
      const { clusterNodes } = await graph.query(
        `{ clusterNodes(filter: { ${filter} }, orderBy: ${order}) { items { name } } }`,
      );
      return clusterNodes.items.map(({ name }) => name).join(' ');
    };
    expect([await ranked(''), await ranked('families: ["l4"]')]).toEqual(['mixed plain', 'plain mixed']);
    await graph.put(
      gpuPod('a', 'plain', [
        ['GPU-p0', 30_000, 10],
        ['GPU-p1', 30_000, 10],
      ]),
    );
    expect(await ranked('families: ["l4"]')).toBe('mixed plain');
    await graph.put(gpuPod('b', 'mixed', [['GPU-m2', 40_000, 100]]));
    expect([await ranked('', 'MOST_ALLOCATED'), await ranked('models: ["NVIDIA L4"]', 'MOST_ALLOCATED')]).toEqual([
      'mixed plain',
      'plain mixed',
    ]);
  });

  it.each(['clusterNodes', 'devices', 'pods', 'containers', 'gpuJobs'])(
    'says how far into %s a page is',
    async (list) => {
      const graph = await start();
      const pageAfter = async (after) =>
        (
          await graph.query(
            `query ($after: String) { ${list}(first: 2, after: $after) { offset pageInfo { endCursor } } }`,
            { after },
          )
        )[list];
      const first = await pageAfter(null);
      expect([first.offset, (await pageAfter(first.pageInfo.endCursor)).offset]).toEqual([0, 2]);
    },
  );

  it("keeps the kubelet's message on an image, and none that could quote a command", async () => {
    const waiting = (name, reason) => ({ name, state: { waiting: { reason, message: `About ${name}` } } });
    const stuck = pod('stuck', {
      containers: [container('a'), container('b')],
      status: { containerStatuses: [waiting('a', 'ImagePullBackOff'), waiting('b', 'RunContainerError')] },
    });
    const answer = await (await startGraph([stuck])).query('{ pod(name: "stuck") { containers { stateMessage } } }');
    expect(answer.pod.containers).toEqual([{ stateMessage: 'About a' }, { stateMessage: null }]);
    expect(JSON.stringify(trim(stuck, PODS.shape)).match(/About \w/g)).toEqual(['About a']);
  });

  it('finds the holders of a card', async () => {
    const graph = await start();
    const { device } = await graph.query('{ device(uuid: "GPU-a0") { id allocations { pod { name } } } }');
    const { pods } = await graph.query('query ($id: ID!) { pods(filter: { deviceIds: [$id] }) { items { name } } }', {
      id: device.id,
    });
    expect(pods.items).toEqual([{ name: 'serve-1' }, { name: 'serve-2' }]);
    expect(device.allocations.map((allocation) => allocation.pod)).toEqual(pods.items);
  });
});

describe('paging', () => {
  it.each([
    ...['NAME', 'MOST_FREE', 'MOST_ALLOCATED'].map((order) => ['clusterNodes', `orderBy: ${order}`]),
    ...['NODE', 'MOST_FREE', 'MOST_ALLOCATED'].map((order) => ['devices', `orderBy: ${order}`]),
    ...['NAME', 'NEWEST', 'OLDEST', 'MOST_CARDS'].map((order) => ['pods', `orderBy: ${order}`]),
    ['containers', 'filter: { gpuOnly: false }'],
  ])('%s(%s) gives the same list one at a time, from another replica each time', async (field, args) => {
    const query = `query ($first: Int!, $after: String) { page: ${field}(${args}, first: $first, after: $after) {
      totalCount items { id } edges { cursor node { id } } pageInfo { hasNextPage hasPreviousPage startCursor endCursor }
    } }`;
    const { page: whole } = await (await start()).query(query, { first: 100 });
    expect(whole.items.length).toBeGreaterThan(3);
    let after = null;
    for (const [i, edge] of whole.edges.entries()) {
      const { page } = await (await start()).query(query, { first: 1, after });
      const pageInfo = {
        hasPreviousPage: i > 0,
        hasNextPage: i < whole.totalCount - 1,
        startCursor: edge.cursor,
        endCursor: edge.cursor,
      };
      expect(page).toEqual({ totalCount: whole.totalCount, items: [edge.node], edges: [edge], pageInfo });
      after = page.pageInfo.endCursor;
    }
  });

  it('counts without listing', async () => {
    const { pods } = await (
      await start()
    ).query('{ pods(first: 0) { totalCount items { id } pageInfo { hasNextPage endCursor } } }');
    expect(pods).toEqual({ totalCount: 4, items: [], pageInfo: { hasNextPage: true, endCursor: null } });
  });
});

describe('totals', () => {
  const TOTALS = `nodes cards usableCards unhealthyCards allocatedCards emptyCards memoryMiB allocatedMemoryMiB freeMemoryMiB
    corePercent allocatedCorePercent slots allocatedSlots`;

  it('are the same from the running total, from a scan and for the cluster', async () => {
    const data = await (
      await start()
    ).query(`{
      running: capacity { ${TOTALS} } scanned: capacity(filter: { nodeSelector: "!nothing" }) { ${TOTALS} } clusters { capacity { ${TOTALS} } }
    }`);
    const totals = {
      nodes: 3,
      cards: 6,
      usableCards: 3,
      unhealthyCards: 1,
      allocatedCards: 1.6,
      emptyCards: 2,
      memoryMiB: 204_000,
      allocatedMemoryMiB: 40_000,
      freeMemoryMiB: 92_000,
      corePercent: 600,
      allocatedCorePercent: 160,
      slots: 48,
      allocatedSlots: 3,
    };
    expect(data).toEqual({ running: totals, scanned: totals, clusters: [{ capacity: totals }] });
  });

  it.each([
    ['by: CLUSTER', [['test', 3, 6]]],
    [
      'by: VENDOR',
      [
        ['HYGON', 2, 2],
        ['NVIDIA', 2, 4],
      ],
    ],
    [
      'by: MODEL, filter: { vendors: [NVIDIA] }',
      [
        ['NVIDIA A40', 1, 3],
        ['NVIDIA L4', 1, 1],
      ],
    ],
    [
      'by: NODE_LABEL, labelKey: "zone"',
      [
        ['a', 1, 4],
        ['b', 1, 1],
        [null, 1, 1],
      ],
    ],
  ])('capacityBy(%s)', async (args, groups) => {
    const { capacityBy } = await (await start()).query(`{ capacityBy(${args}) { key capacity { nodes cards } } }`);
    expect(capacityBy.map(({ key, capacity }) => [key, capacity.nodes, capacity.cards])).toEqual(groups);
  });

  const nobody = {
    cluster: null,
    nodeName: null,
    namespace: null,
    workload: null,
    labelValue: null,
    pods: 1,
    pendingPods: 0,
  };
  const [lab, chat] = [
    { cards: 1, memoryMiB: 20_000 },
    { cards: 0.75, memoryMiB: 20_000, pods: 2 },
  ];
  const waiting = { cards: 0, memoryMiB: 0, pendingPods: 1 };

  it.each([
    [
      'first: 100',
      [
        { ...lab, namespace: 'lab' },
        { ...chat, namespace: 'chat', pods: 3, pendingPods: 1 },
      ],
    ],
    ['by: [NODE]', [{ ...lab, nodeName: 'beech' }, { ...chat, nodeName: 'ash' }, waiting]],
    ['by: [POD_LABEL, CLUSTER], labelKey: "team", first: 1', [{ ...lab, labelValue: 'blue', cluster: 'test' }]],
    [
      'by: [WORKLOAD], filter: { selector: "team=red" }',
      [{ ...chat, cluster: 'test', namespace: 'chat', workload: { name: 'serve' } }],
    ],
  ])('holdings(%s)', async (args, rows) => {
    const { holdings } = await (
      await start()
    ).query(
      `{ holdings(${args}) { cluster nodeName namespace workload { name } labelValue pods pendingPods cards memoryMiB } }`,
    );
    expect(holdings).toEqual(rows.map((row) => ({ ...nobody, ...row })));
  });

  it("count a node's host resources over bound, unfinished pods", async () => {
    const { clusterNode } = await (
      await start()
    ).query(`{ clusterNode(name: "ash") { resources {
      cpuCores { ...Amount } memoryBytes { ...Amount } ephemeralStorageBytes { ...Amount } pods { ...Amount }
    } } } fragment Amount on ResourceAmount { allocatable requested }`);
    expect(clusterNode.resources).toEqual({
      cpuCores: { allocatable: 32, requested: 0.25 },
      memoryBytes: { allocatable: 2 ** 37, requested: 2 ** 30 },
      ephemeralStorageBytes: { allocatable: null, requested: 0 },
      pods: { allocatable: 110, requested: 3 },
    });
  });
});

describe('lookups', () => {
  it.each([
    ['clusterNode', 'name: "elm"'],
    ['clusterNode', 'uid: "uid-ash", cluster: "test"'],
    ['device', 'uuid: "DCU-0", nodeName: "cedar"'],
    ['pod', 'namespace: "lab", name: "train"'],
    ['pod', 'name: "dns"'],
    ['pod', 'uid: "uid-lab-done"'],
  ])('%s(%s) is found again by its id', async (field, args) => {
    const graph = await start();
    const { found } = await graph.query(`{ found: ${field}(${args}) { id } }`);
    expect(await graph.query(`query ($id: ID) { found: ${field}(id: $id) { id } }`, found)).toEqual({
      found: { id: expect.stringContaining(found.id) },
    });
  });

  it.each([
    'clusterNode(name: "fir")',
    'clusterNode(name: "ash", cluster: "other")',
    'clusterNode(name: "ash", uid: "uid-elm")',
    'clusterNode(id: "%")',
    'device(id: "device/test/ash")',
    'device(uuid: "GPU-a0", nodeName: "beech")',
    'pod(id: "node/test/uid-lab-done")',
    'container(podUid: "uid-default-dns", name: "c")',
  ])('%s is null', async (lookup) => {
    expect(await (await start()).query(`{ found: ${lookup} { id } }`)).toEqual({ found: null });
  });

  it.each([
    [
      'device(uuid: "DCU-0")',
      /^2 cards match: .* on ash in test; .* on cedar in test\. Give "nodeName" or "cluster"\.$/,
    ],
    ['pod(name: "train")', /^2 pods match: chat\/train in test; lab\/train in test\./],
  ])('%s lists its candidates, and fails no other field', async (lookup, message) => {
    expect(await (await start()).request(`{ found: ${lookup} { id } capacity { cards } }`)).toMatchObject({
      data: { found: null, capacity: { cards: 6 } },
      errors: [{ message: expect.stringMatching(message), extensions: { code: 'AMBIGUOUS' } }],
    });
  });

  it('by UUID share one scan', async () => {
    const nodes = Array.from({ length: 200 }, (_, i) => gpuNode(`n${i}`, [`GPU-${i}`]));
    const graph = await startGraph(nodes, { limits: { cost: 4000 } });
    const data = await graph.query(
      `{ ${nodes.slice(0, 20).map((_, i) => `d${i}: device(uuid: "GPU-${i}") { node { name } }`)} }`,
    );
    expect(data.d19).toEqual({ node: { name: 'n19' } });
  });
});

it('a pod shows its times, labels and containers', async () => {
  const condition = (type, second) => ({ type, status: 'True', lastTransitionTime: `2026-03-02T09:00:0${second}Z` });
  const terminated = { exitCode: 137, reason: 'OOMKilled', finishedAt: '2026-03-02T11:00:00+01:00' };
  const graph = await startGraph([
    pod('p', {
      phase: 'Failed',
      labels: { 'tpi-id': 'task-7', app: 'x' },
      containers: [
        container('main', { 'nvidia.com/gpumem': '3k', 'nvidia.com/gpu': '1', cpu: '1500m', memory: '1Ki' }),
      ],
      spec: { initContainers: [container('fetch'), container('proxy', {}, { restartPolicy: 'Always' })] },
      status: {
        conditions: [condition('PodScheduled', 1), condition('Initialized', 2)],
        containerStatuses: [{ name: 'main', containerID: 'containerd://1', restartCount: 2, state: { terminated } }],
      },
    }),
  ]);
  const data = await graph.query(`{
    pod(name: "p") {
      taskId labels { key } label(key: "app") inherited: label(key: "constructor") createdAt scheduledAt initializedAt finishedAt
      containers { name role index state }
    }
    container(podUid: "uid-default-p", name: "main") {
      pod { name } image runtimeId stateReason ready restarts requestedCpuCores requestedMemoryBytes deviceRequests { resource quantity }
    }
  }`);
  expect(data.pod).toEqual({
    taskId: 'task-7',
    labels: [{ key: 'app' }, { key: 'tpi-id' }],
    label: 'x',
    inherited: null,
    createdAt: null,
    scheduledAt: '2026-03-02T09:00:01Z',
    initializedAt: '2026-03-02T09:00:02Z',
    finishedAt: '2026-03-02T10:00:00Z',
    containers: [
      { name: 'fetch', role: 'INIT', index: 0, state: 'UNKNOWN' },
      { name: 'proxy', role: 'SIDECAR', index: 1, state: 'UNKNOWN' },
      { name: 'main', role: 'APP', index: 0, state: 'TERMINATED' },
    ],
  });
  expect(data.container).toEqual({
    pod: { name: 'p' },
    image: 'example.invalid/app:1',
    runtimeId: 'containerd://1',
    stateReason: 'OOMKilled',
    ready: false,
    restarts: 2,
    requestedCpuCores: 1.5,
    requestedMemoryBytes: 1024,
    deviceRequests: [
      { resource: 'nvidia.com/gpu', quantity: 1 },
      { resource: 'nvidia.com/gpumem', quantity: 3000 },
    ],
  });
});
