import { sleep, type Clock } from '../../base/clock.js';
import { podsLeft, stays, type Result } from './documents.js';

export interface FollowOptions {
  /** Makes one call of `nodesDrain`. */
  call(timeoutSeconds: number, resume: boolean): Promise<Result>;
  readonly nodeCount: number;
  readonly timeoutSeconds: number;
  readonly clock: Clock;
  /** No call is started once it has aborted. */
  readonly signal: AbortSignal;
  readonly onProgress: (result: Result) => void;
}

/** Short enough for any proxy in between, and for an interrupt to take effect soon. */
const CALL_SECONDS = 10;
const RETRY_MS = 2_000;

/** Drains in short calls, for as long as waiting can help. The result covers all of them. */
export async function followDrain(options: FollowOptions): Promise<Result> {
  const { clock, signal } = options;
  const endsAt = clock.now() + options.timeoutSeconds * 1000;
  const nextCall = (): number => Math.max(0, Math.min(CALL_SECONDS, Math.ceil((endsAt - clock.now()) / 1000)));
  const isOver = (): boolean => signal.aborted || clock.now() >= endsAt;

  let result = await options.call(nextCall(), false);
  if (result.nodes.length < options.nodeCount && result.pods.length === 0) return result;
  while (!isOver() && isWorthWaiting(result)) {
    options.onProgress(result);
    if (result.userErrors.length > 0) await sleep(clock, RETRY_MS, signal);
    if (!signal.aborted) result = merged(result, await options.call(nextCall(), true));
  }
  return result;
}

/** An API server that is away may come back, and one pod that cannot be evicted is no reason to give up on the others. */
function isWorthWaiting(result: Result): boolean {
  if (result.complete || result.userErrors.some(({ code }) => code !== 'UNAVAILABLE')) return false;
  const left = podsLeft(result);
  return left.length === 0 || left.some(({ outcome }) => outcome !== 'FAILED');
}

/** A later call does not list the pods that went before it. One that failed early lists none, and tells nothing of them. */
function merged(earlier: Result, later: Result): Result {
  const hasFailed = later.userErrors.length > 0;
  const seen = new Set(later.nodes.map(({ name }) => name));
  const nodes = [...later.nodes, ...earlier.nodes.filter(({ name }) => hasFailed && !seen.has(name))];
  if (hasFailed && later.pods.length === 0) return { ...later, nodes, pods: earlier.pods };
  const present = new Set(later.pods.map(({ pod }) => pod.uid));
  const gone = earlier.pods.filter((fate) => !present.has(fate.pod.uid) && !stays(fate));
  return { ...later, nodes, pods: [...later.pods, ...gone.map((fate) => ({ ...fate, outcome: 'GONE' as const }))] };
}
