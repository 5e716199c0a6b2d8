import type { V1alpha3DeviceTaintRuleSpec, V1Device, V1ResourceSliceSpec } from '@kubernetes/client-node';
import type { Report } from '../../../../kube/amounts.js';
import { instantOf, type RawObject } from '../../../../kube/objects.js';
import { REASON_ANNOTATION, reasonText, RULE_CARD_ANNOTATION, RULE_TAINT } from '../../model/cordon.js';
import { taintKindOf } from '../../model/taints.js';
import type { DeviceFault, DraDevice, SliceRecord, TaintRuleRecord } from '../../model/dra.js';
import { compact } from '../../../../base/values.js';
import { internText } from '../interning.js';
import { migSliceOf } from '../mig.js';
import { nameText, problemCollector, projectSafely, textOrNull } from '../project.js';
import { FAULT_TAINTS, vendorOfDriver } from './drivers.js';
import { amountOf, barringKey, memoryOf, qualified, type Loose } from './values.js';

/** `v1beta1` nests a device's fields under `basic`. */
type RawDevice = Loose<V1Device & { basic: V1Device }>;
export type RawSlice = RawObject & { spec?: Loose<Omit<V1ResourceSliceSpec, 'devices'>> & { devices?: RawDevice[] } };
export type RawTaintRule = RawObject & { spec?: Loose<V1alpha3DeviceTaintRuleSpec> };

/** The API server allows no more on a device. */
const MAX_TAINTS = 16;

const ROLES = new Map<string | null, DraDevice['role']>([
  ['mig', 'slice'],
  ['amdgpu-partition', 'slice'],
  ['vfio', 'passthrough'],
]);

/** Reads a ResourceSlice, and never throws. */
export function projectSlice(raw: RawSlice): SliceRecord {
  return projectSafely(raw, ({ metadata, spec }: RawSlice, known) => {
    const { report, problems } = problemCollector(known);
    const driver = internText(textOrNull(spec?.driver) ?? '');
    const vendor = vendorOfDriver(driver) ?? null;
    const devices = (vendor ? (spec?.devices ?? []) : []).flatMap((device) => {
      const { nodeName = spec?.nodeName, ...fields } = device.basic ?? device;
      const [name, host] = [textOrNull(device.name) ?? '', textOrNull(nodeName)];
      if (host !== null) return [deviceOf(name, host, fields, driver, report)];
      report('It has cards that belong to no single node, and those are not counted.');
      return [];
    });
    const counterSets = (vendor ? (spec?.sharedCounters ?? []) : []).flatMap(({ name = '', counters }) => {
      const memoryMiB = memoryOf(counters?.memory?.value, `the counter set ${name}`, report);
      return memoryMiB ? [{ name, memoryMiB }] : [];
    });
    return {
      uid: metadata.uid,
      name: metadata.name,
      driver,
      pool: textOrNull(spec?.pool?.name) ?? '',
      vendor,
      generation: Number(spec?.pool?.generation) || 0,
      sliceCount: Number(spec?.pool?.resourceSliceCount) || 0,
      devices: compact(devices),
      counterSets: compact(counterSets),
      problems: problems(),
    };
  });
}

function deviceOf(name: string, nodeName: string, fields: RawDevice, driver: string, report: Report): DraDevice {
  const attribute = (...keys: string[]): string | null =>
    keys
      .map((key) => qualified(fields.attributes, driver, key))
      .map((value) => textOrNull(value?.string ?? value?.version))
      .find(Boolean) ?? null;
  const capacity = (key: string): string | undefined => qualified(fields.capacity, driver, key)?.value;
  const role = ROLES.get(attribute('type')) ?? 'card';
  const model = internText(attribute('productName', 'model'));
  const profile = role === 'slice' ? attribute('profile', 'partitionProfile') : null;
  const faults = faultsOf(fields);
  return {
    name,
    nodeName,
    role,
    uuid: attribute(role === 'slice' ? 'parentUUID' : 'uuid'),
    pciAddress: attribute('parentPciAddr', 'resource.kubernetes.io/pciBusID', 'pciBusID', 'pciAddr'),
    counterSet: textOrNull(fields.consumesCounters?.[0]?.counterSet),
    model,
    driverVersion: internText(attribute('driverVersion')),
    profile,
    memoryMiB: memoryOf(capacity('memory'), `the device ${name}`, report) || null,
    corePercent: role === 'slice' ? (migSliceOf(profile ?? '', model)?.corePercent ?? null) : 100,
    shared: fields.allowMultipleAllocations === true,
    cores: amountOf(capacity('cores'), 'cores', `the device ${name}`, report),
    taints: compact((fields.taints ?? []).map(barringKey).filter((key) => key !== null)),
    ...(faults.length > 0 && { faults }),
  };
}

/** Drivers choose their own keys, so words have to tell of all but NVIDIA's. */
function faultsOf({ taints }: RawDevice): DeviceFault[] {
  return (taints ?? []).slice(0, MAX_TAINTS).flatMap((taint) => {
    const [key, value] = [nameText(taint.key) ?? '', nameText(taint.value)];
    if (!FAULT_TAINTS.includes(key) && taintKindOf({ key, value }) !== 'REPAIR') return [];
    return { key, value, bars: barringKey(taint) !== null, since: instantOf(textOrNull(taint.timeAdded)) };
  });
}

/** Reads a DeviceTaintRule, and never throws. */
export function projectTaintRule(raw: RawTaintRule): TaintRuleRecord {
  return projectSafely(raw, ({ metadata, spec }: RawTaintRule, known) => {
    const selector = spec?.deviceSelector;
    // A rule without a selector matches nothing.
    const taint = selector ? barringKey(spec.taint) : null;
    const beyondUs = taint !== null && Boolean(selector?.deviceClassName ?? selector?.selectors?.length);
    return {
      uid: metadata.uid,
      name: metadata.name,
      taint: beyondUs ? null : taint,
      driver: textOrNull(selector?.driver),
      pool: textOrNull(selector?.pool),
      device: textOrNull(selector?.device),
      ...(taint === RULE_TAINT && {
        cordon: {
          card: nameText(metadata.annotations?.[RULE_CARD_ANNOTATION]),
          reason: reasonText(metadata.annotations?.[REASON_ANNOTATION]),
        },
      }),
      problems: beyondUs
        ? ['It selects by device class or CEL, which is not evaluated, so its cards do not show as cordoned.']
        : known,
    };
  });
}
