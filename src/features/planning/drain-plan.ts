import { NONE } from '../../base/values.js';
import { COSTS } from '../../query/budget.js';
import { eachOf, sharedWork, type Work } from '../../query/work.js';
import type { ClusterData } from '../../store/cluster-data.js';
import type { Node } from '../cards/model/node.js';
import { isFinished, type Pod } from '../cards/model/pod.js';
import { JobIndex } from '../jobs/derive/job-index.js';
import type { DrainPlan, PlannedEviction } from './answers.js';
import { Disruptions } from './disruptions.js';
import { interruptionsOf, uncheckedOfGang } from './drain-jobs.js';
import { DAEMON_SETS } from './drain-kinds.js';
import { outlookOf, type Outlook } from './drain-outlook.js';
import { placeAll, type PlacementTools } from './drain-placement.js';
import { blocks, couldUseCards, daemonSetOf, inDrainOrder, inEvictionOrder, isSkipped } from './drain-rules.js';
import { verdictOn, type DrainRules, type Verdict } from './drain-rules.js';
import type { WhatIf } from './what-if.js';

export interface PlanSite extends PlacementTools {
  /** Of one cluster, which `contents` and `tables` are of too. */
  readonly nodes: readonly Node[];
  readonly tables: ClusterData;
  /** Makes a what-if of the rest of the cluster, which the plan changes. */
  others(): Work<WhatIf>;
}

interface Judged extends Verdict {
  readonly pod: Pod;
}

/** About what it costs to sort a pod and judge it. */
const VERDICT_COST = 10;
const UNKNOWN_DAEMON_SET = 'It is evicted if its DaemonSet is gone, which is not known.';

/** Budgets and places are worked out only when a field needs them. */
export function* planDrain(site: PlanSite, rules: DrainRules): Work<DrainPlan> {
  const { nodes, view, budget, contents, tables } = site;
  const daemonSets = tables.of(DAEMON_SETS);
  const knowsDaemonSets = daemonSets.status === 'read';
  const disruptions = new Disruptions(tables, budget);

  const judged: Judged[] = [];
  for (const node of nodes) {
    for (const pod of view.podsOn(node, {}).filter(({ record }) => record.nodeName === node.record.name)) {
      budget.charge(VERDICT_COST);
      const daemonSet = daemonSetOf(pod.record);
      const daemonSetExists = !knowsDaemonSets || daemonSets.named(daemonSet ?? '', pod.record.namespace) !== undefined;
      judged.push({
        pod,
        ...verdictOn(pod.record, { usesCards: couldUseCards(pod, contents), daemonSetExists }, rules),
      });
    }
    yield;
  }
  const isInDoubt = ({ outcome }: Verdict): boolean => outcome === 'SKIPPED_DAEMON_SET' && !knowsDaemonSets;
  // The drain itself asks the API server, and with `force` evicts such a pod.
  const mayGo = (verdict: Verdict): boolean => isInDoubt(verdict) && rules.force === true;

  const placed = sharedWork(function* () {
    const inOrder: Judged[] = [];
    yield* eachOf(
      judged.toSorted((a, b) => inEvictionOrder(a.pod, b.pod)),
      VERDICT_COST,
      (each) => {
        if (each.outcome === 'TO_EVICT') inOrder.push({ ...each, ...disruptions.evict(each.pod.record) });
        else inOrder.push(mayGo(each) ? { ...each, message: UNKNOWN_DAEMON_SET } : each);
      },
    );
    return yield* withDestinations(inOrder, site);
  });
  function* pods(): Work<readonly PlannedEviction[]> {
    return (yield* placed()).pods;
  }
  const countOf = (flag: 'stranded' | 'roomUnknown'): (() => Work<number>) =>
    sharedWork(function* () {
      return (yield* pods()).filter((each) => each[flag]).length;
    });
  const interruptions = sharedWork(function* () {
    const evicted = (yield* pods()).filter(isInterrupted).map(({ pod }) => pod);
    return interruptionsOf(evicted, new Set(nodes.map(({ record }) => record.name)), tables.derived(JobIndex), site);
  });
  return {
    nodes,
    blocked: judged.some(blocks),
    pods,
    podUids() {
      budget.charge(judged.length * COSTS.field);
      return judged.filter((each) => !isSkipped(each) || mayGo(each)).map(({ pod }) => pod.record.uid);
    },
    strandedPods: countOf('stranded'),
    roomUnknownPods: countOf('roomUnknown'),
    *strandedRange() {
      return (yield* (yield* placed()).outlook()).strandedRange;
    },
    interruptions,
    *jobs() {
      return (yield* interruptions()).map(({ job }) => job);
    },
    unchecked: sharedWork(function* () {
      const ofPods = new Set((yield* pods()).flatMap(({ unchecked }) => unchecked));
      const ofDaemonSets = judged.some(isInDoubt) ? ['whether DaemonSets still exist'] : NONE;
      return [...disruptions.unchecked, ...ofDaemonSets, ...ofPods];
    }),
  };
}

/** Pods that wait for a budget or for their own end leave later, and get the room that the others have left. */
function* withDestinations(
  inOrder: readonly Judged[],
  site: PlanSite,
): Work<{ pods: PlannedEviction[]; outlook: () => Work<Outlook> }> {
  const movers = inOrder.filter(needsPlace);
  const podsThatGo = (atOnce: boolean): Pod[] =>
    movers.filter(({ outcome }) => (outcome === 'TO_EVICT') === atOnce).map(({ pod }) => pod);
  const { places, shapes } = yield* placeAll([podsThatGo(true), podsThatGo(false)], yield* site.others(), site);
  const tried = new Set(shapes.flatMap(({ pods }) => pods));
  const outlook = sharedWork(() => outlookOf(shapes, () => site.others(), site.newContext()));
  const pods = inOrder.map(({ pod, outcome, blockers, message }): PlannedEviction => {
    const place = places.get(pod);
    return {
      pod,
      outcome,
      blockers,
      message: message && place?.message ? `${message} ${place.message}` : (message ?? place?.message ?? null),
      destination: place?.destination ?? null,
      stranded: tried.has(pod) && !place?.destination,
      // A pod that only reserves a card for others needs no room of its own.
      roomUnknown: place !== undefined && !tried.has(pod) && pod.record.reservedMark === null,
      *dependsOnScheduler() {
        return tried.has(pod) && (yield* outlook()).uncertain.has(pod);
      },
      unchecked: place ? [...place.unchecked, ...uncheckedOfGang(pod, site.tables.derived(JobIndex))] : NONE,
    };
  });
  return { pods: pods.sort((a, b) => inDrainOrder(a.pod, b.pod)), outlook };
}

/** It is at work, and the drain ends that. */
function isInterrupted({ outcome, pod }: Judged): boolean {
  return (outcome === 'TO_EVICT' || outcome === 'REFUSED_BY_BUDGET') && !isFinished(pod.record);
}

/** Most controllers replace a pod as soon as it is terminating. A StatefulSet waits until it is gone. */
function needsPlace(judged: Judged): boolean {
  return (
    isInterrupted(judged) || (judged.outcome === 'TERMINATING' && judged.pod.record.workload?.kind === 'StatefulSet')
  );
}
