import { amount, gauge, gibibytes, outOf, status } from './cells.js';
import { defineView } from './view.js';

interface DeviceItem {
  node: { name: string; cluster: { name: string } };
  index: number | null;
  uuid: string | null;
  vendor: string;
  model: string | null;
  healthy: boolean | null;
  cordoned: boolean;
  usable: boolean | null;
  memoryMiB: number | null;
  slots: number | null;
  allocated: { cards: number; memoryMiB: number | null; slots: number } | null;
  usage: Record<'utilizationPercent' | 'memoryUsedMiB' | 'temperatureCelsius', number | null> | null;
}

function statusOf({ healthy, cordoned, usable }: DeviceItem): string {
  if (healthy === false) return 'Unhealthy';
  if (cordoned) return 'Cordoned';
  if (usable === null) return 'Unknown';
  return usable ? 'Usable' : 'NodeUnavailable';
}

export const DEVICES = defineView<DeviceItem>()({
  noun: 'device',
  field: 'devices',
  typePrefix: 'Device',
  orders: { name: 'NODE', allocated: 'MOST_ALLOCATED' },
  selectorKey: 'nodeSelector',
  selection: `node { name cluster { name } } index uuid vendor model healthy cordoned usable memoryMiB slots
    allocated { cards memoryMiB slots } usage { utilizationPercent memoryUsedMiB temperatureCelsius }`,
  fields: {
    cluster: ({ node }) => node.cluster.name,
    node: ({ node }) => node.name,
    index: ({ index }) => index,
    uuid: ({ uuid }) => uuid,
    vendor: ({ vendor }) => vendor,
    model: ({ model }) => model,
    status: statusOf,
    allocatedCards: ({ allocated }) => allocated?.cards ?? null,
    memoryMiB: ({ memoryMiB }) => memoryMiB,
    allocatedMemoryMiB: ({ allocated }) => allocated?.memoryMiB ?? null,
    slots: ({ slots }) => slots,
    allocatedSlots: ({ allocated }) => allocated?.slots ?? null,
    utilizationPercent: ({ usage }) => usage?.utilizationPercent ?? null,
    memoryUsedMiB: ({ usage }) => usage?.memoryUsedMiB ?? null,
    temperatureCelsius: ({ usage }) => usage?.temperatureCelsius ?? null,
  },
  cardsOf: (row) => row.allocatedCards,
  columns: [
    { title: 'NODE', cell: (row) => row.node },
    { title: '#', alignRight: true, cell: (row) => amount(row.index) },
    { title: 'STATUS', cell: (row) => status(row.status, { good: /^Usable$/, bad: /^Unhealthy$/ }) },
    { title: 'ALLOCATED', cell: (row) => gauge(row.allocatedCards, 1) },
    {
      title: 'GiB',
      alignRight: true,
      cell: (row) => outOf(gibibytes(row.allocatedMemoryMiB), gibibytes(row.memoryMiB)),
    },
    { title: 'USE', alignRight: true, optional: true, cell: (row) => amount(row.utilizationPercent, '%') },
    { title: 'MODEL', optional: true, cell: (row) => row.model ?? row.vendor },
    {
      title: 'SLOTS',
      alignRight: true,
      optional: true,
      cell: (row) => outOf(amount(row.allocatedSlots), amount(row.slots)),
    },
    { title: 'TEMP', alignRight: true, optional: true, cell: (row) => amount(row.temperatureCelsius, '°C') },
    { title: 'UUID', optional: true, cell: (row) => row.uuid },
  ],
});
