import { keysOf } from '../../base/bag.js';
import { COSTS, type Budget } from '../../query/budget.js';
import type { Fleet } from '../../store/fleet.js';
import type { Work } from '../../query/work.js';
import { POD } from '../cards/entities/pod.js';
import type { Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import type { CardView } from '../cards/view.js';
import type { PodFilter } from '../generated/schema.js';
import { JobIndex } from './derive/job-index.js';
import { JOB } from './entity.js';
import type { Job } from './model/job.js';

/** The links between jobs, pods and nodes, as one operation's caller may see them. */
export class JobView {
  constructor(
    private readonly fleet: Fleet,
    private readonly view: CardView,
    private readonly budget: Budget,
  ) {}

  jobOf({ jobId }: Pod): Job | undefined {
    return jobId === null ? undefined : this.view.linked(JOB, jobId);
  }

  /** Finished ones too, and those without cards. */
  podsOf(job: Job): Work<Pod[]> {
    return this.view.listing(POD, podFilterOf(job));
  }

  nodesOf({ cluster, nodeNames }: Job): Node[] {
    const names = keysOf(nodeNames);
    this.budget.charge(names.length * COSTS.placing);
    return names.flatMap((name) => this.view.node(cluster, name) ?? []);
  }

  rankOf({ record }: Pod): number | null {
    return this.fleet.cluster(record.cluster).data?.derived(JobIndex).rankOf(record) ?? null;
  }
}

export function podFilterOf({ id, cluster, namespace }: Job): PodFilter {
  return { clusters: [cluster], namespaces: [namespace], jobIds: [id] };
}
