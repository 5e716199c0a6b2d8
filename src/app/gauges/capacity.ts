import { compareText } from '../../base/values.js';
import { ClusterIndex } from '../../features/cards/derive/cluster-index.js';
import { Tally } from '../../features/cards/model/capacity.js';
import type { CardGroup, Node } from '../../features/cards/model/node.js';
import { fromTicks } from '../../features/cards/model/share.js';
import { capped, type Gauges, type Row } from './table.js';

/** A family comes from a node's labels, which could say anything. The largest fleets have a dozen or two. */
export const MAX_FAMILIES = 50;

const CARDS = {
  cards: 'Cards, with those that are missing.',
  allocated_cards: 'What pods hold, in whole cards.',
  usable_cards: 'Cards that are healthy, not cordoned, and on a node in service.',
  free_cards: 'What is left on usable cards, in whole cards.',
  empty_cards: 'Usable cards that nobody holds.',
  unhealthy_cards: 'Cards that have failed or are missing.',
  missing_cards: 'Cards that a node should have and does not offer.',
  cordoned_cards: 'Cards that are cordoned, or whose node is.',
};
type Column = keyof typeof CARDS;

interface FamilyTotal {
  readonly vendor: string;
  readonly family: string;
  readonly tally: Tally;
  cordoned: number;
}

export const CAPACITY: Gauges<'cards' | 'nodes'> = {
  features: ['DRA'],
  tables: {
    cards: { prefix: 'capacity', labelNames: ['gpu_vendor', 'gpu_family'], helpByColumn: CARDS },
    nodes: { prefix: 'capacity', labelNames: ['state'], helpByColumn: { nodes: 'Nodes that have cards.' } },
  },
  read(data) {
    const totals = new Map<string, FamilyTotal>();
    const nodes = { IN_SERVICE: 0, CORDONED: 0, NOT_READY: 0 };
    for (const node of data.derived(ClusterIndex).nodesByName.values()) {
      const { ready, schedulable } = node.record;
      nodes[!ready ? 'NOT_READY' : schedulable ? 'IN_SERVICE' : 'CORDONED'] += node.capacity.nodes;
      for (const group of node.groups) {
        const [vendor, family] = [group.vendor, group.family ?? ''];
        const key = `${vendor}/${family}`;
        let total = totals.get(key);
        if (!total) totals.set(key, (total = { vendor, family, tally: new Tally(), cordoned: 0 }));
        total.tally.add(group.capacity);
        total.cordoned += cordonedIn(group, node);
      }
    }
    const largestFirst = [...totals].sort(([a, x], [b, y]) => y.tally.cards - x.tally.cards || compareText(a, b));
    const rows = largestFirst.map(([, total]) => rowOf(total));
    return {
      cards: capped(rows, MAX_FAMILIES, { merged: ['gpu_family'], sums: Object.keys(CARDS) as Column[] }),
      nodes: Object.entries(nodes).map(([state, count]) => ({ labels: { state }, values: { nodes: count } })),
    };
  },
};

function cordonedIn({ vendor, model, capacity }: CardGroup, { record, devices }: Node): number {
  if (!record.schedulable) return capacity.cards;
  if (capacity.usableCards === capacity.cards) return 0;
  return devices.filter(({ card }) => card.cordoned && card.vendor === vendor && card.model === model).length;
}

function rowOf({ vendor, family, tally, cordoned }: FamilyTotal): Row<Column> {
  return {
    labels: { gpu_vendor: vendor, gpu_family: family },
    values: {
      cards: tally.cards,
      allocated_cards: tally.allocatedCards,
      usable_cards: tally.usableCards,
      free_cards: fromTicks(tally.freeTicks),
      empty_cards: tally.emptyCards,
      unhealthy_cards: tally.unhealthyCards,
      missing_cards: tally.missingCards,
      cordoned_cards: cordoned,
    },
  };
}
