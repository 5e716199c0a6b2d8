import { own } from '../../../kube/objects.js';
import { resolversOf } from '../../../query/entity.js';
import { comparerBy } from '../../../query/paging.js';
import type { Context } from '../../context.js';
import type * as Schema from '../../generated/resolvers.js';
import { departedNode } from '../derive/derive-node.js';
import { DEVICE } from '../entities/device.js';
import { DEVICE_FIELDS, NODE_FIELDS, POD_FIELDS } from '../entities/fields.js';
import { POD } from '../entities/pod.js';
import { familyOf } from '../model/family.js';
import { allocationId, containerId } from '../model/ids.js';
import { hostNameOf, runtimeIdOf, type Pod as PodModel } from '../model/pod.js';
import { taintKindOf } from '../model/taints.js';

// Links go through the view, and so lead to the current state. One that cannot be null falls back on what was last known.

/** Every field but those that other features add, so that a field of the schema cannot be left without a resolver. */
type Own<Fields> = Required<
  Omit<
    Fields,
    | 'places'
    | 'runtime'
    | 'pending'
    | 'job'
    | 'drainPlan'
    | 'cordonRefusal'
    | 'healthIssues'
    | 'healthSeverity'
    | 'usage'
    | 'history'
  >
>;

const MAX_INT = 2 ** 31 - 1;

const ClusterNode: Own<Schema.ClusterNodeResolvers> = {
  ...resolversOf(NODE_FIELDS),
  label: ({ record }, { key }) => own(record.labels, key),
  cluster: ({ record }, _, { view }) => view.cluster(record.cluster),
  pods: (node, { filter }, { view }) => view.podsOn(node, filter).sort(comparerBy(POD.orders.NAME)),
};

const Device: Own<Schema.DeviceResolvers> = {
  ...resolversOf(DEVICE_FIELDS),
  node: ({ host }, _, { view }) => view.node(host.cluster, host.name) ?? departedNode(host),
  allocations: (device, _, { view }) => view.holdsOn(device),
};

const Pod: Own<Omit<Schema.PodResolvers, 'role' | 'rank'>> = {
  ...resolversOf(POD_FIELDS),
  label: ({ record }, { key }) => own(record.labels, key),
  cluster: ({ record }, _, { view }) => view.cluster(record.cluster),
  node: ({ record }, _, { view }) => view.node(record.cluster, hostNameOf(record) ?? ''),
};

const DeviceAllocation: Own<Schema.DeviceAllocationResolvers> = {
  id: ({ pod, allocation }) => allocationId(pod.record, allocation.key),
  pod: ({ pod }, _, context) => currentPod(pod, context),
  container({ pod: lastKnown, allocation }, _, context) {
    const pod = currentPod(lastKnown, context);
    const container = pod.record.containers.find(({ name }) => name === allocation.containerName);
    return container && { pod, container };
  },
  device: ({ allocation: { deviceId } }, _, { view }) => (deviceId === null ? null : view.withId(DEVICE, deviceId)),
  deviceUuid: ({ allocation }) => allocation.deviceUuid,
  vendor: ({ allocation }) => allocation.vendor,
  allocator: ({ allocation }) => allocation.allocator,
  model: ({ allocation }) => allocation.model,
  family: ({ allocation }) => familyOf(allocation.vendor, allocation.model),
  memoryMiB: ({ allocation }) => allocation.memoryMiB,
  corePercent: ({ allocation }) => allocation.corePercent,
  cards: ({ allocation }) => allocation.cards,
  profile: ({ allocation }) => allocation.profile,
  priority: ({ allocation }) => allocation.priority,
};

const Container: Required<Schema.ContainerResolvers> = {
  id: ({ pod, container }) => containerId(pod.record, container.name),
  name: ({ container }) => container.name,
  pod: ({ pod }, _, context) => currentPod(pod, context),
  role: ({ container }) => container.role,
  index: ({ container }) => container.index,
  image: ({ container }) => container.image,
  runtimeId: runtimeIdOf,
  state: ({ container }) => container.state,
  stateReason: ({ container }) => container.stateReason,
  stateMessage: ({ container }) => container.stateMessage,
  ready: ({ container }) => container.ready,
  restarts: ({ container }) => container.restarts,
  requestedCpuCores: ({ container }) => container.milliCpu / 1000,
  requestedMemoryBytes: ({ container }) => container.memoryBytes,
  deviceRequests: ({ container }) => container.deviceRequests,
  allocations: ({ pod, container }) =>
    pod.allocations
      .filter(({ containerName }) => containerName === container.name)
      .map((allocation) => ({ pod, allocation })),
};

export const entityResolvers: Schema.Resolvers = {
  ClusterNode,
  Device,
  DeviceAllocation,
  Pod,
  Container,
  NodeTaint: { kind: taintKindOf },
  // Forged annotations can add up to more than an Int holds, which would fail the whole list that the card is in.
  DeviceShare: { memoryMiB: ({ memoryMiB }) => memoryMiB && Math.min(memoryMiB, MAX_INT) },
};

function currentPod(pod: PodModel, { view }: Context): PodModel {
  return view.pod(pod.record.cluster, pod.record.uid) ?? pod;
}
