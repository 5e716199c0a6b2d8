import { KNOWN_WARNINGS } from '../../base/known-warnings.js';
import { Refusal } from '../../base/refusal.js';
import { compareText, NONE } from '../../base/values.js';
import { PODS } from '../../kube/cluster-api.js';
import { COSTS, type Budget } from '../../query/budget.js';
import { paging, type Page, type PageRequest } from '../../query/paging.js';
import { eachOf, type Work } from '../../query/work.js';
import type { Fleet } from '../../store/fleet.js';
import type { FilterWarnings } from '../cards/filter-warnings.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Pod } from '../cards/model/pod.js';
import type { CardView } from '../cards/view.js';
import type { HealthIssueFilter, HealthSeverity } from '../generated/schema.js';
import { JOB } from '../jobs/entity.js';
import type { Job } from '../jobs/model/job.js';
import { gravestFirst, ISSUE } from './entity.js';
import { HealthIndex } from './health-index.js';
import { rankOf, SEVERITIES, type Issue, type Signal } from './model.js';

/** Issues, and their links to nodes and jobs, as one operation's caller may see them. */
export class HealthView {
  /** By id. One job can be hit by thousands of issues. */
  private jobs: Map<string, Job | undefined> | undefined;

  constructor(
    private readonly fleet: Fleet,
    private readonly view: CardView,
    private readonly budget: Budget,
    private readonly warnings: FilterWarnings,
  ) {}

  /** An issue does not keep its jobs' sizes, or each pod of a large job would change the issue of every node that it spans. */
  *page(filter: HealthIssueFilter, request: PageRequest): Work<Page<Issue>> {
    const held = new Map<Issue, number>();
    const page = paging(
      gravestFirst((issue) => held.get(issue) ?? 0),
      request,
    ).start();
    yield* eachOf(yield* this.view.listing(ISSUE, filter), COSTS.tally, (issue) => {
      held.set(
        issue,
        this.jobsOf(issue).reduce((sum, { cards }) => sum + cards, 0),
      );
      page.add(issue);
    });
    return yield* page.read();
  }

  jobsOf({ jobIds }: Issue): Job[] {
    const known = (this.jobs ??= new Map<string, Job | undefined>());
    this.budget.charge(jobIds.length * COSTS.placing);
    for (const id of jobIds) if (!known.has(id)) known.set(id, this.view.linked(JOB, id));
    return jobIds.flatMap((id) => known.get(id) ?? []).sort((a, b) => b.cards - a.cards);
  }

  on({ cluster, name }: NodeRecord): readonly Issue[] {
    if (!this.view.readsPast && !this.indexOf(cluster)?.on(name).length) return NONE;
    return this.view.list(ISSUE, { clusters: [cluster], nodeNames: [name] }).sort(bySeverity);
  }

  hitting(job: Job): readonly Issue[] {
    const { id, cluster } = job;
    if (!this.view.rightsIn(cluster).seesNodes) {
      if (this.severityOf(job) !== null)
        this.warnings.sentences.add(
          `A job has health issues that are left out, since they need ${this.view.rightToNodes} in ${cluster}. Its "healthSeverity" says how grave they are.`,
        );
      return NONE;
    }
    const present = this.indexOf(cluster)?.hitting(id);
    if (!present || (present.size === 0 && !this.view.readsPast)) return NONE;
    return this.view.among(ISSUE, cluster, present, ({ jobIds }) => jobIds.includes(id)).sort(bySeverity);
  }

  /** It tells nothing of a node but that the job's own cards are in trouble, so it takes no right to nodes. */
  severityOf({ id, cluster }: Job): HealthSeverity | null {
    const issues = [...(this.indexOf(cluster)?.hitting(id) ?? NONE)];
    this.budget.charge(issues.length);
    return gravestOf(issues);
  }

  /** As for a job, but only of the pod's own node, and not of cards that it is known not to hold. */
  severityOfPod({ record, jobId, allocations, charges }: Pod): HealthSeverity | null {
    if (charges.length === 0) return null;
    const mayHold = (ids: readonly string[]): boolean =>
      allocations.length === 0 || allocations.some(({ deviceId }) => deviceId === null || ids.includes(deviceId));
    const issues = (this.indexOf(record.cluster)?.on(record.nodeName ?? '') ?? NONE).filter(
      ({ jobIds, deviceIds }) => jobIds.includes(jobId ?? '') && (deviceIds === null || mayHold(deviceIds)),
    );
    return gravestOf(issues);
  }

  messageOf({ message, quote }: Signal): string | null {
    if (!quote || !this.view.rightsIn(quote.cluster).mayList(PODS, quote.namespace)) return message;
    return message === null ? quote.text : `${message} ${quote.text}`;
  }

  /** An empty list must not pass for health with one who may not see the nodes. */
  warnOfClosedClusters({ clusters }: HealthIssueFilter): void {
    const closed = this.view.closedAmong(clusters);
    if (closed.length > 0)
      this.warnings.sentences.add(`${KNOWN_WARNINGS.noIssues} in ${closed.join(', ')}, where you may not list nodes.`);
  }

  /** A stream that never has an event cannot carry a warning, and its silence would pass for health. */
  requireOpenCluster({ clusters }: HealthIssueFilter): void {
    const closed = this.view.closedAmong(clusters);
    if (closed.length > 0 && closed.length === this.view.namesAmong(clusters).length)
      throw new Refusal('FORBIDDEN', `Health issues need ${this.view.rightToNodes} in ${closed.join(', ')}.`);
  }

  private indexOf(cluster: string): HealthIndex | undefined {
    return this.fleet.cluster(cluster).data?.derived(HealthIndex);
  }
}

function bySeverity(a: Issue, b: Issue): number {
  return rankOf(a) - rankOf(b) || compareText(a.id, b.id);
}

function gravestOf(issues: readonly Issue[]): HealthSeverity | null {
  return SEVERITIES.find((severity) => issues.some((issue) => issue.severity === severity)) ?? null;
}
