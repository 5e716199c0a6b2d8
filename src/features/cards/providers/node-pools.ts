// What each platform's labels say of a node's pool, and of whether it can be taken back at short notice.
import { own } from '../../../kube/objects.js';
import type { Labels } from '../model/node-record.js';

/** Karpenter comes first, since the cloud's own label can be on its nodes too, and then names no pool of theirs. */
const POOL_KEYS = [
  'karpenter.sh/nodepool',
  'cloud.google.com/gke-nodepool',
  'eks.amazonaws.com/nodegroup',
  'kubernetes.azure.com/agentpool',
  'agentpool',
  'compute.coreweave.com/node-pool',
  'oke.oraclecloud.com/pool.name',
];

/** A label, its value on a spot node, and its values on others. */
const SPOT_LABELS: readonly (readonly [key: string, spot: string, ...others: string[]])[] = [
  ['karpenter.sh/capacity-type', 'spot', 'on-demand', 'reserved'],
  ['cloud.google.com/gke-spot', 'true', 'false'],
  ['cloud.google.com/gke-preemptible', 'true', 'false'],
  ['eks.amazonaws.com/capacityType', 'SPOT', 'ON_DEMAND', 'CAPACITY_BLOCK'],
  ['kubernetes.azure.com/scalesetpriority', 'spot', 'regular'],
  ['kubernetes.azure.com/priority', 'spot', 'regular'],
];

/** GKE and AKS label only their spot nodes, so one of their nodes without such a label is not one. */
const SILENT_PLATFORMS = ['cloud.google.com/gke-nodepool', 'kubernetes.azure.com/agentpool', 'agentpool'];

export function poolOf(labels: Labels): string | null {
  return POOL_KEYS.map((key) => own(labels, key)).find(Boolean) ?? null;
}

/** Null where the labels do not tell. */
export function isSpot(labels: Labels): boolean | null {
  if (SPOT_LABELS.some(([key, spot]) => own(labels, key) === spot)) return true;
  const saysNot = SPOT_LABELS.some(([key, , ...others]) => others.includes(own(labels, key) ?? ''));
  return saysNot || SILENT_PLATFORMS.some((key) => own(labels, key)) ? false : null;
}
