import { changed, hashOf, type Bag } from '../../../base/bag.js';
import { familyOf } from '../../cards/model/family.js';
import { isFinished, type Pod, type PodRecord } from '../../cards/model/pod.js';
import { toTicks } from '../../cards/model/share.js';
import { textOrNull } from '../../cards/providers/project.js';
import type { ProviderSettings } from '../../cards/providers/provider.js';
import { attributionOf, markedQueueOf } from '../marks.js';
import { isHeldBack, markedGangSizeOf } from '../membership.js';
import { scopeOf, type Scope } from '../model/job.js';
import type { Attribution, ControllerRecord, GangRecord } from '../model/records.js';
import { asksOf, cardsOf, templatesOf, type Controller, type Gang, type Part } from './parts.js';

type Sign = 1 | -1;

/** Where a job's parts disagree, the first of these sources counts. It is written before the value, so that the least wins. */
const SOURCE = { inLine: '0', gang: '1', controller: '2', pod: '3', finished: '4' } as const;
type Source = (typeof SOURCE)[keyof typeof SOURCE];

/** What a pod's labels and annotations say. */
interface PodMarks {
  readonly record: PodRecord;
  readonly settings: ProviderSettings;
  readonly attribution: Attribution;
  readonly queueId: string | null;
  readonly gangSize: number | null;
}

/** The pods of a job are counted one after another, and mostly share their labels. */
let lastMarks: PodMarks | null = null;

/** The sums of one job's parts. A part can be taken out again, so a change costs the same however large the job is. */
export class Tally {
  /** The parts that ask for or hold cards. Without any, it is no job. */
  cardParts = 0;

  pods = 0;
  placedPods = 0;
  /** Those of the placed pods that are not being deleted. */
  workingPods = 0;
  /** The pods with cards that a controller would count as made. */
  livePods = 0;
  waitingPods = 0;
  /** Those of the waiting pods that a queue or a quota holds back. */
  heldBackPods = 0;
  /** Those of the waiting pods whose claims have yet to be made, so that they do not show what they ask for. */
  claimlessPods = 0;
  heldTicks = 0;
  waitingTicks = 0;
  heldBackTicks = 0;

  /** Of the controllers' pods with cards. */
  wantedPods = 0;
  wantedTicks = 0;
  missingPods = 0;
  missingTicks = 0;
  suspendedControllers = 0;

  /** Kueue's Workloads, by whether they are in line, out of it, or between quota and pods. */
  queuedWorkloads = 0;
  suspendedWorkloads = 0;
  reservedWorkloads = 0;
  admittedWorkloads = 0;
  /** Of the Workloads in line, and of all that are not admitted. */
  lineTicks = 0;
  unadmittedTicks = 0;
  /** The PodGroups that their queues hold back. */
  queuedGroups = 0;
  queuedGroupTicks = 0;
  /** Of the gangs that have been let in. */
  admittedTicks = 0;
  /** The sum of the hashes of what is said of its wait. */
  verdicts = 0;

  createdAt: Bag<number> = null;
  placedAt: Bag<number> = null;
  waitingSince: Bag<number> = null;
  gangPriorities: Bag<number> = null;
  podPriorities: Bag<number> = null;
  minPods: Bag<number> = null;
  families: Bag<string> = null;
  nodeNames: Bag<string> = null;
  resources: Bag<string> = null;
  /** Those of the Workloads in line, as `rankInLine` makes them. */
  ranks: Bag<string> = null;
  /** Each of these begins with a `SOURCE`. */
  owners: Bag<string> = null;
  teams: Bag<string> = null;
  queueIds: Bag<string> = null;
  /** As `scopeKeyOf` makes them. */
  scopes: Bag<string> = null;

  constructor(private readonly settings: ProviderSettings) {}

  add(part: Part, sign: Sign): void {
    if ('record' in part) this.addPod(part, sign);
    else if ('gang' in part) this.addGang(part, sign);
    else this.addController(part, sign);
  }

  private addPod({ record, vendors, charges, cards, waitingCards }: Pod, sign: Sign): void {
    const { nodeName, waiting, terminating } = record;
    const { attribution, queueId, gangSize } = this.marksOf(record);
    const finished = isFinished(record);
    this.pods += sign;
    this.heldTicks += sign * toTicks(cards);
    this.createdAt = changed(this.createdAt, record.createdAt, sign);
    this.podPriorities = changed(this.podPriorities, record.common.priority, sign);
    this.minPods = changed(this.minPods, gangSize, sign);
    const source = finished ? SOURCE.finished : SOURCE.pod;
    this.addNames(source, attribution, queueId, sign);
    for (const { vendor, model } of charges) this.families = changed(this.families, familyOf(vendor, model), sign);
    if (vendors.length > 0) {
      this.cardParts += sign;
      if (!finished && !terminating) this.livePods += sign;
      this.addAsker(record, record.claims.length > 0 ? vendors : [], sign);
    }
    if (nodeName !== null) {
      // A pod that names its own node is never scheduled.
      this.placedAt = changed(this.placedAt, record.scheduledAt ?? record.createdAt, sign);
      if (finished) return;
      this.placedPods += sign;
      if (!terminating) this.workingPods += sign;
      this.nodeNames = changed(this.nodeNames, nodeName, sign);
    } else if (waiting) {
      this.waitingPods += sign;
      if (vendors.length === 0 && record.needs.awaitsClaim) this.claimlessPods += sign;
      this.waitingTicks += sign * toTicks(waitingCards);
      this.addVerdict(waiting.since, [waiting.reason, waiting.schedulerMessage], sign);
      if (!isHeldBack(record)) return;
      this.heldBackPods += sign;
      this.heldBackTicks += sign * toTicks(waitingCards);
    }
  }

  private marksOf(record: PodRecord): PodMarks {
    const { settings } = this;
    const last = lastMarks?.settings === settings ? lastMarks : null;
    if (last?.record.labels === record.labels && last.record.annotations === record.annotations)
      if (last.record.namespace === record.namespace && last.record.cluster === record.cluster) return last;
    const [attribution, queueId] = [attributionOf(record, settings), markedQueueOf(record, record)];
    return (lastMarks = { record, settings, attribution, queueId, gangSize: markedGangSizeOf(record) || null });
  }

  private addController(part: Controller, sign: Sign): void {
    const { controller, claimAsks } = part;
    this.addObject(controller, controller.state === 'finished' ? SOURCE.finished : SOURCE.controller, part, sign);
    for (const { template, wanted, missing } of controller.replicas) {
      const ticks = toTicks(cardsOf(template, claimAsks));
      if (ticks === 0 || (wanted === 0 && controller.state !== 'finished')) continue;
      this.cardParts += sign;
      this.wantedPods += sign * wanted;
      this.wantedTicks += sign * wanted * ticks;
      this.missingPods += sign * missing;
      this.missingTicks += sign * missing * ticks;
      if (controller.state === 'suspended') this.suspendedControllers += sign;
      if (missing > 0) this.addVerdict(controller.since, [controller.message], sign);
    }
  }

  private addGang(part: Gang, sign: Sign): void {
    const { gang, cards } = part;
    const { state, system } = gang;
    const ticks = sign * toTicks(cards);
    const source = state === 'finished' ? SOURCE.finished : state === 'queued' ? SOURCE.inLine : SOURCE.gang;
    this.addObject(gang, source, part, sign);
    this.gangPriorities = changed(this.gangPriorities, gang.priority, sign);
    this.minPods = changed(this.minPods, gang.minPods || null, sign);
    if (cards > 0 || (system === 'KUEUE' && state === 'finished')) this.cardParts += sign;
    if (state === 'finished') return;
    this.addVerdict(gang.since, [state, gang.reason, gang.message, gang.eviction, ...gang.checks], sign);
    if (state === 'admitted') this.admittedTicks += ticks;
    if (system !== 'KUEUE') {
      if (state !== 'queued') return;
      this.queuedGroups += sign;
      this.queuedGroupTicks += ticks;
    } else if (state === 'admitted') {
      this.admittedWorkloads += sign;
    } else {
      this.unadmittedTicks += ticks;
      if (state === 'suspended') this.suspendedWorkloads += sign;
      else if (state !== 'queued') this.reservedWorkloads += sign;
      else {
        this.queuedWorkloads += sign;
        this.lineTicks += ticks;
        this.ranks = changed(this.ranks, rankInLine(gang.priority, gang.queuedAt, gang.uid), sign);
      }
    }
  }

  private addObject(record: ControllerRecord | GangRecord, source: Source, part: Controller | Gang, sign: Sign): void {
    this.createdAt = changed(this.createdAt, record.createdAt, sign);
    this.addNames(source, record, record.queueId, sign);
    for (const template of templatesOf(record)) {
      const vendors = asksOf(template, part.claimAsks).map(({ vendor }) => vendor);
      if (template.cards + vendors.length > 0) this.addAsker(template.pod, vendors, sign);
    }
  }

  private addNames(source: Source, { owner, team }: Attribution, queueId: string | null, sign: Sign): void {
    this.owners = changed(this.owners, owner && source + owner, sign);
    this.teams = changed(this.teams, team && source + team, sign);
    this.queueIds = changed(this.queueIds, queueId && source + queueId, sign);
  }

  private addAsker(pod: PodRecord, claimedVendors: readonly string[], sign: Sign): void {
    this.scopes = changed(this.scopes, scopeKeyOf(pod), sign);
    for (const vendor of claimedVendors) this.resources = changed(this.resources, vendor, sign);
    for (const { deviceRequests } of pod.containers)
      for (const { resource, quantity } of deviceRequests)
        this.resources = changed(this.resources, quantity > 0 ? resource : null, sign);
  }

  private addVerdict(since: number | null, words: readonly (string | null)[], sign: Sign): void {
    this.waitingSince = changed(this.waitingSince, since, sign);
    this.verdicts += sign * hashOf(words.join());
  }
}

/** The value of a key that begins with a source. */
export function withoutSource(key: string | null): string | null {
  return key?.slice(1) ?? null;
}

/** Sorts higher priority first, then the older, and then by `tieBreak`. */
export function rankInLine(priority: number | null, since: number | null, tieBreak: string): string {
  const digits = (number: number): string => String(number).padStart(16, '0');
  return [digits(2 ** 31 - (priority ?? 0)), digits(Math.max(0, since ?? Number.MAX_SAFE_INTEGER)), tieBreak].join('');
}

function scopeKeyOf(pod: PodRecord): string {
  const { hasDeadline, bestEffort, priorityClass } = scopeOf(pod);
  return `${Number(hasDeadline)}${Number(bestEffort)}${priorityClass ?? ''}`;
}

export function scopeIn(key: string | null): Scope {
  return { hasDeadline: key?.[0] === '1', bestEffort: key?.[1] === '1', priorityClass: textOrNull(key?.slice(2)) };
}
