// A busy fleet whose cards are held by batch Jobs under Kueue, with more Jobs in line.
import { CREATED, times, uuid } from './fleet.js';

const GPU = 'nvidia.com/gpu';
const KUEUE = 'kueue.x-k8s.io/v1beta2';
const NAMESPACES = 200;
const QUEUED_SHARE = 0.25;
/** Jobs' templates differ in so many ways that matter to where they fit, for each number of cards. */
const TEMPLATES = 400;
/** This share of the ClusterQueues is in one cohort. The others are in small ones, each below one of a few roots. */
const [LARGE_COHORT_SHARE, SMALL_COHORT, ROOTS] = [0.4, 10, 3];
const FLAVORS = ['h100', 'a100', 'l40s'];

const timeOf = (number) => new Date(Date.parse(CREATED) + number * 1000).toISOString().replace('.000', '');
const condition = (type, holds, number, more) => ({
  type,
  status: holds ? 'True' : 'False',
  reason: type,
  lastTransitionTime: timeOf(number),
  ...more,
});
const objectOf = (apiVersion, kind, metadata, rest) => ({
  apiVersion,
  kind,
  metadata: { resourceVersion: '1', creationTimestamp: CREATED, ...metadata },
  ...rest,
});
const cardsOf = (pod) => Number(pod.spec.containers[0].resources.limits[GPU]);

/** Deals the pods with cards out to `count` jobs, like pods together. The first jobs have the given `sizes`. */
function deal(fleet, count, sizes) {
  const holders = times(fleet.placed, (i) => i).filter(fleet.holdsCard);
  const byCards = holders.map((index) => [cardsOf(fleet.podAt(index)), index]).sort(([a], [b]) => a - b);
  let dealt = 0;
  return times(Math.min(count, holders.length), (job) => {
    const size = sizes[job] ?? Math.max(1, Math.round((holders.length - dealt) / (count - job)));
    const hand = byCards.slice(dealt, (dealt += size));
    return { cards: hand[0][0], indexes: hand.map(([, index]) => index) };
  });
}

/** Without `jobs`, it is the fleet as it was. `others` has the further kinds, by plural. */
export function withJobs(fleet, { jobs = 0, queues = 500, sizes = [] }) {
  if (jobs === 0) return fleet;
  const running = deal(fleet, Math.round(jobs * (1 - QUEUED_SHARE)), sizes);
  const jobOfPod = new Map(running.flatMap(({ indexes }, job) => indexes.map((index) => [index, job])));
  const used = times(queues, () => 0);
  for (const [job, { cards, indexes }] of running.entries()) used[job % queues] += cards * indexes.length;
  const namespaceOf = (queue) => `team-${queue % NAMESPACES}`;

  function factsOf(job) {
    const { cards = 1 << (job % 4), indexes } = running[job] ?? {};
    const [name, uid, queue] = [`train-${uuid(8, job).slice(0, 8)}-run`, uuid(8, job), job % queues];
    const variant = (job * 7919) % TEMPLATES;
    return {
      name,
      uid,
      queue,
      cards,
      isQueued: !indexes,
      count: indexes?.length ?? 1 + (job % 3),
      namespace: namespaceOf(queue),
      workload: `job-${name}-${uid.slice(0, 5)}`,
      owners: [{ apiVersion: 'batch/v1', kind: 'Job', name, uid, controller: true }],
      requests: {
        cpu: String(2 + (variant % 20)),
        memory: `${8 + 4 * Math.floor(variant / 20)}Gi`,
        [GPU]: String(cards),
      },
    };
  }

  function marksOf(job, { name, uid, queue, workload, isQueued }) {
    const labels = {
      'batch.kubernetes.io/controller-uid': uid,
      'batch.kubernetes.io/job-name': name,
      'controller-uid': uid,
      'job-name': name,
      owner: `user-${job % 900}`,
    };
    if (isQueued) return { labels };
    const admitted = {
      'kueue.x-k8s.io/cluster-queue-name': `queue-${queue}`,
      'kueue.x-k8s.io/local-queue-name': `local-${queue}`,
      'kueue.x-k8s.io/podset': 'main',
    };
    return { labels: { ...labels, ...admitted }, annotations: { 'kueue.x-k8s.io/workload': workload } };
  }

  const templateOf = (job, facts) => ({
    metadata: marksOf(job, facts),
    spec: {
      restartPolicy: 'Never',
      tolerations: [{ key: GPU, operator: 'Exists', effect: 'NoSchedule' }],
      containers: [
        {
          name: 'main',
          image: `example.invalid/team/train:${facts.uid.slice(0, 8)}`,
          args: ['train.py', `--run=${facts.name}`],
          env: times(10, (i) => ({ name: `SETTING_${i}`, value: `value-${i}-of-${facts.uid}` })),
          resources: { limits: facts.requests, requests: facts.requests },
        },
      ],
    },
  });

  function podAt(index) {
    const [pod, job] = [fleet.podAt(index), jobOfPod.get(index)];
    if (job === undefined) return pod;
    const facts = factsOf(job);
    const { labels, annotations } = marksOf(job, facts);
    Object.assign(pod.metadata, {
      name: `${facts.name}-${index.toString(36)}`,
      namespace: facts.namespace,
      labels,
      annotations: { ...pod.metadata.annotations, ...annotations },
      ownerReferences: facts.owners,
    });
    return pod;
  }

  function jobAt(job) {
    const facts = factsOf(job);
    const { name, uid, namespace, queue, count, isQueued } = facts;
    const labels = { 'kueue.x-k8s.io/queue-name': `local-${queue}`, owner: `user-${job % 900}` };
    return objectOf(
      'batch/v1',
      'Job',
      { name, uid, namespace, labels, creationTimestamp: timeOf(job) },
      {
        spec: { parallelism: count, completions: count, suspend: isQueued, template: templateOf(job, facts) },
        status: {
          conditions: [condition('Suspended', isQueued, job)],
          ...(!isQueued && { active: count, ready: count, startTime: timeOf(job) }),
        },
      },
    );
  }

  function workloadAt(job) {
    const facts = factsOf(job);
    const { workload: name, namespace, queue, count, cards, requests, owners, isQueued } = facts;
    const resources = {
      cpu: String(requests.cpu * count),
      memory: `${parseInt(requests.memory) * count}Gi`,
      [GPU]: String(cards * count),
    };
    const message = `couldn't assign flavors to pod set main: ${FLAVORS.map((flavor) => `insufficient unused quota for ${GPU} in flavor ${flavor}, ${cards * count} more needed`).join(', ')}`;
    const metadata = { name, uid: uuid(9, job), namespace, creationTimestamp: timeOf(job), ownerReferences: owners };
    return objectOf(KUEUE, 'Workload', metadata, {
      spec: {
        active: true,
        queueName: `local-${queue}`,
        priority: 100 * (job % 3),
        podSets: [{ name: 'main', count, template: templateOf(job, facts) }],
      },
      status: isQueued
        ? {
            conditions: [condition('QuotaReserved', false, job, { reason: 'Pending', message })],
            resourceRequests: [{ name: 'main', resources }],
          }
        : {
            conditions: ['QuotaReserved', 'Admitted', 'PodsReady'].map((type) => condition(type, true, job)),
            admission: {
              clusterQueue: `queue-${queue}`,
              podSetAssignments: [{ name: 'main', count, resourceUsage: resources }],
            },
          },
    });
  }

  /** A queue has all of its cards in one flavor. */
  const flavorsOf = (queue, field, cards) =>
    FLAVORS.map((name, i) => {
      const own = i === queue % FLAVORS.length ? cards : 0;
      const amounts = { cpu: String(30 * own), memory: `${100 * own}Gi`, [GPU]: String(own) };
      return { name, resources: Object.entries(amounts).map(([name, amount]) => ({ name, [field]: amount })) };
    });
  const statusOf = (queue, freed) => ({
    conditions: [condition('Active', true, 0, { reason: 'Ready' })],
    flavorsReservation: flavorsOf(queue, 'total', Math.max(0, used[queue] - freed)),
  });
  const inLargeCohort = Math.ceil(queues * LARGE_COHORT_SHARE);
  const cohortOf = (queue) => (queue < inLargeCohort ? 0 : 1 + Math.floor((queue - inLargeCohort) / SMALL_COHORT));

  const clusterQueueAt = (queue, freed = 0) =>
    objectOf(
      KUEUE,
      'ClusterQueue',
      { name: `queue-${queue}`, uid: uuid(10, queue) },
      {
        spec: {
          cohortName: `cohort-${cohortOf(queue)}`,
          namespaceSelector: {},
          resourceGroups: [
            { coveredResources: ['cpu', 'memory', GPU], flavors: flavorsOf(queue, 'nominalQuota', used[queue]) },
          ],
        },
        status: statusOf(queue, freed),
      },
    );
  const localQueueAt = (queue) =>
    objectOf(
      KUEUE,
      'LocalQueue',
      { name: `local-${queue}`, namespace: namespaceOf(queue), uid: uuid(11, queue) },
      {
        spec: { clusterQueue: `queue-${queue}` },
        status: statusOf(queue, 0),
      },
    );
  const cohortAt = (cohort) =>
    objectOf(
      KUEUE,
      'Cohort',
      { name: `cohort-${cohort}`, uid: uuid(12, cohort) },
      {
        spec: cohort === 0 ? {} : { parentName: `root-${cohort % ROOTS}` },
      },
    );
  const flavorAt = (i) => objectOf(KUEUE, 'ResourceFlavor', { name: FLAVORS[i], uid: uuid(13, i) }, { spec: {} });
  const namespaceAt = (i) =>
    objectOf('v1', 'Namespace', { name: namespaceOf(i), uid: uuid(14, i), labels: { team: namespaceOf(i) } });

  const queued = jobs - running.length;
  /** Each change moves a Workload in its line. */
  function reprioritised(change) {
    const workload = workloadAt(running.length + ((change * 7919) % queued));
    workload.spec.priority += 1 + Math.floor(change / queued);
    return workload;
  }
  const kind = (apiVersion, count, objectAt, changeAt) => ({ apiVersion, count, objectAt, changeAt });
  return {
    ...fleet,
    podAt,
    /** The indexes of the pods of each job that runs. The later jobs are queued. */
    podsOfJobs: running.map(({ indexes }) => indexes),
    others: {
      jobs: kind('batch/v1', jobs, jobAt),
      workloads: kind(KUEUE, jobs, workloadAt, reprioritised),
      clusterqueues: kind(KUEUE, queues, clusterQueueAt, (change) =>
        clusterQueueAt((change * 7919) % queues, 1 - (Math.floor(change / queues) % 2)),
      ),
      localqueues: kind(KUEUE, queues, localQueueAt),
      cohorts: kind(KUEUE, cohortOf(queues - 1) + 1, cohortAt),
      resourceflavors: kind(KUEUE, FLAVORS.length, flavorAt),
      namespaces: kind('v1', NAMESPACES, namespaceAt),
    },
  };
}
