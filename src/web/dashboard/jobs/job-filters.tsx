import type { ReactElement, ReactNode } from 'react';
import { useScope } from '../fleet.js';
import type { GpuJobFilter } from '../generated/operations.js';
import { setParams, useParams } from '../navigation.js';
import { queueKindOf, queueNameOf } from '../queues/queue-names.js';
import { useQueueNames } from '../queues/use-queues.js';
import { listOf } from '../routes.js';
import { NamespacePicker, Select, TextFilter } from '../ui/filters.js';

/** What `JobFilters` has put in the URL. */
export function useJobFilter(): GpuJobFilter {
  const { search, namespace, team, owner, queue } = useParams();
  return {
    clusters: useScope().clusters,
    search,
    namespaces: listOf(namespace),
    teams: listOf(team),
    owners: listOf(owner),
    queueIds: listOf(queue),
  };
}

export function JobFilters(): ReactElement {
  return (
    <>
      <TextFilter name="search" label="Job name" />
      <NamespacePicker />
      <TextFilter name="team" label="Team" />
      <TextFilter name="owner" label="Owner" />
      <QueuePicker />
    </>
  );
}

/** A queue in the URL filters even if it is not among those offered. */
function QueuePicker(): ReactNode {
  const { queue = '' } = useParams();
  const { several } = useScope();
  const offered = useQueueNames().map((each): [string, string] => [
    each.id,
    `${queueNameOf(each)} (${queueKindOf(each)}${several ? ` in ${each.cluster.name}` : ''})`,
  ]);
  if (offered.length === 0 && queue === '') return null;
  const choices = Object.fromEntries([['', 'Any queue'], ...offered]);
  return (
    <Select
      label="Queue"
      choices={{ ...choices, [queue]: choices[queue] ?? 'The chosen queue' }}
      value={queue}
      onChange={(next) => setParams({ queue: next })}
    />
  );
}
