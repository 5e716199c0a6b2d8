// Adds up what a ResourceQuota's status does not say: HAMi's keys, and any before the controller manager has counted it.
import type { ClusterData } from '../../store/cluster-data.js';
import { ClusterIndex } from '../cards/derive/cluster-index.js';
import { unitsAsked } from '../cards/derive/requested.js';
import { CLAIMS } from '../cards/kinds/dra.js';
import { PODS } from '../cards/kinds/pods.js';
import { hostNameOf, isFinished, type Pod } from '../cards/model/pod.js';
import { scopeOf } from '../jobs/model/job.js';
import { claimedVendorOf } from './accelerators.js';
import type { Limit, QueueRecord } from './model.js';
import { limitsOn } from './resource-quotas.js';

/** In thousandths. It takes time in proportion to the namespace. */
export function addUpUse(data: ClusterData, quota: QueueRecord, limit: Limit): number {
  const { namespace = '' } = quota;
  const [index, vendor] = [data.derived(ClusterIndex), claimedVendorOf(limit.resource)];
  let units = 0;
  if (vendor) {
    const { byNamespace, byUid } = data.of(CLAIMS);
    for (const uid of byNamespace.get(namespace)?.values() ?? [])
      for (const ask of byUid.get(uid)?.asks ?? []) if (ask.vendor === vendor) units += ask.devices;
    return 1000 * units;
  }
  for (const uid of data.of(PODS).byNamespace.get(namespace)?.values() ?? []) {
    const pod = index.podsByUid.get(uid);
    if (!pod || pod.vendors.length === 0 || isFinished(pod.record)) continue;
    if (limit.isGranted) units += grantedTo(pod, limit.resource, index);
    else if (limitsOn(quota, scopeOf(pod.record)).includes(limit))
      units += unitsAsked(pod.record.containers, limit.resource);
  }
  return Math.round(1000 * units);
}

/** Summed over its cards, in the units in which it asks. */
function grantedTo({ record, charges }: Pod, resource: string, index: ClusterIndex): number {
  const devices = index.nodesByName.get(hostNameOf(record) ?? '')?.devices;
  let units = 0;
  for (const { deviceId, memoryMiB, corePercent } of charges) {
    const terms = devices?.find(({ id }) => id === deviceId)?.card.sharing;
    if (terms?.memory === resource) units += (memoryMiB ?? 0) / (terms.mibPerUnit ?? 1);
    else if (terms?.cores === resource) units += ((corePercent ?? 0) * (terms.unitsPerCard ?? 100)) / 100;
  }
  return units;
}
