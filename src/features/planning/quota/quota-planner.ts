// A fit that also needs quota: it fits only if some cluster and flavor has both the quota and the room.
import { InputError, quote } from '../../../base/errors.js';
import { PODS } from '../../../kube/cluster-api.js';
import { isLabelValue } from '../../../kube/selector.js';
import type { Budget } from '../../../query/budget.js';
import type { FleetView } from '../../../query/view.js';
import { ready, sharedWork, type Work } from '../../../query/work.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import type { Fleet } from '../../../store/fleet.js';
import type { FitRequest, PodSetsRequest } from '../../generated/schema.js';
import type { QueueView } from '../../queues/view.js';
import { GAVE_UP, type Fit, type RoomAnswer, type RoomPlan } from '../answers.js';
import { RANK } from '../demand.js';
import { gangOfRequest } from '../gang-demand.js';
import type { Planner } from '../planner.js';
import { byGravity } from '../quota-fit.js';
import { demandOfRequest } from '../request-demand.js';
import { asClause } from '../waiting/cause.js';
import { formsOf, type ChargedGang } from './charges.js';
import { queuesNamed } from './named-queue.js';
import { Admission, type Offer } from './offers.js';
import { checkPodSets, gangOfPodSets } from './pod-sets.js';

/** Where pods would be submitted. */
type Submission = Pick<FitRequest, 'namespace' | 'queue' | 'clusters'>;

interface Tried extends Offer {
  readonly room: Fit;
}

/** Answers for one operation. A field that uses it with a namespace or a queue declares the rights to `QUEUE_KINDS`. */
export class QuotaPlanner {
  constructor(
    private readonly fleet: Fleet,
    private readonly view: FleetView,
    private readonly planner: Planner,
    private readonly queues: QueueView,
    private readonly budget: Budget,
  ) {}

  fit(request: FitRequest): Work<Fit> {
    const { planner } = this;
    if (request.namespace == null && request.queue == null) return planner.fit(request);
    const gang = gangOfRequest(request, demandOfRequest(request));
    planner.check(request);
    return this.fitOf(request, function* ({ cluster }) {
      return yield* formsOf(gang, yield* planner.nodesIn(cluster), planner.newContext());
    });
  }

  fitPodSets(request: PodSetsRequest): Work<Fit> {
    const { podSets, namespace, clusters } = request;
    checkPodSets(request);
    for (const within of new Set([request.within, ...podSets.map((set) => set.within)]))
      this.planner.check({ clusters, within });
    return this.fitOf(request, (data) => {
      const seesNamespace = namespace != null && this.view.rightsIn(data.cluster).mayList(PODS, namespace);
      return ready([gangOfPodSets(request, data, seesNamespace, this.budget)]);
    });
  }

  /** `formsIn` gives the ways in which the pods could ask for their cards in a cluster, and at least one. */
  private *fitOf(submission: Submission, formsIn: (data: ClusterData) => Work<ChargedGang[]>): Work<Fit> {
    const { namespace = null, queue = null } = submission;
    if (namespace !== null && (namespace === '' || !isLabelValue(namespace)))
      throw new InputError(`"namespace" must be the name of a namespace, and is ${quote(namespace)}.`);
    this.budget.charge(queue?.length ?? 0);
    const { read, unread } = this.planner.clustersAmong(submission.clusters);
    const clusters = read.map((name) => this.fleet.cluster(name).data as ClusterData);
    if (clusters.length === 0) throw new InputError('"clusters" must name at least one cluster.');
    const named = queue === null ? null : queuesNamed(queue, namespace, clusters, this.queues);
    const unchecked = unread.map((name) => `the cluster ${name}, which has not been read`);

    const offers: Offer[] = [];
    for (const data of clusters) {
      const submitted = named?.get(data.cluster) ?? null;
      if (named && !submitted) unchecked.push(`the cluster ${data.cluster}, where you can see no such queue`);
      else
        for (const gang of yield* formsIn(data))
          offers.push(...new Admission(gang, namespace, data, this.queues, this.budget).offers(submitted));
    }
    const tried: Tried[] = [];
    for (const offer of offers.sort((a, b) => Number(a.refusal !== null) - Number(b.refusal !== null))) {
      const room = yield* this.planner.fitIn(offer.cluster, offer.gang);
      if (room.fits && offer.refusal === null) return answerOf({ ...offer, room }, unchecked);
      tried.push({ ...offer, room });
    }
    const [nearest, ...others] = tried.sort(byNearness) as [Tried, ...Tried[]];
    return {
      ...answerOf(nearest, unchecked),
      fits: false,
      explanation: explain(nearest, others),
      makeRoom: sharedWork(() => roomWithinQuota(tried)),
    };
  }
}

function answerOf({ room, tightest, unchecked }: Tried, more: readonly string[]): Fit {
  return {
    ...room,
    quota: tightest?.shown ?? null,
    quotaHolder: tightest?.holder ?? null,
    quotaNeeded: tightest?.need ?? null,
    unchecked: [...new Set([...room.unchecked, ...unchecked, ...more])].sort(),
  };
}

/** Whether some of its nodes could take a pod, were they empty. */
function hasSuchNodes({ room }: Tried): boolean {
  return room.nodeCount > 0 || room.obstacles().some(({ reason }) => RANK[reason] > RANK.TOO_FEW_CARDS);
}

function hasCardQuota({ tightest }: Tried): boolean {
  return tightest?.quota.isAccelerator ?? false;
}

function byNearness(a: Tried, b: Tried): number {
  return (
    Number(hasSuchNodes(b)) - Number(hasSuchNodes(a)) ||
    Number(b.refusal === null) - Number(a.refusal === null) ||
    // A quota that is short is nearer than a resource that the queue does not cover.
    (a.refusal !== null ? Number(hasCardQuota(b)) - Number(hasCardQuota(a)) : 0) ||
    (a.refusal !== null && a.tightest && b.tightest ? byGravity(b.tightest, a.tightest) : 0) ||
    b.room.podsWithRoom - a.room.podsWithRoom
  );
}

function explain(nearest: Tried, others: readonly Tried[]): string {
  const { refusal, room } = nearest;
  const lack = room.explanation?.replace(/\.$/, '') ?? null;
  const hasClusters = others.some(({ cluster }) => cluster !== nearest.cluster);
  const placeOf = ({ flavors, cluster }: Tried): string =>
    [flavors.length > 0 && `flavor ${flavors.join(' and ')}`, hasClusters && `cluster ${cluster}`]
      .filter(Boolean)
      .join(' of ');
  if (refusal !== null) {
    const words = hasClusters ? `In cluster ${nearest.cluster}: ${asClause(refusal)}` : refusal;
    return `${words}${lack === null ? '' : `; nor is there room: ${asClause(lack)}`}.`;
  }
  const roomy = others.find((other) => other.room.fits);
  const elsewhere = roomy
    ? `; ${placeOf(roomy) || 'another kind of card'} has the room, but ${asClause(roomy.refusal ?? '').replace(/^needs/, 'it needs')}`
    : '';
  return `${placeOf(nearest) ? `In ${placeOf(nearest)}: ${asClause(lack ?? '')}` : (lack ?? '')}${elsewhere}.`;
}

/** Moves free no quota, so they help only where there is enough of it. */
function* roomWithinQuota(tried: readonly Tried[]): Work<RoomAnswer> {
  let best: RoomPlan | null = null;
  let hasGivenUp = false;
  for (const { refusal, room } of tried) {
    const plan: RoomAnswer = yield* refusal === null ? room.makeRoom() : ready(null);
    if (plan === GAVE_UP) hasGivenUp = true;
    else if (plan && (!best || (plan.movedCards - best.movedCards || plan.moves.length - best.moves.length) < 0))
      best = plan;
  }
  return best ?? (hasGivenUp ? GAVE_UP : null);
}
