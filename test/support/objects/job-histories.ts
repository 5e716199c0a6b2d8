// Random histories of jobs and queues. Few names are used, so that objects often meet, own and replace each other.
import fc from 'fast-check';
import { claim, claimingPod, draCard, slice } from './dra-objects.js';
import { container, gpuNode, gpuPod, node, pod } from './objects.js';

const GPU = 'nvidia.com/gpu';
const KUEUE = 'kueue.x-k8s.io/v1beta2';
const VOLCANO = 'scheduling.volcano.sh/v1beta1';
const one = fc.constantFrom;
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const range = (count) => Array.from({ length: count }, (_, i) => i);

const name = one('a', 'a', 'b', 'c');
const namespace = one('default', 'default', 'default', 'default', 'other');
const time = one('2026-01-01T00:00:00Z', '2026-01-01T00:01:00Z', '2026-01-01T00:02:00Z');
const amount = fc.nat(8).map(String);
/** A CronJob's Job that was due at the first of the times. */
const CRON_RUN = 'a-29453760';

/** `own` has the arbitraries of an object's metadata, and `rest` those of its other parts. */
function anyObject(apiVersion, kind, own, rest = {}) {
  const metadata = fc.record({ name, creationTimestamp: time, generation: one(0, 0, 1), ...own });
  return fc.record({ metadata, ...rest }).map(({ metadata: { generation, ...metadata }, ...parts }) => ({
    apiVersion,
    kind,
    metadata: { ...metadata, uid: [apiVersion, kind, metadata.namespace, metadata.name, generation].join('-') },
    ...parts,
  }));
}

const reference = (apiVersion, kind, name, controller = true) => [
  { apiVersion, kind, name, controller, uid: `${name}-0` },
];
const anyOwner = maybe(
  fc
    .tuple(
      one(
        ['batch/v1', 'Job'],
        ['batch/v1', 'Job'],
        ['batch/v1', 'Job'],
        ['batch/v1', 'CronJob'],
        ['apps/v1', 'StatefulSet'],
        ['apps/v1', 'ReplicaSet'],
        ['jobset.x-k8s.io/v1alpha2', 'JobSet'],
        ['ray.io/v1', 'RayCluster'],
        ['batch.volcano.sh/v1alpha1', 'Job'],
        ['kubeflow.org/v1', 'PyTorchJob'],
        ['v1', 'Pod'],
      ),
      fc.oneof(name, name, name, one(CRON_RUN, 'a-hash', 'link-0', 'link-5')),
      one(true, true, true, false),
    )
    .map(([[apiVersion, kind], name, controller]) => reference(apiVersion, kind, name, controller)),
);

/** None, one or two of these keys, each with some name. */
const someOf = (...keys) => fc.dictionary(one(...keys), name, { maxKeys: 2, noNullPrototype: true });
const QUEUE_LABELS = ['kueue.x-k8s.io/queue-name', 'volcano.sh/queue-name', 'kai.scheduler/queue'];
const labels = someOf('team', 'owner', QUEUE_LABELS[0], ...QUEUE_LABELS);
const frameworkLabels = maybe(
  someOf(
    'jobset.sigs.k8s.io/jobset-name',
    'leaderworkerset.sigs.k8s.io/name',
    'training.kubeflow.org/job-name',
    'serving.kserve.io/inferenceservice',
    'workflows.argoproj.io/workflow',
    'ray.io/cluster',
    'volcano.sh/job-name',
    'skypilot-cluster-name',
    'scheduling.x-k8s.io/pod-group',
  ),
);

const condition = (type, holds, more = {}) =>
  fc.record({ type: one(type), status: one(holds ? 'True' : 'False'), lastTransitionTime: time, ...more });
const asking = (cards) => [container('main', { cpu: '1', ...(cards > 0 && { [GPU]: String(cards) }) })];

const POD_FACTS = {
  name: one('a', 'b', 'c', 'd', 'e'),
  namespace,
  generation: one(0, 0, 1),
  labels,
  frameworkLabels,
  annotations: someOf(
    'kueue.x-k8s.io/workload',
    'kueue.x-k8s.io/pod-group-name',
    'scheduling.k8s.io/group-name',
    'pod-group-name',
  ),
  metadata: fc.record({ ownerReferences: anyOwner, creationTimestamp: time }),
  stage: one('gated', 'waiting', 'running', 'running', 'terminating', 'finished'),
  asks: one(0, 1, 2, 4, 'share', 'claim'),
  status: fc.record({
    conditions: fc.tuple(
      condition('PodScheduled', true),
      fc.oneof(condition('Ready', true), condition('Ready', false)),
    ),
  }),
  host: one('counted', 'counted', 'unknown'),
  memoryMiB: one(1000, 2000),
  corePercent: one(10, 50),
  spec: fc.record({
    priority: maybe(fc.nat(2)),
    priorityClassName: maybe(one('high')),
    schedulingGroup: one(undefined, undefined, { podGroupName: 'a' }),
  }),
};

function podOf({ name, namespace, generation, stage, asks, memoryMiB, corePercent, spec, status, host, ...marks }) {
  const waits = stage === 'gated' || stage === 'waiting';
  const options = {
    namespace,
    uid: `${namespace === 'default' ? '' : namespace}${name}-${generation}`,
    on: waits ? undefined : ({ share: 'shared', claim: 'claimed' }[asks] ?? host),
    phase: waits ? 'Pending' : stage === 'finished' ? 'Succeeded' : 'Running',
    labels: { 'pod-template-hash': 'hash', ...marks.labels, ...marks.frameworkLabels },
    annotations: marks.annotations,
    status: waits ? {} : status,
    metadata: { ...marks.metadata, ...(stage === 'terminating' && { deletionTimestamp: '2026-01-02T00:00:00Z' }) },
    spec: { ...spec, ...(stage === 'gated' && { schedulingGates: [{ name: 'kueue.x-k8s.io/admission' }] }) },
  };
  if (asks === 'claim') return claimingPod(name, 'a', options);
  if (asks === 'share') return gpuPod(name, 'shared', [['x', memoryMiB, corePercent]], options);
  return pod(name, { ...options, containers: asking(asks) });
}

const anyPod = fc.record(POD_FACTS).map(podOf);

/** Two versions of a pod, which differ in one way only. */
export const anyPodChange = fc
  .tuple(
    fc.record(POD_FACTS),
    fc.oneof(...Object.entries(POD_FACTS).map(([fact, value]) => fc.record({ [fact]: value }))),
  )
  .map(([facts, change]) => [podOf(facts), podOf({ ...facts, ...change })]);

const template = fc.record({
  metadata: fc.record({ labels: fc.oneof(one(undefined), frameworkLabels) }),
  spec: fc.oneof(
    { weight: 4, arbitrary: one(0, 1, 2, 4).map((cards) => ({ containers: asking(cards) })) },
    name.map((name) => ({ containers: asking(0), resourceClaims: [{ name: 'gpu', resourceClaimTemplateName: name }] })),
  ),
});

const owned = { namespace, labels, ownerReferences: anyOwner };
const anyController = (apiVersion, kind, spec, status = {}, own = {}) =>
  anyObject(apiVersion, kind, { ...owned, ...own }, { spec: fc.record(spec), status: fc.record(status) });
const replicas = fc.nat(3);

const anyBatchJob = anyController(
  'batch/v1',
  'Job',
  { parallelism: replicas, suspend: fc.boolean(), template },
  { active: replicas, conditions: fc.oneof(one([]), one([]), fc.tuple(condition('Complete', true))) },
  { name: fc.oneof(name, name, one(CRON_RUN)) },
);

const anyOtherController = fc.oneof(
  anyController('apps/v1', 'Deployment', { replicas, template }, { replicas }),
  anyController('apps/v1', 'StatefulSet', { replicas, template }, { replicas }),
  anyController('jobset.x-k8s.io/v1alpha2', 'JobSet', {
    replicatedJobs: template.map((template) => [{ template: { spec: { template } } }]),
  }),
  anyController('ray.io/v1', 'RayCluster', {
    suspend: fc.boolean(),
    workerGroupSpecs: fc.tuple(fc.record({ replicas, template })),
  }),
  anyController(
    'batch.volcano.sh/v1alpha1',
    'Job',
    { queue: name, tasks: fc.tuple(fc.record({ replicas, template })) },
    { running: replicas, state: fc.record({ phase: one('Pending', 'Running', 'Aborted', 'Completed') }) },
  ),
);

const reserved = condition('QuotaReserved', true);
const refused = condition('QuotaReserved', false, { message: one('insufficient unused quota', 'maximum capacity') });
const evicted = condition('Evicted', true, { reason: one('Preempted', 'PodsReadyTimeout') });
const anyWorkload = anyController(
  KUEUE,
  'Workload',
  {
    active: one(true, true, true, true, false),
    queueName: one('a', 'a', 'a', 'b'),
    priority: fc.nat(2),
    podSets: fc.tuple(fc.record({ name: one('main'), count: one(1, 2), template })),
  },
  {
    conditions: fc.oneof(
      one([]),
      fc.tuple(refused),
      fc.tuple(refused),
      fc.tuple(refused, evicted),
      fc.tuple(reserved),
      fc.tuple(reserved, evicted),
      fc.tuple(reserved, condition('Admitted', true)),
      fc.tuple(condition('Finished', true)),
    ),
  },
  { name: one('a', 'b', 'c', 'd', 'e') },
);

const cards = fc.record({ [GPU]: amount });
const anyPodGroup = fc.oneof(
  anyController(
    VOLCANO,
    'PodGroup',
    { queue: name, minMember: replicas, minResources: maybe(cards) },
    { phase: one('Pending', 'Inqueue', 'Running', 'Completed') },
  ),
  anyController(
    'scheduling.run.ai/v2alpha2',
    'PodGroup',
    { queue: name, minMember: replicas },
    { schedulingConditions: maybe(fc.tuple(condition('Unschedulable', true, { reason: one('OverLimit', 'NoRoom') }))) },
  ),
  anyController('scheduling.x-k8s.io/v1alpha1', 'PodGroup', { minMember: replicas }),
  anyController('scheduling.k8s.io/v1beta1', 'PodGroup', {
    schedulingPolicy: fc.record({ gang: fc.record({ minCount: replicas }) }),
  }),
);

const flavorsOf = (amounts) =>
  fc.tuple(fc.record({ name: one('h100'), resources: fc.tuple(fc.record({ name: one(GPU), ...amounts })) }));
const resourceGroups = fc.tuple(
  fc.record({
    flavors: flavorsOf({ nominalQuota: amount, borrowingLimit: maybe(amount), lendingLimit: maybe(amount) }),
  }),
);
const usage = fc.record({ flavorsReservation: flavorsOf({ total: amount }) });
const stopPolicy = one('None', 'None', 'None', 'Hold');

const anyKueueQueue = fc.oneof(
  anyObject(KUEUE, 'Cohort', {}, { spec: fc.record({ parentName: maybe(name), resourceGroups }) }),
  anyObject(
    KUEUE,
    'ClusterQueue',
    {},
    {
      spec: fc.record({
        cohortName: maybe(name),
        namespaceSelector: one({}, { matchLabels: { team: 'a' } }),
        stopPolicy,
        resourceGroups,
      }),
      status: usage,
    },
  ),
  anyObject(KUEUE, 'LocalQueue', { namespace }, { spec: fc.record({ clusterQueue: name, stopPolicy }), status: usage }),
);

const allocated = fc.record({ allocated: cards });
const kaiAmount = one(-1, 0, 2.5, 8);
const anyOtherQueue = fc.oneof(
  anyObject(
    VOLCANO,
    'Queue',
    { name: fc.oneof(name, one('root')) },
    {
      spec: fc.record({ parent: maybe(name), deserved: maybe(cards), capability: maybe(cards) }),
      status: allocated,
    },
  ),
  anyObject(
    'scheduling.run.ai/v2',
    'Queue',
    {},
    {
      spec: fc.record({
        parentQueue: maybe(name),
        resources: fc.record({ gpu: fc.record({ quota: kaiAmount, limit: kaiAmount }) }),
      }),
      status: allocated,
    },
  ),
);

const quotaKey = one(
  `requests.${GPU}`,
  `requests.${GPU}`,
  `limits.${GPU}mem`,
  `limits.${GPU}cores`,
  'gpu.nvidia.com.deviceclass.resource.k8s.io/devices',
  'cpu',
);
const quotaAmounts = (minKeys) => fc.dictionary(quotaKey, amount, { minKeys, maxKeys: 3, noNullPrototype: true });
const anyQuota = anyObject(
  'v1',
  'ResourceQuota',
  { namespace },
  {
    spec: fc.record({ hard: quotaAmounts(1), scopes: one(undefined, undefined, ['PriorityClass']) }),
    status: fc.record({ used: quotaAmounts(0) }),
  },
);

const anySurrounding = fc.oneof(
  anyObject('v1', 'Namespace', { name: namespace, labels }),
  anyObject(
    'resource.k8s.io/v1',
    'ResourceClaimTemplate',
    { namespace },
    {
      spec: one(1, 2).map((count) => ({
        spec: { devices: { requests: [{ name: 'gpu', exactly: { deviceClassName: 'gpu.nvidia.com', count } }] } },
      })),
    },
  ),
  fc.tuple(name, one([], ['x'], ['x', 'y'])).map(([name, devices]) => claim(name, 'claimed', devices)),
  one(
    node('counted', { resources: { [GPU]: '8' } }),
    gpuNode('shared', ['x']),
    gpuNode('shared', [{ id: 'x', devmem: 20_000, type: 'NVIDIA L4' }]),
    node('claimed'),
    slice('claimed', [draCard('x', 'x'), draCard('y', 'y')]),
  ),
);

/** So many pods of one Job that it keeps running sums. */
const anyCrowd = fc.tuple(name, fc.integer({ min: 1, max: 12 }), anyPod).map(([job, size, model]) =>
  range(size).map((i) => ({
    ...model,
    metadata: {
      ...model.metadata,
      name: `many-${i}`,
      namespace: 'default',
      uid: `many-${i}`,
      labels: { team: `team-${i % 3}` },
      ownerReferences: reference('batch/v1', 'Job', job),
    },
  })),
);

/** Some of a chain of objects that each name the next, which as a whole is too long. */
const anyChain = (length, linkOf) =>
  fc
    .oneof(
      one(range(length)),
      fc.nat(length - 1).map((i) => [i]),
    )
    .map((links) =>
      links.map((i) =>
        linkOf({ name: `link-${i}`, uid: `link-${length}-${i}` }, i === length - 1 ? 'a' : `link-${i + 1}`),
      ),
    );
const anyOwnerChain = anyChain(10, (metadata, next) => ({
  apiVersion: 'batch/v1',
  kind: 'Job',
  metadata: { ...metadata, namespace: 'default', ownerReferences: reference('batch/v1', 'Job', next) },
  spec: { template: { spec: { containers: asking(1) } } },
}));
const anyCohortChain = anyChain(33, (metadata, parentName) => ({
  apiVersion: KUEUE,
  kind: 'Cohort',
  metadata,
  spec: { parentName },
}));

const weighted = (...choices) => fc.oneof(...choices.map(([weight, arbitrary]) => ({ weight, arbitrary })));
const anySingle = weighted(
  [8, anyPod],
  [4, anyBatchJob],
  [3, anyOtherController],
  [6, anyWorkload],
  [4, anyPodGroup],
  [6, anyKueueQueue],
  [3, anyOtherQueue],
  [2, anyQuota],
  [4, anySurrounding],
);

/** One write, or the same for several objects. Each is a step for `Truth`. */
export const anyJobSteps = fc
  .tuple(
    one('put', 'put', 'put', 'remove'),
    weighted(
      [40, anySingle.map((object) => [object])],
      [8, anyPodChange],
      [3, anyCrowd],
      [2, anyOwnerChain],
      [1, anyCohortChain],
    ),
  )
  .map(([type, objects]) => objects.map((object) => ({ type, object })));

/** An object of every kind that the histories have, for a server that serves only the kinds that it has held. */
export function oneOfEachKind() {
  const objects = fc.sample(anySingle, { numRuns: 500, seed: 1 });
  return [...new Map(objects.map((object) => [`${object.apiVersion} ${object.kind}`, object])).values()];
}
