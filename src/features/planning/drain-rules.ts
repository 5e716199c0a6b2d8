// What `nodeDrain` does and `drainPlan` foresees.
import type { ClusterContents } from '../cards/derive/cluster-index.js';
import { InputError } from '../../base/errors.js';
import { isFinished, type Pod, type PodRecord } from '../cards/model/pod.js';
import { compareText, NONE } from '../../base/values.js';
import type { DrainBlocker, DrainOptions, DrainOutcome } from '../generated/schema.js';
import { unreadRequestsOf } from './dra-demand.js';

export interface DrainRules {
  readonly force?: boolean;
  readonly deleteEmptyDirData?: boolean;
  readonly gpuPodsOnly?: boolean;
  readonly gracePeriodSeconds?: number | null | undefined;
  /** The UIDs of the only pods that may be evicted. */
  readonly agreed?: ReadonlySet<string> | null;
}

export interface Verdict {
  readonly outcome: DrainOutcome;
  readonly blockers: readonly DrainBlocker[];
  readonly message: string | null;
}

/** What is known of a pod beyond its record. */
export interface PodFacts {
  readonly usesCards: boolean;
  /** Whether the DaemonSet that `daemonSetOf` names still exists. */
  readonly daemonSetExists: boolean;
}

/** Several blocks of racks. */
export const MAX_DRAINED_NODES = 1_000;
/** Their UIDs fit in a request of the default size. */
export const MAX_AGREED_PODS = 20_000;

/** Other controllers wait until a pod is gone, or back off, or make no replacement at all. */
const REPLACING_AT_ONCE = new Set<unknown>(['Deployment', 'ReplicaSet', 'ReplicationController']);

const BLOCKERS: Readonly<Record<DrainBlocker, { outcome: DrainOutcome; message: string }>> = {
  DAEMON_SET_GONE: { outcome: 'BLOCKS_UNMANAGED', message: 'Its DaemonSet is gone. Set "force" to evict it.' },
  LOCAL_DATA: {
    outcome: 'BLOCKS_LOCAL_DATA',
    message: 'Its emptyDir data would be lost. Set "deleteEmptyDirData" to evict it.',
  },
  NO_CONTROLLER: { outcome: 'BLOCKS_UNMANAGED', message: 'No controller would recreate it. Set "force" to evict it.' },
  NOT_AGREED: { outcome: 'BLOCKS_NOT_AGREED', message: 'It is not in "onlyPodUids".' },
};

/** Throws an `InputError` for options that no drain can have. */
export function drainRulesOf({ onlyPodUids, ...rules }: Partial<DrainOptions>): DrainRules {
  if ((rules.gracePeriodSeconds ?? 0) < 0)
    throw new InputError('"gracePeriodSeconds" cannot be negative. Leave it out to use each pod\'s own.');
  if (onlyPodUids && onlyPodUids.length > MAX_AGREED_PODS)
    throw new InputError(`"onlyPodUids" holds at most ${MAX_AGREED_PODS} pods, and has ${onlyPodUids.length}.`);
  return { ...rules, agreed: onlyPodUids ? new Set(onlyPodUids) : null };
}

/** The largest go first, so that a scheduler that spreads small pods does not break up the room that they need. */
export function inEvictionOrder(a: Pod, b: Pod): number {
  const [ofA, ofB] = [a.record.requests, b.record.requests];
  return b.cards - a.cards || ofB.milliCpu - ofA.milliCpu || ofB.memoryBytes - ofA.memoryBytes || inDrainOrder(a, b);
}

/** A drain evicts the pods of one wave together, the highest wave first. */
export function waveOf({ cards }: Pod): number {
  return Math.ceil(cards);
}

/** Whether a pod's eviction is followed at once by its replacement. */
export function isReplacedAtOnce(pod: PodRecord): boolean {
  return REPLACING_AT_ONCE.has(pod.workload?.kind) && !pod.terminating && !isFinished(pod);
}

/** Equal for the pods of one controller. A pod that has none stands for itself. */
export function controllerOf({ namespace, workload, uid }: PodRecord): string {
  return JSON.stringify([namespace, workload ?? uid]);
}

/** The order in which plans and results list pods. */
export function inDrainOrder({ record: a }: Pod, { record: b }: Pod): number {
  return compareText(a.namespace, b.namespace) || compareText(a.name, b.name);
}

/** A claim or an accelerator that we cannot read could be a card. */
export function couldUseCards({ vendors, record }: Pod, { dra }: ClusterContents): boolean {
  return (
    vendors.length > 0 || unreadRequestsOf(record, dra).length > 0 || dra.claimsOf(record).length < record.claims.length
  );
}

/** The name of the DaemonSet that would keep a pod on its node. */
export function daemonSetOf(pod: PodRecord): string | null {
  return pod.needs.daemon && !isFinished(pod) ? (pod.workload?.name ?? null) : null;
}

/** What `kubectl drain --ignore-daemonsets` would do with a pod, by its filters in their order. */
export function verdictOn(pod: PodRecord, { usesCards, daemonSetExists }: PodFacts, rules: DrainRules): Verdict {
  const plain = (outcome: DrainOutcome): Verdict => ({ outcome, blockers: NONE, message: null });
  if (daemonSetOf(pod) !== null && daemonSetExists) return plain('SKIPPED_DAEMON_SET');
  if (pod.needs.mirror) return plain('SKIPPED_MIRROR');
  if (rules.gpuPodsOnly && !usesCards) return plain('SKIPPED_NO_CARDS');
  // Waiting for a pod that is already terminating takes nobody's agreement.
  const blockers = blockersOf(pod, pod.terminating ? { ...rules, agreed: null } : rules);
  if (!blockers[0]) return plain(pod.terminating ? 'TERMINATING' : 'TO_EVICT');
  const message = blockers.map((blocker) => BLOCKERS[blocker].message).join(' ');
  return { outcome: BLOCKERS[blockers[0]].outcome, blockers, message };
}

/** For a pod that the drain does not skip, so that any DaemonSet of its is gone. */
function blockersOf(pod: PodRecord, { force, deleteEmptyDirData, agreed }: DrainRules): DrainBlocker[] {
  const blockers: DrainBlocker[] = [];
  if (!isFinished(pod)) {
    if (daemonSetOf(pod) !== null && !force) blockers.push('DAEMON_SET_GONE');
    if (pod.needs.localData && !deleteEmptyDirData) blockers.push('LOCAL_DATA');
    if (!pod.workload && !force) blockers.push('NO_CONTROLLER');
  }
  if (agreed && !agreed.has(pod.uid)) blockers.push('NOT_AGREED');
  return blockers;
}

export function isSkipped({ outcome }: Pick<Verdict, 'outcome'>): boolean {
  return outcome.startsWith('SKIPPED');
}

export function blocks({ blockers }: Pick<Verdict, 'blockers'>): boolean {
  return blockers.length > 0;
}
