import type { ReactElement } from 'react';
import { useScope } from '../fleet.js';
import { counted } from '../format.js';
import { useQuery } from '../gateway/hooks.js';
import { PodsDocument, type PodFilter, type PodOrder, type PodPhase } from '../generated/operations.js';
import { useParams } from '../navigation.js';
import { choiceOf, listOf } from '../routes.js';
import { choicesOf, Dropdown, NamespacePicker, SelectorFilter, TextFilter, textsOf } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Loaded } from '../ui/panel.js';
import { Pager } from './pager.js';
import { NoMatches, PAGE_SIZE, PodTable } from './tables.js';
import { workloadFilterOf } from './workload-param.js';

export const PHASES = {
  unfinished: { text: 'Unfinished', phases: ['PENDING', 'RUNNING', 'UNKNOWN'] },
  running: { text: 'Running', phases: ['RUNNING'] },
  pending: { text: 'Pending', phases: ['PENDING'] },
  failed: { text: 'Failed', phases: ['FAILED'] },
  finished: { text: 'Finished', phases: ['SUCCEEDED', 'FAILED'] },
  any: { text: 'Any phase', phases: ['PENDING', 'RUNNING', 'UNKNOWN', 'SUCCEEDED', 'FAILED'] },
} satisfies Record<string, { text: string; phases: PodPhase[] }>;
const ORDERS: Record<PodOrder, string> = {
  MOST_CARDS: 'Most cards first',
  NAME: 'By name',
  NEWEST: 'Newest first',
  OLDEST: 'Oldest first',
};

/** What `PodFilters` has put in the URL. */
export function usePodFilter(): PodFilter {
  const { search, namespace, selector } = useParams();
  return { clusters: useScope().clusters, search, namespaces: listOf(namespace), selector };
}

export function PodFilters(): ReactElement {
  return (
    <>
      <TextFilter name="search" label="Pod name" />
      <NamespacePicker />
      <SelectorFilter />
    </>
  );
}

export function PodsPage(): ReactElement {
  const { phase, order, after, workload } = useParams();
  const filter = { ...usePodFilter(), ...workloadFilterOf(workload), phases: PHASES[choiceOf(PHASES, phase)].phases };
  const answer = useQuery(PodsDocument, { filter, orderBy: choiceOf(ORDERS, order), first: PAGE_SIZE, after });
  return (
    <Page title="Pods" summary={answer.data && counted(answer.data.pods.totalCount, 'pod')}>
      <div className="filters">
        <PodFilters />
        {workload && <Dropdown name="workload" label="Workload" choices={choicesOf('Any workload', [workload])} />}
        <Dropdown name="phase" label="Phase" choices={textsOf(PHASES)} />
        <Dropdown name="order" label="Order" choices={ORDERS} />
      </div>
      <div className="panel">
        <Loaded answer={answer}>
          {({ pods }) => (
            <>
              <PodTable
                pods={pods.items}
                empty={<NoMatches noun="pod">No pod that you can see holds or asks for a card.</NoMatches>}
              />
              <Pager page={pods} />
            </>
          )}
        </Loaded>
      </div>
    </Page>
  );
}
