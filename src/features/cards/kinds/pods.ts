import * as core from '../../../kube/cluster-api.js';
import { isRecord } from '../../../base/json.js';
import type { RawPod } from '../../../kube/objects.js';
import { NONE } from '../../../base/values.js';
import { watchedKind } from '../../../store/kind.js';
import { entriesWith, keep, skip, trim, type Shape } from '../../../store/shape.js';
import { hostNameOf, type PodRecord } from '../model/pod.js';
import { projectPod } from '../providers/pod-record.js';
import { keepsWaitingMessage } from '../providers/waiting-message.js';
import { METADATA, OWNER_REFERENCES } from './metadata.js';

/** The changes that come with those of a pod's cards: the pod's own, and its node's. */
export const POD_AND_NODE = 2;

const REQUIRED = 'requiredDuringSchedulingIgnoredDuringExecution';
const container: Shape = {
  ...keep('name', 'image', 'restartPolicy'),
  resources: keep('requests', 'limits', 'claims'),
  ...skip('env', 'envFrom', 'command', 'args', 'volumeMounts'),
  ports: entriesWith(keep('hostPort')),
};
const waitingState = (state: unknown): unknown =>
  trim(state, isRecord(state) && keepsWaitingMessage(state.reason) ? keep('reason', 'message') : keep('reason'));
const containerStatus: Shape = {
  ...keep('name', 'containerID', 'ready', 'restartCount', 'allocatedResources'),
  resources: keep('requests'),
  allocatedResourcesStatus: { name: true, resources: keep('resourceID', 'health', 'message') },
  state: { waiting: waitingState, running: {}, terminated: keep('reason', 'exitCode', 'finishedAt') },
};
const podStatus: Shape = {
  ...keep('phase', 'reason', 'resourceClaimStatuses', 'extendedResourceClaimStatus'),
  conditions: podConditions,
  initContainerStatuses: containerStatus,
  containerStatuses: containerStatus,
};

/** What is read of a pod's spec and of a template's alike. */
export const POD_SPEC: Shape = {
  ...keep('overhead', 'nodeSelector', 'schedulerName', 'priority', 'priorityClassName', 'activeDeadlineSeconds'),
  affinity: { nodeAffinity: keep(REQUIRED), podAffinity: { [REQUIRED]: {} }, podAntiAffinity: { [REQUIRED]: {} } },
  tolerations: keep('key', 'operator', 'value', 'effect'),
  topologySpreadConstraints: keep('whenUnsatisfiable'),
  schedulingGates: keep('name'),
  volumes: entriesWith({ emptyDir: {}, persistentVolumeClaim: {}, ephemeral: {}, projected: skip('sources') }),
  resources: keep('requests'),
  resourceClaims: keep('name', 'resourceClaimName', 'resourceClaimTemplateName'),
  initContainers: container,
  containers: container,
};

export const PODS = watchedKind<RawPod, PodRecord, 'claim'>({
  ...core.PODS,
  versions: ['v1'],
  need: 'required',
  shape: {
    metadata: { ...METADATA, deletionTimestamp: true, ownerReferences: OWNER_REFERENCES },
    spec: { nodeName: true, ...POD_SPEC, ...keep('schedulingGroup', 'workloadRef') },
    // The kubelet gives a reason with its own messages. Any other may quote a container's output.
    status: (status) => trim(status, isRecord(status) && status.reason ? { ...podStatus, message: true } : podStatus),
  },
  project: projectPod,
  indexes: {
    claim: ({ namespace, claims }) => (claims.length === 0 ? NONE : claims.map((it) => `${namespace}/${it.claimName}`)),
  },
  touches: ({ uid }) => [`pod/${uid}`],
  weightOf: ({ vendors, grants, claims, taskId }) =>
    vendors.length > 0 || claims.length > 0 || taskId !== null ? POD_AND_NODE + grants.length : 0,
  groupOf: hostNameOf,
});

/** Only the scheduler's message is kept, since the other conditions' can quote a container's output. */
function podConditions(list: unknown): unknown {
  if (!Array.isArray(list)) return list;
  const shape = keep('type', 'status', 'reason', 'lastTransitionTime');
  return list.map((item) =>
    trim(item, isRecord(item) && item.type === 'PodScheduled' ? { ...shape, message: true } : shape),
  );
}
