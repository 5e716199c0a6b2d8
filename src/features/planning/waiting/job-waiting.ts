import { once } from '../../../base/values.js';
import { COSTS, type Budget } from '../../../query/budget.js';
import { sharedWork, type Work } from '../../../query/work.js';
import type { ClusterData } from '../../../store/cluster-data.js';
import type { Pod } from '../../cards/model/pod.js';
import { isHeldBack } from '../../jobs/membership.js';
import { namesInQueueId } from '../../jobs/model/ids.js';
import type { Job } from '../../jobs/model/job.js';
import type { GangRecord, GangState } from '../../jobs/model/records.js';
import type { Place } from '../../queues/lines.js';
import { QueueIndex } from '../../queues/queue-index.js';
import type { QueueView } from '../../queues/view.js';
import type { Fit } from '../answers.js';
import { count } from '../explain.js';
import type { Planner } from '../planner.js';
import { podsPastCeiling } from './capped.js';
import { asClause, cards, incompleteGang, tooFewPods, whoIsAhead, type Cause } from './cause.js';
import type { Contents, PodGroup } from './contents.js';
import { standingInLine, type InLine } from './in-line.js';
import { quotaRefusal } from './refused.js';
import { gangOfGroup, gangOfReplicas, gangOfWorkload, lackOfRoom, roomForPods, unmeasuredLack } from './room.js';
import type { Room } from './room.js';

interface Tools {
  readonly data: ClusterData;
  readonly queues: QueueView;
  readonly planner: Planner;
  readonly budget: Budget;
}

/** What keeps a pod from starting, beside its own needs. */
export interface PodObstacle {
  readonly sentence: string;
  readonly isQueue: boolean;
  /** Its gang's. */
  readonly fit: Fit | null;
}

/** Kueue's words on a preemption name the other job's UID and its queues. */
const NAMES_PREEMPTOR = /accommodate a workload|preemptor path/;

const NOT_LET_IN: readonly GangState[] = ['queued', 'checking', 'suspended', 'evicting'];

/** One job's wait. Each part is worked out when it is first asked for. */
export class JobWaiting {
  readonly cause = sharedWork(() => this.findCause());
  readonly room = sharedWork(() => this.findRoom());
  private readonly inLine = once((): InLine | null => {
    if (!this.job.waiting?.ticket) return null;
    this.tools.budget.charge((10 + this.contents().gangs.length) * COSTS.tally);
    return standingInLine(this.contents(), this.tools.data);
  });
  private readonly groupOf = once(
    () => new Map(this.contents().groups.flatMap((group) => group.waiting.map(({ record }) => [record.uid, group]))),
  );
  private readonly obstacles = new Map<PodGroup, () => Work<PodObstacle | null>>();

  constructor(
    readonly job: Job,
    private readonly contents: () => Contents,
    private readonly tools: Tools,
  ) {}

  get place(): Place | undefined {
    const { holder, cause } = this.inLine() ?? {};
    // A queue that is stopped keeps its line, and one that does not take the job has no place for it.
    if (holder?.active && cause?.reason === 'QUEUE_UNAVAILABLE') return undefined;
    return holder ? this.tools.data.derived(QueueIndex).lineOf(holder).get(this.job.id) : undefined;
  }

  get lastEviction(): string | null {
    return this.contents().gangs.find(({ eviction }) => eviction !== null)?.eviction ?? null;
  }

  /** The field that reads it must declare the rights to queues that have no namespace. */
  get message(): string | null {
    const { gangs, waiting, controllers } = this.contents();
    const [message = null] = [
      ...gangs.map((gang) => gang.message),
      ...waiting.map(({ record }) =>
        record.waiting?.reason === 'UNSCHEDULABLE' ? record.waiting.schedulerMessage : null,
      ),
      ...controllers.map(({ controller }) => controller.message),
      ...waiting.map(({ record }) => record.waiting?.schedulerMessage ?? null),
    ].filter((it) => it !== null);
    return message !== null && NAMES_PREEMPTOR.test(message) && !this.seesClusterQueues() ? null : message;
  }

  /** With `discreet`, it is what any tenant may be told, and needs no rights to queues. */
  *explanation(discreet = false): Work<string> {
    const { reason, words, fullWords = words } = yield* this.cause();
    const holder = this.inLine()?.holder;
    const seesHolder = !discreet && holder && this.tools.queues.sees(this.job.cluster, holder);
    // A place in line means nothing to a job that its queue will never take.
    const place = reason === 'QUOTA_TOO_SMALL' || reason === 'QUEUE_UNAVAILABLE' ? undefined : this.place;
    return `${seesHolder ? fullWords : words}${place ? `; ${whoIsAhead(place)}` : ''}.`;
  }

  *obstacleTo(pod: Pod): Work<PodObstacle | null> {
    const { record } = pod;
    const group = this.groupOf().get(record.uid);
    if (!group) return null;
    const state = group.gang?.state ?? 'placed';
    if (isHeldBack(record) || NOT_LET_IN.includes(state)) {
      // A gate says more than that nothing is known.
      if ((yield* this.cause()).reason !== 'UNKNOWN' || record.waiting?.reason !== 'GATED')
        return { sentence: `Its job waits: ${asClause(yield* this.explanation(true))}.`, isQueue: true, fit: null };
    }
    const obstacle = this.obstacles.get(group) ?? sharedWork(() => this.obstacleToGang(group));
    this.obstacles.set(group, obstacle);
    return (yield* obstacle()) ?? this.ceilingOver([pod]);
  }

  private ceilingOver(pods: readonly Pod[]): PodObstacle | null {
    const cause = this.pastCeiling(pods);
    return cause && { sentence: `Its job waits: ${asClause(cause.words)}.`, isQueue: true, fit: null };
  }

  private pastCeiling(pods: readonly Pod[]): Cause | null {
    this.tools.budget.charge((this.job.standing.queueIds.length + pods.length) * COSTS.tally);
    return podsPastCeiling(this.contents(), pods, this.tools.data);
  }

  private *obstacleToGang(group: PodGroup): Work<PodObstacle | null> {
    const { minPods, waiting, placedOn, gang } = group;
    const lacking = minPods - placedOn.length;
    if (lacking <= 1 && !gang?.within) return null;
    const because = (why: string, fit: Fit | null = null): PodObstacle => ({
      sentence: `Its gang cannot start: ${asClause(why)}.`,
      isQueue: false,
      fit,
    });
    if (waiting.length < lacking) return because(tooFewPods(group));
    const capped = this.ceilingOver(waiting.slice(0, Math.max(0, lacking)));
    if (capped) return capped;
    const room = yield* this.tools.planner.gangFit(gangOfGroup(this.job.cluster, group));
    if (typeof room === 'string')
      return {
        sentence: `Whether all of its gang has room is not known: ${asClause(room)}.`,
        isQueue: false,
        fit: null,
      };
    return room.podsWithRoom >= Math.max(1, lacking) ? null : because(room.explanation ?? '', room);
  }

  private *findCause(): Work<Cause> {
    const { job } = this;
    const contents = this.contents();
    const needs = `Needs ${cards(job.waitingCards)}`;
    const inLine = this.inLine();
    if (inLine) return inLine.cause ?? (yield* this.whyNotAdmitted(inLine));

    const checking = this.gangThatIs('checking');
    if (checking) {
      const checks = checking.checks.length > 0 ? `the admission check ${checking.checks.join(' and ')}` : 'admission';
      return { reason: 'ADMISSION_CHECK', words: `Has quota for ${cards(job.waitingCards)}, and waits for ${checks}` };
    }
    const evicting = this.gangThatIs('evicting');
    if (evicting) {
      const words = `${needs}; it was evicted (${evicting.eviction ?? 'for no stated reason'}), and goes back in line once its pods have stopped`;
      return { reason: 'UNKNOWN', words };
    }
    const isLetIn = this.gangThatIs('admitted') !== undefined;
    if (
      this.gangThatIs('suspended') ??
      (!isLetIn && contents.controllers.some((it) => it.controller.state === 'suspended'))
    )
      return {
        reason: 'SUSPENDED',
        words: `It is suspended, and in no line; once resumed it needs ${cards(job.waitingCards)}`,
      };

    const refusal = job.standing.isLimited ? quotaRefusal(contents, this.tools.data) : null;
    if (refusal) return refusal;
    if (contents.waiting.length > 0) return yield* this.whyNotPlaced();
    const unmade = job.waiting?.missingPods ? count(job.waiting.missingPods, 'pod') : 'its pods';
    const hint = contents.controllers.some((it) => it.controller.message)
      ? 'its message says why'
      : 'its events may say why';
    return { reason: 'UNKNOWN', words: `${needs}; its controller has yet to make ${unmade}, and ${hint}` };
  }

  /** Its queue has quota for it. */
  private *whyNotAdmitted({ holder, flavors }: InLine): Work<Cause> {
    const gang = this.gangThatIs('queued');
    const needs = `Needs ${cards(this.job.waiting?.ticket?.cards ?? 0)}`;
    const foundNoRoom = /topology "[^"]*" (doesn't allow|allows to fit only)/.test(gang?.message ?? '');
    // Kueue looks at nodes only for a flavor with a topology. Volcano lets in no more than the cluster has free.
    if (foundNoRoom || holder?.system !== 'KUEUE' || flavors?.flat().some(({ hasTopology }) => hasTopology)) {
      const room = yield* this.room();
      const lack = lackOfRoom(room);
      if (lack) return lack;
      if (typeof room === 'string' && foundNoRoom)
        return unmeasuredLack(needs, room, gang?.podSets.some(({ within }) => within !== null) ?? false);
    }
    const queue = `queue ${namesInQueueId(this.job.queueId ?? '').name}`;
    if (holder?.record?.isStrict && (this.place?.position ?? 1) > 1)
      return { reason: 'BEHIND_OTHERS', words: `${needs}; ${queue} has enough left, but lets no job pass another` };
    return {
      reason: 'UNKNOWN',
      words: `${needs}; nothing that is known of ${queue} holds it back, and it has not been let in yet`,
    };
  }

  private *whyNotPlaced(): Work<Cause> {
    const { waiting, groups } = this.contents();
    const needs = `Needs ${cards(this.job.waitingCards)} for ${count(waiting.length, 'waiting pod')}`;
    const gates = [...new Set(waiting.flatMap(({ record }) => record.waiting?.gates ?? []))];
    if (gates.length > 0)
      return {
        reason: 'UNKNOWN',
        words: `${needs}; no scheduler will try a pod that is gated by ${gates.join(' or ')}`,
      };
    if (waiting.some(({ record }) => isHeldBack(record)))
      return { reason: 'QUOTA_IN_USE', words: `${needs}; HAMi finds too little left of the namespace's quota` };
    const room = yield* this.room();
    const lack = lackOfRoom(room) ?? this.pastCeiling(waiting);
    if (lack) return lack;
    const incomplete = incompleteGang(groups);
    if (incomplete) return incomplete;
    const isRefused = waiting.some(({ record }) => record.waiting?.reason === 'UNSCHEDULABLE');
    if (typeof room === 'string')
      return isRefused
        ? unmeasuredLack(needs, room, false)
        : { reason: 'UNKNOWN', words: `${needs}; ${asClause(room)}` };
    const deferral = isRefused ? "see the scheduler's message" : 'no scheduler has said why it waits';
    return { reason: 'UNKNOWN', words: `${needs}, and there seems to be room; ${deferral}` };
  }

  private *findRoom(): Work<Room> {
    const contents = this.contents();
    const { planner } = this.tools;
    const workload = contents.gangs.find(({ system, state }) => system === 'KUEUE' && state !== 'admitted');
    if (workload) return yield* planner.gangFit(gangOfWorkload(workload, this.inLine()?.flavors));
    if (contents.waiting.length > 0) return yield* roomForPods(contents, planner);
    return yield* planner.gangFit(gangOfReplicas(contents));
  }

  private gangThatIs(state: GangState): GangRecord | undefined {
    return this.contents().gangs.find((gang) => gang.state === state);
  }

  private seesClusterQueues(): boolean {
    return this.tools.queues.sees(this.job.cluster, {
      system: 'KUEUE',
      kind: 'ClusterQueue',
      namespace: null,
      name: '',
    });
  }
}
