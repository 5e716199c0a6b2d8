// Whether the nodes have room for what a job waits to start.
import type { Work } from '../../../query/work.js';
import type { GangRecord } from '../../jobs/model/records.js';
import type { Flavor } from '../../queues/kueue/flavors.js';
import type { Fit } from '../answers.js';
import type { Gang } from '../gang-demand.js';
import type { Planner } from '../planner.js';
import { asClause, type Cause } from './cause.js';
import { podSetsOf, type Contents, type PodGroup } from './contents.js';

/** A fit, or a sentence that says why there is none. */
export type Room = Fit | string;

export function gangOfGroup(cluster: string, { gang, waiting, placedOn }: PodGroup): Gang {
  return { cluster, podSets: podSetsOf(waiting), within: gang?.within ?? null, placedOn };
}

/** A Workload, on the nodes of the flavors that it could be given. */
export function gangOfWorkload(workload: GangRecord, flavors: readonly (readonly Flavor[])[] = []): Gang {
  const podSets = workload.podSets.map(({ template, count, within }, at) => ({
    pod: template.pod,
    count,
    within,
    nodeLabels: flavors[at]?.map(({ nodeLabels }) => nodeLabels) ?? [],
    tolerations: flavors[at]?.flatMap(({ tolerations }) => tolerations) ?? [],
  }));
  return { cluster: workload.cluster, podSets, within: null, placedOn: [] };
}

/** The pods that its controllers have yet to make. */
export function gangOfReplicas({ job, replicas, gangs }: Contents): Gang {
  const podSets = replicas.map(({ template, missing }) => ({ pod: template.pod, count: missing, within: null }));
  return { cluster: job.cluster, podSets, within: gangs[0]?.within ?? null, placedOn: [] };
}

/** Of all of its waiting pods together, or else of the first gang that has no room within its own level. */
export function* roomForPods({ job, groups, waiting }: Contents, planner: Planner): Work<Room> {
  const [only] = groups;
  if (only && groups.length === 1) return yield* planner.gangFit(gangOfGroup(job.cluster, only));
  const all = yield* planner.gangFit({ cluster: job.cluster, podSets: podSetsOf(waiting), within: null, placedOn: [] });
  if (typeof all === 'string' || !all.fits) return all;
  for (const group of groups.filter(({ gang }) => gang?.within)) {
    const room = yield* planner.gangFit(gangOfGroup(job.cluster, group));
    if (typeof room === 'string' || !room.fits) return room;
  }
  return all;
}

/** Null when it fits, or that is not known. */
export function lackOfRoom(room: Room): Cause | null {
  if (typeof room === 'string' || room.fits) return null;
  const words = (room.explanation ?? '').replace(/\.$/, '');
  return { reason: room.fitsAnywhere ? 'TOPOLOGY' : 'NO_ROOM', words, shortCards: room.shortCards };
}

/** What to say when a scheduler has found no room, and we cannot tell how much is missing. */
export function unmeasuredLack(needs: string, why: string, hasLevel: boolean): Cause {
  const where = hasLevel ? ' in one domain' : '';
  return {
    reason: hasLevel ? 'TOPOLOGY' : 'NO_ROOM',
    words: `${needs}${where}, and no room has been found; ${asClause(why)}`,
  };
}
