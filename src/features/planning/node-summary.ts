// What a fit reads of each version of a node. It is made when a fit first meets that version, and goes when the version does.
import { NONE } from '../../base/values.js';
import type { Card } from '../cards/model/card.js';
import type { NodeRecord, Taint } from '../cards/model/node-record.js';
import type { Hardware, Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import { BoundedMap } from '../cards/providers/interning.js';
import { cardSetsOf } from './card-sets.js';
import { meaningOf } from './explain-closed.js';
import { freeCardsOf, type FreeCards } from './free-cards.js';
import { useByPods, useInTotals, type PooledSet, type PoolUse } from './pool-use.js';
import type { PlannedNode } from './unit-room.js';

/** Nodes that are open to the same pods, labels aside. */
export interface TaintClass extends Pick<NodeRecord, 'ready' | 'schedulable' | 'taints'> {
  /** Those of `taints` that mark a node as leaving or under repair. */
  readonly withdrawals: readonly Taint[];
}

/** Nodes whose cards serve a demand in the same ways. */
export interface CardClass {
  /**
   * - `counted`: they have no cards but a device plugin's, with as many units held, and so have the same room.
   * - `named`: their cards are all of one kind, and each node's `freeCards` decide its room.
   * - `single`: the class has one node, with cards of several kinds.
   */
  readonly form: 'counted' | 'named' | 'single';
  /** By the key of each pool that has devices. */
  readonly uses: ReadonlyMap<string, PoolUse>;
}

/** It refers to no node and no pod, so that it keeps none alive. */
export interface NodeSummary {
  readonly taintClass: TaintClass;
  readonly cardClass: CardClass;
  /** Empty unless the class is `named`. */
  readonly freeCards: FreeCards;
}

/** The part of a summary that pods do not change. */
interface HardwareSummary {
  readonly taintClass: TaintClass;
  readonly namedClass: CardClass | null;
  /** The classes of the nodes that have equal pools, by what is held of them. */
  readonly countedClasses: Map<string, CardClass>;
}

/** The fields of a named card that bear on a fit, other than those in `FreeCards`. */
const TRAITS = [
  'vendor',
  'allocator',
  'sharing',
  'model',
  'mode',
  'slicesOnly',
  'wholeSlice',
  'memoryMiB',
  'corePercent',
  'slots',
] as const satisfies readonly (keyof Card)[];

/** Past this many of a sort, equal nodes may fall into several classes, which costs only time. */
const MAX_CLASSES = 2000;

const summaries = new WeakMap<Node, NodeSummary>();
const hardwareSummaries = new WeakMap<Hardware, HardwareSummary>();
/** The classes that plans have made of a `counted` one, by its `uses`, and then by the units that they have planned. */
const plannedClasses = new WeakMap<CardClass['uses'], Map<string, CardClass>>();
const taintClasses = new BoundedMap<string, TaintClass>(MAX_CLASSES);
const hardwareClasses = new BoundedMap<string, Omit<HardwareSummary, 'taintClass'>>(MAX_CLASSES);

export function knownSummaryOf(node: Node): NodeSummary | undefined {
  return summaries.get(node);
}

/** The use of a pool on a node that has been summarised. */
export function useOf(node: Node, { pool }: PooledSet): PoolUse {
  return summaries.get(node)?.cardClass.uses.get(pool.key) as PoolUse;
}

/** `podsOn` gives a node's GPU pods, for the few pools whose use its totals do not show. */
export function summarise(node: Node, podsOn: (node: Node) => Iterable<Pod>): NodeSummary {
  const { taintClass, namedClass, countedClasses } = hardwareSummaryOf(node.hardware);
  const freeCards = namedClass && freeCardsOf(node.devices);
  return freeCards
    ? keep(node, taintClass, namedClass, freeCards)
    : keep(node, taintClass, classByUse(node, countedClasses, podsOn), NONE);
}

/** Summarises a node as a plan has left it. `before` is the summary from before the plan's last move. */
export function summarisePlanned(node: PlannedNode, { taintClass, cardClass }: NodeSummary): NodeSummary {
  const { form, uses } = cardClass;
  if (form === 'named') return keep(node, taintClass, cardClass, freeCardsOf(node.devices) as FreeCards);
  if (form === 'single') return keep(node, taintClass, cardClass, NONE);
  let classes = plannedClasses.get(uses);
  if (!classes) plannedClasses.set(uses, (classes = new Map<string, CardClass>()));
  const planned = classIn(classes, [...(node.plannedUnits ?? NONE)], () => ({ form, uses }));
  return keep(node, taintClass, planned, NONE);
}

function keep(node: Node, taintClass: TaintClass, cardClass: CardClass, freeCards: FreeCards): NodeSummary {
  const summary = { taintClass, cardClass, freeCards };
  summaries.set(node, summary);
  return summary;
}

function hardwareSummaryOf(hardware: Hardware): HardwareSummary {
  const known = hardwareSummaries.get(hardware);
  if (known) return known;
  const { host, cards, pools, displacedPools } = hardware;
  const { cluster, ready, schedulable, taints } = host;
  const taintClass = classIn(taintClasses, [ready, schedulable, taints], () => ({
    ready,
    schedulable,
    taints,
    withdrawals: taints.filter(meaningOf),
  }));
  const [first] = cards;
  const isNamed =
    first && pools.length === 0 && cards.every((card) => card.pool === undefined && areAlike(card, first));
  const named = isNamed ? [cards.length, TRAITS.map((trait) => first[trait])] : null;
  const { namedClass, countedClasses } = classIn(hardwareClasses, [cluster, named, pools, displacedPools], () => ({
    namedClass: named && { form: 'named' as const, uses: new Map() },
    countedClasses: new Map(),
  }));
  const summary = { taintClass, namedClass, countedClasses };
  hardwareSummaries.set(hardware, summary);
  return summary;
}

function areAlike(a: Card, b: Card): boolean {
  return TRAITS.every((trait) => a[trait] === b[trait]);
}

function classByUse(node: Node, classes: Map<string, CardClass>, podsOn: (node: Node) => Iterable<Pod>): CardClass {
  const uses = new Map<string, PoolUse>();
  const traits: unknown[] = [];
  let isCounted = true;
  for (const { devices, card, pool } of cardSetsOf(node)) {
    const { vendor, model, mode } = card;
    isCounted &&= pool !== undefined && devices.every((device) => device.card.model === model);
    if (!pool) continue;
    const use = useInTotals(node, { pool, devices }) ?? useByPods(podsOn(node), pool);
    uses.set(pool.key, use);
    traits.push([pool.key, devices.length, vendor, model, mode, use.units, use.sharedCards, use.schedulers]);
  }
  return isCounted ? classIn(classes, traits, () => ({ form: 'counted', uses })) : { form: 'single', uses };
}

function classIn<Class>(classes: Map<string, Class>, traits: readonly unknown[], create: () => Class): Class {
  const key = JSON.stringify(traits);
  let found = classes.get(key);
  if (found !== undefined) return found;
  if (classes.size >= MAX_CLASSES) classes.clear();
  classes.set(key, (found = create()));
  return found;
}
