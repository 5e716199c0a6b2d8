import { useState, type ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { counted } from '../format.js';
import type { NodeFilter, NodeOrder } from '../generated/operations.js';
import { useParams } from '../navigation.js';
import { cardKindOf, choiceOf } from '../routes.js';
import { DrainMatching } from '../scheduling/map-drains.js';
import { Dropdown, ModelPicker, Segments, SelectorFilter, TextFilter, textsOf } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { LevelPicker } from './level-picker.js';
import { NodeGrid } from './node-grid.js';
import { Legend } from './tile.js';

const STATES = {
  any: { text: 'Any state', filter: {} },
  available: { text: 'Ready and schedulable', filter: { ready: true, schedulable: true } },
  empty: { text: 'Every card empty', filter: { empty: true } },
  cordoned: { text: 'Cordoned', filter: { schedulable: false } },
  down: { text: 'Not ready', filter: { ready: false } },
  unhealthy: { text: 'With unhealthy cards', filter: { hasUnhealthyCards: true } },
} satisfies Record<string, { text: string; filter: NodeFilter }>;
const ORDERS: Record<NodeOrder, string> = {
  NAME: 'By name',
  MOST_FREE: 'Most free first',
  MOST_ALLOCATED: 'Most allocated first',
};
const COLOURS = { allocation: 'Allocation', use: 'Use' };
const DENSITIES = { roomy: 'Roomy', compact: 'Compact' };

export function MapPage(): ReactElement {
  const params = useParams();
  const { search, selector, state, empty, order, group, colour, tiles } = params;
  const { clusters } = useScope();
  const [total, setTotal] = useState<number | null>(null);
  const minEmptyCards = /^[1-9]\d{0,3}$/.test(empty ?? '') ? Number(empty) : undefined;
  const filter = {
    clusters,
    search,
    selector,
    minEmptyCards,
    ...cardKindOf(params),
    ...STATES[choiceOf(STATES, state)].filter,
  };
  const density = choiceOf(DENSITIES, tiles);
  const measure = choiceOf(COLOURS, colour);
  const actions = (
    <>
      <DrainMatching filter={filter} total={total} />
      <LevelPicker />
    </>
  );
  return (
    <Page title="Nodes" summary={total !== null && counted(total, 'node')} actions={actions}>
      <div className="filters">
        <TextFilter name="search" label="Name or address" />
        <SelectorFilter />
        <ModelPicker />
        <Dropdown name="state" label="State" choices={textsOf(STATES)} />
        <Dropdown name="empty" label="Empty cards" choices={roomChoices(minEmptyCards)} />
        <Dropdown name="order" label="Order" choices={ORDERS} />
      </div>
      <div className={`stack map ${measure}`}>
        <div className="map-key">
          <Segments name="colour" label="Colour by" choices={COLOURS} />
          <Segments name="tiles" label="Tiles" choices={DENSITIES} />
          <Legend ofUse={measure === 'use'} />
        </div>
        <NodeGrid
          key={`${density} ${group}`}
          level={group}
          density={density}
          list={{ filter, orderBy: choiceOf(ORDERS, order) }}
          showUse={measure === 'use'}
          onTotal={setTotal}
        />
      </div>
    </Page>
  );
}

/** The usual sizes of a pod, and the one in the URL. */
function roomChoices(chosen = 0): Record<string, string> {
  const nameOf = (size: number): string => (size === 0 ? 'Any room' : `At least ${counted(size, 'empty card')}`);
  return Object.fromEntries([0, 1, 2, 4, 8, chosen].map((size) => [size, nameOf(size)]));
}
