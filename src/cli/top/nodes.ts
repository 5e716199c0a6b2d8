import { amount, familyOrVendor, gauge, gibibytes, memoryHeld, outOf, status } from './cells.js';
import { CARD_TOTALS, type CardTotals } from './document.js';
import { taintStatusOf, taintsText, type Taint } from './taints.js';
import { defineView, distinct } from './view.js';

const REASON_WIDTH = 32;

interface NodeItem {
  name: string;
  cluster: { name: string };
  ready: boolean;
  schedulable: boolean;
  cordonReason?: string | null;
  taints: Taint[];
  devices: { vendor: string; model: string | null; family: string | null }[];
  capacity: CardTotals & Record<'memoryMiB' | 'allocatedMemoryMiB', number | null>;
  usage: { utilizationPercent: number | null } | null;
}

function statusOf({ ready, schedulable }: NodeItem): string {
  if (!ready) return schedulable ? 'NotReady' : 'NotReady,Cordoned';
  return schedulable ? 'Ready' : 'Cordoned';
}

/** All that is wrong with a node and its cards. A missing card is not counted again as unhealthy. */
function troublesOf(row: {
  status: string;
  taintStatus: string | null;
  unhealthyCards: number;
  missingCards: number;
}): string {
  const { status, taintStatus, unhealthyCards, missingCards } = row;
  return [
    !(status === 'Ready' && taintStatus) && status,
    taintStatus,
    missingCards > 0 && `${missingCards} missing`,
    unhealthyCards > missingCards && `${unhealthyCards - missingCards} unhealthy`,
  ]
    .filter(Boolean)
    .join(',');
}

/** A whole reason would seldom fit. JSON and CSV have all of it. */
function shortened(reason: string | null): string | null {
  const letters = Array.from(reason ?? '');
  return letters.length > REASON_WIDTH ? `${letters.slice(0, REASON_WIDTH - 1).join('')}…` : reason;
}

export const NODES = defineView<NodeItem>()({
  noun: 'node',
  field: 'clusterNodes',
  typePrefix: 'Node',
  orders: { name: 'NAME', allocated: 'MOST_ALLOCATED' },
  selectorKey: 'selector',
  selection: `name cluster { name } ready schedulable taints { key value effect kind }
    devices { vendor model family } usage { utilizationPercent }
    capacity { ${CARD_TOTALS} memoryMiB allocatedMemoryMiB }`,
  newerSelection: 'cordonReason',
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
    vendor: ({ devices }) => distinct(devices.map(({ vendor }) => vendor)),
    family: ({ devices }) => distinct(devices.map(({ family }) => family)),
    missingCards: ({ capacity }) => capacity.missingCards,
    taintStatus: ({ taints }) => taintStatusOf(taints),
    taints: ({ taints }) => taintsText(taints),
    cordonReason: ({ cordonReason }) => cordonReason ?? null,
  },
  cardsOf: (row) => row.allocatedCards,
  taintedEmptyCards(row, narrowedByFamily) {
    if (row.taintStatus === null) return 0;
    // A row has all the cards of its node, and the totals have only the family's.
    return narrowedByFamily && row.model?.includes(', ') ? null : row.emptyCards;
  },
  columns: [
    { title: 'NODE', shrinks: true, cell: (row) => row.name },
    { title: 'STATUS', cell: (row) => status(troublesOf(row), { good: /^Ready$/, bad: /NotReady|unhealthy|missing/ }) },
    { title: 'ALLOCATED', rank: 3, cell: (row) => gauge(row.allocatedCards, row.cards) },
    { title: 'CARDS', alignRight: true, cell: (row) => outOf(amount(row.allocatedCards, '', 2), amount(row.cards)) },
    { title: 'EMPTY', alignRight: true, cell: (row) => amount(row.emptyCards) },
    { title: 'USE', alignRight: true, rank: 2, cell: (row) => amount(row.utilizationPercent, '%') },
    {
      title: 'GiB',
      alignRight: true,
      rank: 4,
      cell: (row) => outOf(memoryHeld(row.allocatedCards, row.allocatedMemoryMiB), gibibytes(row.memoryMiB)),
    },
    { title: 'FAMILY', rank: 1, cell: (row) => familyOrVendor(row) },
    { title: 'REASON', rank: 5, cell: (row) => shortened(row.cordonReason) },
    // The keys alone, which leaves a better chance of fitting.
    { title: 'TAINTS', rank: 6, cell: (row) => row.taints?.replace(/[=:][^,]*/g, '') ?? null },
  ],
});
