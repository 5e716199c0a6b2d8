// A field comes from the version in hand, which in an event is the version as of that event.
import { compareText } from '../../../base/values.js';
import type { OwnFields } from '../../../query/entity.js';
import type { KubeLabel, ResourceAmount } from '../../generated/schema.js';
import type { HostResources, Labels } from '../model/node-record.js';
import type { Device, Node } from '../model/node.js';
import { identitySourceOf } from '../model/card.js';
import { familyOf } from '../model/family.js';
import { podId } from '../model/ids.js';
import type { Pod } from '../model/pod.js';
import { isSpot, poolOf } from '../providers/node-pools.js';

export const POD_FIELDS = {
  id: { value: ({ record }) => podId(record), changesWith: null },
  uid: { value: ({ record }) => record.uid, changesWith: null },
  name: { value: ({ record }) => record.name, changesWith: null },
  namespace: { value: ({ record }) => record.namespace, changesWith: null },
  nodeName: ({ record }) => record.nodeName,
  assignedNodeName: ({ record }) => record.assignedNodeName,
  phase: ({ record }) => record.phase,
  statusReason: ({ record }) => record.statusReason,
  statusMessage: ({ record }) => record.statusMessage,
  terminating: ({ record }) => record.terminating,
  workload: ({ record }) => record.workload,
  taskId: ({ record }) => record.taskId,
  labels: { value: ({ record }) => labelList(record.labels), changesWith: ({ record }) => record.labels },
  createdAt: ({ record }) => record.createdAt,
  scheduledAt: ({ record }) => record.scheduledAt,
  initializedAt: ({ record }) => record.initializedAt,
  finishedAt: ({ record }) => record.finishedAt,
  containers: {
    value: (pod) => pod.record.containers.map((container) => ({ pod, container })),
    changesWith: ({ record }) => [record.containers, record.runtimeIds],
  },
  allocations: {
    value: (pod) => pod.allocations.map((allocation) => ({ pod, allocation })),
    changesWith: (pod) => pod.allocations,
  },
  cards: (pod) => pod.cards,
  waitingCards: (pod) => pod.waitingCards,
  // Only `Jobs` can tell when these two change.
  role: { changesWith: null },
  rank: { changesWith: null },
  // Only its node's issues can tell when this changes.
  healthSeverity: { changesWith: null },
  job: { changesWith: (pod) => pod.jobId },
  pending: { changesWith: ({ record }) => record.waiting },
} satisfies OwnFields<Pod>;

export const DEVICE_FIELDS = {
  id: { value: (device) => device.id, changesWith: null },
  uuid: ({ card }) => card.uuid,
  aliasId: ({ card }) => card.aliasId,
  identifiedBy: ({ card }) => identitySourceOf(card),
  vendor: { value: ({ card }) => card.vendor, changesWith: null },
  allocator: ({ card }) => card.allocator,
  model: ({ card }) => card.model,
  family: ({ card }) => familyOf(card.vendor, card.model),
  index: ({ card }) => card.index,
  numaNode: ({ card }) => card.numaNode,
  mode: ({ card }) => card.mode,
  driverVersion: ({ card }) => card.driverVersion,
  healthy: ({ card }) => card.healthy,
  missing: ({ card }) => card.missing ?? false,
  cordoned: ({ card }) => card.cordoned,
  cordonReason: ({ card }) => card.cordonReason ?? null,
  usable: (device) => device.usable,
  empty: (device) => device.empty,
  memoryMiB: ({ card }) => card.memoryMiB,
  corePercent: ({ card }) => card.corePercent,
  slots: ({ card }) => card.slots,
  allocated: (device) => device.allocated,
  free: (device) => device.free,
  allocations: { changesWith: holdsOf },
} satisfies OwnFields<Device>;

export const NODE_FIELDS = {
  id: { value: (node) => node.id, changesWith: null },
  uid: { value: ({ record }) => record.uid, changesWith: null },
  name: { value: ({ record }) => record.name, changesWith: null },
  internalIp: ({ record }) => record.internalIp,
  ready: ({ record }) => record.ready,
  schedulable: ({ record }) => record.schedulable,
  cordonReason: ({ record }) => record.cordonReason,
  joined: ({ record }) => record.joined,
  createdAt: ({ record }) => record.createdAt,
  labels: { value: ({ record }) => labelList(record.labels), changesWith: ({ record }) => record.labels },
  pool: ({ record }) => poolOf(record.labels),
  spot: ({ record }) => isSpot(record.labels),
  taints: ({ record }) => record.taints,
  system: ({ record }) => record.system,
  resources: {
    value: (node) => ({
      cpuCores: resourceAmount(node, 'milliCpu', 1000),
      memoryBytes: resourceAmount(node, 'memoryBytes'),
      ephemeralStorageBytes: resourceAmount(node, 'ephemeralStorageBytes'),
      pods: resourceAmount(node, 'pods'),
    }),
    changesWith: ({ record, requested }) => [record.hostCapacity, record.hostAllocatable, requested],
  },
  capacity: (node) => node.capacity,
  problems: (node) => node.problems,
  devices: {
    value: (node) => node.devices,
    changesWith: (node) => node.devices.map((it) => [it.card, it.usable, it.empty, it.allocated, holdsOf(it)]),
  },
} satisfies OwnFields<Node>;

function holdsOf({ holds }: Device): unknown {
  return holds?.map(({ pod, allocation }) => [pod.record.uid, allocation]);
}

function labelList(labels: Labels): KubeLabel[] {
  return Object.entries(labels)
    .map(([key, value]) => ({ key, value }))
    .sort((a, b) => compareText(a.key, b.key));
}

function resourceAmount({ record, requested }: Node, resource: keyof HostResources, perUnit = 1): ResourceAmount {
  const [capacity, allocatable] = [record.hostCapacity[resource], record.hostAllocatable[resource]];
  return {
    capacity: capacity && capacity / perUnit,
    allocatable: allocatable && allocatable / perUnit,
    requested: requested[resource] / perUnit,
  };
}
