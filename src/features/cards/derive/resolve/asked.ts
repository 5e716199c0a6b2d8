import { peakDemand } from '../../../../kube/pod-requests.js';
import { isFinished, type Charge, type PodRecord } from '../../model/pod.js';
import { sumFractions } from '../../model/share.js';
import { cardsOfRequests, cardsOfShare } from '../../providers/asks.js';

/** What a bound pod holds by its own word, for a reader who may not see its node. It is counted as when it waited. */
export function askedCharges(record: PodRecord): Charge[] {
  const [vendor] = record.vendors;
  if (vendor === undefined || record.nodeName === null || isFinished(record) || record.grants.length > 0) return [];
  const requested = peakDemand(record.containers, ({ deviceRequests }) => cardsOfRequests(deviceRequests));
  const cards = sumFractions([requested, ...record.shares.map(cardsOfShare)], (part) => part);
  if (cards === 0) return [];
  return [{ deviceId: null, vendor, model: null, memoryMiB: null, corePercent: null, slots: 0, cards }];
}
