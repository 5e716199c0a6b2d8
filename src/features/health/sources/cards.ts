// What allocators, pods and exporters say of single cards.
import { compareText, NONE } from '../../../base/values.js';
import type { Card } from '../../cards/model/card.js';
import type { DeviceFault } from '../../cards/model/dra.js';
import type { Node } from '../../cards/model/node.js';
import type { Pod, StatusUnit } from '../../cards/model/pod.js';
import { cardNameOf } from '../../cards/derive/card-names.js';
import type { CardError } from '../card-error.js';
import { xidFinding, type CardName, type Finding } from './finding.js';

export const FIND_XID = "Look for an XID in the node's kernel log or the device plugin's, and act on that.";
const UNHEALTHY = { kind: 'CARD_UNHEALTHY', severity: 'FAULT', about: 'card', advice: FIND_XID } as const;

export function nameOf({ uuid, key, index }: Card): CardName {
  return { uuid: uuid ?? key, index };
}

/** HAMi's and Volcano's own flags. Under DRA a rule can clear `healthy` too, so its taints are read instead. */
export function flagFindings({ devices }: Node): Finding[] {
  return devices.flatMap(({ card }) => {
    if (card.healthy !== false || card.pool !== undefined || card.allocator === 'DRA') return [];
    const source = card.allocator === 'VOLCANO' ? 'Volcano' : 'HAMi';
    return {
      ...UNHEALTHY,
      signal: { source, message: `${card.key} is registered as unhealthy, or its plugin has stopped.`, since: null },
      says: `is unhealthy, so ${source} has withdrawn it.`,
      card: nameOf(card),
      vendor: card.vendor,
      isSymptom: true,
      isWithdrawal: true,
    };
  });
}

/** The taints that a DRA driver has put on its own devices. */
export function taintFindings({ hardware }: Node): Finding[] {
  return [...hardware.claimTargets.values()].flatMap(({ device, card }) =>
    card ? (device.faults ?? NONE).map((fault) => taintFinding(fault, device.name, card)) : [],
  );
}

function taintFinding({ key, value, bars, since }: DeviceFault, deviceName: string, card: Card): Finding {
  const message = `The device ${deviceName} is tainted${value === null ? '' : ` with ${value}`}.`;
  const signal = { source: key, message, since };
  const common = { card: nameOf(card), vendor: card.vendor, isWithdrawal: bars };
  if (key === 'gpu.nvidia.com/xid' && /^[1-9]\d{0,3}$/.test(value ?? '')) {
    const finding = { ...xidFinding(Number(value), signal), ...common };
    return bars ? { ...finding, kind: 'CARD_UNHEALTHY', severity: 'FAULT' } : finding;
  }
  if (key === 'gpu.nvidia.com/gpu-lost') {
    const advice = 'Drain the node, restart the machine, and ask support.';
    return { ...UNHEALTHY, ...common, signal, says: 'is lost to its driver.', advice };
  }
  const says = `is tainted ${key} by its DRA driver.`;
  return {
    ...UNHEALTHY,
    ...common,
    signal,
    says,
    severity: bars ? 'FAULT' : 'WARNING',
    advice: "Read the DRA driver's log.",
  };
}

/** The units that the kubelet calls unhealthy in their holders' status. Neither a pod nor its claim is named. */
export function statusFindings(node: Node, holders: readonly Pod[]): Finding[] {
  const sick = holders.filter(({ record }) => record.statusUnits.some(({ healthy }) => healthy === false));
  return sick
    .sort((a, b) => compareText(a.record.uid, b.record.uid))
    .flatMap((pod) => pod.record.statusUnits.flatMap((unit) => statusFinding(node, pod, unit) ?? []));
}

function statusFinding(node: Node, pod: Pod, unit: StatusUnit): Finding | null {
  if (unit.healthy !== false) return null;
  const found = cardUnder(node, pod, unit);
  if (!found) return null;
  const { cluster, namespace } = pod.record;
  const quote = unit.message === undefined ? {} : { quote: { cluster, namespace, text: unit.message } };
  const message = `The kubelet calls ${unit.id} unhealthy.`;
  return {
    ...UNHEALTHY,
    ...found,
    signal: { source: 'allocatedResourcesStatus', message, since: null, ...quote },
    says: "is unhealthy, by its holder's status.",
    isSymptom: true,
    jobId: pod.jobId,
  };
}

/** Null for a unit that is not a card's, such as a network device. A slice's id does not tell its card. */
function cardUnder(
  { hardware, devices }: Node,
  { record, allocations }: Pod,
  { resource, id }: StatusUnit,
): Pick<Finding, 'card' | 'vendor'> | null {
  const on = (card: Card | undefined): Pick<Finding, 'card' | 'vendor'> | undefined =>
    card && { card: nameOf(card), vendor: card.vendor };
  const target = hardware.claimTargets.get(id);
  if (target) return on(target.card) ?? { vendor: target.vendor };
  if (!record.containers.some(({ deviceRequests }) => deviceRequests.some((it) => it.resource === resource)))
    return null;

  // HAMi numbers each card's slots.
  const names = [id, cardNameOf(id), id.replace(/-\d+$/, '')];
  const parentId = allocations.find(({ deviceUuid }) => deviceUuid === id)?.deviceId;
  const device =
    names.flatMap((name) => devices.filter(({ card }) => card.key === name || card.uuid === name))[0] ??
    devices.find((it) => it.id === parentId);
  const pool = hardware.pools.find(({ units }) => units.some((it) => it.resource === resource && it.profile === null));
  return on(device?.card) ?? (pool ? { card: { uuid: cardNameOf(id), index: null }, vendor: pool.vendor } : {});
}

export function errorFindings(errors: readonly CardError[]): Finding[] {
  const keyOf = ({ uuid, source, code, message, since, live }: CardError): string =>
    [uuid, source, code, message, since, live].join();
  return errors
    .filter(({ verdict, code }) => verdict !== 'xid' || Boolean(code))
    .sort((a, b) => compareText(keyOf(a), keyOf(b)))
    .map(({ vendor, uuid, index, source, verdict, code, message, advice, since, live }): Finding => {
      const signal = { source, message, since };
      const common = { card: { uuid, index }, vendor, predatesRecords: since === null };
      if (verdict === 'xid') {
        const finding = { ...xidFinding(code ?? 0, signal), ...common };
        return live ? finding : { ...finding, severity: null, says: finding.says.replace(/^has/, 'had') };
      }
      const severity = !live ? null : verdict === 'fault' ? 'FAULT' : 'WARNING';
      const says = `${verdict === 'fault' ? 'has failed' : 'has a warning'}. ${message}`;
      return { ...common, signal, kind: 'CARD_ERROR', severity, about: 'card', says, advice, code };
    });
}
