import { groupBy } from '../../base/values.js';
import type { Vendor } from '../cards/model/card.js';
import type { Node } from '../cards/model/node.js';
import type { CardError } from '../health/card-error.js';
import { isWithdrawing } from '../health/xids.js';

/**
 * The UUIDs of the cards whose errors could be why a node counts some as failed. An XID outlasts its fault, so an old one
 * counts only while the later ones are too few to account for the failures.
 */
export function faultyCards({ hardware }: Node, vendor: Vendor, errors: readonly CardError[]): string[] {
  const own = errors.filter((error) => error.vendor === vendor);
  if (own.length === 0) return [];
  const xids = own.filter(({ verdict, code }) => verdict === 'xid' && isWithdrawing(code ?? 0));
  const latestFirst = [...groupBy(xids, ({ uuid }) => uuid)]
    .map(([uuid, same]) => ({ uuid, at: Math.max(...same.map(({ live, since }) => (live ? Infinity : (since ?? 0)))) }))
    .sort((a, b) => Math.sign(b.at - a.at) || 0);
  const failed = hardware.pools.reduce((sum, pool) => sum + (pool.vendor === vendor ? pool.failedCards : 0), 0);
  const earliest = latestFirst[Math.max(1, failed) - 1]?.at ?? 0;
  const faults = own.filter(({ verdict }) => verdict === 'fault');
  return [...faults, ...latestFirst.filter(({ at }) => at >= earliest)].map(({ uuid }) => uuid);
}
