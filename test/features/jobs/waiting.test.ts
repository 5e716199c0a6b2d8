import { describe, expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { objectsOfCase } from '../../support/objects/job-cases.js';
import { container, gpuNode, gpuPod, pod } from '../../support/objects/objects.js';
import {
  batchJob,
  cardNode,
  cardPod,
  clusterQueue,
  condition,
  GPU,
  KUEUE,
  localQueue,
} from '../../support/objects/queue-objects.js';
import {
  object,
  ownedBy,
  resourceQuota,
  template,
  UNSCHEDULABLE,
  workload,
} from '../../support/objects/queue-objects.js';
import { callerWith } from '../../support/rights.js';
import { jobIn, pendingIn } from '../../support/waits.js';

describe('the sentence', () => {
  it.each([
    ['kueue-preempted', 'later', 'Needs 4 cards; queue agents has 3 left of 8; 1 job and 6 cards are ahead.'],
    ['kueue-never-fits', 'giant', 'Needs 16 cards; queue robotics can never have more than 8, and has 8 left.'],
    [
      'kueue-cohort-tree',
      'next',
      'Needs 4 cards; queue chemistry has 1 left with borrowing, and uses 2 against its own 4; it is first in line.',
    ],
    [
      'kueue-two-flavors',
      'mixed',
      'Needs 10 cards of one flavor; queue video has 8 left of 12 in a100; 1 job and 3 cards are ahead.',
    ],
    [
      'kueue-strict-fifo',
      'tiny',
      'Needs 1 card; queue main has enough left, but lets no job pass another; 3 jobs and 12 cards are ahead.',
    ],
    ['kueue-queue-unavailable', 'misspelt', 'Needs 4 cards; queue mian does not exist.'],
    ['kueue-queue-unavailable', 'uncovered', 'Needs 6 cards; queue open has no quota for rdma/ib.'],
    ['kueue-reserved-not-running', 'vetted', 'Has quota for 6 cards, and waits for the admission check budget.'],
    ['kueue-held-and-finished', 'draft', 'It is suspended, and in no line; once resumed it needs 3 cards.'],
    ['volcano-gang', 'held', 'Needs 4 cards; queue compute has 1 left of 20; it is first in line.'],
    ['volcano-gang', 'gang', 'Needs room for 4 pods at once; there is room for 3, which is 4 cards short.'],
    ['resource-quotas', 'refused', 'Needs 4 cards; quota project has 1 left of 6.'],
  ])('in %s, for %s', async (name, job, explanation) => {
    expect(await jobIn(objectsOfCase(name), job)).toMatchObject({ explanation });
  });

  it('gives no place in a queue that will not take the job', async () => {
    const objects = objectsOfCase('kueue-queue-unavailable');
    expect(await jobIn(objects, 'outsider')).toMatchObject({ position: null, cardsAhead: null });
    expect(await jobIn(objects, 'stopped')).toMatchObject({ position: 1 });
  });

  it('says that a job was preempted', async () => {
    expect(await jobIn(objectsOfCase('kueue-preempted'), 'background')).toMatchObject({ lastEviction: 'Preempted' });
  });
});

describe('under Kueue', () => {
  const asks = template({ [GPU]: 1, cpu: 8 });

  it('a job can wait for CPU, and is then short of no cards', async () => {
    const queue = clusterQueue('q', { [GPU]: 8, cpu: 10 }, { used: { cpu: '2500m' } });
    expect(await jobIn([queue, localQueue('q'), workload('a', asks)], 'a')).toMatchObject({
      reason: 'QUOTA_IN_USE',
      shortCards: null,
      explanation: 'Needs 8 CPU cores; queue q has 7.5 left of 10; it is first in line.',
    });
  });

  it('a resource that Kueue renames is judged under its new name', async () => {
    const status = { resourceRequests: [{ name: 'main', resources: { 'whole-gpus': 1 } }] };
    const queue = clusterQueue('q', { 'whole-gpus': 2 }, { used: { 'whole-gpus': 2 } });
    expect(await jobIn([queue, localQueue('q'), workload('a', asks, { status })], 'a')).toMatchObject({
      reason: 'QUOTA_IN_USE',
      shortCards: 1,
    });
  });

  it("a flavor's taint rules it out", async () => {
    const flavor = object(KUEUE, 'ResourceFlavor', 'default', {
      spec: { nodeTaints: [{ key: 'spot', effect: 'NoSchedule' }] },
    });
    const objects = [flavor, clusterQueue('q', { [GPU]: 0 }), localQueue('q')];
    expect(await jobIn([...objects, workload('a', template(1))], 'a')).toMatchObject({ reason: 'QUEUE_UNAVAILABLE' });
    const tolerant = template(1, { tolerations: [{ key: 'spot', operator: 'Exists' }] });
    expect(await jobIn([...objects, workload('a', tolerant)], 'a')).toMatchObject({ reason: 'QUOTA_TOO_SMALL' });
  });

  it('a job goes to the back when its pods were not ready in time', async () => {
    const made = (hour) => ({ creationTimestamp: `2026-01-01T0${hour}:00:00Z` });
    const evicted = condition('Evicted', 'True', {
      reason: 'PodsReadyTimeout',
      lastTransitionTime: '2026-01-01T03:00:00Z',
    });
    const objects = [
      clusterQueue('q', { [GPU]: 2 }, { used: { [GPU]: 2 } }),
      localQueue('q'),
      workload('a', template(1), { metadata: made(1), status: { conditions: [evicted] } }),
      workload('b', template(2), { metadata: made(2) }),
    ];
    expect(await jobIn(objects, 'a')).toMatchObject({ position: 2, cardsAhead: 2 });
  });

  it('a job that is back in line still holds the cards of pods that are stopping', async () => {
    const metadata = { deletionTimestamp: '2026-01-01T00:00:00Z', ...ownedBy('batch/v1', 'Job', 'a') };
    const graph = await startGraph([
      cardNode('n', 8),
      workload('a', template(2)),
      cardPod('a-0', 2, { on: 'n', metadata }),
    ]);
    expect((await graph.query('{ gpuJob(name: "a") { state cards waitingCards } }')).gpuJob).toEqual({
      state: 'QUEUED',
      cards: 2,
      waitingCards: 2,
    });
  });

  it("without the queues, Kueue's own words give the reason, and no figure is made up", async () => {
    const objects = objectsOfCase('kueue-waits-for-quota').filter(({ kind }) => !/Queue$/.test(kind));
    expect(await jobIn(objects, 'finetune')).toMatchObject({
      reason: 'QUOTA_IN_USE',
      shortCards: null,
      position: null,
    });
  });

  it('a job counts the cards of its claim templates', async () => {
    const claims = object('resource.k8s.io/v1', 'ResourceClaimTemplate', 'two', {
      namespace: 'default',
      spec: { spec: { devices: { requests: [{ exactly: { deviceClassName: 'gpu.nvidia.com', count: 2 } }] } } },
    });
    const claiming = template({}, { resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: 'two' }] });
    expect(await jobIn([claims, workload('a', claiming, { count: 3 })], 'a')).toMatchObject({
      state: 'QUEUED',
      waitingCards: 6,
    });
  });
});

describe('under a ResourceQuota', () => {
  it('a quota of CPU alone can refuse a job, and is no queue of cards', async () => {
    const objects = [
      resourceQuota('cpu', { 'requests.cpu': 4 }, { used: { 'requests.cpu': 3 } }),
      batchJob('a', template({ [GPU]: 1, cpu: 2 })),
    ];
    expect(await jobIn(objects, 'a')).toMatchObject({
      state: 'QUEUED',
      explanation: 'Needs 2 CPU cores; quota cpu has 1 left of 4.',
    });
    expect(await (await startGraph(objects)).query('{ gpuQueues { totalCount } }')).toEqual({
      gpuQueues: { totalCount: 0 },
    });
  });

  it('only the quotas whose scopes match apply', async () => {
    const scopeSelector = { matchExpressions: [{ scopeName: 'PriorityClass', operator: 'In', values: ['high'] }] };
    const quota = resourceQuota('high', { [`requests.${GPU}`]: 0 }, { spec: { scopeSelector } });
    const objects = [quota, batchJob('a', template(1, { priorityClassName: 'high' })), batchJob('b', template(1))];
    expect(await jobIn(objects, 'a')).toMatchObject({ state: 'QUEUED', reason: 'QUOTA_TOO_SMALL' });
    expect(await jobIn(objects, 'b')).toMatchObject({ state: 'PENDING', reason: 'UNKNOWN' });
  });

  it("HAMi's keys count what it has granted, and a key without effect is said to have none", async () => {
    const refusal = condition('PodScheduled', 'False', { reason: 'Unschedulable', message: '1 ResourceQuotaNotFit' });
    const objects = [
      gpuNode('n', ['a', 'b']),
      resourceQuota('q', { 'limits.nvidia.com/gpumem': 10_000, 'limits.nvidia.com/gpucores': 100, [GPU]: 4 }),
      gpuPod('holder', 'n', [
        ['a', 3000, 10],
        ['b', 4000, 20],
      ]),
      pod('next', {
        phase: 'Pending',
        containers: [container('main', { [GPU]: 2, 'nvidia.com/gpumem': 2000 })],
        status: { conditions: [refusal] },
      }),
    ];
    const graph = await startGraph(objects);
    const QUOTA = '{ gpuQueues { items { message quotas { resource used available cardsPerUnit } } } }';
    expect((await graph.query(QUOTA)).gpuQueues.items).toEqual([
      {
        message: 'nvidia.com/gpu has no effect: only requests.nvidia.com/gpu is enforced.',
        quotas: [
          { resource: 'nvidia.com/gpucores', used: 30, available: 70, cardsPerUnit: null },
          { resource: 'nvidia.com/gpumem', used: 7000, available: 3000, cardsPerUnit: null },
        ],
      },
    ]);
    expect(await jobIn(objects, 'next')).toMatchObject({
      state: 'QUEUED',
      explanation: 'Needs 4000 of nvidia.com/gpumem; quota q has 3000 left of 10000.',
    });
    await graph.delete(objects[2]);
    expect((await graph.query(QUOTA)).gpuQueues.items[0].quotas.map(({ used }) => used)).toEqual([0, 0]);
  });
});

it('KAI holds a job that it may not preempt to its own share', async () => {
  const objects = objectsOfCase('kai-queues');
  const named = (kind, name) => objects.find((it) => it.kind === kind && it.metadata.name.includes(name));
  named('PodGroup', 'capped').status.schedulingConditions[0].reasons = [{ reason: 'NonPreemptibleOverQuota' }];
  Object.assign(named('Queue', 'perception').spec.resources.gpu, { quota: 5, limit: -1 });
  named('Queue', 'perception').status.allocatedNonPreemptible = { [GPU]: '4' };
  expect(await jobIn(objects, 'capped')).toMatchObject({ reason: 'QUOTA_IN_USE', shortCards: 3 });
});

describe('the pods of a gang', () => {
  const group = (minMember, spec) =>
    object('scheduling.k8s.io/v1alpha2', 'PodGroup', 'ring', {
      namespace: 'default',
      spec: { schedulingPolicy: { gang: { minCount: minMember } }, ...spec },
    });
  const member = (name, options) =>
    cardPod(name, 4, { spec: { schedulingGroup: { podGroupName: 'ring' } }, status: UNSCHEDULABLE, ...options });
  const racks = [cardNode('a', 4, { rack: '1' }), cardNode('b', 4, { rack: '2' })];
  const all = (count, explanation, fits) =>
    Array(count).fill({ explanation, fit: { fits, nodeCount: expect.any(Number) } });

  it('never seem to fit when the gang cannot start whole', async () => {
    expect(await pendingIn([...racks, group(3), ...['x', 'y', 'z'].map((name) => member(name))])).toEqual(
      all(
        3,
        'Its gang cannot start: needs room for 3 pods at once; there is room for 2, which is 4 cards short.',
        false,
      ),
    );
  });

  it('do fit when there is room for the least that it starts with', async () => {
    const pending = await pendingIn([...racks, group(2), ...['x', 'y', 'z'].map((name) => member(name))]);
    expect(pending).toEqual(all(3, expect.stringContaining('seems to fit'), true));
  });

  it('do not while some have yet to be made', async () => {
    expect(await pendingIn([...racks, group(2), member('x')])).toEqual(
      all(1, 'Its gang cannot start: it needs 2 pods, and has only 1.', false),
    );
  });

  it('keep to its own level, and to the domain of those that are placed', async () => {
    const inRack = group(2, { schedulingConstraints: { topology: [{ key: 'rack' }] } });
    const objects = [...racks, inRack, member('x', { on: 'a' }), member('y')];
    expect(await pendingIn(objects)).toEqual(
      all(1, expect.stringContaining('the one that its placed pods are in'), false),
    );
    expect(await jobIn(objects, 'ring')).toMatchObject({ state: 'PARTIAL', reason: 'TOPOLOGY', shortCards: 4 });
  });

  it('do not while their queue holds them back, though the nodes have room', async () => {
    expect(await pendingIn(objectsOfCase('kai-queues'))).toEqual(
      all(2, 'Its job waits: needs 4 cards; queue perception has 2 left; it is first in line.', false),
    );
  });
});

describe('a tenant', () => {
  const tenant = (namespace) => callerWith({ namespaces: [namespace], seesNodes: false });

  it('has what is left and their place, and not the quota or who is ahead', async () => {
    const objects = objectsOfCase('kueue-strict-fifo');
    expect(await jobIn(objects, 'sweep', tenant('forecast'))).toMatchObject({
      explanation: 'Needs 4 cards; queue main has 2 left; 2 jobs and 8 cards are ahead.',
      position: 3,
      cardsAhead: 8,
    });
    const query =
      '{ gpuQueues { items { kind namespace parent { name } quotas { nominal available } waitingJobs { name } } } }';
    expect(
      (await (await startGraph(objects)).request(query, {}, undefined, tenant('forecast'))).data.gpuQueues.items,
    ).toEqual([
      {
        kind: 'LocalQueue',
        namespace: 'forecast',
        parent: null,
        quotas: [{ nominal: null, available: 2 }],
        waitingJobs: [{ name: 'also-urgent' }, { name: 'sweep' }],
      },
    ]);
  });

  it('is not told who preempted them', async () => {
    const message = 'Preempted to accommodate a workload (UID: 1, JobUID: 2); preemptor path: /other';
    const status = { conditions: [condition('QuotaReserved', 'False', { message })] };
    const objects = [workload('a', template(1), { status })];
    expect(await jobIn(objects, 'a')).toMatchObject({ message });
    expect(await jobIn(objects, 'a', tenant('default'))).toMatchObject({ message: null });
  });

  it("has the scheduler's verdict on room, and no figure of the nodes", async () => {
    const objects = objectsOfCase('kueue-topology');
    expect(await jobIn(objects, 'one-rack', tenant('frontier'))).toMatchObject({
      reason: 'TOPOLOGY',
      shortCards: null,
    });
    expect(await jobIn(objects, 'anywhere', tenant('frontier'))).toMatchObject({ reason: 'NO_ROOM', shortCards: null });
  });

  it('sees how their job is spread', async () => {
    const labels = { 'notebook-name': 'lab' };
    const nodes = [
      cardNode('a', 4, { rack: '1' }),
      cardNode('b', 4, { rack: '1' }),
      cardNode('c', 4, { rack: '2' }),
      cardNode('d', 4),
    ];
    const pods = ['a', 'b', 'c', 'd'].map((on) => cardPod(on, 1, { on, labels }));
    const graph = await startGraph([...nodes, ...pods], { settings: { topologyLevels: ['rack'] } });
    const query = '{ gpuJob(name: "lab") { spread { level domains nodesOutside } nodes { totalCount } } }';
    expect((await graph.request(query, {}, undefined, tenant('default'))).data.gpuJob).toEqual({
      spread: [{ level: 'rack', domains: 2, nodesOutside: 1 }],
      nodes: { totalCount: 0 },
    });
  });
});
