import { NONE } from '../../base/values.js';
import { COSTS, type Budget } from '../../query/budget.js';
import type { Work } from '../../query/work.js';
import type { ClusterContents } from '../cards/derive/cluster-index.js';
import type { Node } from '../cards/model/node.js';
import { hostNameOf, type Pod } from '../cards/model/pod.js';
import type { PlannedEviction } from './answers.js';
import { uncheckedOf, type Demand, type FitContext } from './demand.js';
import { byTightness, type Order } from './fit.js';
import { moveOut } from './move-out.js';
import { moveIn } from './node-room.js';
import type { NodeTable } from './node-table.js';
import { demandOfPod } from './pod-demand.js';
import type { PlannedNode } from './unit-room.js';
import { countCopies, tryNodes, type FeasibleNode, type Verdicts } from './verdicts.js';

/** Where a pod was put, or why it has no place. */
export type Placement = Pick<PlannedEviction, 'destination' | 'message' | 'unchecked'>;

/**
 * The nodes as they would be once some pods had come and gone. It changes its own copy of a table, and never the state.
 * Making one copies a few arrays, and each change costs about as much as trying a pod on one node.
 */
export class WhatIf {
  /** Any pass of a demand can read it, but not across a change. */
  readonly table: NodeTable;
  /** What each change replaced, oldest first. */
  private readonly replaced: { row: number; node: PlannedNode }[] = [];

  constructor(
    private readonly base: NodeTable,
    private readonly budget: Budget,
  ) {
    this.table = base.copy(budget);
  }

  /** No pod is tried on these nodes from now on. `rollBack` does not bring them back. */
  leaveOut(nodes: Iterable<Node>): void {
    for (const { record } of nodes) {
      const row = this.table.hosts.rowOf(record.cluster, record.name, this.budget);
      if (row !== undefined) this.table.leaveOut(row);
    }
  }

  /** Puts a pod in a row where it is known to fit. */
  put(row: number, demand: Demand, context: FitContext): void {
    this.replace(row, moveIn(this.table.nodeAt(row), demand, context).after);
  }

  /** Takes a pod of the real state off its node. No pod may be taken twice. */
  take(pod: Pod): void {
    const row = this.table.hosts.rowOf(pod.record.cluster, hostNameOf(pod.record) ?? '', this.budget);
    if (row !== undefined) this.replace(row, moveOut(this.table.nodeAt(row), [pod]));
  }

  /** Puts the pod that would replace this one where it fits most tightly. `context` must be fresh: it gathers `unchecked`. */
  *place({ record }: Pod, contents: ClusterContents, context: FitContext): Work<Placement> {
    const demand = demandOfPod(record, contents, this.budget);
    if (typeof demand === 'string') return { destination: null, message: demand, unchecked: NONE };
    const verdicts = yield* tryNodes(demand, this.table, context);
    const unchecked = uncheckedOf(demand, context);
    const best = yield* bestNode(demand, this.table, verdicts, context);
    if (!best) return { destination: null, message: verdicts.explanation, unchecked };
    this.put(best.row, demand, context);
    return { destination: this.base.nodeAt(best.row), message: null, unchecked };
  }

  /** A point to which `rollBack` can return. */
  mark(): number {
    return this.replaced.length;
  }

  /** Undoes what was put and taken since the mark. */
  rollBack(mark: number): void {
    for (const { row, node } of this.replaced.splice(mark).reverse()) this.table.replace(row, node);
  }

  private replace(row: number, node: PlannedNode): void {
    this.budget.charge(COSTS.nodeFit + node.devices.length);
    this.replaced.push({ row, node: this.table.nodeAt(row) });
    this.table.replace(row, node);
  }
}

function* bestNode(
  demand: Demand,
  table: NodeTable,
  verdicts: Verdicts,
  context: FitContext,
): Work<FeasibleNode | undefined> {
  const tightest = byTightness(table, context.budget);
  const order = demand.cards ? tightest : sparingCards(table, tightest);
  let best: FeasibleNode | undefined;
  const next = { row: 0, copies: 0 };
  yield* countCopies(demand, table, verdicts, context, 1, (row, copies) => {
    next.row = row;
    next.copies = copies;
    if (!best || order(next, best) < 0) best = { row, copies };
  });
  return best;
}

/** A pod without cards must not take the CPU that a later pod needs beside its cards. */
export function sparingCards({ freeTicksAt }: NodeTable, otherwise: Order): Order {
  return (a, b) => (freeTicksAt[a.row] as number) - (freeTicksAt[b.row] as number) || otherwise(a, b);
}
