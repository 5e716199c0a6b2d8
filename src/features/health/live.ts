// Live lists that send an item again when one of its issues has come, changed or gone.
import { NONE } from '../../base/values.js';
import { alsoTouched, type Touched } from '../../query/entity.js';
import type { EntityChange } from '../../store/change-log.js';
import type { ClusterData } from '../../store/cluster-data.js';
import { ClusterIndex } from '../cards/derive/cluster-index.js';
import { DEVICE } from '../cards/entities/device.js';
import { POD } from '../cards/entities/pod.js';
import type { Node } from '../cards/model/node.js';
import { JobIndex } from '../jobs/derive/job-index.js';
import { PLACED_JOB, PLACED_NODE } from '../topology/live.js';
import { ISSUE } from './entity.js';
import { showsOn, type Issue } from './model.js';

export const NODE_WITH_ISSUES = alsoTouched(
  PLACED_NODE,
  ISSUE.name,
  ['healthIssues'],
  byIssues((data, issue) => [nodeOf(data, issue) ?? []].flat()),
);

export const DEVICE_WITH_ISSUES = alsoTouched(
  DEVICE,
  ISSUE.name,
  ['healthIssues'],
  byIssues((data, issue) => nodeOf(data, issue)?.devices.filter((device) => showsOn(issue, device)) ?? NONE),
);

export const POD_WITH_ISSUES = alsoTouched(
  POD,
  ISSUE.name,
  ['healthSeverity'],
  byIssues((data, { host }) => [...data.derived(ClusterIndex).gpuPodsOn(host.name)]),
);

export const JOB_WITH_ISSUES = alsoTouched(
  PLACED_JOB,
  ISSUE.name,
  ['healthIssues', 'healthSeverity'],
  byIssues((data, { jobIds }) => jobIds.flatMap((id) => data.derived(JobIndex).byId.get(id) ?? [])),
);

/** A change touches what either version of the issue concerns. */
function byIssues<T>(itemsOf: (data: ClusterData, issue: Issue) => readonly T[]): Touched<T> {
  return (change, dataOf) => {
    const { before, after } = change as EntityChange<Issue>;
    return [before, after].flatMap((issue) => {
      const data = issue && dataOf(issue.host.cluster);
      return data ? itemsOf(data, issue) : NONE;
    });
  };
}

function nodeOf(data: ClusterData, { host }: Issue): Node | undefined {
  return data.derived(ClusterIndex).nodesByName.get(host.name);
}
