import { describe, expect, it } from 'vitest';
import { startGraph } from '../../support/graph.js';
import { batchJob, cardNode, cardPod, object, ownedBy, template } from '../../support/objects/queue-objects.js';

const PODS = '{ pods(filter: { gpuOnly: false }) { items { name role rank job { apiGroup kind name } } } }';
const JOBS = '{ gpuJobs(orderBy: NAME) { items { kind name owner team cards } } }';
const kubeflow = (marks) =>
  Object.fromEntries(Object.entries(marks).map(([k, v]) => [`training.kubeflow.org/${k}`, v]));
const replicaSet = ownedBy('apps/v1', 'ReplicaSet', 'x-abc');

describe("a pod's job, role and rank", () => {
  it.each([
    [
      { labels: { 'serving.kserve.io/inferenceservice': 'chat', component: 'predictor' }, metadata: replicaSet },
      ['serving.kserve.io', 'InferenceService', 'chat', 'predictor', null],
    ],
    [
      {
        labels: {
          'app.kubernetes.io/part-of': 'llminferenceservice',
          'app.kubernetes.io/name': 'llama',
          'llm-d.ai/role': 'decode',
          'leaderworkerset.sigs.k8s.io/name': 'llama-mn',
          'leaderworkerset.sigs.k8s.io/worker-index': '2',
        },
      },
      ['serving.kserve.io', 'LLMInferenceService', 'llama', 'decode', 2],
    ],
    [
      { labels: { 'notebook-name': 'lab' }, metadata: ownedBy('apps/v1', 'StatefulSet', 'lab') },
      ['kubeflow.org', 'Notebook', 'lab', null, 3],
    ],
    [
      {
        labels: { 'workflows.argoproj.io/workflow': 'etl' },
        annotations: { 'workflows.argoproj.io/node-name': 'etl.fit' },
      },
      ['argoproj.io', 'Workflow', 'etl', 'etl.fit', null],
    ],
    [
      {
        labels: kubeflow({ 'job-name': 'tf', 'replica-type': 'ps', 'replica-index': '1' }),
        metadata: ownedBy('kubeflow.org/v1', 'TFJob', 'tf'),
      },
      ['kubeflow.org', 'TFJob', 'tf', 'ps', 1],
    ],
    [
      {
        labels: kubeflow({ 'job-name': 'mpi', 'job-role': 'launcher' }),
        metadata: ownedBy('batch/v1', 'Job', 'mpi-launcher'),
      },
      ['kubeflow.org', 'MPIJob', 'mpi', 'launcher', null],
    ],
    [
      { labels: { 'sparkoperator.k8s.io/app-name': 'pi', 'spark-role': 'executor', 'spark-exec-id': '7' } },
      ['sparkoperator.k8s.io', 'SparkApplication', 'pi', 'executor', 7],
    ],
    [
      { labels: { 'spark-app-selector': 'spark-0123456789abcdef', 'spark-app-name': 'pi', 'spark-role': 'driver' } },
      ['spark.apache.org', 'SparkApplication', 'pi-89abcdef', 'driver', null],
    ],
    [{ annotations: { 'kubevirt.io/domain': 'vm' } }, ['kubevirt.io', 'VirtualMachineInstance', 'vm', null, null]],
    [
      {
        labels: {
          'app.kubernetes.io/name': 'slurmd',
          'app.kubernetes.io/instance': 'gpus',
          'nodeset.slinky.slurm.net/pod-index': '4',
        },
      },
      ['slinky.slurm.net', 'NodeSet', 'gpus', null, 4],
    ],
    [
      {
        labels: { 'skypilot-cluster-name': 'c', 'ray-node-type': 'head' },
        annotations: { 'skypilot-managed-job-name': 'tune', 'skypilot-managed-job-id': '12' },
      },
      ['skypilot.co', 'SkyPilotJob', 'tune-12', 'head', null],
    ],
    [{ labels: { 'skypilot-cluster': 'old' } }, ['skypilot.co', 'SkyPilotCluster', 'old', null, null]],
    [{ metadata: ownedBy('example.com/v1', 'Job', 'own') }, ['example.com', 'Job', 'own', null, null]],
    [
      { labels: { 'app.kubernetes.io/name': 'other', 'app.kubernetes.io/instance': 'x' } },
      ['', 'Pod', 'p-3', null, null],
    ],
    [{ labels: { 'scheduling.x-k8s.io/pod-group': 'ring' } }, ['scheduling.x-k8s.io', 'PodGroup', 'ring', null, null]],
    [{ spec: { schedulingGroup: { podGroupName: 'ring' } } }, ['scheduling.k8s.io', 'PodGroup', 'ring', null, null]],
    [{ spec: { workloadRef: { name: 'ring', podGroup: 'a' } } }, ['scheduling.k8s.io', 'Workload', 'ring', null, null]],
    [{ annotations: { 'scheduling.k8s.io/group-name': 'podgroup-uid-default-p-3' } }, ['', 'Pod', 'p-3', null, null]],
  ])('of %j', async (options, [apiGroup, kind, name, role, rank]) => {
    const graph = await startGraph([cardNode('n', 8), cardPod('p-3', 1, { on: 'n', ...options })]);
    expect((await graph.query(PODS)).pods.items).toEqual([{ name: 'p-3', role, rank, job: { apiGroup, kind, name } }]);
  });

  it("counts on through a JobSet's Jobs, and goes up to its TrainJob", async () => {
    const labels = { 'jobset.sigs.k8s.io/jobset-name': 'llm', 'jobset.sigs.k8s.io/job-index': '1' };
    const graph = await startGraph([
      object('jobset.x-k8s.io/v1alpha2', 'JobSet', 'llm', {
        namespace: 'default',
        metadata: ownedBy('trainer.kubeflow.org/v1alpha1', 'TrainJob', 'llm'),
        spec: { replicatedJobs: [{ template: { spec: { template: template(1) } } }] },
      }),
      batchJob('llm-1', template(1, {}, { labels }), { spec: { completions: 4 } }),
      cardPod('p', 1, {
        labels,
        annotations: { 'batch.kubernetes.io/job-completion-index': '2' },
        metadata: ownedBy('batch/v1', 'Job', 'llm-1'),
      }),
    ]);
    expect((await graph.query(PODS)).pods.items).toMatchObject([{ rank: 6, job: { kind: 'TrainJob', name: 'llm' } }]);
  });

  it.each([
    ['2026-12-25T16:35:05Z', 'CronJob'],
    ['2026-12-25T16:34:59Z', 'Job'],
    ['2026-12-27T16:35:05Z', 'Job'],
  ])('is guessed from the name of a Job that is not known: made at %s, it is a %s', async (creationTimestamp, kind) => {
    const metadata = { creationTimestamp, ...ownedBy('batch/v1', 'Job', 'nightly-29970275') };
    const graph = await startGraph([batchJob('other', template(1)), cardPod('p', 1, { metadata })]);
    expect((await graph.query(PODS)).pods.items[0].job.kind).toBe(kind);
    await graph.put(batchJob('nightly-29970275', template(1)));
    expect((await graph.query(PODS)).pods.items[0].job.kind).toBe('Job');
  });

  it('keeps its id when an owner that only its Workload names admits it', async () => {
    const workload = object('kueue.x-k8s.io/v1beta2', 'Workload', 'w', {
      namespace: 'default',
      metadata: ownedBy('workload.codeflare.dev/v1beta2', 'AppWrapper', 'wrapped'),
      spec: { podSets: [{ count: 1, template: template(2) }] },
    });
    const graph = await startGraph([cardNode('n', 8), workload]);
    const read = async () => (await graph.query('{ gpuJobs { items { id state } } }')).gpuJobs.items;
    const [{ id }] = await read();
    await graph.put(
      { ...workload, status: { conditions: [{ type: 'Admitted', status: 'True' }] } },
      cardPod('p', 2, {
        on: 'n',
        annotations: { 'kueue.x-k8s.io/workload': 'w' },
        metadata: ownedBy('kubeflow.org/v1', 'PyTorchJob', 'inner'),
      }),
    );
    expect(await read()).toEqual([{ id, state: 'RUNNING' }]);
  });

  it('are among the fields that an event says have changed', async () => {
    const labelled = (more) => cardPod('p', 1, { labels: { 'volcano.sh/job-name': 'a', ...more } });
    const graph = await startGraph([labelled()]);
    const { events } = await graph.subscribe('subscription { podChanged { changedFields } }');
    for (const more of [{ other: 'x' }, { 'volcano.sh/task-spec': 'ps' }, { 'volcano.sh/task-index': '1' }])
      await graph.put(labelled(more));
    await expect
      .poll(() => events.map((it) => it.changedFields))
      .toEqual([['labels'], ['labels', 'role'], ['labels', 'role', 'rank']]);
  });

  it('never leaves its namespace', async () => {
    const labels = { 'notebook-name': 'lab' };
    const graph = await startGraph(['a', 'b'].map((namespace) => cardPod('p', 1, { namespace, labels })));
    const { gpuJobs } = await graph.query('{ gpuJobs { items { namespace waitingCards } } }');
    expect(gpuJobs.items).toEqual(['a', 'b'].map((namespace) => ({ namespace, waitingCards: 1 })));
    expect((await graph.request('{ gpuJob(name: "lab") { id } }')).errors[0].extensions.code).toBe('AMBIGUOUS');
  });
});

describe('owners and teams', () => {
  const objects = [
    cardNode('n', 8),
    object('v1', 'Namespace', 'default', { metadata: { labels: { team: 'space', 'example.com/unit': 'u1' } } }),
    batchJob('a', template(1), { metadata: { annotations: { owner: 'first@example.com' } } }),
    cardPod('a-0', 1, {
      on: 'n',
      labels: { owner: 'second', team: 'vision' },
      metadata: ownedBy('batch/v1', 'Job', 'a'),
    }),
    cardPod('b', 2, { on: 'n', annotations: { 'example.com/by': 'third' } }),
  ];

  it('come from the controller, then the pods, then the namespace', async () => {
    expect((await (await startGraph(objects)).query(JOBS)).gpuJobs.items).toEqual([
      { kind: 'Job', name: 'a', owner: 'first@example.com', team: 'vision', cards: 1 },
      { kind: 'Pod', name: 'b', owner: null, team: 'space', cards: 2 },
    ]);
  });

  it.each([{ teamKeys: ['example.com/unit'] }, { teamLabel: 'example.com/unit' }])('follow %j', async (teams) => {
    const graph = await startGraph(objects, { settings: { ownerKeys: ['example.com/by'], ...teams } });
    expect((await graph.query(JOBS)).gpuJobs.items).toMatchObject([
      { owner: null, team: 'u1' },
      { owner: 'third', team: 'u1' },
    ]);
  });
});

it('a malformed or cyclic owner is a problem on that object, and hurts no other', async () => {
  const graph = await startGraph([
    cardNode('n', 8),
    batchJob('hen', template(1), { metadata: ownedBy('batch/v1', 'Job', 'egg') }),
    batchJob('egg', template(1), { metadata: ownedBy('batch/v1', 'Job', 'hen') }),
    batchJob('nameless', template(1), { metadata: { ownerReferences: [{ kind: 'CronJob', controller: true }] } }),
    batchJob('shapeless', template(1), { metadata: { ownerReferences: 'none' } }),
    cardPod('self', 1, { on: 'n', metadata: ownedBy('v1', 'Pod', 'self') }),
    cardPod('stray', 1, { on: 'n', metadata: { ownerReferences: [{ kind: 'Job', controller: true }] } }),
    cardPod('well', 2, { on: 'n' }),
  ]);
  const { clusters } = await graph.query('{ clusters { problems { kind name } } }');
  expect(clusters[0].problems.map(({ kind, name }) => `${kind} ${name}`).sort()).toEqual([
    ...['egg', 'hen', 'nameless', 'shapeless'].map((name) => `Job ${name}`),
    'Pod self',
    'Pod stray',
  ]);
  const names = (await graph.query(JOBS)).gpuJobs.items.map(({ name, cards }) => `${name} ${cards}`);
  expect(names).toEqual(['egg 0', 'hen 0', 'nameless 0', 'self 1', 'stray 1', 'well 2']);
  expect(graph.internalErrors).toEqual([]);
});
