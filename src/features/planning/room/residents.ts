// Which of a cluster's pods a plan for room may move.
import type { ClusterData } from '../../../store/cluster-data.js';
import { ClusterIndex } from '../../cards/derive/cluster-index.js';
import { isFinished, type Pod } from '../../cards/model/pod.js';
import type { CardView } from '../../cards/view.js';
import { JobIndex } from '../../jobs/derive/job-index.js';
import { admittedWorkloadOf, gangObjectOf } from '../../jobs/membership.js';
import type { FitContext } from '../demand.js';
import { Disruptions } from '../disruptions.js';
import { inDrainOrder, verdictOn } from '../drain-rules.js';
import { demandOfPod } from '../pod-demand.js';
import type { Residents } from './moving.js';

/** Kubernetes' own controllers replace a pod, and leave its siblings running. */
const REPLACING_GROUPS = ['', 'apps', 'batch'];

/** Pods move one at a time, so a disruption budget need only allow one eviction. The caller must see all pods. */
export function residentsOf(data: ClusterData, view: CardView, newContext: () => FitContext): Residents {
  const { budget } = newContext();
  const contents = data.derived(ClusterIndex);
  const jobs = data.derived(JobIndex);
  const disruptions = new Disruptions(data, budget);
  const isMovable = (pod: Pod): boolean => {
    const { record } = pod;
    if (record.nodeName === null || record.terminating || isFinished(record)) return false;
    const { outcome } = verdictOn(record, { usesCards: true, daemonSetExists: true }, { deleteEmptyDirData: true });
    return outcome === 'TO_EVICT' && !mayBeInGang(pod, jobs) && !disruptions.objectionTo(record);
  };
  return {
    unchecked: disruptions.unchecked,
    newContext,
    movableOn: (node) => view.podsOn(node, {}).filter(isMovable).sort(inDrainOrder),
    demandOf({ record }) {
      const demand = demandOfPod(record, contents, budget);
      return typeof demand === 'string' ? null : demand;
    },
  };
}

/**
 * Where nothing that can be read gives a gang's size, a pod stays if it names a gang, or if its job is of a kind such as
 * PyTorchJob, which stops as a whole under any scheduler. The only pod of a job is in no gang.
 */
function mayBeInGang(pod: Pod, jobs: JobIndex): boolean {
  if (jobs.isInGang(pod)) return true;
  const { record, jobId } = pod;
  const job = jobs.byId.get(jobId ?? '');
  if (!job || job.minPods !== null || job.podCount < 2 || jobs.owners.gangOf(record)) return false;
  return (gangObjectOf(record) ?? admittedWorkloadOf(record)) !== null || !REPLACING_GROUPS.includes(job.apiGroup);
}
