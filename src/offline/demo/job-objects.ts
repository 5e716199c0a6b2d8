import { BATCH_JOBS, DEPLOYMENTS } from '../../features/jobs/kinds/controllers.js';
import { NAMESPACES } from '../../features/jobs/kinds/namespaces.js';
import {
  condition,
  isUnfinished,
  jobLabels,
  podSpec,
  timestamp,
  type SimulatedJob,
  type SimulatedPod,
} from './objects.js';
import type { Published } from './publisher.js';
import { PEOPLE } from './scenario.js';

/** The teams' namespaces, and the jobs of the kinds that gpugraph watches. */
export function jobObjects(jobs: readonly SimulatedJob[], pods: readonly SimulatedPod[], cluster: string): Published[] {
  const namespaces = Object.keys(PEOPLE).map((name): Published => {
    const labels = { 'kubernetes.io/metadata.name': name, team: name };
    return [NAMESPACES, { metadata: { name, uid: `namespace-${cluster}-${name}`, labels } }];
  });
  const objectsOf = (job: SimulatedJob): Published[] => {
    const active = pods.filter((pod) => pod.job === job && isUnfinished(pod)).length;
    if (job.kind === 'Deployment') return [deploymentObject(job, active)];
    return job.kind === 'Job' ? [batchJobObject(job, active)] : [];
  };
  return [...namespaces, ...jobs.flatMap(objectsOf)];
}

export function templateOf(job: SimulatedJob): object {
  return {
    metadata: { labels: jobLabels(job), annotations: job.template.hardware?.choice?.annotations },
    spec: podSpec(job.template, job.name),
  };
}

export function metadataOf(job: SimulatedJob): Published[1]['metadata'] {
  const { name, uid, template, createdAt, queue } = job;
  const labels = { ...jobLabels(job), ...(queue !== undefined && { 'kueue.x-k8s.io/queue-name': queue }) };
  return { name, namespace: template.namespace, uid, creationTimestamp: timestamp(createdAt), labels };
}

function deploymentObject(job: SimulatedJob, active: number): Published {
  const { replicas, refusal } = job;
  const conditions = refusal && [condition('ReplicaFailure', true, refusal.since, 'FailedCreate', refusal.message)];
  const spec = { replicas, template: templateOf(job) };
  return [DEPLOYMENTS, { metadata: metadataOf(job), spec, status: { replicas: active, conditions } }];
}

const JOB_CONDITIONS = {
  suspended: ['Suspended', 'JobSuspended'],
  succeeded: ['Complete', 'CompletionsReached'],
  failed: ['Failed', 'BackoffLimitExceeded'],
} as const;

function batchJobObject(job: SimulatedJob, active: number): Published {
  const { replicas, state, stateSince } = job;
  const spec = {
    parallelism: replicas,
    completions: replicas,
    suspend: state === 'suspended',
    template: templateOf(job),
  };
  const status =
    state === 'active'
      ? { active, startTime: timestamp(stateSince) }
      : {
          ...(state !== 'suspended' && { [state]: replicas }),
          conditions: [condition(JOB_CONDITIONS[state][0], true, stateSince, JOB_CONDITIONS[state][1])],
        };
  return [BATCH_JOBS, { metadata: metadataOf(job), spec, status }];
}
