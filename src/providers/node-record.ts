import { readAmount, type Report } from '../kube/amounts.js';
import { quote } from '../kube/errors.js';
import { instantOf, own, stringMap, type RawNode, type StringMap } from '../kube/objects.js';
import { matchesSelector } from '../kube/selector.js';
import type { Card } from '../model/device.js';
import type { HostResources, NodeRecord, NodeSystem } from '../model/node.js';
import { compact } from '../model/values.js';
import { problemCollector, projectSafely, textOrNull } from './project.js';
import type { NodeInput, ProviderSettings } from './provider.js';
import { PROVIDERS } from './registry.js';

/** Never throws. Nothing that a heartbeat touches is kept, so a heartbeat leaves the record equal. */
export function projectNode(raw: RawNode, cluster: string, settings: ProviderSettings): NodeRecord {
  return projectSafely(raw, (node) => project(node, cluster, settings));
}

function project({ metadata, spec, status }: RawNode, cluster: string, settings: ProviderSettings): NodeRecord {
  const { report, problems } = problemCollector();
  const labels = stringMap(metadata.labels);
  const capacity = status?.capacity ?? {};
  // The API server applies the same default.
  const allocatable = status?.allocatable ?? capacity;
  const annotations = metadata.annotations ?? {};
  const cards = readCards({ name: metadata.name, labels, annotations, capacity, allocatable, settings, report });
  const joined = own(labels, settings.joinLabel.key) === settings.joinLabel.value;
  const selected = Object.values(settings.nodeSelectors).some((selector) => matchesSelector(selector, labels));

  return {
    cluster,
    uid: metadata.uid,
    name: metadata.name,
    internalIp: textOrNull(status?.addresses?.find(({ type }) => type === 'InternalIP')?.address),
    ready: status?.conditions?.some((condition) => condition.type === 'Ready' && condition.status === 'True') ?? false,
    schedulable: spec?.unschedulable !== true,
    joined,
    isGpuNode: cards !== null || joined || selected,
    createdAt: instantOf(metadata.creationTimestamp),
    labels,
    taints: compact(
      (spec?.taints ?? []).map(({ key, value, effect }) => ({
        key: textOrNull(key) ?? '',
        value: textOrNull(value),
        effect: textOrNull(effect) ?? '',
      })),
    ),
    system: systemOf(status?.nodeInfo ?? {}),
    hostCapacity: hostResources(capacity, 'the capacity', report),
    hostAllocatable: hostResources(allocatable, 'the allocatable resources', report),
    cards: compact(cards ?? []),
    problems: problems(),
  };
}

/** Null when no provider recognises the node. */
function readCards(node: NodeInput): Card[] | null {
  const lists = PROVIDERS.filter(({ vendor }) =>
    matchesSelector(node.settings.nodeSelectors[vendor] ?? [], node.labels),
  )
    .map((provider) => provider.readCards(node))
    .filter((cards) => cards !== null);
  if (lists.length === 0) return null;

  const cards = new Map<string, Card>();
  for (const card of lists.flat()) {
    const identity = `${card.vendor}/${card.key}`;
    if (cards.has(identity)) node.report(`The card ${quote(card.key)} is registered twice, and is counted once.`);
    else cards.set(identity, card);
  }
  return [...cards.values()];
}

function systemOf(info: Partial<Record<keyof NodeSystem, unknown>>): NodeSystem {
  return {
    operatingSystem: textOrNull(info.operatingSystem),
    osImage: textOrNull(info.osImage),
    architecture: textOrNull(info.architecture),
    kernelVersion: textOrNull(info.kernelVersion),
    containerRuntimeVersion: textOrNull(info.containerRuntimeVersion),
    kubeletVersion: textOrNull(info.kubeletVersion),
    kubeProxyVersion: textOrNull(info.kubeProxyVersion),
  };
}

function hostResources(list: StringMap, where: string, report: Report): HostResources<number | null> {
  return {
    milliCpu: readAmount(list, 'cpu', where, report),
    memoryBytes: readAmount(list, 'memory', where, report),
    ephemeralStorageBytes: readAmount(list, 'ephemeral-storage', where, report),
    pods: readAmount(list, 'pods', where, report),
  };
}
