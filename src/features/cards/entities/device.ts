import type { EntityType } from '../../../query/entity.js';
import { least, most, orders, text } from '../../../query/orders.js';
import { ClusterIndex } from '../derive/cluster-index.js';
import type { DeviceFilter, DeviceOrder } from '../../generated/schema.js';
import { deviceMatcher } from '../filters.js';
import { NODES } from '../kinds/nodes.js';
import type { Device } from '../model/node.js';
import { DEVICE_FIELDS } from './fields.js';
import { NODE } from './node.js';

export const DEVICE: EntityType<Device, DeviceFilter, DeviceOrder> = {
  name: 'Device',
  right: NODES,
  fields: DEVICE_FIELDS,
  orders: orders(
    'devices',
    [
      text(({ host }) => host.name),
      text(({ host }) => host.cluster),
      least(({ card }) => card.index),
      text(({ id }) => id),
    ],
    {
      NODE: [],
      MOST_FREE: [
        least(({ usable }) => Number(usable === false)),
        most(({ free }) => free?.cards),
        most(({ free }) => free?.memoryMiB),
      ],
      MOST_ALLOCATED: [most(({ allocated }) => allocated?.cards)],
    },
  ),
  idOf: ({ id }) => id,
  clusterOf: ({ host }) => host.cluster,
  withId: (data, [nodeName = ''], id) =>
    data
      .derived(ClusterIndex)
      .nodesByName.get(nodeName)
      ?.devices.find((device) => device.id === id),
  candidates(data, { nodeNames: names, nodeSelector: selector }, budget) {
    const nodes = NODE.candidates(data, { names }, budget).flatMap((found) => [...found.values()]);
    budget.charge(nodes.length * (1 + (selector?.length ?? 0)));
    return nodes.filter(NODE.matcher({ selector })).map(({ devices }) => devices);
  },
  matcher: deviceMatcher,
};
