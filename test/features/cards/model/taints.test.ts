import { describe, expect, it } from 'vitest';
import { taintKindOf } from '../../../../src/features/cards/model/taints.js';

const TAINTS = {
  ACCELERATOR: [
    'nvidia.com/gpu=present',
    'nvidia.com/gpu',
    'nvidia.com/mig-1g.5gb',
    'amd.com/gpu',
    'google.com/tpu=present',
    'aws.amazon.com/neuron=true',
    'habana.ai/gaudi',
    'sku=gpu',
  ],
  CONDITION: ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable', 'node.kubernetes.io/unschedulable'],
  LEAVING: [
    'ToBeDeletedByClusterAutoscaler=1766784000',
    'karpenter.sh/disrupted',
    'karpenter.sh/disruption=disrupting',
    'cloud.google.com/impending-node-termination',
    'aws-node-termination-handler/spot-itn=1',
    'aks-node-termination-handler/preempt',
  ],
  ARRIVING: [
    'karpenter.sh/unregistered',
    'startup-taint.cluster-autoscaler.kubernetes.io/gpu',
    'ignore-taint.cluster-autoscaler.kubernetes.io/driver=installing',
  ],
  REPAIR: [
    'example.com/repair=xid-79',
    'nvidia.com/gpu=unhealthy',
    'nvidia.com/gpu-xid-error=true',
    'cloud.google.com/maintenance-window-started',
    'aws-node-termination-handler/scheduled-maintenance',
    'remediator.kubernetes.azure.com/unschedulable',
    'remediator.aks.microsoft.com/unschedulable',
    'node.kubernetes.io/out-of-service=nodeshutdown',
    'sagemaker.amazonaws.com/node-health-status=Unschedulable',
  ],
  OTHER: [
    'DeletionCandidateOfClusterAutoscaler=1766784000',
    'aws-node-termination-handler/rebalance-recommendation',
    'node.kubernetes.io/disk-pressure',
    'kubernetes.azure.com/scalesetpriority=spot',
    'nvidia.com/gpu-driver-upgrade',
    'dedicated=default',
    'team=pharma',
    'status-taint.cluster-autoscaler.kubernetes.io/gpu',
    '',
  ],
};

describe('the kind of a taint', () => {
  const cases = Object.entries(TAINTS).flatMap(([kind, taints]) => taints.map((taint) => [taint, kind] as const));
  it.each(cases)('"%s" is %s', (taint, kind) => {
    const [key = '', value = null] = taint.split('=');
    expect(taintKindOf({ key, value })).toBe(kind);
  });
});
