import type { Hardware } from '../../model/node.js';
import type { Pod, PodRecord } from '../../model/pod.js';
import { sumFractions } from '../../model/share.js';
import { compact, NONE } from '../../model/values.js';
import { problemCollector } from '../../providers/project.js';
import type { Naming } from '../naming.js';
import { claimedHolds, type UsedClaim } from './claims.js';
import { grantedHolds } from './grants.js';
import { countedHolds } from './units.js';

/** Joins a pod with the cards of its own node. `hardware` is undefined while that node is not known. */
export function resolvePod(
  record: PodRecord,
  hardware: Hardware | undefined,
  claims: readonly UsedClaim[],
  naming?: Naming,
): Pod {
  if (record.vendors.length === 0 && claims.length === 0) {
    return { record, vendors: NONE, allocations: NONE, charges: NONE, cards: 0, problems: record.problems };
  }
  const { report, problems } = problemCollector(record.problems);
  const counted = countedHolds(record, hardware, naming, report);
  const granted = grantedHolds(record, hardware, report);
  // A grant of a card that the node does not name is no second hold beside the units that the pod is counted for.
  const parts = [
    counted.charges.length > 0 && granted.charges.every(({ deviceId }) => deviceId === null) ? null : granted,
    counted,
    claimedHolds(record, hardware, claims, report),
  ];

  const rowsOfContainer = new Map<string | null, number>();
  const allocations = parts
    .flatMap((part) => part?.allocations ?? [])
    .map((row) => {
      const position = rowsOfContainer.get(row.containerName) ?? 0;
      rowsOfContainer.set(row.containerName, position + 1);
      return { key: `${row.containerName ?? ''}.${position}`, ...row };
    });
  const charges = compact(parts.flatMap((part) => part?.charges ?? []));
  return {
    record,
    vendors:
      claims.length === 0
        ? record.vendors
        : [...new Set([...record.vendors, ...claims.flatMap(({ claim }) => claim.vendors)])].sort(),
    allocations: compact(allocations),
    charges,
    cards: sumFractions(charges, (charge) => charge.cards),
    problems: problems(),
  };
}
