import { COSTS, type Budget } from '../../query/budget.js';
import type { Work } from '../../query/work.js';
import type { Node } from '../cards/model/node.js';
import type { Pod } from '../cards/model/pod.js';
import { BoundedMap } from '../cards/providers/interning.js';
import { mostMemoryOf, openCardsOf, type FreeCards } from './free-cards.js';
import { HostIndex } from './host-index.js';
import { knownSummaryOf, summarise, summarisePlanned } from './node-summary.js';
import type { CardClass, NodeSummary, TaintClass } from './node-summary.js';
import { Numbering } from './numbering.js';
import type { PlannedNode } from './unit-room.js';

/** Which pods a row is tried for: none, those that want no cards, or all. */
export const [LEFT_OUT, PLAIN_NODE, GPU_NODE] = [0, 1, 2];

/** How many new versions of nodes are summarised between two chances to pause. */
const SUMMARIES_PER_STEP = 32;
/** A table is made afresh once it has this many card classes more than rows, since many must then be out of use. */
const MAX_SPARE_CLASSES = 1000;

/** The last table of each list of clusters. It is held weakly, since it keeps old versions of nodes and their pods alive. */
const lastTables = new BoundedMap<string, WeakRef<NodeTable>>(256);

/**
 * A list of nodes in columns, so that trying a pod on them all follows no pointers. A row is a place in the list. A table
 * never changes, unless it came from `copy`.
 */
export class NodeTable {
  readonly size: number;
  readonly hosts: HostIndex;
  readonly taintClasses: Numbering<TaintClass>;
  readonly cardClasses: Numbering<CardClass>;
  readonly roleAt: Uint8Array;
  readonly taintClassAt: Int32Array;
  readonly cardClassAt: Int32Array;
  readonly freeCardsAt: FreeCards[];
  readonly openCardsAt: Int32Array;
  readonly mostMemoryAt: Float64Array;
  readonly freeTicksAt: Float64Array;
  readonly milliCpuAt: Float64Array;
  readonly memoryBytesAt: Float64Array;
  readonly podsAt: Float64Array;

  /** It starts as a copy of `base`, which has the same hardware in each row. */
  private constructor(
    private readonly nodes: PlannedNode[],
    base: NodeTable | undefined,
  ) {
    const size = (this.size = nodes.length);
    this.hosts = base?.hosts ?? new HostIndex(nodes.map(({ hardware }) => hardware));
    this.taintClasses = base?.taintClasses ?? new Numbering();
    this.cardClasses = base?.cardClasses ?? new Numbering();
    this.roleAt = base?.roleAt.slice() ?? new Uint8Array(size);
    this.taintClassAt = base?.taintClassAt.slice() ?? new Int32Array(size);
    this.cardClassAt = base?.cardClassAt.slice() ?? new Int32Array(size);
    this.freeCardsAt = base?.freeCardsAt.slice() ?? new Array<FreeCards>(size);
    this.openCardsAt = base?.openCardsAt.slice() ?? new Int32Array(size);
    this.mostMemoryAt = base?.mostMemoryAt.slice() ?? new Float64Array(size);
    this.freeTicksAt = base?.freeTicksAt.slice() ?? new Float64Array(size);
    this.milliCpuAt = base?.milliCpuAt.slice() ?? new Float64Array(size);
    this.memoryBytesAt = base?.memoryBytesAt.slice() ?? new Float64Array(size);
    this.podsAt = base?.podsAt.slice() ?? new Float64Array(size);
  }

  /**
   * Where only pods have changed since the last table of this `key`, it copies that one and fills in the rows that differ.
   * `podsOn` gives a node's GPU pods.
   */
  static *of(
    key: string,
    nodes: readonly Node[],
    podsOn: (node: Node) => Iterable<Pod>,
    budget: Budget,
  ): Work<NodeTable> {
    budget.charge(nodes.length * COSTS.nodeFit);
    const last = lastTables.get(key)?.deref();
    const base = last?.isBaseFor(nodes) ? last : undefined;
    const table = new NodeTable([...nodes], base);
    for (let row = 0; row < table.size; row = table.fillFrom(row, base, podsOn)) yield;
    lastTables.set(key, new WeakRef(table));
    return table;
  }

  nodeAt(row: number): PlannedNode {
    return this.nodes[row] as PlannedNode;
  }

  /** A copy for a `WhatIf` to change. */
  copy(budget: Budget): NodeTable {
    budget.charge(this.size);
    return new NodeTable([...this.nodes], this);
  }

  leaveOut(row: number): void {
    this.roleAt[row] = LEFT_OUT;
  }

  /** Puts in a row the node as a plan has left it, or as it was before. */
  replace(row: number, node: PlannedNode): void {
    const summary = knownSummaryOf(node) ?? summarisePlanned(node, knownSummaryOf(this.nodeAt(row)) as NodeSummary);
    this.nodes[row] = node;
    this.set(row, summary);
  }

  private isBaseFor(nodes: readonly Node[]): boolean {
    if (nodes.length !== this.size || this.cardClasses.items.length > this.size + MAX_SPARE_CLASSES) return false;
    return nodes.every((node, row) => node === this.nodes[row] || node.hardware === this.hosts.hardware[row]);
  }

  /** Returns the row at which it stopped. */
  private fillFrom(first: number, base: NodeTable | undefined, podsOn: (node: Node) => Iterable<Pod>): number {
    let row = first;
    for (let made = 0; row < this.size && made < SUMMARIES_PER_STEP; row++) {
      const node = this.nodeAt(row);
      if (node === base?.nodes[row]) continue;
      const known = knownSummaryOf(node);
      if (!known) made++;
      this.roleAt[row] = node.devices.length > 0 || node.record.isGpuNode ? GPU_NODE : PLAIN_NODE;
      this.set(row, known ?? summarise(node, podsOn));
    }
    return row;
  }

  private set(row: number, { taintClass, cardClass, freeCards }: NodeSummary): void {
    const { record, requested, capacity } = this.nodeAt(row);
    this.taintClassAt[row] = this.taintClasses.add(taintClass);
    this.cardClassAt[row] = this.cardClasses.add(cardClass);
    this.freeCardsAt[row] = freeCards;
    this.openCardsAt[row] = openCardsOf(freeCards);
    this.mostMemoryAt[row] = mostMemoryOf(freeCards);
    this.freeTicksAt[row] = capacity.freeTicks;
    // What a node does not publish sets no limit.
    const { milliCpu, memoryBytes, pods } = record.hostAllocatable;
    this.milliCpuAt[row] = (milliCpu ?? Infinity) - requested.milliCpu;
    this.memoryBytesAt[row] = (memoryBytes ?? Infinity) - requested.memoryBytes;
    this.podsAt[row] = (pods ?? Infinity) - requested.pods;
  }
}
