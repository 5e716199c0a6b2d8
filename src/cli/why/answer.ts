// What `why` asks about a job or a pod, and the one shape that it gives to both.
import type { GpuJob, GpuJobWaiting, GpuQuota, HealthIssue, Pod } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { ROOM_PLAN, type RoomPlan } from '../room-plan.js';
import { capitalized, counted } from '../top/cells.js';

interface Room {
  readonly unchecked: readonly string[];
  readonly makeRoom: RoomPlan | null;
}

type Quota = Selected<GpuQuota, 'resource' | 'flavor' | 'nominal' | 'limit' | 'used' | 'available'>;
type Wait = Selected<GpuJobWaiting, 'reason' | 'explanation' | 'message' | 'shortCards'> &
  Selected<GpuJobWaiting, 'position' | 'cardsAhead' | 'lastEviction'> & { since: string | null; fit?: Room | null };

type Hit = Selected<HealthIssue, 'severity' | 'summary' | 'advice'> & { readonly node: { readonly name: string } };

interface JobItem extends Selected<GpuJob, 'namespace' | 'kind' | 'name' | 'state' | 'cards' | 'waitingCards'> {
  readonly cluster: { readonly name: string };
  readonly families: readonly string[];
  readonly placedPods: number;
  readonly minPods: number | null;
  readonly nodes: { readonly totalCount: number; readonly items: readonly { readonly name: string }[] };
  readonly queue: { readonly kind: string; readonly name: string; readonly quotas: readonly Quota[] } | null;
  readonly waiting: Wait | null;
  readonly healthIssues: readonly Hit[];
}

interface PodItem extends Selected<Pod, 'namespace' | 'name' | 'phase' | 'nodeName' | 'cards' | 'waitingCards'> {
  readonly cluster: { readonly name: string };
  readonly statusMessage: string | null;
  readonly healthSeverity: string | null;
  readonly allocations: readonly { readonly family: string | null }[];
  readonly containers: readonly { readonly name: string; readonly stateReason: string | null }[];
  readonly job: JobItem | null;
  readonly pending:
    (Pick<Wait, 'since' | 'explanation' | 'fit'> & { reason: string; schedulerMessage: string | null }) | null;
}

export interface WhyData {
  readonly gpuJob?: JobItem | null;
  readonly pod?: PodItem | null;
  readonly clusters: readonly { readonly simulated: boolean }[];
}

const ROOM = `fit @include(if: $room) { unchecked ${ROOM_PLAN} }`;
const job = (
  room: string,
): string => `cluster { name } namespace kind name state cards waitingCards families placedPods minPods
  nodes(first: 8) { totalCount items { name } }
  healthIssues { severity summary advice node { name } }
  queue { kind name quotas { resource flavor nominal limit used available } }
  waiting { since reason explanation message shortCards position cardsAhead lastEviction ${room} }`;

export const WHY_JOB = `query WhyJob($id: ID!, $room: Boolean!) { gpuJob(id: $id) { ${job(ROOM)} } clusters { simulated } }`;
export const WHY_POD = `query WhyPod($id: ID!, $room: Boolean!) {
  pod(id: $id) {
    cluster { name } namespace name phase nodeName cards waitingCards statusMessage healthSeverity allocations { family }
    containers { name stateReason } job { ${job('')} } pending { since reason explanation schedulerMessage ${ROOM} }
  }
  clusters { simulated }
}`;

/** What `-o json` prints. Scripts rely on it, so keys are only added. */
export interface Answer
  extends Nullable<Omit<Wait, 'fit' | 'reason' | 'explanation'>>, Pick<JobItem, 'queue' | 'minPods' | 'healthIssues'> {
  readonly cluster: string;
  readonly namespace: string;
  readonly kind: string;
  readonly name: string;
  readonly status: string;
  readonly waits: boolean;
  readonly reason: string | null;
  readonly explanation: string;
  readonly cards: number;
  readonly waitingCards: number;
  readonly placedPods: number;
  /** The first few. */
  readonly nodes: readonly string[];
  /** A pod's job. */
  readonly job: { readonly kind: string; readonly name: string } | null;
  readonly makeRoom: RoomPlan | null;
  readonly unchecked: readonly string[];
}

type Nullable<T> = { readonly [Key in keyof T]: T[Key] | null };

/** Room is worked out with quota aside, so advice on it would mislead while something else holds the job back. */
const ABOUT_ROOM: readonly unknown[] = ['NO_ROOM', 'TOPOLOGY', 'UNKNOWN', undefined];

/** Whether what the data is about waits, and it is worth searching for room. */
export function needsRoom({ gpuJob, pod }: WhyData): boolean {
  const waiting = gpuJob?.waiting ?? pod?.job?.waiting;
  return Boolean(gpuJob?.waiting ?? pod?.pending) && ABOUT_ROOM.includes(waiting?.reason);
}

export function answerOfJob(item: JobItem): Answer {
  const { cluster, namespace, kind, name, state, cards, waitingCards, placedPods, minPods, queue, waiting } = item;
  const nodes = item.nodes.items.map((node) => node.name);
  const where = item.nodes.totalCount > nodes.length ? counted(item.nodes.totalCount, 'node') : nodes.join(', ');
  const holds = `It does not wait: it holds ${held(cards, item.families)} in ${counted(placedPods, 'pod')}${where && ` on ${where}`}.`;
  return {
    ...{ cluster: cluster.name, namespace, kind, name, status: capitalized(state), waits: waiting !== null },
    reason: waiting?.reason ?? null,
    explanation: waiting?.explanation ?? (state === 'FINISHED' ? 'It has finished, and holds no cards.' : holds),
    ...{ cards, waitingCards, placedPods, minPods, nodes, queue, job: null },
    ...detailsOf(waiting, waiting?.fit),
    healthIssues: item.healthIssues,
  };
}

export function answerOfPod(item: PodItem): Answer {
  const { cluster, namespace, name, phase, nodeName, cards, waitingCards, pending, job: owner } = item;
  const waiting = (pending && owner?.waiting) ?? null;
  const details = detailsOf(waiting, pending?.fit);
  return {
    ...{ cluster: cluster.name, namespace, kind: 'Pod', name, status: capitalized(phase), waits: phase === 'PENDING' },
    reason: waiting?.reason ?? pending?.reason ?? null,
    explanation: pending?.explanation ?? ofPlacedPod(item),
    ...{ cards, waitingCards, placedPods: Number(nodeName !== null), minPods: owner?.minPods ?? null },
    nodes: nodeName === null ? [] : [nodeName],
    queue: owner?.queue ?? null,
    job: owner && { kind: owner.kind, name: owner.name },
    ...details,
    since: pending?.since ?? details.since,
    message: details.message ?? pending?.schedulerMessage ?? item.statusMessage,
    healthIssues: item.healthSeverity ? (owner?.healthIssues.filter(({ node }) => node.name === nodeName) ?? []) : [],
  };
}

type Details = Pick<Answer, Exclude<keyof Wait, 'fit' | 'reason' | 'explanation'> | 'makeRoom' | 'unchecked'>;

function detailsOf(waiting: Wait | null, fit: Room | null | undefined): Details {
  const {
    since = null,
    message = null,
    shortCards = null,
    position = null,
    cardsAhead = null,
    lastEviction = null,
  } = waiting ?? {};
  const { makeRoom = null, unchecked = [] } = (ABOUT_ROOM.includes(waiting?.reason) ? fit : null) ?? {};
  return { since, shortCards, position, cardsAhead, lastEviction, message, makeRoom, unchecked };
}

function ofPlacedPod({ phase, nodeName, cards, allocations, containers }: PodItem): string {
  if (phase === 'SUCCEEDED' || phase === 'FAILED') return `It has ${phase.toLowerCase()}, and holds no cards.`;
  const holds = `holds ${held(
    cards,
    allocations.flatMap(({ family }) => family ?? []),
  )} on ${nodeName ?? 'no node'}`;
  if (phase !== 'PENDING') return `It does not wait: it ${holds}.`;
  const states = containers.flatMap(({ name, stateReason }) =>
    stateReason === null ? [] : `${name} is in ${stateReason}`,
  );
  return `It ${holds}, and has not started${states.length > 0 ? `: ${states.join(', ')}` : ''}.`;
}

function held(cards: number, families: readonly string[]): string {
  return `${counted(cards, 'card')}${families.length > 0 ? ` (${[...new Set(families)].join(', ')})` : ''}`;
}
