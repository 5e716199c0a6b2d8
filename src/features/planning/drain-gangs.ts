import { NONE } from '../../base/values.js';
import type { Pod } from '../cards/model/pod.js';
import type { JobIndex } from '../jobs/derive/job-index.js';

/** What placing a pod on its own leaves out, when it is one of a gang. */
export function uncheckedOfGang(pod: Pod, jobs: JobIndex): readonly string[] {
  const gang = jobs.owners.gangOf(pod.record)?.gang;
  const levels = gang ? [gang, ...gang.podSets].flatMap(({ within }) => within ?? []) : NONE;
  return [
    ...(jobs.isInGang(pod) ? ['that a gang starts again as a whole'] : NONE),
    ...[...new Set(levels)].map((level) => `that a gang keeps to one domain of ${level}`),
  ];
}
