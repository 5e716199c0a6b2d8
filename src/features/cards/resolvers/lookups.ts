import { InputError } from '../../../base/errors.js';
import type { Device, Node } from '../model/node.js';
import { partsOfId } from '../../../query/ids.js';
import { agrees, only } from '../../../query/lookup.js';
import { DEVICE } from '../entities/device.js';
import { NODE } from '../entities/node.js';
import { POD } from '../entities/pod.js';
import { podId } from '../model/ids.js';
import type { Pod } from '../model/pod.js';
import type { Context } from '../../context.js';
import type { Resolvers } from '../../generated/resolvers.js';
import type { QueryClusterNodeArgs, QueryDeviceArgs, QueryPodArgs } from '../../generated/schema.js';

/** Single objects. The most specific argument finds the candidates, and then every argument given must agree. */
export const lookupResolvers: Resolvers = {
  Query: {
    clusterNode(_, args, context) {
      const nodes = nodeCandidates(args, context).filter(({ id, record }) => agrees(args, { ...record, id }));
      return only(nodes, 'nodes', '"cluster"', ({ record }) => `${record.name} in ${record.cluster}`);
    },

    async device(_, { uuid, ...args }, context) {
      const { telemetry } = context;
      if (uuid != null) await telemetry.identified();
      const devices = (await deviceCandidates({ uuid, ...args }, context)).filter(
        (device) =>
          agrees(args, { id: device.id, nodeName: device.host.name, cluster: device.host.cluster }) &&
          (uuid == null || telemetry.namesOf(device).includes(uuid)),
      );
      return only(
        devices,
        'cards',
        '"nodeName" or "cluster"',
        ({ id, host }) => `${id} on ${host.name} in ${host.cluster}`,
      );
    },

    async pod(_, args, context) {
      const pods = (await podCandidates(args, context)).filter(({ record }) =>
        agrees(args, {
          id: podId(record),
          uid: record.uid,
          cluster: record.cluster,
          namespace: record.namespace,
          name: record.name,
        }),
      );
      return only(pods, 'pods', '"namespace" or "cluster"', describePod);
    },

    container(_, { podUid, name }, { view }) {
      const pod = only(view.withUid(POD, podUid), 'pods', '"cluster" to the field "pod"', describePod);
      const container = pod?.record.containers.find((candidate) => candidate.name === name);
      return pod && container && { pod, container };
    },
  },
};

function nodeCandidates({ id, uid, name }: QueryClusterNodeArgs, { view }: Context): Node[] {
  if (id != null) return view.withUid(NODE, partsOfId(id)[1] ?? '');
  if (uid != null) return view.withUid(NODE, uid);
  if (name != null) return view.list(NODE, { names: [name] });
  throw new InputError('"clusterNode" needs one of "id", "uid" and "name".');
}

function deviceCandidates(
  { id, uuid, nodeName }: QueryDeviceArgs,
  { view, loaders, telemetry }: Context,
): Device[] | Promise<Device[]> {
  if (id != null) return view.list(DEVICE, { nodeNames: [partsOfId(id)[1] ?? ''] });
  if (uuid == null) throw new InputError('"device" needs one of "id" and "uuid".');
  return nodeName == null
    ? loaders.devicesCalled(uuid, (device) => telemetry.namesOf(device))
    : view.list(DEVICE, { nodeNames: [nodeName] });
}

function podCandidates({ id, uid, namespace, name }: QueryPodArgs, { view, loaders }: Context): Pod[] | Promise<Pod[]> {
  if (id != null) return view.withUid(POD, partsOfId(id)[1] ?? '', partsOfId(id).slice(0, 1));
  if (uid != null) return view.withUid(POD, uid);
  if (name != null) return namespace == null ? loaders.podsNamed(name) : view.podsNamed(namespace, name);
  throw new InputError('"pod" needs one of "id", "uid" and "name".');
}

function describePod({ record }: Pod): string {
  return `${record.namespace}/${record.name} in ${record.cluster}`;
}
