// One pod's part in a drain.
import type { Clock } from '../../base/clock.js';
import { ApiError } from '../../kube/cluster-api.js';
import type { EvictionOptions, NodePatch } from '../../kube/node-operator.js';
import type { RawPod } from '../../kube/objects.js';
import type { Table } from '../../store/kind.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { Pod, PodRecord } from '../cards/model/pod.js';
import type { DrainBlocker, DrainOutcome } from '../generated/schema.js';
import type { Disruptions } from '../planning/disruptions.js';
import { blocks, isSkipped } from '../planning/drain-rules.js';
import type { Target } from './targets.js';
import { reasonOf, type UserError } from './user-error.js';

/** Some nodes of one cluster, as one caller can change them. Calls fail with an `ApiError`. */
export interface DrainSite {
  readonly nodeNames: readonly string[];
  readonly clock: Clock;
  /** Ends the waiting early. */
  readonly stopping: AbortSignal;
  /** For a dry run, in which the API server uses up no allowance. */
  readonly disruptions: Disruptions;
  readonly watchedPods: Table<PodRecord>;
  readonly call: Target['call'];
  patch(nodeName: string, patch: NodePatch, dryRun: boolean): Promise<NodeRecord>;
  /** With the drain's reason, if it has one. */
  cordon(nodeName: string, dryRun: boolean): Promise<NodeRecord>;
  /** By the watch, which may be behind. */
  looksSchedulable(nodeName: string): boolean;
  podOf(raw: RawPod): Pod;
  mayUseCards(pod: Pod): boolean;
}

export interface DrainedPod {
  readonly pod: Pod;
  readonly blockers: readonly DrainBlocker[];
  outcome: DrainOutcome;
  message: string | null;
}

export interface Eviction extends DrainedPod {
  readonly raw: RawPod;
  readonly nodeName: string;
  /** When to ask for it, or null for never. */
  dueAt: number | null;
  /** The caller may not evict it. */
  denied: boolean;
}

/** A refused eviction is asked for again after as long as kubectl waits. */
const RETRY_MS = 5_000;

/** The pod has to go, and has not. */
export function remains(pod: DrainedPod): boolean {
  return pod.outcome !== 'GONE' && !isSkipped(pod);
}

/** Asks the API server, and notes its answer in `eviction`. */
export async function evict(eviction: Eviction, site: DrainSite, options: EvictionOptions): Promise<void> {
  try {
    await site.call((operator, signal) => operator.evict(eviction.raw, options, signal));
    if (!options.dryRun) Object.assign(eviction, { outcome: 'TERMINATING', message: null, dueAt: null });
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    const because = (reason: string): boolean => error.status?.causes.some((cause) => cause.reason === reason) ?? false;
    const code = error.status?.code;
    // A 404 or a 409 means that the pod is gone or replaced, which the next list confirms. A 500 is a pod under two budgets.
    const retry =
      code === undefined || [404, 409, 429, 502, 503, 504].includes(code) || because('NamespaceTerminating');
    eviction.outcome = because('DisruptionBudget') && code === 429 ? 'REFUSED_BY_BUDGET' : 'FAILED';
    eviction.message = reasonOf(error);
    eviction.dueAt = retry ? site.clock.now() + RETRY_MS : null;
    eviction.denied = !retry && (code === 401 || code === 403);
    // A dry run has no next list.
    if (options.dryRun && (code === 404 || code === 409)) Object.assign(eviction, { outcome: 'GONE', message: null });
  }
}

/** One error for each reason why no eviction is asked for. */
export function blockersAmong(evictions: readonly Eviction[]): UserError[] {
  const forbidden = evictions.filter((each) => blocks(each) && !isUnagreed(each));
  return [
    ...summary('BLOCKED', 'must not be evicted with these options', forbidden),
    ...summary('BLOCKED', 'would have to be evicted beyond those that were agreed to', evictions.filter(isUnagreed)),
  ];
}

/** One error for each way in which the API server has refused evictions, other than by a disruption budget. */
export function refusalsAmong(evictions: readonly Eviction[]): UserError[] {
  const denied = evictions.filter((each) => each.denied && remains(each));
  const failed = evictions.filter((each) => each.outcome === 'FAILED' && !each.denied);
  return [
    ...summary('FORBIDDEN', 'may not be evicted by you', denied),
    ...summary('UNAVAILABLE', 'could not be evicted', failed),
  ];
}

/** It names the pods' node if they have only one. */
function summary(code: UserError['code'], what: string, [first, ...others]: readonly Eviction[]): UserError[] {
  if (!first) return [];
  const nodeName = others.every((other) => other.nodeName === first.nodeName) ? first.nodeName : null;
  return [{ code, nodeName, message: `${others.length === 0 ? 'One pod' : `${others.length + 1} pods`} ${what}.` }];
}

function isUnagreed({ blockers }: Eviction): boolean {
  return blockers.includes('NOT_AGREED');
}
