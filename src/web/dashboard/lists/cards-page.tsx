import type { ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { counted } from '../format.js';
import { useQuery } from '../gateway/hooks.js';
import { CardsDocument, type DeviceFilter, type DeviceOrder } from '../generated/operations.js';
import { useParams } from '../navigation.js';
import { NO_CARDS } from '../overview/rankings.js';
import { cardKindOf, choiceOf } from '../routes.js';
import { Dropdown, ModelPicker, TextFilter, textsOf } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/panel.js';
import { Pager } from './pager.js';
import { CardTable, NoMatches, PAGE_SIZE } from './tables.js';

const STATES = {
  any: { text: 'Any state', filter: {} },
  empty: { text: 'Empty', filter: { empty: true } },
  usable: { text: 'Usable', filter: { usable: true } },
  unusable: { text: 'Not usable', filter: { usable: false } },
  unhealthy: { text: 'Unhealthy or missing', filter: { healthy: false } },
  missing: { text: 'Missing', filter: { missing: true } },
} satisfies Record<string, { text: string; filter: DeviceFilter }>;
const ORDERS: Record<DeviceOrder, string> = {
  NODE: 'By node',
  MOST_FREE: 'Most free first',
  MOST_ALLOCATED: 'Most allocated first',
};

export function CardsPage(): ReactElement {
  const params = useParams();
  const { search, state, order, after } = params;
  const { clusters } = useScope();
  const filter = { clusters, search, ...cardKindOf(params), ...STATES[choiceOf(STATES, state)].filter };
  const answer = useQuery(CardsDocument, { filter, orderBy: choiceOf(ORDERS, order), first: PAGE_SIZE, after });
  return (
    <Page title="Cards" summary={answer.data && counted(answer.data.devices.totalCount, 'card')}>
      <div className="filters">
        <TextFilter name="search" label="UUID or model" />
        <ModelPicker />
        <Dropdown name="state" label="State" choices={textsOf(STATES)} />
        <Dropdown name="order" label="Order" choices={ORDERS} />
      </div>
      <div className="panel">
        <Loaded answer={answer}>
          {({ devices }) => (
            <>
              <CardTable cards={devices.items} empty={<NoMatches noun="card">{NO_CARDS}</NoMatches>} />
              <Pager page={devices} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
