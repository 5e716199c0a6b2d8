import type { ClassIndex } from '../cards/derive/device-classes.js';
import type { Budget } from '../../query/budget.js';
import type { Device, Node } from '../cards/model/node.js';
import type { SharingTerms, Card, PooledUnit, UnitPool } from '../cards/model/card.js';
import type { ResourceRequest } from '../cards/model/pod.js';
import type { NodeRules } from './node-rules.js';
import type { PooledSet, PoolUse } from './pool-use.js';

/** Why a node can refuse a pod, in the order in which the tests are made. */
export const REASONS = [
  'NODE_NOT_READY',
  'NODE_CORDONED',
  'NODE_SELECTOR',
  'TAINT',
  'CARD_MODEL',
  'TOO_FEW_CARDS',
  'CARD_UNHEALTHY',
  'CARD_SLOTS',
  'CARD_MEMORY',
  'CARD_CORES',
  'CARD_IN_USE',
  'HOST_CPU',
  'HOST_MEMORY',
  'HOST_PODS',
  'HOST_RESOURCE',
] as const;

export type Reason = (typeof REASONS)[number];

export const RANK = Object.fromEntries(REASONS.map((reason, rank) => [reason, rank])) as Record<Reason, number>;

export function rankOf(reason: Reason): number {
  return RANK[reason];
}

/** Stands for null where amounts are kept as plain numbers. */
export const UNKNOWN_AMOUNT = -1;

/** What one container wants of each of some distinct cards. */
export interface Ask {
  readonly cards: number;
  /** Null when the memory is asked for as `memoryPercent` of the card. */
  readonly memoryMiB: number | null;
  readonly memoryPercent: number;
  readonly corePercent: number;
  /** `alone` takes a share of a card that has no holder. `whole` takes all of one, and the amounts are then minimums. */
  readonly use: 'share' | 'alone' | 'whole';
  /** True for an ordinary init container, which gives its cards back before the other containers start. */
  readonly init: boolean;
  /** Tests which cards the container accepts. Null accepts all. */
  readonly admits: ((card: Card) => boolean) | null;
}

/** What a pod would take from one allocator on one node. */
export type Part = NamedPart | CountedPart;

interface NamedPart {
  readonly devices: readonly Device[];
  readonly asks: readonly [Ask, ...Ask[]];
  readonly unit: null;
}

export interface CountedPart extends Omit<NamedPart, 'unit'> {
  readonly unit: PooledUnit;
  readonly pool: UnitPool;
}

export interface CardDemand {
  /** Either the pod needs all of its parts, or each is another way to serve it. */
  readonly needs: 'all' | 'any';
  /** Several containers ask, so that copies may have to be counted one by one. */
  readonly stepwise: boolean;
  /** What is asked for, in words that an explanation can quote. */
  readonly description: string;
  /** The keys of the cards that it asks for or refuses by name. It tells other cards apart only by their kind. */
  readonly namedCards: readonly string[];
  /** What the pod would take on a node. Empty when the node has no cards of the right kind. */
  partsOn(node: Node, context: FitContext): Part[];
  /** Whether a pod that this part served would name the resource. Only a request or a template has it, as its pod is not yet made. */
  readonly asksFor?: (part: Part, resource: string, context: FitContext) => boolean;
}

/** What a pod needs in order to start, whether it exists or is only asked about. */
export interface Demand {
  /** Demands with equal keys get the same answer. */
  readonly key: string;
  readonly rules: NodeRules;
  readonly milliCpu: number;
  readonly memoryBytes: number;
  /** Its other resources, such as `rdma/ib` and ephemeral storage, each above zero. */
  readonly others: readonly ResourceRequest[];
  readonly cards: CardDemand | null;
  readonly unchecked: readonly string[];
}

const KEY_CHARACTERS_PER_COST = 8;

/** A demand's key is built even when its answer is remembered, so each one is charged by its length. */
export function chargeForKey(key: string, budget: Budget): void {
  budget.charge(Math.ceil(key.length / KEY_CHARACTERS_PER_COST));
}

/** What one pass over the nodes reads, and the caveats that it gathers for the answer. */
export interface FitContext {
  readonly budget: Budget;
  /** Gathers the rules that were met on the way, and not evaluated. */
  readonly unchecked: Set<string>;
  /** The keys of the taints that a fitting pod gets past only thanks to `ExtendedResourceToleration`. */
  readonly admittedTaints: Set<string>;
  useOf(node: Node, cardSet: PooledSet): PoolUse;
  classesIn(cluster: string): ClassIndex | undefined;
}

/** The obstacle that stops a pod on a node. */
export interface Miss {
  readonly reason: Reason;
  /** How near the cards came. Absent when the obstacle is not among the cards. */
  readonly at?: Shortfall;
}

/** A node that cannot take the pod, and why. An explanation needs only the nearest misses, and one of like closed nodes. */
export interface Refused {
  readonly node: Node;
  readonly miss: Miss;
  /** How many nodes it stands for. */
  readonly count: number;
}

/** The first of the nodes that got past the most obstacles. */
export function furthest(refused: readonly Refused[]): Refused | undefined {
  let [found] = refused;
  for (const each of refused) {
    const { reason } = each.miss;
    if (found && reason !== found.miss.reason && rankOf(reason) > rankOf(found.miss.reason)) found = each;
  }
  return found;
}

/** The note that goes into `unchecked` when a pod is refused DRA cards that an unread class might give it. */
export const UNREAD_CLASSES = 'whether cards under DRA serve the request, since device classes cannot be read';

/** The note that goes into `unchecked` when a node does not say how much CPU, memory or pods it can take. */
export const UNPUBLISHED_HOST = 'host resources that a node does not publish';

/** How near one part came. It is noted on the way, so that an explanation need not look at any card again. */
export interface Shortfall {
  readonly ask: Ask;
  readonly unit: PooledUnit | null;
  /** The ask would fit, but for the pod's own earlier containers. */
  readonly crowded: boolean;
  /** How many cards or units are of the right kind, and how many of those it could take now. */
  readonly offered: number;
  readonly available: number;
  /** The furthest test that any unavailable card reached, and failed. */
  readonly lack: Reason;
  /** The most memory or compute, whichever `lack` is about, that one of those cards has free. Null when none says. */
  readonly left: number | null;
}

export function wholeAsk(cards: number, admits: Ask['admits'] = null, memoryMiB: number | null = null): Ask {
  return { cards, memoryMiB, memoryPercent: 100, corePercent: 100, use: 'whole', init: false, admits };
}

/** An ask for a share, with the allocator's defaults in place of the amounts that are null. */
export function shareAsk(
  { memorySteps, allCores }: SharingTerms,
  asked: Omit<Ask, 'memoryPercent' | 'corePercent'> & { memoryPercent: number | null; corePercent: number | null },
): Ask {
  const { cards, use, init, admits, memoryMiB: given } = asked;
  const stepped = given === null || !memorySteps ? given : memorySteps.find((step) => step >= given);
  const memoryPercent = asked.memoryPercent ?? 100;
  const allMemory = given === null && memoryPercent === 100;
  const coresImplied = allCores === 'always' || (allCores === 'with all memory' && allMemory);
  const corePercent = Math.min(100, asked.corePercent ?? (coresImplied ? 100 : 0));
  if (stepped === undefined) return { ...wholeAsk(cards, admits, given), init };
  return { cards, memoryMiB: stepped, memoryPercent, corePercent, use, init, admits };
}

/** Notes which of the rules for sharing this card are not evaluated. */
export function noteSharing({ sharing, mode }: Card, { unchecked }: FitContext): void {
  if (sharing?.unchecked !== undefined) unchecked.add(sharing.unchecked);
  if (mode === 'mig') unchecked.add('MIG profiles and their placement');
}

export function uncheckedOf(demand: Demand, context: FitContext): string[] {
  // Kubernetes leaves the plugin off by default.
  const admitted = [...context.admittedTaints].map(
    (key) =>
      `whether the ExtendedResourceToleration plugin is on, as on GKE, EKS and AKS; without it, the pod needs its own toleration of ${key}`,
  );
  return [...new Set([...demand.unchecked, ...context.unchecked, ...admitted])].sort();
}

export function offersWhole(card: Card): boolean {
  return !card.slicesOnly;
}

/** A slice is a whole card when it takes all of one, as a `7g` does. A slice of unknown size is not, whatever it counts as. */
export function isWholeCard({ cards, profile, corePercent }: PooledUnit): boolean {
  return cards === 1 && (profile === null || corePercent === 100);
}
