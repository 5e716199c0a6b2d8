/** The annotations that tell which job or gang a pod is in, and as what. They are kept with the pod, and no others. */
export const JOB_ANNOTATIONS = {
  kueueWorkload: 'kueue.x-k8s.io/workload',
  kueueGroup: 'kueue.x-k8s.io/pod-group-name',
  kueueGroupSize: 'kueue.x-k8s.io/pod-group-total-count',
  volcanoGroup: 'scheduling.k8s.io/group-name',
  volcanoQueue: 'scheduling.volcano.sh/queue-name',
  kaiGroup: 'pod-group-name',
  leaderWorkerSize: 'leaderworkerset.sigs.k8s.io/size',
  completionIndex: 'batch.kubernetes.io/job-completion-index',
  argoStep: 'workflows.argoproj.io/node-name',
  kubevirtDomain: 'kubevirt.io/domain',
  skypilotJobName: 'skypilot-managed-job-name',
  skypilotJobId: 'skypilot-managed-job-id',
} as const;

const KEYS = new Set<string>(Object.values(JOB_ANNOTATIONS));

export function isJobAnnotation(key: string): boolean {
  return KEYS.has(key);
}
