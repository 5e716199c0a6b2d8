import type { Report } from '../../../../kube/amounts.js';
import type { Card, UnitPool, Vendor } from '../../model/card.js';
import { reasonText, RULE_TAINT } from '../../model/cordon.js';
import {
  appliesToPool,
  barsDevice,
  poolKey,
  targetKey,
  type ClaimTarget,
  type DraDevice,
  type SliceRecord,
  type TaintRuleRecord,
} from '../../model/dra.js';
import { deviceId } from '../../model/ids.js';
import type { NodeRecord } from '../../model/node-record.js';
import type { Hardware } from '../../model/node.js';
import { compact, groupBy, NONE } from '../../../../base/values.js';
import { unofferedProblem } from '../hami/cards.js';
import { migSliceOf } from '../mig.js';
import { problemCollector } from '../project.js';
import { isPlausibleCount, MAX_CARD_MEMORY_MIB } from '../provider.js';
import { FAULT_TAINTS, isSameHardware } from './drivers.js';

/** A device, with what its slice and the taint rules add. */
interface Listed {
  readonly vendor: Vendor;
  readonly slice: SliceRecord;
  readonly device: DraDevice;
  readonly taints: readonly string[];
  readonly rules: readonly TaintRuleRecord[];
}

const NO_TARGETS: ReadonlyMap<string, ClaimTarget> = new Map();

/**
 * Joins a node's own cards with those of its DRA pools. For each vendor, HAMi or Volcano comes first, then DRA, then a
 * device plugin's count. `slices` are those of each pool's latest generation, in a fixed order.
 */
export function hardwareOf(
  host: NodeRecord,
  slices: readonly SliceRecord[],
  rules: readonly TaintRuleRecord[],
): Hardware {
  if (slices.length === 0)
    return {
      host,
      cards: host.cards,
      cardIds: host.cards.map((card) => deviceId(host, card)),
      pools: host.pools,
      displacedPools: NONE,
      claimTargets: NO_TARGETS,
      problems: host.problems,
    };
  const { report, problems } = problemCollector();
  for (const [key, pool] of groupBy(slices, poolKey)) {
    if (pool.length < pool[0].sliceCount)
      report(`Only ${pool.length} of the ${pool[0].sliceCount} slices of the DRA pool ${key} are there.`);
  }

  const draCards: Card[] = [];
  const draSlices = new Set<SliceRecord>();
  const claimTargets = new Map<string, ClaimTarget>();
  for (const [vendor, listed] of groupBy(devicesOn(host, slices, rules), (entry) => entry.vendor)) {
    const byCard = groupBy(listed, (entry) => cardKeyOf(entry, listed));
    if (!isPlausibleCount({ report }, vendor, byCard.size)) continue;
    for (const [key, members] of byCard) {
      const closed = host.vendorsClosedToDra.includes(vendor);
      const card = closed
        ? host.cards.find((own) => own.vendor === vendor && own.key === key)
        : cardOf(key, members, slices);
      if (card && !closed) {
        draCards.push(card);
        draSlices.add(members[0].slice);
      }
      const part = evenPartOf(members);
      for (const {
        slice: { driver, pool },
        device,
      } of members)
        claimTargets.set(targetKey({ driver, pool, device: device.name }), {
          vendor,
          driver,
          pool,
          device,
          card,
          part,
        });
    }
  }

  const displacedPools = host.pools.filter((pool) =>
    [...draSlices].some(({ vendor, driver }) => vendor === pool.vendor && isSameHardware(driver, pool.key)),
  );
  // A registration that leaves its vendor open to DRA is one of which the kubelet offers nothing.
  const leftOver = host.cards.filter(({ sharing, vendor }) => sharing && draCards.some((it) => it.vendor === vendor));
  const outdated = leftOver.map(({ vendor, sharing }) => unofferedProblem(vendor, sharing?.counts[0] ?? ''));
  const cards = [
    ...host.cards.filter((card) => !displacedPools.some(({ key }) => key === card.pool) && !leftOver.includes(card)),
    ...draCards,
    ...[...groupBy(displacedPools, ({ vendor }) => vendor).values()].flatMap((pools) =>
      unpublishedCards(host, pools, draCards, report),
    ),
  ];
  return {
    host,
    cards,
    cardIds: cards.map((card) => deviceId(host, card)),
    pools: host.pools.filter((pool) => !displacedPools.includes(pool)),
    displacedPools,
    claimTargets,
    problems: compact([...host.problems.filter((problem) => !outdated.includes(problem)), ...problems()]),
  };
}

/** The cards that a node's labels count, and that neither its device plugin nor DRA offers. */
function unpublishedCards(
  host: NodeRecord,
  pools: readonly [UnitPool, ...UnitPool[]],
  draCards: readonly Card[],
  report: Report,
): Card[] {
  const published = draCards.filter(({ vendor }) => vendor === pools[0].vendor);
  const labelled = host.cards.filter((card) => pools.some(({ key }) => key === card.pool)).length;
  const missing = Math.min(
    labelled - published.length,
    pools.reduce((sum, { missingCards }) => sum + missingCards, 0),
  );
  const [first] = published;
  if (!first || missing <= 0) return [];
  const like = { ...first };
  delete like.cordonReason;
  report(
    `Its labels count ${labelled} ${like.vendor} cards, and DRA publishes ${published.length}, so ${missing} ${missing === 1 ? 'is' : 'are'} missing.`,
  );
  const unnamed = { uuid: null, index: null, healthy: false, missing: true, cordoned: false } as const;
  return Array.from({ length: missing }, (_, i) => ({ ...like, ...unnamed, key: `missing#${i}` }));
}

/** The part of its card that each slice is, when they are alike and fill the card. Otherwise null. */
function evenPartOf(members: readonly [Listed, ...Listed[]]): number | null {
  const [{ vendor, device: first }] = members;
  if (members.some(({ device }) => device.role !== 'slice' || device.profile !== first.profile)) return null;
  // Under dynamic MIG the slices are alternatives.
  if (first.counterSet !== null || first.shared) return null;
  const fills = vendor === 'AMD' || migSliceOf(first.profile ?? '', first.model)?.perCard === members.length;
  return fills ? 1 / members.length : null;
}

function devicesOn(host: NodeRecord, slices: readonly SliceRecord[], rules: readonly TaintRuleRecord[]): Listed[] {
  return slices.flatMap((slice) => {
    const { vendor, devices } = slice;
    const applicable = rules.filter((rule) => appliesToPool(rule, slice));
    return devices.flatMap((device) => {
      if (vendor === null || device.nodeName !== host.name) return [];
      const barring = applicable.filter((rule) => barsDevice(rule, device));
      const added = barring.flatMap(({ taint }) => taint ?? []);
      return [{ vendor, slice, device, taints: [...device.taints, ...added], rules: barring }];
    });
  });
}

/** Slices and passthrough offers go with their card, by whichever mark they share with it. */
function cardKeyOf(entry: Listed, listed: readonly Listed[]): string {
  const { role, uuid, pciAddress, counterSet } = entry.device;
  const isParent = ({ device, slice }: Listed): boolean =>
    device.role === 'card' &&
    ((uuid !== null && device.uuid === uuid) ||
      (pciAddress !== null && device.pciAddress === pciAddress) ||
      (counterSet !== null && device.counterSet === counterSet && poolKey(slice) === poolKey(entry.slice)));
  const { device, slice } = role === 'card' ? entry : (listed.find(isParent) ?? entry);
  return (
    device.uuid ??
    (device.role === 'slice' ? (device.pciAddress ?? device.counterSet) : null) ??
    targetKey({ ...slice, device: device.name })
  );
}

function cardOf(key: string, members: readonly [Listed, ...Listed[]], slices: readonly SliceRecord[]): Card {
  const whole =
    members.find(({ device }) => device.role === 'card') ?? members.find(({ device }) => device.role === 'passthrough');
  const { vendor, device } = whole ?? members[0];
  const parts = members.filter((member) => member.device.role === 'slice');
  const overlapping = parts.length > 0 && members.some((member) => member.device.counterSet !== null);
  const wholeSlice = whole ? undefined : parts.find((part) => part.device.corePercent === 100);
  const minor = /^gpu-(\d{1,4})(-mig-|$)/.exec(device.name)?.[1];
  const cordoned = (whole ? [whole] : members).every(({ taints }) => taints.length > 0);
  const cordonReason = cordoned && cordonReasonOf(members);
  return {
    key,
    uuid: device.uuid ?? (whole ? device.name : key),
    aliasId: null,
    vendor,
    allocator: 'DRA',
    model: device.model,
    index: minor === undefined ? null : Number(minor),
    numaNode: null,
    mode:
      parts.length === 0 ? (device.role === 'passthrough' ? 'vfio' : null) : vendor === 'NVIDIA' ? 'mig' : 'partition',
    driverVersion: device.driverVersion,
    healthy: !members.some(({ taints }) => taints.some((taint) => FAULT_TAINTS.includes(taint))),
    cordoned,
    ...(cordonReason && { cordonReason }),
    memoryMiB: (whole ?? wholeSlice)?.device.memoryMiB ?? memoryBehind(members[0], parts, slices),
    corePercent: 100,
    slots: overlapping || device.shared ? null : Math.max(1, parts.length),
    ...(!whole && { slicesOnly: true }),
    ...(wholeSlice && { wholeSlice: true }),
  };
}

/** The reason that was given, or else somebody's taint. Rules come in any order, so the first by sorting is taken. */
function cordonReasonOf(members: readonly Listed[]): string | null {
  const [given] = members.flatMap(({ rules }) => rules.flatMap(({ cordon }) => cordon?.reason ?? [])).sort();
  const [taint] = members.flatMap(({ taints }) => taints.filter((key) => key !== RULE_TAINT)).sort();
  return given ?? (taint ? reasonText(`Tainted: ${taint}`) : null);
}

/** The memory of a card that is not itself listed. MIG slices need not fill a card, but AMD's partitions do. */
function memoryBehind(
  { vendor, slice, device }: Listed,
  parts: readonly Listed[],
  slices: readonly SliceRecord[],
): number | null {
  const counterSets = slices.flatMap((other) => (poolKey(other) === poolKey(slice) ? other.counterSets : []));
  const counted = counterSets.find(({ name }) => name === device.counterSet)?.memoryMiB;
  if (counted !== undefined || vendor !== 'AMD') return counted ?? null;
  return (
    Math.min(
      MAX_CARD_MEMORY_MIB,
      parts.reduce((sum, part) => sum + (part.device.memoryMiB ?? 0), 0),
    ) || null
  );
}
