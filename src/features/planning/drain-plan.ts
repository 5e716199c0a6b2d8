import type { ClusterContents } from '../cards/derive/cluster-index.js';
import { sharedWork, type Work } from '../../query/work.js';
import { isFinished, type Pod } from '../cards/model/pod.js';
import type { DrainPlan, PlannedEviction } from './answers.js';
import type { FitContext } from './demand.js';
import { couldUseCards, inDrainOrder, verdictOn, type DrainRules } from './drain-rules.js';
import { NONE } from '../../base/values.js';
import type { WhatIf } from './what-if.js';

/**
 * `pods` are those bound to the node, and `others` makes a what-if of the rest of its cluster, which the plan changes.
 * DaemonSets are not watched, and taken to exist.
 */
export function planDrain(
  { pods, others, contents }: { pods: Pod[]; others: () => Work<WhatIf>; contents: ClusterContents },
  rules: DrainRules,
  newContext: () => FitContext,
): DrainPlan {
  const verdicts = pods.sort(inDrainOrder).map((pod) => ({
    pod,
    ...verdictOn(pod.record, { usesCards: couldUseCards(pod, contents), daemonSetExists: true }, rules),
  }));
  return {
    blocked: verdicts.some(({ outcome }) => outcome.startsWith('BLOCKS')),
    pods: sharedWork(function* () {
      const whatIf = yield* others();
      const evictions: PlannedEviction[] = [];
      for (const verdict of verdicts) {
        const moves = verdict.outcome === 'TO_EVICT' && !isFinished(verdict.pod.record);
        evictions.push({
          ...verdict,
          ...(moves
            ? yield* whatIf.place(verdict.pod, contents, newContext())
            : { destination: null, unchecked: NONE }),
        });
      }
      return evictions;
    }),
  };
}
