// Why a ResourceQuota keeps a job's pods from being made, from having their claims, or from being given cards by HAMi.
import type { ClusterData } from '../../../store/cluster-data.js';
import { cardsPerUnit } from '../../cards/providers/asks.js';
import { asksOf } from '../../jobs/derive/parts.js';
import { isHeldBack } from '../../jobs/membership.js';
import { amountIn, type Amounts } from '../../jobs/model/records.js';
import { claimedVendorOf } from '../../queues/accelerators.js';
import type { Quota } from '../../queues/model.js';
import { QueueIndex } from '../../queues/queue-index.js';
import { byItself, isAmong, limitsOn } from '../../queues/resource-quotas.js';
import { byGravity, fitQuota } from '../quota-fit.js';
import { isShort, quotaCause, type Cause } from './cause.js';
import type { Contents, JobReplicas } from './contents.js';
import { requestsOf } from './requests.js';

/** Null when every quota has room for it. */
export function quotaRefusal({ job, replicas, waiting }: Contents, data: ClusterData): Cause | null {
  const makesPods = (job.waiting?.missingPods ?? 0) > 0;
  const awaitingClaims = waiting.filter(({ record }) => record.needs.awaitsClaim).length;
  const ungranted = waiting.filter(({ record }) => isHeldBack(record));
  const perPod = ({ template, claimAsks }: JobReplicas, quota: Quota): number => {
    const vendor = claimedVendorOf(quota.resource);
    if (!vendor) return quota.resource === 'pods' ? 1000 : amountOf(template.requests, quota);
    return 1000 * asksOf(template, claimAsks).reduce((sum, ask) => sum + (ask.vendor === vendor ? ask.devices : 0), 0);
  };
  // A pod whose claim is refused exists, and is charged for all else.
  const unserved = ({ wanted, missing }: JobReplicas, { resource }: Quota): number =>
    Math.min(wanted, (makesPods ? missing : 0) + (claimedVendorOf(resource) ? awaitingClaims : 0));
  const ask = {
    accepts: () => true,
    amountOf: (quota: Quota) =>
      replicas.reduce((sum, it) => sum + unserved(it, quota) * perPod(it, quota), 0) +
      (quota.isGranted ? ungranted.reduce((sum, { record }) => sum + amountOf(requestsOf(record), quota), 0) : 0),
    heldOf: (quota: Quota) =>
      quota.isGranted
        ? 0
        : replicas.reduce((sum, it) => sum + (it.wanted - unserved(it, quota)) * perPod(it, quota), 0),
  };

  const refusals = data
    .derived(QueueIndex)
    .quotasIn(job.namespace)
    .flatMap((holder) => {
      const limits = holder.record ? limitsOn(holder.record, job.scope) : [];
      const quotas = holder.quotas.filter((quota) => isAmong(limits, quota)).map(byItself);
      const { needs } = fitQuota(quotas, undefined, [ask]);
      return isShort(needs) ? [{ needs, holder }] : [];
    });
  const [gravest] = refusals.sort((a, b) => byGravity(a.needs[0], b.needs[0]) || (a.holder.id < b.holder.id ? -1 : 1));
  return gravest ? quotaCause(gravest.needs, { submitted: gravest.holder.name, holder: gravest.holder }) : null;
}

/** A pod asks HAMi for an amount of each of its cards. */
function amountOf(requests: Amounts, { resource, isGranted }: Quota): number {
  const amount = amountIn(requests, resource) ?? 0;
  if (!isGranted) return amount;
  const domain = resource.slice(0, resource.indexOf('/') + 1);
  const counts = Object.entries(requests).filter(([name]) => name.startsWith(domain) && cardsPerUnit(name) !== null);
  return amount * Math.max(1, ...counts.map(([, thousandths]) => thousandths / 1000));
}
