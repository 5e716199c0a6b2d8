import { amount, gauge, gibibytes, outOf, status } from './cells.js';
import { defineView, distinct } from './view.js';

interface NodeItem {
  name: string;
  cluster: { name: string };
  ready: boolean;
  schedulable: boolean;
  devices: { vendor: string; model: string | null }[];
  capacity: Record<'cards' | 'allocatedCards' | 'emptyCards' | 'unhealthyCards', number> &
    Record<'memoryMiB' | 'allocatedMemoryMiB', number | null>;
  usage: { utilizationPercent: number | null } | null;
}

function statusOf({ ready, schedulable }: NodeItem): string {
  if (!ready) return schedulable ? 'NotReady' : 'NotReady,Cordoned';
  return schedulable ? 'Ready' : 'Cordoned';
}

export const NODES = defineView<NodeItem>()({
  noun: 'node',
  field: 'clusterNodes',
  typePrefix: 'Node',
  orders: { name: 'NAME', allocated: 'MOST_ALLOCATED' },
  selectorKey: 'selector',
  selection: `name cluster { name } ready schedulable devices { vendor model } usage { utilizationPercent }
    capacity { cards allocatedCards emptyCards unhealthyCards memoryMiB allocatedMemoryMiB }`,
  fields: {
    cluster: ({ cluster }) => cluster.name,
    name: ({ name }) => name,
    status: statusOf,
    model: ({ devices }) => distinct(devices.map(({ model, vendor }) => model ?? vendor)),
    cards: ({ capacity }) => capacity.cards,
    allocatedCards: ({ capacity }) => capacity.allocatedCards,
    emptyCards: ({ capacity }) => capacity.emptyCards,
    unhealthyCards: ({ capacity }) => capacity.unhealthyCards,
    memoryMiB: ({ capacity }) => capacity.memoryMiB,
    allocatedMemoryMiB: ({ capacity }) => capacity.allocatedMemoryMiB,
    utilizationPercent: ({ usage }) => usage?.utilizationPercent ?? null,
  },
  cardsOf: (row) => row.allocatedCards,
  columns: [
    { title: 'NODE', cell: (row) => row.name },
    {
      title: 'STATUS',
      cell: (row) =>
        status(row.unhealthyCards > 0 ? `${row.status},${row.unhealthyCards} unhealthy` : row.status, {
          good: /^Ready$/,
          bad: /NotReady|unhealthy/,
        }),
    },
    { title: 'ALLOCATED', cell: (row) => gauge(row.allocatedCards, row.cards) },
    { title: 'CARDS', alignRight: true, cell: (row) => outOf(amount(row.allocatedCards, '', 2), amount(row.cards)) },
    { title: 'EMPTY', alignRight: true, cell: (row) => amount(row.emptyCards) },
    { title: 'USE', alignRight: true, optional: true, cell: (row) => amount(row.utilizationPercent, '%') },
    {
      title: 'GiB',
      alignRight: true,
      optional: true,
      cell: (row) => outOf(gibibytes(row.allocatedMemoryMiB), gibibytes(row.memoryMiB)),
    },
    { title: 'MODEL', optional: true, cell: (row) => row.model },
  ],
});
