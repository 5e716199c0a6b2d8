// Nodes of the GPU Operator, and what their monitors write.
import { container, node, pod } from './objects.js';

export const GPU = 'nvidia.com/gpu';
/** Where a `ManualClock` starts. */
export const NOW = Date.parse('2026-03-02T09:00:00Z');
export const ago = (minutes: number) => new Date(NOW - minutes * 60_000).toISOString().replace('.000', '');

export const condition = (type: string, status: string, reason?: string, message?: string, minutes = 3) => ({
  type,
  status,
  reason,
  message,
  lastTransitionTime: ago(minutes),
});

export const READY = condition('Ready', 'True', 'KubeletReady', 'kubelet is posting ready status', 5000);
export const LOST = condition('Ready', 'Unknown', 'NodeStatusUnknown', 'Kubelet stopped posting node status.', 2);

export function operatorNode(
  name = 'n',
  {
    cards = 4,
    capacity = cards,
    allocatable = capacity,
    ready = READY,
    conditions = [],
    age = 5000,
    labels,
    ...more
  } = {},
) {
  const object = node(name, {
    ...more,
    labels: {
      [`${GPU}.present`]: 'true',
      [`${GPU}.count`]: String(cards),
      [`${GPU}.product`]: 'NVIDIA-H100',
      ...labels,
    },
    resources: { [GPU]: String(capacity) },
  });
  object.metadata.creationTimestamp = ago(age);
  object.status.allocatable = { ...object.status.capacity, [GPU]: String(allocatable) };
  object.status.conditions = [ready, ...conditions];
  return object;
}

/** `units` are the health of each of its cards by name, or how many it has where its status does not say. */
export function holder(name: string, units: number | object = 1, { on = 'n', minutes = 600, ...options } = {}) {
  const resources = Object.entries(units).map(([resourceID, health]) => ({ resourceID, health }));
  return pod(name, {
    on,
    containers: [container('main', { [GPU]: String(resources.length || units) })],
    metadata: { creationTimestamp: ago(minutes) },
    status: { containerStatuses: [{ name: 'main', allocatedResourcesStatus: [{ name: GPU, resources }] }] },
    ...options,
  });
}

export const rejectedPod = (name: string, minutes: number, options = {}) =>
  holder(name, 1, {
    minutes,
    phase: 'Failed',
    status: { reason: 'UnexpectedAdmissionError', message: `Allocate failed for ${name}.` },
    ...options,
  });

export const xid = (code: number, index: number, { live = true, minutes = 2 } = {}) => ({
  vendor: 'NVIDIA',
  uuid: `GPU-${index}`,
  index,
  source: 'DCGM_FI_DEV_XID_ERRORS',
  verdict: 'xid',
  code,
  message: `XID ${code}`,
  advice: null,
  since: Date.parse(ago(minutes)),
  live,
});

export const eks = (reason: string) =>
  condition('AcceleratedHardwareReady', 'False', reason, 'detected on the instance');

export const sentinel = (type: string, message: string) => condition(type, 'True', `${type}IsNotHealthy`, message);

export const sentinelXid = (code: number, index: number) =>
  sentinel(
    'SysLogsXIDError',
    `ErrorCode:${code} GPU:${index} PCI:0000:c4:00.0 GPU_UUID:GPU-${index} NVRM: Xid ${code} Recommended Action=RESTART_BM;`,
  );

export const quarantine = (code: number, index: number) => ({
  quarantineHealthEvent: JSON.stringify([
    {
      checkName: 'SysLogsXIDError',
      errorCode: [String(code)],
      entitiesImpacted: [{ entityType: 'GPU_UUID', entityValue: `GPU-${index}` }],
      message: `NVRM: Xid ${code}`,
      recommendedAction: 24,
    },
  ]),
});

export const UPGRADE = 'nvidia.com/gpu-driver-upgrade-state';
export const MIG_STATE = 'nvidia.com/mig.config.state';
export const REPAIR = 'dgxc.nvidia.com/nvsentinel-state';
