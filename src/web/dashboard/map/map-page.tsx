import { useState, type ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { counted } from '../format.js';
import type { NodeFilter, NodeOrder } from '../generated/operations.js';
import { useParams } from '../navigation.js';
import { choiceOf, listOf } from '../routes.js';
import { Dropdown, ModelPicker, Segments, SelectorFilter, TextFilter } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { NodeGrid } from './node-grid.js';
import { Legend } from './tile.js';

const STATE_NAMES = { any: 'Any state', available: 'Ready and schedulable', cordoned: 'Cordoned', down: 'Not ready' };
const STATES: Record<keyof typeof STATE_NAMES, NodeFilter> = {
  any: {},
  available: { ready: true, schedulable: true },
  cordoned: { schedulable: false },
  down: { ready: false },
};
const ORDERS: Record<NodeOrder, string> = {
  NAME: 'By name',
  MOST_FREE: 'Most free first',
  MOST_ALLOCATED: 'Most allocated first',
};
const COLOURS = { allocation: 'Allocation', use: 'Use' };
const DENSITIES = { roomy: 'Roomy', compact: 'Compact' };

export function MapPage(): ReactElement {
  const { search, selector, model, state, order, colour, tiles } = useParams();
  const { clusters } = useScope();
  const [total, setTotal] = useState<number | null>(null);
  const filter = { clusters, search, selector, models: listOf(model), ...STATES[choiceOf(STATES, state)] };
  const density = choiceOf(DENSITIES, tiles);
  const measure = choiceOf(COLOURS, colour);
  return (
    <Page title="Nodes" summary={total !== null && counted(total, 'node')}>
      <div className="filters">
        <TextFilter name="search" label="Name or address" />
        <SelectorFilter />
        <ModelPicker />
        <Dropdown name="state" label="State" choices={STATE_NAMES} />
        <Dropdown name="order" label="Order" choices={ORDERS} />
      </div>
      <div className={`stack map ${measure}`}>
        <div className="map-key">
          <Segments name="colour" label="Colour by" choices={COLOURS} />
          <Segments name="tiles" label="Tiles" choices={DENSITIES} />
          <Legend ofUse={measure === 'use'} />
        </div>
        <NodeGrid
          key={density}
          density={density}
          list={{ filter, orderBy: choiceOf(ORDERS, order) }}
          showUse={measure === 'use'}
          onTotal={setTotal}
        />
      </div>
    </Page>
  );
}
