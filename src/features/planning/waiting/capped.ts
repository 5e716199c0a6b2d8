// Why the ceiling of a queue of Volcano's or KAI's keeps a job waiting.
import type { ClusterData } from '../../../store/cluster-data.js';
import type { Pod } from '../../cards/model/pod.js';
import { sumFractions } from '../../cards/model/share.js';
import { amountIn, type GangRecord } from '../../jobs/model/records.js';
import { least } from '../../queues/ceilings.js';
import { headroomOf, type Queue, type Quota } from '../../queues/model.js';
import { QueueIndex } from '../../queues/queue-index.js';
import { fitQuota } from '../quota-fit.js';
import { isShort, quotaCause, type Cause } from './cause.js';
import type { Contents } from './contents.js';
import { requestsOf } from './requests.js';

/** For a job in line. Volcano lets a gang in for the least that it can start with, and KAI for its pods. */
export function gangPastCeiling({ job, waiting }: Contents, gang: GangRecord | undefined, queue: Queue): Cause | null {
  const mayBorrow = gang?.reason !== 'NonPreemptibleOverQuota';
  const quotas = queue.quotas.map((quota) =>
    mayBorrow ? quota : { ...quota, limit: quota.nominal, ...quota.withoutBorrowing },
  );
  return causeOf(queue, quotas, (quota) =>
    gang?.minResources
      ? (amountIn(gang.minResources, quota.resource) ?? 0)
      : amountOf(waiting, job.waitingCards, quota, queue),
  );
}

/** For pods that are in no line. Both schedulers place none past a ceiling, and then count only what is allocated. */
export function podsPastCeiling({ job, gangs }: Contents, pods: readonly Pod[], data: ClusterData): Cause | null {
  const path = job.standing.queueIds.flatMap((id) => data.derived(QueueIndex).withId(id) ?? []);
  const [queue] = path;
  if (!queue || queue.system === 'KUEUE' || !gangs.some(({ system }) => system === queue.system)) return null;
  const above = path.flatMap(({ quotas }) => quotas);
  const quotas = queue.quotas.map((quota) => ({
    ...quota,
    ...above
      .filter(({ resource }) => resource === quota.resource)
      .map(({ limit, used }) => headroomOf(limit === null ? null : limit - used, limit))
      .reduce(least),
  }));
  const cards = sumFractions(pods, ({ waitingCards }) => waitingCards);
  return causeOf(queue, quotas, (quota) => amountOf(pods, cards, quota, queue));
}

/** In thousandths. KAI has one quota for all cards, shares included. */
function amountOf(pods: readonly Pod[], cards: number, { resource, isAccelerator }: Quota, { system }: Queue): number {
  if (isAccelerator && system === 'KAI') return Math.round(1000 * cards);
  return pods.reduce((sum, { record }) => sum + (amountIn(requestsOf(record), resource) ?? 0), 0);
}

function causeOf(holder: Queue, quotas: readonly Quota[], asked: (quota: Quota) => number): Cause | null {
  const { needs } = fitQuota(quotas, undefined, [{ amountOf: asked, accepts: () => true }]);
  return isShort(needs) ? quotaCause(needs, { submitted: holder.name, holder }) : null;
}
