import { readAmount, type Report } from '../../../kube/amounts.js';
import { instantOf, own, stringMap, type RawNode, type StringMap } from '../../../kube/objects.js';
import { matchesSelector } from '../../../kube/selector.js';
import { SYSTEM_FIELDS, type HostResources, type NodeRecord, type NodeSystem } from '../model/node-record.js';
import { compact } from '../../../base/values.js';
import { cordonReasonOf } from './cordon-reason.js';
import { adverseConditionsOf } from './conditions.js';
import { internData, plainCopy } from './interning.js';
import { readCards } from './node-cards.js';
import { otherAllocatableOf } from './other-resources.js';
import { isTrue, problemCollector, projectSafely, textOrNull } from './project.js';
import type { ProviderSettings } from './provider.js';
import { quarantineOf } from './quarantine.js';
import { unreadProblem } from './unread.js';

/** Reads a node, and never throws. Nothing that a heartbeat touches is kept, so a heartbeat leaves the record equal. */
export function projectNode(raw: RawNode, cluster: string, settings: ProviderSettings): NodeRecord {
  return projectSafely(raw, (node, known) => project(node, cluster, settings, known));
}

function project(
  { metadata, spec, status }: RawNode,
  cluster: string,
  settings: ProviderSettings,
  known: readonly string[],
): NodeRecord {
  const { report, problems } = problemCollector(known);
  const labels = stringMap(metadata.labels);
  const capacity = status?.capacity ?? {};
  // The API server applies the same default.
  const allocatable = status?.allocatable ?? capacity;
  const annotations = metadata.annotations ?? {};
  const found = readCards({ name: metadata.name, labels, annotations, capacity, allocatable, settings, report });
  for (const resource of found.unreadAccelerators) report(unreadProblem(resource));
  const joined = own(labels, settings.joinLabel.key) === settings.joinLabel.value;
  const selected = Object.values(settings.nodeSelectors).some((selector) => matchesSelector(selector, labels));

  return {
    cluster,
    uid: metadata.uid,
    name: metadata.name,
    internalIp: textOrNull(status?.addresses?.find(({ type }) => type === 'InternalIP')?.address),
    ready: status?.conditions?.some((condition) => condition.type === 'Ready' && isTrue(condition.status)) ?? false,
    readySince: instantOf(status?.conditions?.find(({ type }) => type === 'Ready')?.lastTransitionTime),
    conditions: adverseConditionsOf(status?.conditions),
    quarantine: quarantineOf(annotations),
    schedulable: spec?.unschedulable !== true,
    cordonReason: cordonReasonOf({ metadata, spec }),
    joined,
    isGpuNode: found.recognised || joined || selected,
    createdAt: instantOf(metadata.creationTimestamp),
    labels,
    taints: compact(
      (spec?.taints ?? []).map(({ key, value, effect }) => ({
        key: textOrNull(key) ?? '',
        value: textOrNull(value),
        effect: textOrNull(effect) ?? '',
      })),
    ),
    system: internData(systemOf(status?.nodeInfo ?? {})),
    hostCapacity: hostResources(capacity, 'the capacity', report),
    hostAllocatable: hostResources(allocatable, 'the allocatable resources', report),
    otherAllocatable: otherAllocatableOf(allocatable, settings),
    cards: compact(found.cards.map(plainCopy)),
    pools: compact(found.pools),
    vendorsClosedToDra: compact(found.vendorsClosedToDra),
    unreadAccelerators: compact(found.unreadAccelerators),
    problems: problems(),
  };
}

function systemOf(info: Partial<Record<keyof NodeSystem, unknown>>): NodeSystem {
  return Object.fromEntries(SYSTEM_FIELDS.map((field) => [field, textOrNull(info[field])])) as NodeSystem;
}

function hostResources(list: StringMap, where: string, report: Report): HostResources<number | null> {
  return {
    milliCpu: readAmount(list, 'cpu', where, report),
    memoryBytes: readAmount(list, 'memory', where, report),
    ephemeralStorageBytes: readAmount(list, 'ephemeral-storage', where, report),
    pods: readAmount(list, 'pods', where, report),
  };
}
