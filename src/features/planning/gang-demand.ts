// What pods that must start together need, whether they wait or are only asked about.
import { InputError, quote } from '../../base/errors.js';
import { NONE } from '../../base/values.js';
import { isLabelKey } from '../../kube/selector.js';
import type { Budget } from '../../query/budget.js';
import type { ClusterContents } from '../cards/derive/cluster-index.js';
import type { Toleration } from '../cards/model/needs.js';
import type { Labels } from '../cards/model/node-record.js';
import type { PodRecord } from '../cards/model/pod.js';
import type { FitRequest } from '../generated/schema.js';
import { chargeForKey, type Demand } from './demand.js';
import { demandOfPod } from './pod-demand.js';

/** Where some pods must stay together. */
interface Bounds {
  /** The level in one of whose domains they must all be. */
  readonly within: string | null;
  /** The nodes of those that are placed already, which fix the domain. */
  readonly placedOn: readonly string[];
}

/** What a queue's flavors do to the pods that it admits. */
export interface Flavors {
  /** A node must match one of these, if there are any. */
  readonly nodeLabels?: readonly Labels[];
  readonly tolerations?: readonly Toleration[];
}

/** Like pods of a gang that have no node yet. */
export interface PodSet extends Flavors {
  /** One of them, or a projected template. */
  readonly pod: PodRecord;
  readonly count: number;
  readonly within: string | null;
  /** As `Bounds.placedOn`, for this set's own level. A gang's only set has the gang's by default. */
  readonly placedOn?: readonly string[];
}

export interface Gang extends Bounds {
  readonly cluster: string;
  readonly podSets: readonly PodSet[];
}

export interface SetDemand extends Bounds {
  readonly demand: Demand;
  readonly count: number;
  /** Of each pod, in whole cards. A request for shares counts none, since their size depends on the card. */
  readonly cards: number;
}

export interface GangDemand extends Bounds {
  /** The set whose pods take the most comes first. */
  readonly sets: readonly [SetDemand, ...SetDemand[]];
}

/** Kubernetes supports 150,000 pods in a cluster. */
export const MAX_PODS = 150_000;
const MAX_POD_SETS = 1000;
const UNBOUNDED: Bounds = { within: null, placedOn: NONE };

export function lonePod(demand: Demand, cards: number): GangDemand {
  return { sets: [{ demand, count: 1, cards, within: null, placedOn: NONE }], within: null, placedOn: NONE };
}

/** Throws an `InputError` that names the field at fault. */
export function gangOfRequest(request: FitRequest, demand: Demand): GangDemand {
  const { pods = 1, within = null } = request;
  const cards = request.memoryMiB == null && request.corePercent == null ? (request.cards ?? 1) : 0;
  if (pods < 1 || pods > MAX_PODS) throw new InputError(`"pods" must be from 1 to ${MAX_PODS}, and is ${pods}.`);
  if (within !== null && !isLabelKey(within))
    throw new InputError(`"within" must be a level, such as a label key, and is ${quote(within)}.`);
  return { sets: [{ demand, count: pods, cards, ...UNBOUNDED }], within, placedOn: NONE };
}

/** When what a gang needs is not known, returns a sentence that says why. */
export function demandOfGang(gang: Gang, contents: ClusterContents, budget: Budget): GangDemand | string {
  const podSets = gang.podSets.filter(({ count }) => count > 0);
  if (podSets.length > MAX_POD_SETS || podsIn(podSets) > MAX_PODS)
    return `Where it fits is not known: it has more than ${MAX_PODS} pods, or ${MAX_POD_SETS} sets of them.`;
  const sets: SetDemand[] = [];
  for (const { pod, count, within, placedOn = podSets.length === 1 ? gang.placedOn : NONE, ...flavors } of podSets) {
    const { charges, waitingCards: cards } = contents.previewPod(pod);
    // Its own reservation would count against it.
    if (charges.length > 0) return 'Cards are reserved for one of its pods, which has not been bound to their node.';
    const demand = demandOfPod(pod, contents, budget, { isTemplate: !contents.podsByUid.has(pod.uid) });
    if (typeof demand === 'string') return demand;
    sets.push({ demand: inFlavors(demand, flavors, budget), count, cards, within, placedOn });
  }
  const [first, ...rest] = sets;
  return first ? gangOfSets([first, ...rest], gang) : 'None of its pods waits for a node.';
}

export function gangOfSets<Set extends SetDemand>(
  sets: readonly [Set, ...Set[]],
  { within, placedOn }: Bounds,
): Bounds & { sets: [Set, ...Set[]] } {
  const [first, ...rest] = merged(sets, within).sort(byDemand) as [Set, ...Set[]];
  return rest.length === 0 && within === null
    ? { sets: [{ ...first, ...UNBOUNDED }], within: first.within, placedOn: first.placedOn }
    : { sets: [first, ...rest], within, placedOn };
}

/** Keeps a pod to the nodes of some flavors, and gives it their tolerations. */
export function inFlavors(demand: Demand, { nodeLabels = NONE, tolerations = NONE }: Flavors, budget: Budget): Demand {
  if (nodeLabels.length + tolerations.length === 0) return demand;
  const added = JSON.stringify([nodeLabels, tolerations]);
  chargeForKey(added, budget);
  budget.charge(nodeLabels.length * (demand.rules.terms?.length ?? 1));
  return { ...demand, key: demand.key + added, rules: demand.rules.narrowedTo(nodeLabels, tolerations) };
}

/** Gangs with equal keys get the same answer. */
export function keyOfGang({ sets, within, placedOn }: GangDemand): string {
  const bounds = (level: string | null, nodes: readonly string[]): unknown => level && [level, nodes.toSorted()];
  const sizes = sets.map((set) => [set.count, set.cards, bounds(set.within, set.placedOn)]);
  return sets.map(({ demand }) => demand.key).join() + JSON.stringify([sizes, bounds(within, placedOn)]);
}

export function podsIn(sets: readonly { readonly count: number }[]): number {
  return sets.reduce((sum, { count }) => sum + count, 0);
}

/** Equal sets that have no level of their own are one, whose room can be counted exactly. */
function merged<Set extends SetDemand>(sets: readonly Set[], gangLevel: string | null): Set[] {
  const byKey = new Map<string | Set, Set>();
  for (const set of sets) {
    if (set.within !== null && set.within !== gangLevel) byKey.set(set, set);
    else {
      const count = set.count + (byKey.get(set.demand.key)?.count ?? 0);
      byKey.set(set.demand.key, { ...set, count, ...UNBOUNDED });
    }
  }
  return [...byKey.values()];
}

function byDemand(a: SetDemand, b: SetDemand): number {
  return b.cards - a.cards || b.demand.milliCpu - a.demand.milliCpu || b.count - a.count;
}
