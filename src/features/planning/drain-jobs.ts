// What a drain does to jobs, and to gangs in particular.
import { compareText, groupBy, NONE } from '../../base/values.js';
import { isFinished, type Pod } from '../cards/model/pod.js';
import { fromTicks, toTicks } from '../cards/model/share.js';
import type { JobIndex } from '../jobs/derive/job-index.js';
import { JOB } from '../jobs/entity.js';
import { gangPartOf } from '../jobs/membership.js';
import type { JobInterruption } from './answers.js';
import type { PlacementTools } from './drain-placement.js';

/** About what it costs to find a pod's gang. */
const MEMBER_COST = 5;

/** The jobs of the pods that a drain of `drained` interrupts, the largest first. */
export function interruptionsOf(
  evicted: readonly Pod[],
  drained: ReadonlySet<string | null>,
  jobs: JobIndex,
  { view, budget }: PlacementTools,
): JobInterruption[] {
  const cardsOf = (pods: readonly Pod[]): number => fromTicks(pods.reduce((sum, pod) => sum + toTicks(pod.cards), 0));
  const interruptions = [...groupBy(evicted, ({ jobId }) => jobId)].flatMap(([id, lost]) => {
    const job = id !== null && view.linked(JOB, id);
    if (!job) return [];
    const inGangs = lost.filter((pod) => jobs.isInGang(pod));
    const members = inGangs.length > 0 ? jobs.podsOf(id) : NONE;
    budget.charge((lost.length + members.length) * MEMBER_COST);
    const fellows = fellowsAmong(members, inGangs, jobs);
    const stopped = [...new Map([...fellows, ...lost].map((pod) => [pod.record.uid, pod])).values()];
    const elsewhere = stopped.filter(({ record }) => !drained.has(record.nodeName));
    return {
      job,
      stopsGang: inGangs.length > 0,
      pods: stopped.length,
      cards: cardsOf(stopped),
      cardsElsewhere: cardsOf(elsewhere),
      nodesElsewhere: new Set(elsewhere.map(({ record }) => record.nodeName)).size,
    };
  });
  return interruptions.sort((a, b) => b.job.cards - a.job.cards || compareText(a.job.id, b.job.id));
}

/** The working pods of the gangs of `lost`. A job can have several gangs, and a pod that names none can be in any. */
function fellowsAmong(members: readonly Pod[], lost: readonly Pod[], jobs: JobIndex): Pod[] {
  const uidOf = ({ record }: Pod): string | undefined => jobs.owners.gangOf(record)?.gang.uid;
  const byPart = groupBy(lost, ({ record }) => gangPartOf(record));
  const gangs = new Map([...byPart].map(([part, pods]) => [part, new Set(pods.map(uidOf))]));
  return members.filter((pod) => {
    const { record } = pod;
    if (record.nodeName === null || record.terminating || isFinished(record) || !jobs.isInGang(pod)) return false;
    const [uids, uid] = [gangs.get(gangPartOf(record)), uidOf(pod)];
    return uids !== undefined && (uid === undefined || uids.has(uid) || uids.has(undefined));
  });
}

/** What placing a pod on its own leaves out, when it is one of a gang. */
export function uncheckedOfGang(pod: Pod, jobs: JobIndex): readonly string[] {
  const gang = jobs.owners.gangOf(pod.record)?.gang;
  const levels = gang ? [gang, ...gang.podSets].flatMap(({ within }) => within ?? []) : NONE;
  return [
    ...(jobs.isInGang(pod) ? ['that a gang starts again as a whole'] : NONE),
    ...[...new Set(levels)].map((level) => `that a gang keeps to one domain of ${level}`),
  ];
}
