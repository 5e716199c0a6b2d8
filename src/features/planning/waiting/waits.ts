import { once } from '../../../base/values.js';
import { COSTS, type Budget } from '../../../query/budget.js';
import { sharedWork, type Work } from '../../../query/work.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import type { Fleet } from '../../../store/fleet.js';
import type { Pod } from '../../cards/model/pod.js';
import { JobIndex } from '../../jobs/derive/job-index.js';
import type { Job } from '../../jobs/model/job.js';
import type { JobView } from '../../jobs/view.js';
import type { QueueView } from '../../queues/view.js';
import type { Fit, Pending } from '../answers.js';
import type { Planner } from '../planner.js';
import { contentsOfJob } from './contents.js';
import { JobWaiting } from './job-waiting.js';

/** Says why jobs and their pods wait, for one operation. Each job is worked out once, however many of its pods are asked about. */
export class Waits {
  private known?: Map<Job, JobWaiting>;

  /** `fleet` is read unfiltered for a job that the caller has, and for the figures of its queue that name nobody. */
  constructor(
    private readonly fleet: Fleet,
    private readonly views: { readonly jobs: JobView; readonly queues: QueueView; readonly planner: Planner },
    private readonly budget: Budget,
  ) {}

  ofJob(job: Job): JobWaiting | null {
    const { data } = this.fleet.cluster(job.cluster);
    if (!job.waiting || !data) return null;
    const known = (this.known ??= new Map<Job, JobWaiting>());
    const waiting = known.get(job) ?? this.waitingOf(job, data);
    known.set(job, waiting);
    return waiting;
  }

  /** A pod that would fit by itself does not, if its queue holds it back or its gang cannot start. */
  ofPod(pod: Pod): Pending | null {
    const alone = this.views.planner.pending(pod);
    const job = alone && this.views.jobs.jobOf(pod);
    const waiting = job && this.ofJob(job);
    if (!alone || !waiting) return alone;
    const obstacle = sharedWork(() => waiting.obstacleTo(pod));
    return {
      ...alone,
      *fit(): Work<Fit | null> {
        const [fit, found] = [yield* alone.fit(), yield* obstacle()];
        if (!fit || !found) return fit;
        const ofGang = found.fit ?? fit;
        const { podsWithRoom, shortCards, fitsAnywhere } = ofGang;
        const explanation = fit.explanation ?? found.sentence;
        return {
          ...fit,
          fits: false,
          explanation,
          podsWithRoom,
          shortCards,
          fitsAnywhere,
          domains: (first) => ofGang.domains(first),
          makeRoom: () => ofGang.makeRoom(),
        };
      },
      *explanation() {
        const found = yield* obstacle();
        if (found?.isQueue) return found.sentence;
        return found && alone.reason !== 'GATED' && (yield* alone.fit())?.fits
          ? found.sentence
          : yield* alone.explanation();
      },
    };
  }

  private waitingOf(job: Job, data: ClusterData): JobWaiting {
    const contents = once(() => {
      const index = data.derived(JobIndex);
      this.budget.charge(COSTS.collection + index.partsOf(job.id).length * COSTS.tally);
      return contentsOfJob(job, index);
    });
    return new JobWaiting(job, contents, { ...this.views, data, budget: this.budget });
  }
}
