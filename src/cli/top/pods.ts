import { age, amount, bar, gibibytes, status } from './cells.js';
import { defineView, distinct, sum } from './view.js';

interface PodItem {
  cluster: { name: string };
  namespace: string;
  name: string;
  phase: string;
  terminating: boolean;
  nodeName: string | null;
  createdAt: string | null;
  cards: number;
  allocations: {
    vendor: string;
    cards: number;
    memoryMiB: number | null;
    device: { model: string | null } | null;
    usage: { utilizationPercent: number | null } | null;
  }[];
}

const ROUNDING = 0.001;

/** Init containers and shared claims can list one hold twice. The allocations then add up to more than is held. */
function memoryOf({ allocations, cards }: PodItem): number | null {
  const listed = sum(allocations.map((allocation) => allocation.cards)) ?? 0;
  return Math.abs(listed - cards) > ROUNDING ? null : sum(allocations.map(({ memoryMiB }) => memoryMiB));
}

function utilizationOf({ allocations }: PodItem): number | null {
  const total = sum(allocations.map(({ usage }) => usage?.utilizationPercent));
  return total === null || allocations.length === 0 ? null : total / allocations.length;
}

export const PODS = defineView<PodItem>()({
  noun: 'pod',
  field: 'pods',
  typePrefix: 'Pod',
  orders: { name: 'NAME', allocated: 'MOST_CARDS' },
  selectorKey: 'selector',
  selection: `cluster { name } namespace name phase terminating nodeName createdAt cards
    allocations { vendor cards memoryMiB device { model } usage { utilizationPercent } }`,
  fields: {
    cluster: ({ cluster }) => cluster.name,
    namespace: ({ namespace }) => namespace,
    name: ({ name }) => name,
    status: ({ phase, terminating }) => (terminating ? 'Terminating' : phase.charAt(0) + phase.slice(1).toLowerCase()),
    node: ({ nodeName }) => nodeName,
    model: ({ allocations }) => distinct(allocations.map(({ device, vendor }) => device?.model ?? vendor)),
    cards: ({ cards }) => cards,
    memoryMiB: memoryOf,
    utilizationPercent: utilizationOf,
    createdAt: ({ createdAt }) => createdAt,
  },
  cardsOf: (row) => row.cards,
  columns: [
    { title: 'NAMESPACE', cell: (row) => row.namespace },
    { title: 'POD', cell: (row) => row.name },
    { title: 'STATUS', cell: (row) => status(row.status, { good: /^Running$/, bad: /^Unknown$/ }) },
    {
      title: 'CARDS',
      cell: (row, { mostCards }) => ({
        text: `${bar(row.cards / Math.max(1, mostCards))}${amount(row.cards, '', 2) ?? ''}`,
        tone: 'good',
      }),
    },
    { title: 'GiB', alignRight: true, optional: true, cell: (row) => gibibytes(row.memoryMiB) },
    { title: 'USE', alignRight: true, optional: true, cell: (row) => amount(row.utilizationPercent, '%') },
    { title: 'NODE', optional: true, cell: (row) => row.node },
    { title: 'AGE', alignRight: true, optional: true, cell: (row, { now }) => age(row.createdAt, now) },
    { title: 'MODEL', optional: true, cell: (row) => row.model },
  ],
});
