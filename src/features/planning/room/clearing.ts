// Which pods to take off one node, so that it has room for one more copy of a pod.
import { COSTS } from '../../../query/budget.js';
import type { Node } from '../../cards/model/node.js';
import type { Pod } from '../../cards/model/pod.js';
import { sumFractions } from '../../cards/model/share.js';
import type { Demand, FitContext } from '../demand.js';
import { measuresOf } from '../host-measures.js';
import { moveOut } from '../move-out.js';
import { roomForCards, roomOnNode } from '../node-room.js';
import type { PlannedNode } from '../unit-room.js';

export interface Clearing {
  /** Each is needed. The one with the most cards comes first. */
  readonly pods: readonly Pod[];
  readonly cards: number;
  /** How many more copies then have room. */
  readonly gain: number;
}

/** For versions of a table's node that are in no table. They have no summary, and differ from it only in their planned units. */
export function contextForVersionsOf(node: PlannedNode, context: FitContext): FitContext {
  return { ...context, useOf: (_, cardSet) => context.useOf(node, cardSet) };
}

/** Tries taking pods off one node of a table, without changing the table. */
export class NodeClearer {
  private readonly context: FitContext;

  /** Copies are counted no further than `enough`. */
  constructor(
    private readonly node: PlannedNode,
    private readonly demand: Demand,
    private readonly enough: number,
    context: FitContext,
  ) {
    this.context = contextForVersionsOf(node, context);
  }

  roomWithout(pods: readonly Pod[]): number {
    const room = roomOnNode(this.without(pods), this.demand, this.context, this.enough);
    return typeof room === 'number' ? room : 0;
  }

  /** A cheap choice among `movable`, though not always the cheapest. Null when even all of them would not do. */
  clear(movable: readonly Pod[]): Clearing | null {
    const before = this.roomWithout([]);
    const holders = movable.filter(({ charges }) => charges.length > 0).sort((a, b) => a.cards - b.cards);
    const isCounted = holders.every(({ charges }) => charges[0]?.pool !== undefined);
    const first = this.clearInOrder(isCounted ? holders : byCard(holders, this.node), movable, before);
    if (!first || first.pods.length === 1 || !isCounted) return first;
    const second = this.clearInOrder(holders.reverse(), movable, before) ?? first;
    return (second.cards - first.cards || second.pods.length - first.pods.length) < 0 ? second : first;
  }

  private clearInOrder(holders: readonly Pod[], movable: readonly Pod[], before: number): Clearing | null {
    const { demand, context } = this;
    const wanted = before + 1;
    const lacksCards = (node: PlannedNode): boolean => {
      const room = demand.cards ? roomForCards(node, demand.cards, context, wanted) : wanted;
      return typeof room !== 'number' || room < wanted;
    };
    let pods: Pod[] = [];
    let { node } = this;
    const take = (pod: Pod | undefined): boolean => {
      if (pod) node = this.without([pod], node);
      return pod !== undefined && pods.push(pod) > 0;
    };
    while (lacksCards(node)) if (!take(holders[pods.length])) return null;
    for (const measure of measuresOf(demand)) {
      const isLacking = (): boolean => measure.freeOn(node) < wanted * measure.perCopy;
      if (!isLacking()) continue;
      const users = movable
        .filter((pod) => measure.heldBy(pod) > 0 && !pods.includes(pod))
        .sort((a, b) => b.cards - a.cards || measure.heldBy(a) - measure.heldBy(b));
      while (isLacking()) if (!take(users.pop())) return null;
    }

    pods.sort((a, b) => b.cards - a.cards);
    for (const spared of pods.length > 1 ? pods : []) {
      const rest = pods.filter((pod) => pod !== spared);
      if (this.roomWithout(rest) >= wanted) pods = rest;
    }
    const gain = this.roomWithout(pods) - before;
    return gain > 0 ? { pods, cards: sumFractions(pods, ({ cards }) => cards), gain } : null;
  }

  private without(pods: readonly Pod[], node = this.node): PlannedNode {
    this.context.budget.charge(COSTS.nodeFit + node.devices.length + pods.length);
    return pods.length === 0 ? node : moveOut(node, pods);
  }
}

/** Puts first the holders of the card that is cheapest to empty. One that others hold too comes last. */
function byCard(holders: readonly Pod[], { devices }: Node): Pod[] {
  const cards = devices.map(({ id, allocated }) => {
    const pods = holders.filter(({ charges }) => charges.some(({ deviceId }) => deviceId === id));
    const cost = sumFractions(pods, ({ cards }) => cards);
    return { pods, cost, isShared: Number(pods.length < (allocated?.slots ?? 0)) };
  });
  cards.sort((a, b) => a.isShared - b.isShared || a.cost - b.cost);
  return [...new Set([...cards.flatMap(({ pods }) => pods), ...holders])];
}
