// How each framework marks its pods. docs/jobs.md has the same table.
import { JOB_ANNOTATIONS } from '../cards/model/job-annotations.js';
import { countOf, firstMark, mark, type Marks } from './marks.js';
import type { ObjectRef } from './model/ids.js';

/** A pod, or the template of some. */
export interface MarkedPod extends Marks {
  readonly controller: ObjectRef | null;
}

interface Framework {
  /** A pod is the framework's if it has this label or annotation, */
  readonly key: string;
  /** with this value, if one is given. */
  readonly value?: string;
  readonly apiGroup: string;
  readonly kind: string | ((pod: MarkedPod) => string | null);
  /** By default, the value of `key`. */
  readonly name?: (pod: MarkedPod) => string | null;
  readonly role?: readonly string[];
  readonly rank?: string;
}

const KUBEFLOW = 'training.kubeflow.org';
const JOBSET = 'jobset.sigs.k8s.io';
const SKYPILOT = { apiGroup: 'skypilot.co', role: ['ray-node-type'] };
const SPARK = { kind: 'SparkApplication', role: ['spark-role'], rank: 'spark-exec-id' };

/** Frameworks nest, so the outermost come first. */
const FRAMEWORKS: readonly Framework[] = [
  {
    key: 'serving.kserve.io/inferenceservice',
    apiGroup: 'serving.kserve.io',
    kind: 'InferenceService',
    role: ['component'],
  },
  {
    key: 'app.kubernetes.io/part-of',
    value: 'llminferenceservice',
    apiGroup: 'serving.kserve.io',
    kind: 'LLMInferenceService',
    name: (pod) => mark(pod, 'app.kubernetes.io/name'),
    role: ['llm-d.ai/role', 'app.kubernetes.io/component'],
  },
  { key: 'notebook-name', apiGroup: 'kubeflow.org', kind: 'Notebook' },
  {
    key: 'workflows.argoproj.io/workflow',
    apiGroup: 'argoproj.io',
    kind: 'Workflow',
    role: [JOB_ANNOTATIONS.argoStep],
  },
  {
    key: `${KUBEFLOW}/job-name`,
    apiGroup: 'kubeflow.org',
    // Only an MPIJob's launcher has another controller, a batch Job.
    kind: ({ controller }) => (controller?.apiGroup === 'batch' ? 'MPIJob' : (controller?.kind ?? null)),
    role: [`${KUBEFLOW}/replica-type`, `${KUBEFLOW}/job-role`],
    rank: `${KUBEFLOW}/replica-index`,
  },
  { key: `${JOBSET}/jobset-name`, apiGroup: 'jobset.x-k8s.io', kind: 'JobSet', role: [`${JOBSET}/replicatedjob-name`] },
  {
    key: 'leaderworkerset.sigs.k8s.io/name',
    apiGroup: 'leaderworkerset.x-k8s.io',
    kind: 'LeaderWorkerSet',
    rank: 'leaderworkerset.sigs.k8s.io/worker-index',
  },
  { key: 'ray.io/cluster', apiGroup: 'ray.io', kind: 'RayCluster', role: ['ray.io/node-type'] },
  // A RayJob's submitter.
  { key: 'ray.io/originated-from-cr-name', apiGroup: 'ray.io', kind: (pod) => mark(pod, 'ray.io/originated-from-crd') },
  {
    key: 'volcano.sh/job-name',
    apiGroup: 'batch.volcano.sh',
    kind: 'Job',
    role: ['volcano.sh/task-spec'],
    rank: 'volcano.sh/task-index',
  },
  { ...SPARK, key: 'sparkoperator.k8s.io/app-name', apiGroup: 'sparkoperator.k8s.io' },
  {
    ...SPARK,
    key: 'spark-app-selector',
    apiGroup: 'spark.apache.org',
    name: (pod) => joined(mark(pod, 'spark-app-name'), mark(pod, 'spark-app-selector')?.slice(-8)),
  },
  { key: JOB_ANNOTATIONS.kubevirtDomain, apiGroup: 'kubevirt.io', kind: 'VirtualMachineInstance' },
  {
    key: 'app.kubernetes.io/name',
    value: 'slurmd',
    apiGroup: 'slinky.slurm.net',
    kind: 'NodeSet',
    name: (pod) => mark(pod, 'app.kubernetes.io/instance'),
    rank: 'nodeset.slinky.slurm.net/pod-index',
  },
  {
    ...SKYPILOT,
    key: JOB_ANNOTATIONS.skypilotJobName,
    kind: 'SkyPilotJob',
    name: (pod) => joined(mark(pod, JOB_ANNOTATIONS.skypilotJobName), mark(pod, JOB_ANNOTATIONS.skypilotJobId)),
  },
  { ...SKYPILOT, key: 'skypilot-cluster-name', kind: 'SkyPilotCluster' },
  { ...SKYPILOT, key: 'skypilot-cluster', kind: 'SkyPilotCluster' },
];

const KEYS = new Set(FRAMEWORKS.map(({ key }) => key));

/** Every event of every pod asks, and a pod has fewer labels than there are frameworks. */
function hasKeyOfFramework(marks: Marks['labels']): boolean {
  for (const key in marks) if (KEYS.has(key)) return true;
  return false;
}

/** The object that the outermost of a pod's frameworks names. */
export function frameworkObjectOf(pod: MarkedPod): ObjectRef | null {
  if (!hasKeyOfFramework(pod.labels) && !hasKeyOfFramework(pod.annotations)) return null;
  for (const framework of FRAMEWORKS) {
    const object = objectIn(framework, pod);
    if (object) return object;
  }
  return null;
}

export function roleOf(pod: MarkedPod): string | null {
  for (const framework of FRAMEWORKS) {
    const role = objectIn(framework, pod) && firstMark(pod, framework.role ?? []);
    if (role !== null) return role;
  }
  const index = mark(pod, 'leaderworkerset.sigs.k8s.io/worker-index');
  return index === null ? null : index === '0' ? 'leader' : 'worker';
}

/** `completions` are those of the pod's batch Job, where that is known. */
export function rankOf(pod: MarkedPod & { readonly name: string }, completions: number | null): number | null {
  for (const framework of FRAMEWORKS) {
    const rank = framework.rank && objectIn(framework, pod) ? countOf(mark(pod, framework.rank)) : null;
    if (rank !== null) return rank;
  }
  if (pod.controller?.kind === 'StatefulSet')
    return countOf(mark(pod, 'apps.kubernetes.io/pod-index') ?? /-(\d+)$/.exec(pod.name)?.[1]);
  const index = countOf(mark(pod, JOB_ANNOTATIONS.completionIndex));
  // A JobSet's role is several Jobs, each of which counts from 0.
  const jobsBefore = countOf(mark(pod, `${JOBSET}/job-index`)) ?? 0;
  if (index === null || jobsBefore === 0) return index;
  return completions === null ? null : countOf(jobsBefore * completions + index);
}

function objectIn({ key, value, apiGroup, kind: kindOf, name: nameOf }: Framework, pod: MarkedPod): ObjectRef | null {
  const found = mark(pod, key);
  if (found === null || (value ?? found) !== found) return null;
  const [kind, name] = [typeof kindOf === 'string' ? kindOf : kindOf(pod), nameOf ? nameOf(pod) : found];
  return kind === null || name === null ? null : { apiGroup, kind, name };
}

function joined(...parts: (string | null | undefined)[]): string {
  return parts.filter(Boolean).join('-');
}
