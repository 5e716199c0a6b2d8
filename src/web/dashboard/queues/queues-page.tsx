import type { ReactElement, ReactNode } from 'react';
import { useScope } from '../fleet.js';
import { amount, counted, distinct } from '../format.js';
import { useLiveRows } from '../gateway/hooks.js';
import { LiveQueuesDocument } from '../generated/operations.js';
import { NoMatches } from '../lists/tables.js';
import { Link, useParams } from '../navigation.js';
import { choiceOf } from '../routes.js';
import { Dropdown, NamespaceFilter, TextFilter } from '../ui/filters.js';
import { Page } from '../ui/page.js';
import { Empty, Loaded, Panel } from '../ui/panel.js';
import { isQueueNamed, SYSTEMS } from './queue-names.js';
import { QueueTable } from './queue-table.js';
import { treeOf, type Branch } from './queue-tree.js';
import { useQueueFilter } from './use-queues.js';

const MAX_QUEUES_SHOWN = 1_000;
const SYSTEM_CHOICES = { any: 'Any system', ...SYSTEMS };

/** It filters in the browser, so that those who look at queues share one live view. */
export function QueuesPage(): ReactElement {
  const { search, system, namespace } = useParams();
  const chosen = choiceOf(SYSTEM_CHOICES, system);
  const answer = useLiveRows(LiveQueuesDocument, { filter: useQueueFilter() });
  const tree = treeOf(
    answer.data ?? [],
    (queue) =>
      (chosen === 'any' || queue.system === chosen) &&
      (namespace === undefined || queue.namespace === namespace) &&
      isQueueNamed(queue, search),
  );
  return (
    <Page title="Queues" summary={answer.data && counted(tree.length, 'queue')}>
      <div className="filters">
        <TextFilter name="search" label="Queue name" />
        <NamespaceFilter />
        <Dropdown name="system" label="System" choices={SYSTEM_CHOICES} />
      </div>
      <Loaded answer={answer}>
        {(all) =>
          tree.length > 0 ? (
            <Trees tree={tree} />
          ) : (
            <div className="panel">
              <Empty>{all.length > 0 ? <NoMatches noun="queue">{null}</NoMatches> : <NoQueues />}</Empty>
            </div>
          )
        }
      </Loaded>
    </Page>
  );
}

/** A panel for each cluster, since no quota is shared between two. */
function Trees({ tree }: { readonly tree: readonly Branch[] }): ReactElement {
  const shown = tree.slice(0, MAX_QUEUES_SHOWN);
  return (
    <>
      {distinct(shown.map(({ queue }) => queue.cluster.name)).map((cluster) => (
        <Panel key={cluster} title={cluster}>
          <QueueTable queues={shown.filter(({ queue }) => queue.cluster.name === cluster)} />
        </Panel>
      ))}
      {tree.length > MAX_QUEUES_SHOWN && (
        <Empty>These are the first {amount(MAX_QUEUES_SHOWN)}. Type a name to find another.</Empty>
      )}
    </>
  );
}

function NoQueues(): ReactNode {
  const { namespace } = useParams();
  return useScope().seesAllPods ? (
    'No queue or quota that you can see limits cards. Those of Kueue, Volcano and KAI, and ResourceQuotas, are listed here once they do.'
  ) : (
    <>
      No queue or quota that you may list limits cards. If one holds a job of yours back,{' '}
      <Link to={['waiting']} params={{ namespace }}>
        Waiting
      </Link>{' '}
      still says what is left for it, and its place in line.
    </>
  );
}
