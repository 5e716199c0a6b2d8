import { describe, expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { objectsOfCase } from '../../support/objects/job-cases.js';
import {
  batchJob,
  cardNode,
  cardPod,
  clusterQueue,
  condition,
  GPU,
  localQueue,
  object,
  ownedBy,
  resourceQuota,
  template,
  UNSCHEDULABLE,
  workload,
} from '../../support/objects/queue-objects.js';
import { jobIn, pendingIn } from '../../support/waits.js';

const QUOTA = `requests.${GPU}`;
const ofJob = (name) => ownedBy('batch/v1', 'Job', name);
const queueOf = (cards, used, spec) => [
  clusterQueue('q', { [GPU]: cards }, { used: { [GPU]: used }, spec }),
  localQueue('q'),
];
const quotaOf = (cards, used) => resourceQuota('q', { [QUOTA]: cards }, { used: { [QUOTA]: used } });
const ADMITTED = [condition('QuotaReserved'), condition('Admitted')];
const fitting = (fits, explanation) => ({ explanation, fit: expect.objectContaining({ fits }) });

describe('what is short', () => {
  it('is nothing for a job that exactly fits', async () => {
    expect(await jobIn([...queueOf(8, 4), workload('a', template(4))], 'a')).toMatchObject({
      reason: 'UNKNOWN',
      shortCards: null,
    });
  });

  const volcano = [
    object('scheduling.volcano.sh/v1beta1', 'Queue', 'q', {
      spec: { capability: { [GPU]: 8 } },
      status: { allocated: { [GPU]: 10 } },
    }),
    object('scheduling.volcano.sh/v1beta1', 'PodGroup', 'a', {
      namespace: 'default',
      spec: { queue: 'q', minResources: { [GPU]: 4 } },
    }),
  ];
  it.each([
    ['a ClusterQueue', [...queueOf(8, 10), workload('a', template(4))]],
    ['a cohort', [...queueOf(8, 10, { cohortName: 'all' }), workload('a', template(4))]],
    ["Volcano's queue", volcano],
    ['a ResourceQuota', [quotaOf(8, 10), batchJob('a', template(4))]],
  ])('includes what %s is over its quota by', async (_, objects) => {
    expect(await jobIn(objects, 'a')).toMatchObject({
      reason: 'QUOTA_IN_USE',
      shortCards: 6,
      explanation: expect.stringMatching(/has 0 left.*; 2 must be given back first/),
    });
  });

  it("is for all of a job's Workloads, and the reason for its next", async () => {
    const more = ['b', 'c'].map((name) => workload(name, template(2), { metadata: ofJob('a') }));
    expect(await jobIn([...queueOf(5, 4), workload('a', template(2)), ...more], 'a')).toMatchObject({
      reason: 'QUOTA_IN_USE',
      shortCards: 5,
      explanation: 'Needs at least 2 cards; queue q has 1 left of 5; it is first in line.',
    });
  });

  it('counts the pods that a partly refused Job has', async () => {
    const job = batchJob('a', template(2), { spec: { parallelism: 4 }, status: { active: 3 } });
    const pods = ['x', 'y', 'z'].map((name) => cardPod(name, 2, { on: 'n', metadata: ofJob('a') }));
    expect(await jobIn([cardNode('n', 8), quotaOf(6, 6), job, ...pods], 'a')).toMatchObject({
      state: 'PARTIAL',
      reason: 'QUOTA_TOO_SMALL',
      shortCards: 2,
      explanation: 'Needs 2 cards beside the 6 that it has; quota q can never have more than 6, and has 0 left.',
    });
  });
});

describe('a job that Kueue may admit in part', () => {
  const podSets = [{ name: 'main', count: 16, minCount: 4, template: template(1) }];

  it('is not too large for a queue that could take the least of it', async () => {
    expect(await jobIn([...queueOf(8, 6), workload('a', null, { spec: { podSets } })], 'a')).toMatchObject({
      reason: 'QUOTA_IN_USE',
      shortCards: 14,
      explanation: 'Needs at least 4 cards; queue q has 2 left of 8; it is first in line.',
    });
  });

  it('waits only for the part that was admitted', async () => {
    const status = {
      conditions: [condition('QuotaReserved')],
      admission: { podSetAssignments: [{ name: 'main', count: 6 }] },
    };
    expect(await jobIn([...queueOf(8, 6), workload('a', null, { spec: { podSets }, status })], 'a')).toMatchObject({
      waitingCards: 6,
      explanation: 'Has quota for 6 cards, and waits for admission.',
    });
  });
});

describe('a waiting pod', () => {
  const last = cardPod('last', 1, { metadata: ofJob('a'), status: UNSCHEDULABLE });

  it('does not wait for fellows that no scheduler waits for', async () => {
    const admitted = workload('a', template(1), { count: 3, status: { conditions: ADMITTED } });
    expect(await pendingIn([cardNode('n', 8), admitted, last])).toEqual([
      fitting(true, expect.stringContaining('seems to fit')),
    ]);
  });

  it('does not wait for those of its gang that have succeeded', async () => {
    const group = object('scheduling.volcano.sh/v1beta1', 'PodGroup', 'g', {
      namespace: 'default',
      spec: { minMember: 2 },
      status: { phase: 'Running' },
    });
    const annotations = { 'scheduling.k8s.io/group-name': 'g' };
    const pods = [cardPod('x', 1, { annotations, on: 'n', phase: 'Succeeded' }), cardPod('y', 1, { annotations })];
    expect(await pendingIn([cardNode('n', 8), group, ...pods])).toEqual([fitting(true, expect.any(String))]);
  });

  it('does not seem to fit while its job is being evicted', async () => {
    const conditions = [...ADMITTED, condition('Evicted', 'True', { reason: 'Preempted' })];
    expect(await pendingIn([cardNode('n', 8), workload('a', template(1), { status: { conditions } }), last])).toEqual([
      fitting(false, expect.stringContaining('it was evicted (Preempted)')),
    ]);
  });

  it("does not seem to fit past its queue's ceiling, whatever the scheduler last said", async () => {
    const objects = objectsOfCase('kai-queues');
    objects.find(({ kind, metadata }) => kind === 'PodGroup' && metadata.name.includes('capped')).status = {};
    expect(await jobIn(objects, 'capped')).toMatchObject({ reason: 'QUOTA_IN_USE', shortCards: 2 });
    const held = fitting(false, 'Its job waits: needs 4 cards; queue perception has 2 left.');
    expect(await pendingIn(objects)).toEqual([held, held]);
  });
});

describe('a job whose pods do not exist is not finished', () => {
  const ray = object('ray.io/v1', 'RayCluster', 'a', {
    namespace: 'default',
    spec: {
      headGroupSpec: { template: template({ cpu: 1 }) },
      workerGroupSpecs: [
        { replicas: 5, maxReplicas: 3, template: template(2) },
        { replicas: 1, suspend: true, template: template(8) },
      ],
    },
  });

  it('when it is a RayCluster that a quota refuses, wholly or in part', async () => {
    expect(await jobIn([quotaOf(8, 8), ray], 'a')).toMatchObject({ state: 'QUEUED', waitingCards: 6, shortCards: 6 });
    const worker = cardPod('w', 2, { on: 'n', labels: { 'ray.io/cluster': 'a' } });
    expect(await jobIn([cardNode('n', 8), quotaOf(8, 8), ray, worker], 'a')).toMatchObject({
      state: 'PARTIAL',
      waitingCards: 4,
      reason: 'QUOTA_IN_USE',
      shortCards: 4,
    });
  });

  it('when its status is ahead of the pods that we have heard of', async () => {
    expect(await jobIn([batchJob('a', template(2), { status: { active: 1 } })], 'a')).toMatchObject({
      state: 'PENDING',
      waitingCards: 2,
    });
  });
});

describe('an absurd request', () => {
  const most = 2 ** 31 - 1;
  const group = (amount) =>
    object('scheduling.volcano.sh/v1beta1', 'PodGroup', 'huge', {
      namespace: 'default',
      spec: { minResources: { [GPU]: amount } },
    });

  it.each([
    ['a Job', batchJob('huge', template(1e15), { spec: { parallelism: most } })],
    ['a Workload', workload('huge', template(1e15), { count: most })],
    ['a PodGroup', group('1e18')],
    ['a PodGroup past any quantity', group('1e300')],
  ])('in %s is a problem, and leaves no trace in totals', async (_, huge) => {
    const graph = await startGraph([...queueOf(8, 8), workload('a', template(3)), huge]);
    await graph.delete(huge);
    const TOTALS = '{ gpuDemand { waitingCards } gpuQueues { items { waitingCards } } }';
    const before = await graph.query(TOTALS);
    await graph.put(huge);
    const { gpuJobs, clusters } = await graph.query(
      '{ gpuJobs { items { waitingCards waiting { explanation shortCards } } } clusters { problems { message } } }',
    );
    expect(Math.max(...gpuJobs.items.map((job) => job.waitingCards))).toBeLessThanOrEqual(1_000_000);
    expect(clusters[0].problems).toEqual([{ message: expect.stringMatching(/1000000 cards|out of range/) }]);
    await graph.query(TOTALS);
    await graph.delete(huge);
    expect(await graph.query(TOTALS)).toEqual(before);
  });
});

it("a queue's message keeps the capital of a kind", async () => {
  const [queue, local] = queueOf(8, 0);
  local.status = { conditions: [condition('Active', 'False', { message: 'LocalQueue is stopped' })] };
  expect(await jobIn([queue, local, workload('a', template(1))], 'a')).toMatchObject({
    explanation: 'Needs 1 card; queue main is not active: LocalQueue is stopped.',
  });
});

it('the jobs of a stopped LocalQueue are ahead of nobody', async () => {
  const held = localQueue('q', 'other');
  const first = workload('first', template(4), { namespace: 'other', spec: { priority: 10 } });
  const objects = [...queueOf(8, 8), held, first, workload('a', template(1))];
  expect(await jobIn(objects, 'a')).toMatchObject({ position: 2, cardsAhead: 4 });
  held.spec.stopPolicy = 'Hold';
  expect(await jobIn(objects, 'a')).toMatchObject({ position: 1, cardsAhead: 0 });
});

it("a pod group of Kueue's that lacks pods is told so", async () => {
  const member = cardPod('x', 1, {
    labels: { 'kueue.x-k8s.io/queue-name': 'main', 'kueue.x-k8s.io/pod-group-name': 'ring' },
    annotations: { 'kueue.x-k8s.io/pod-group-total-count': '3' },
    spec: { schedulingGates: [{ name: 'kueue.x-k8s.io/admission' }] },
  });
  expect(await jobIn([...queueOf(8, 0), member], 'ring')).toMatchObject({
    state: 'QUEUED',
    explanation: 'Its gang cannot start: it needs 3 pods, and has only 1; it is first in line.',
  });
});
