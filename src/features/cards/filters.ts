import type { CapacityFilter, DeviceFilter, NodeFilter, PodFilter } from '../generated/schema.js';
import type { Predicate } from '../../query/entity.js';
import { allOf, contains, is, oneOf, selects } from '../../query/matchers.js';
import { qualifiedName, type Naming } from '../../query/name-search.js';
import type { Device, CardKind, Node } from './model/node.js';
import type { Vendor } from './model/card.js';
import { familyMatcher, familyOf, modelMatcher } from './model/family.js';
import { hostNameOf, isGpuPod, type Pod } from './model/pod.js';

type Described = Pick<CardKind, 'vendor' | 'model'>;

const NODE_NAMING: Naming<Node> = {
  scopeOf: ({ record }) => record.cluster,
  nameOf: ({ record }) => record.name,
  isKind: (word) => word === 'node' || word === 'no',
};
const POD_NAMING: Naming<Pod> = {
  scopeOf: ({ record }) => record.namespace,
  nameOf: ({ record }) => record.name,
  isKind: (word) => word === 'pod' || word === 'po',
};

export function nodeMatcher(filter: NodeFilter): Predicate<Node> {
  const matchesGroup = groupMatcher(filter);
  const { minEmptyCards: least } = filter;
  const sum = ({ groups }: Node, counter: 'cards' | 'emptyCards' | 'unhealthyCards'): number =>
    groups.reduce((total, group) => total + (matchesGroup(group) ? group.capacity[counter] : 0), 0);
  return allOf<Node>(
    oneOf(filter.clusters, ({ record }) => record.cluster),
    oneOf(filter.names, ({ record }) => record.name),
    filter.gpuOnly ? ({ record, devices }) => record.isGpuNode || devices.length > 0 : null,
    is(filter.ready, ({ record }) => record.ready),
    is(filter.schedulable, ({ record }) => record.schedulable),
    is(filter.joined, ({ record }) => record.joined),
    selects(filter.selector, ({ record }) => record.labels),
    qualifiedName(filter.search, NODE_NAMING) ??
      contains(filter.search, ({ record }) => [record.name, record.internalIp]),
    namesCards(filter) ? ({ groups }) => groups.some(matchesGroup) : null,
    least == null ? null : (node) => sum(node, 'emptyCards') >= least,
    is(filter.hasUnhealthyCards, (node) => sum(node, 'unhealthyCards') > 0),
    is(filter.empty, (node) => sum(node, 'cards') > 0 && sum(node, 'emptyCards') === sum(node, 'cards')),
  );
}

/** Whether a filter picks cards by what they are. */
export function namesCards({ vendors, models, families }: CapacityFilter): boolean {
  return (vendors ?? models ?? families) != null;
}

/** Tests a card, or a group of like cards, against the filter's vendors, models and families. */
export function groupMatcher({ vendors, models, families }: CapacityFilter): Predicate<Described> {
  const isModel = models && modelMatcher(models);
  const isFamily = families && familyMatcher(families);
  const matches = allOf<Described>(
    oneOf(vendors, ({ vendor }) => vendor),
    isModel ? ({ model }) => isModel(model) : null,
    isFamily ? ({ vendor, model }) => isFamily(familyOf(vendor, model)) : null,
  );
  // Neighbouring cards are nearly always alike, and comparing is quicker than looking up.
  let last: Described | undefined;
  let verdict = false;
  return (kind) => {
    if (kind.vendor !== last?.vendor || kind.model !== last.model) [last, verdict] = [kind, matches(kind)];
    return verdict;
  };
}

export function deviceMatcher(filter: DeviceFilter): Predicate<Device> {
  const { minFreeMemoryMiB: least } = filter;
  const matchesCard = groupMatcher(filter);
  return allOf<Device>(
    oneOf(filter.clusters, ({ host }) => host.cluster),
    oneOf(filter.nodeNames, ({ host }) => host.name),
    namesCards(filter) ? ({ card }) => matchesCard(card) : null,
    is(filter.healthy, ({ card }) => card.healthy),
    is(filter.missing, ({ card }) => card.missing ?? false),
    is(filter.usable, (device) => device.usable),
    is(filter.empty, (device) => device.empty),
    least == null ? null : ({ free }) => free?.memoryMiB != null && free.memoryMiB >= least,
    selects(filter.nodeSelector, ({ host }) => host.labels),
    contains(filter.search, ({ card }) => [card.uuid, card.aliasId, card.model, familyOf(card.vendor, card.model)]),
  );
}

export function podMatcher(filter: PodFilter): Predicate<Pod> {
  const isVendor = oneOf(filter.vendors, (vendor: Vendor) => vendor);
  const isFamily = filter.families ? familyMatcher(filter.families) : null;
  const isOnDevice = oneOf(filter.deviceIds, (allocation: Pod['allocations'][number]) => allocation.deviceId);
  return allOf<Pod>(
    oneOf(filter.clusters, ({ record }) => record.cluster),
    oneOf(filter.namespaces, ({ record }) => record.namespace),
    oneOf(filter.nodeNames, ({ record }) => hostNameOf(record)),
    oneOf(filter.jobIds, ({ jobId }) => jobId),
    oneOf(filter.workloadKinds, ({ record }) => record.workload?.kind ?? null),
    oneOf(filter.workloadNames, ({ record }) => record.workload?.name ?? null),
    is(filter.hasWorkload, ({ record }) => record.workload !== null),
    oneOf(filter.phases, ({ record }) => record.phase),
    filter.gpuOnly ? isGpuPod : null,
    isVendor && (({ vendors }) => vendors.some(isVendor)),
    isFamily && (({ charges }) => charges.some(({ vendor, model }) => isFamily(familyOf(vendor, model)))),
    isOnDevice && ((pod) => pod.allocations.some(isOnDevice)),
    selects(filter.selector, ({ record }) => record.labels),
    qualifiedName(filter.search, POD_NAMING) ?? contains(filter.search, ({ record }) => [record.name]),
  );
}
