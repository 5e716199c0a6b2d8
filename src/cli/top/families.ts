import { compareText } from '../../base/values.js';
import type { GpuCapacity } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { amount, gauge, gibibytes, memoryHeld, outOf, type Cell } from './cells.js';
import { CARD_TOTALS, type CardTotals } from './document.js';
import { defineView } from './view.js';

interface FamilyItem {
  key: string | null;
  capacity: CardTotals & Selected<GpuCapacity, 'nodes' | 'memoryMiB' | 'allocatedMemoryMiB'>;
}

const trouble = (cards: number): Cell => (cards === 0 ? '0' : { text: String(cards), tone: 'bad' });

export const FAMILIES = defineView<FamilyItem>()({
  noun: 'family',
  plural: 'families',
  field: 'capacityBy',
  typePrefix: 'Capacity',
  plainListArguments: 'by: FAMILY',
  selectorKey: 'nodeSelector',
  selection: `key capacity { ${CARD_TOTALS} nodes memoryMiB allocatedMemoryMiB }`,
  isOfGroups: true,
  arrange: (families, sort) =>
    families.toSorted(
      (a, b) =>
        (sort === 'allocated' ? b.capacity.allocatedCards - a.capacity.allocatedCards : 0) ||
        compareText(a.key ?? '', b.key ?? ''),
    ),
  fields: {
    name: ({ key }) => key,
    nodes: ({ capacity }) => capacity.nodes,
    cards: ({ capacity }) => capacity.cards,
    allocatedCards: ({ capacity }) => capacity.allocatedCards,
    emptyCards: ({ capacity }) => capacity.emptyCards,
    unhealthyCards: ({ capacity }) => capacity.unhealthyCards,
    missingCards: ({ capacity }) => capacity.missingCards,
    memoryMiB: ({ capacity }) => capacity.memoryMiB,
    allocatedMemoryMiB: ({ capacity }) => capacity.allocatedMemoryMiB,
  },
  cardsOf: (row) => row.allocatedCards,
  columns: [
    { title: 'FAMILY', shrinks: true, cell: (row) => row.name ?? 'unknown' },
    { title: 'NODES', alignRight: true, rank: 3, cell: (row) => amount(row.nodes) },
    { title: 'ALLOCATED', rank: 2, cell: (row) => gauge(row.allocatedCards, row.cards) },
    { title: 'CARDS', alignRight: true, cell: (row) => outOf(amount(row.allocatedCards, '', 2), amount(row.cards)) },
    { title: 'EMPTY', alignRight: true, cell: (row) => amount(row.emptyCards) },
    { title: 'UNHEALTHY', alignRight: true, cell: (row) => trouble(row.unhealthyCards - row.missingCards) },
    { title: 'MISSING', alignRight: true, rank: 1, cell: (row) => trouble(row.missingCards) },
    {
      title: 'GiB',
      alignRight: true,
      rank: 4,
      cell: (row) => outOf(memoryHeld(row.allocatedCards, row.allocatedMemoryMiB), gibibytes(row.memoryMiB)),
    },
  ],
});
