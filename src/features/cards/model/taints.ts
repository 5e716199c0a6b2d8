import type { Taint } from './node-record.js';

export type TaintKind = 'ACCELERATOR' | 'CONDITION' | 'LEAVING' | 'ARRIVING' | 'REPAIR' | 'OTHER';

/** Each pattern is tried on `<key>=<value>`. The first row that matches decides. */
const KINDS: readonly (readonly [RegExp, TaintKind])[] = [
  // The pressure taints are left out: a node that has one is still ready and schedulable.
  [/^node\.kubernetes\.io\/(not-ready|unreachable|unschedulable)=/, 'CONDITION'],

  [/^ToBeDeletedByClusterAutoscaler=/, 'LEAVING'],
  [/^karpenter\.sh\/disrupt(ed|ion)=/, 'LEAVING'],
  [/^cloud\.google\.com\/impending-node-termination=/, 'LEAVING'],
  [/^aws-node-termination-handler\/(spot-itn|asg-lifecycle-termination)=/, 'LEAVING'],
  [/^aks-node-termination-handler\/(preempt|terminate)=/, 'LEAVING'],
  [/^node\.cloudprovider\.kubernetes\.io\/shutdown=/, 'LEAVING'],

  [/^karpenter\.sh\/unregistered=/, 'ARRIVING'],
  [/^(startup|ignore)-taint\.cluster-autoscaler\.kubernetes\.io\//, 'ARRIVING'],

  [/^node\.kubernetes\.io\/out-of-service=/, 'REPAIR'],
  [/^aks-node-termination-handler\//, 'REPAIR'],
  [/^sagemaker\.amazonaws\.com\/node-health-status=Unschedulable/, 'REPAIR'],
  // Sites choose their own keys, so words have to tell. These also cover the clouds' maintenance taints, and AKS's
  // remediator. They come before the next rows, so that `nvidia.com/gpu=unhealthy` is not taken for routine.
  [/repair|maintenance|remediat|quarantin|unhealthy|degraded|reboot/i, 'REPAIR'],
  [/(?<![a-z])(faulty?|broken|failed|failure|xid|rma|(gpu|ecc|hardware)[-_.]?errors?)(?![a-z])/i, 'REPAIR'],

  // It sets a node aside, even when its name ends as an accelerator's does.
  [/^status-taint\.cluster-autoscaler\.kubernetes\.io\//, 'OTHER'],

  [/^[^=/]+\/([vp]?gpu(\.shared)?|[ntx]pu|[dgh]cu(num)?|v?mlu|gaudi|neuron(core|device)?)=/, 'ACCELERATOR'],
  [/^(nvidia\.com\/mig-\d|gpu\.intel\.com\/(i915|xe)=|huawei\.com\/Ascend|volcano\.sh\/v?gpu-number=)/, 'ACCELERATOR'],
  // AKS's manual has GPU pools tainted so.
  [/^sku=gpu$/, 'ACCELERATOR'],
];

/** What a taint says about its node. Whether it keeps pods off is a matter of its effect. */
export function taintKindOf({ key, value }: Pick<Taint, 'key' | 'value'>): TaintKind {
  const text = `${key}=${value ?? ''}`;
  return KINDS.find(([pattern]) => pattern.test(text))?.[1] ?? 'OTHER';
}
