import { WORKLOADS } from '../../features/jobs/kinds/kueue-workloads.js';
import { FLAVORS } from '../../features/queues/kueue/flavors.js';
import { CLUSTER_QUEUES, COHORTS, LOCAL_QUEUES } from '../../features/queues/kueue/kinds.js';
import { KUEUE_TOPOLOGIES } from '../../features/topology/kinds/topologies.js';
import type { Resource } from '../../kube/cluster-api.js';
import type { Entries } from './hardware.js';
import { metadataOf, templateOf } from './job-objects.js';
import { LOCAL_QUEUE, TOPOLOGY, type Kueue, type Workload } from './kueue.js';
import { condition, PER_CARD, referenceTo, timestamp, workloadNameOf } from './objects.js';
import { GPU, RACK_LABEL, SPINE_LABEL } from './operator-hardware.js';
import type { Published } from './publisher.js';

/** Quotas have this many times the CPU and memory that their cards come with, so that only cards run out. */
const HEADROOM = 8;
const POD_SET = 'main';
const LEVELS = ['topology.kubernetes.io/zone', SPINE_LABEL, RACK_LABEL];

/** Kueue's objects in `v1beta2`, as its controllers leave them. */
export function kueueObjects(kueue: Kueue, createdAt: number): Published[] {
  const { cohort, flavors, quotas } = kueue.scenario;
  const object = (kind: Resource, name: string, body: object, namespace?: string): Published => {
    const uid = [kind.plural, namespace ?? name].join('-');
    return [kind, { metadata: { name, namespace, uid, creationTimestamp: timestamp(createdAt) }, ...body }];
  };
  const queueObjects = ([queue, nominal]: [string, Readonly<Record<string, number>>]): Published[] => {
    const byFlavor = (field: string, amounts: (flavor: string) => Entries): object[] =>
      Object.keys(nominal).map((name) => ({
        name,
        resources: Object.entries(amounts(name)).map(([resource, amount]) => ({ name: resource, [field]: amount })),
      }));
    const spec = {
      cohortName: cohort,
      namespaceSelector: { matchLabels: { team: queue } },
      queueingStrategy: 'BestEffortFIFO',
      preemption: { reclaimWithinCohort: 'Any' },
      resourceGroups: [
        {
          coveredResources: Object.keys(amountsOf(0)),
          flavors: byFlavor('nominalQuota', (flavor) => amountsOf(nominal[flavor] ?? 0, HEADROOM)),
        },
      ],
    };
    const status = {
      conditions: [condition('Active', true, createdAt, 'Ready')],
      flavorsReservation: byFlavor('total', (flavor) => amountsOf(kueue.usageOf(flavor, queue))),
    };
    return [
      object(CLUSTER_QUEUES, queue, { spec, status }),
      object(LOCAL_QUEUES, LOCAL_QUEUE, { spec: { clusterQueue: queue }, status }, queue),
    ];
  };
  const levels = LEVELS.map((nodeLabel) => ({ nodeLabel }));
  return [
    object(KUEUE_TOPOLOGIES, TOPOLOGY, { spec: { levels } }),
    ...Object.entries(flavors).map(([name, { choice }]) =>
      object(FLAVORS, name, { spec: { nodeLabels: choice?.nodeSelector, topologyName: TOPOLOGY } }),
    ),
    object(COHORTS, cohort, { spec: {} }),
    ...Object.entries(quotas).flatMap(queueObjects),
    ...kueue.workloads.map(workloadObject),
  ];
}

function amountsOf(cards: number, headroom = 1): Entries {
  const { cpu, memoryGiB } = PER_CARD;
  return { cpu: String(cards * cpu * headroom), memory: `${cards * memoryGiB * headroom}Gi`, [GPU]: String(cards) };
}

function workloadObject(workload: Workload): Published {
  const { job, template } = workload;
  const topologyRequest = { required: template.within };
  return [
    WORKLOADS,
    {
      metadata: {
        ...metadataOf(job),
        name: workloadNameOf(job),
        uid: `workload-${job.uid}`,
        ownerReferences: [referenceTo(job)],
      },
      spec: {
        queueName: LOCAL_QUEUE,
        priority: template.priority,
        podSets: [{ name: POD_SET, count: template.pods, template: templateOf(job), topologyRequest }],
      },
      status: job.state === 'suspended' ? waitingStatus(workload) : admittedStatus(workload),
    },
  ];
}

function waitingStatus({ job: { stateSince }, cards, message, preemptedFor }: Workload): object {
  const refusal = message && `couldn't assign flavors to pod set ${POD_SET}: ${message}`;
  const eviction =
    preemptedFor &&
    `Preempted to accommodate a workload (UID: workload-${preemptedFor}) due to reclamation within the cohort`;
  return {
    conditions: [
      condition('QuotaReserved', false, stateSince, 'Pending', refusal ?? eviction),
      ...(eviction ? [condition('Evicted', true, stateSince, 'Preempted', eviction)] : []),
    ],
    resourceRequests: [{ name: POD_SET, resources: amountsOf(cards) }],
  };
}

function admittedStatus({ job: { state, stateSince }, template, queue, flavor, cards }: Workload): object {
  const resourceUsage = amountsOf(cards);
  const flavors = Object.fromEntries(Object.keys(resourceUsage).map((resource) => [resource, flavor]));
  const ending = state === 'active' ? [] : [state === 'failed' ? 'Failed' : 'Succeeded'];
  return {
    admission: {
      clusterQueue: queue,
      podSetAssignments: [{ name: POD_SET, count: template.pods, flavors, resourceUsage }],
    },
    conditions: [
      ...['QuotaReserved', 'Admitted'].map((type) => condition(type, true, stateSince, type)),
      ...ending.map((reason) => condition('Finished', true, stateSince, reason)),
    ],
  };
}
