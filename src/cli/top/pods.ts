import type { DeviceAllocation, Pod } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { age, amount, capitalized, cardsCell, familyOrVendor, memoryHeld, status, type Cell } from './cells.js';
import { defineView, distinct, sum } from './view.js';

interface AllocationItem extends Selected<DeviceAllocation, 'vendor' | 'cards' | 'memoryMiB' | 'model' | 'family'> {
  usage: { utilizationPercent: number | null } | null;
}

interface PodItem
  extends
    Selected<Pod, 'namespace' | 'name' | 'phase' | 'terminating' | 'nodeName'>,
    Selected<Pod, 'cards' | 'waitingCards' | 'statusReason' | 'statusMessage'> {
  cluster: { name: string };
  createdAt: string | null;
  allocations: AllocationItem[];
}

const ROUNDING = 0.001;

/** Init containers and shared claims can list one hold twice. The allocations then add up to more than is held. */
function memoryOf({ allocations, cards }: PodItem): number | null {
  const listed = sum(allocations.map((allocation) => allocation.cards)) ?? 0;
  return Math.abs(listed - cards) > ROUNDING ? null : sum(allocations.map(({ memoryMiB }) => memoryMiB));
}

/** The mean over the cards that have a figure, and how many those are. */
function useOf({ allocations }: PodItem): { percent: number; cards: number } | null {
  const measured = allocations.filter(({ usage }) => usage?.utilizationPercent != null);
  if (measured.length === 0) return null;
  return {
    percent: (sum(measured.map(({ usage }) => usage?.utilizationPercent)) ?? 0) / measured.length,
    cards: sum(measured.map(({ cards }) => cards)) ?? 0,
  };
}

function useCell(percent: number | null, measuredCards: number | null, cards: number): Cell {
  const text = amount(percent, '%');
  if (text === null || measuredCards === null || measuredCards > cards - ROUNDING) return text;
  return { text: `${text} (${amount(measuredCards, '', 2) ?? ''} of ${amount(cards, '', 2) ?? ''})`, tone: 'warning' };
}

export const PODS = defineView<PodItem>()({
  noun: 'pod',
  field: 'pods',
  typePrefix: 'Pod',
  orders: { name: 'NAME', allocated: 'MOST_CARDS' },
  selectorKey: 'selector',
  selection: `cluster { name } namespace name phase terminating nodeName createdAt cards
    waitingCards statusReason statusMessage
    allocations { vendor cards memoryMiB model family usage { utilizationPercent } }`,
  fields: {
    cluster: ({ cluster }) => cluster.name,
    namespace: ({ namespace }) => namespace,
    name: ({ name }) => name,
    status: ({ phase, terminating }) => (terminating ? 'Terminating' : capitalized(phase)),
    node: ({ nodeName }) => nodeName,
    model: ({ allocations }) => distinct(allocations.map(({ model }) => model)),
    cards: ({ cards }) => cards,
    memoryMiB: memoryOf,
    utilizationPercent: (pod) => useOf(pod)?.percent ?? null,
    createdAt: ({ createdAt }) => createdAt,
    vendor: ({ allocations }) => distinct(allocations.map(({ vendor }) => vendor)),
    family: ({ allocations }) => distinct(allocations.map(({ family }) => family)),
    waitingCards: ({ waitingCards }) => waitingCards,
    statusReason: ({ statusReason }) => statusReason,
    statusMessage: ({ statusMessage }) => statusMessage,
    measuredCards: (pod) => useOf(pod)?.cards ?? null,
  },
  cardsOf: (row) => row.cards,
  columns: [
    { title: 'NAMESPACE', cell: (row) => row.namespace },
    { title: 'POD', shrinks: true, cell: (row) => row.name },
    {
      title: 'STATUS',
      // As in kubectl, a reason stands in for the phase.
      cell: ({ status: phase, statusReason }) =>
        statusReason !== null && phase !== 'Terminating'
          ? { text: statusReason, tone: 'bad' }
          : status(phase, { good: /^(Running|Succeeded)$/, bad: /^(Unknown|Failed)$/ }),
    },
    { title: 'CARDS', barRank: 6, cell: (row, { mostCards }) => cardsCell(row, mostCards) },
    {
      title: 'GiB',
      alignRight: true,
      rank: 5,
      cell: (row) => (row.cards === 0 ? null : memoryHeld(row.cards, row.memoryMiB)),
    },
    {
      title: 'USE',
      alignRight: true,
      rank: 2,
      cell: (row) => useCell(row.utilizationPercent, row.measuredCards, row.cards),
    },
    { title: 'NODE', rank: 3, cell: (row) => row.node },
    { title: 'AGE', alignRight: true, rank: 4, cell: (row, { now }) => age(row.createdAt, now) },
    { title: 'FAMILY', rank: 1, cell: (row) => familyOrVendor(row) },
    { title: 'MESSAGE', rank: 7, cell: (row) => row.statusMessage },
  ],
});
