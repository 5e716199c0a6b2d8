import type { Hardware } from '../../model/node.js';
import type { Allocation, Pod, PodRecord } from '../../model/pod.js';
import { sumFractions } from '../../model/share.js';
import { compact, NONE } from '../../../../base/values.js';
import { internText } from '../../providers/interning.js';
import { problemCollector } from '../../providers/project.js';
import type { CardNames } from '../card-names.js';
import { askedCharges } from './asked.js';
import { claimedHolds, type UsedClaim } from './claims.js';
import { grantedHolds } from './grants.js';
import { NO_HOLDS } from './holds.js';
import { packedHolds, reservedHolds } from './shares.js';
import { countedHolds } from './units.js';
import { unservedProblem } from './unserved.js';
import { waitingCardsOf } from './waiting.js';

/**
 * Joins a pod with the cards of its own node. `hardware` is undefined while that node is not known. A node that
 * `isNodeHidden` never will be, and is taken to have given what was asked.
 */
export function resolvePod(
  record: PodRecord,
  jobId: string | null,
  hardware: Hardware | undefined,
  claims: readonly UsedClaim[],
  cardNames?: CardNames,
  isNodeHidden = false,
): Pod {
  if (record.vendors.length === 0 && claims.length === 0) {
    return {
      record,
      jobId,
      vendors: NONE,
      allocations: NONE,
      charges: NONE,
      cards: 0,
      waitingCards: 0,
      problems: record.problems,
    };
  }
  const { report, problems } = problemCollector(record.problems);
  const units = countedHolds(record, hardware, report);
  const counted =
    hardware && record.reservedMark !== null ? reservedHolds(record.reservedMark, units, hardware) : units;
  const packed = packedHolds(record, hardware, report);
  const granted = grantedHolds(record, hardware, report);
  // A grant of a card that the node does not name is no second hold beside the units that the pod is counted for.
  const named =
    counted.charges.length > 0 && granted.charges.every(({ deviceId }) => deviceId === null) ? NO_HOLDS : granted;
  const claimed = claimedHolds(record, hardware, claims, report);

  const rowsOfContainer = new Map<string | null, number>();
  const placed = cardNames?.place(record, counted.allocations) ?? counted.allocations;
  const allocations = named.allocations
    .concat(placed, packed.allocations, claimed.allocations)
    .map((row): Allocation => {
      const position = rowsOfContainer.get(row.containerName) ?? 0;
      rowsOfContainer.set(row.containerName, position + 1);
      // Written out, since a spread would give each allocation a hidden class of its own.
      return {
        key: internText(`${row.containerName ?? ''}.${position}`),
        containerName: row.containerName,
        deviceId: row.deviceId ?? null,
        deviceUuid: row.deviceUuid ?? null,
        resource: row.resource ?? null,
        vendor: row.vendor,
        allocator: row.allocator,
        model: row.model ?? null,
        memoryMiB: row.memoryMiB ?? null,
        corePercent: row.corePercent ?? null,
        cards: row.cards,
        profile: row.profile ?? null,
        priority: row.priority ?? null,
      };
    });
  const known = named.charges.concat(counted.charges, packed.charges, claimed.charges);
  const charges = compact(isNodeHidden && known.length === 0 ? askedCharges(record) : known);
  if (charges.length + units.charges.length === 0 && problems().length === 0) {
    const problem = unservedProblem(record, hardware);
    if (problem !== null) report(problem);
  }
  return {
    record,
    jobId,
    vendors:
      claims.length === 0
        ? record.vendors
        : [...new Set([...record.vendors, ...claims.flatMap(({ claim }) => claim.vendors)])].sort(),
    allocations: compact(allocations),
    charges,
    cards: sumFractions(charges, (charge) => charge.cards),
    waitingCards: waitingCardsOf(record, claims, charges),
    problems: problems(),
  };
}
