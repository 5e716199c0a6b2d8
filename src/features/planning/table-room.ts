// How many copies of a pod fit in each row of a table. It gives the answers of node-room.ts, and asks that once for a class.
import { COSTS } from '../../query/budget.js';
import type { Taint } from '../cards/model/node-record.js';
import type { Device } from '../cards/model/node.js';
import { admissionTo } from './admission.js';
import { RANK, rankOf, UNPUBLISHED_HOST, type CardDemand, type Demand, type FitContext, type Miss } from './demand.js';
import { AskTrial, type FreeCards } from './free-cards.js';
import { roomForCards } from './node-room.js';
import type { NodeTable } from './node-table.js';
import { timesInOthers } from './other-room.js';

/** A number of copies, or else the negated rank of an obstacle. */
export type Room = number;

/** How the nodes of one card class serve the pod. */
interface Way {
  /** The taints that the pod gets past thanks to `ExtendedResourceToleration`, until they have been noted. */
  admitted: readonly Taint[] | null;
  /** Set where all the nodes have the same room. */
  readonly room: Room | null;
  /** Set where each node's `freeCards` decide. With neither, each node is asked. */
  readonly trials: readonly AskTrial[] | null;
  /** The cards that the containers take together, where several run at once. Otherwise 0. */
  readonly cardsTogether: number;
  /** How many suitable cards or units each node has, where they can be too few and the nodes are not asked. */
  readonly offered: number;
}

const { TAINT, HOST_CPU, HOST_MEMORY, HOST_PODS, HOST_RESOURCE } = RANK;
const BY_NODE: Way = { admitted: null, room: null, trials: null, cardsTogether: 0, offered: 0 };
const BARRED: Way = { admitted: null, room: -TAINT, trials: null, cardsTogether: 0, offered: 0 };
/** The cost of trying an ask on one run of cards. */
const RUN_COST = 1 / 8;

/** Tries a demand on a table. If rows are replaced meanwhile, the room stays right, but the misses do not. */
export class TableRoom {
  /** The misses that `roomForCards` gave: each class's first, and those of the nodes that were asked. */
  private readonly misses = new Map<number, Miss>();
  private readonly ways: (Way | undefined)[];
  /** By taint class and card class. */
  private readonly waysPastTaints = new Map<number, Way>();
  private readonly trials: AskTrial[] = [];

  /**
   * With `enough` null, any number above zero only says that the pod fits. `namedRows` have a card that the pod's
   * annotations name, and so are unlike their class.
   */
  constructor(
    private readonly demand: Demand,
    private readonly table: NodeTable,
    private readonly context: FitContext,
    private readonly enough: number | null,
    private readonly namedRows: ReadonlySet<number>,
  ) {
    this.ways = new Array<Way | undefined>(table.cardClasses.items.length);
  }

  /** The room on a node that is ready and selected. `isTainted` says that it has a taint which the pod does not tolerate. */
  onNode(row: number, isTainted: boolean): Room {
    const { demand, table, enough } = this;
    const way = isTainted ? this.wayPastTaints(row) : this.wayOn(row);
    if (way === BARRED) return -TAINT;
    const byCpu = this.timesIn(table.milliCpuAt[row] as number, demand.milliCpu);
    const byMemory = this.timesIn(table.memoryBytesAt[row] as number, demand.memoryBytes);
    const byHost = Math.min(byCpu, byMemory, this.timesIn(table.podsAt[row] as number, 1));
    const byCards = way.room ?? this.inCards(row, way, Math.max(1, Math.min(byHost, enough ?? 1)), isTainted);
    if (byCards <= 0) return byCards;
    if (byHost === 0) return byCpu === 0 ? -HOST_CPU : byMemory === 0 ? -HOST_MEMORY : -HOST_PODS;
    const byOthers =
      demand.others.length > 0 ? timesInOthers(table.nodeAt(row), demand.others, this.context) : Infinity;
    if (byOthers === 0) return -HOST_RESOURCE;
    if (way.admitted) {
      for (const { key } of way.admitted) this.context.admittedTaints.add(key);
      way.admitted = null;
    }
    const copies = Math.min(byCards, byHost, byOthers);
    return copies === Infinity ? 1 : copies;
  }

  /** The room in a node's cards, whatever else keeps the pod off it. */
  onCards(row: number): Room {
    const way = this.wayOn(row);
    return way.room ?? this.inCards(row, way, 1, false);
  }

  /** How many suitable cards or units a node has, once `onCards` has found them too few. */
  offeredOn(row: number): number {
    return this.misses.get(row)?.at?.offered ?? this.wayOn(row).offered;
  }

  /** Among these rows is the nearest miss of each class so far. The miss itself is given where it is at hand. */
  nearestMisses(): Map<number, Miss | undefined> {
    const misses = new Map<number, Miss | undefined>(this.misses);
    for (const { nearestRow: row } of this.trials) if (row >= 0 && !misses.has(row)) misses.set(row, undefined);
    return misses;
  }

  /** Charges for the cards that were read since the last call. */
  settle(): void {
    for (const trial of this.trials) {
      this.context.budget.charge(Math.ceil(trial.runsRead * RUN_COST));
      trial.runsRead = 0;
    }
  }

  private timesIn(free: number, amount: number): number {
    if (amount === 0) return Infinity;
    if (free === Infinity) this.context.unchecked.add(UNPUBLISHED_HOST);
    return free < amount ? 0 : this.enough === null ? 1 : Math.floor(free / amount);
  }

  private wayOn(row: number): Way {
    if (this.namedRows.size > 0 && this.namedRows.has(row)) return BY_NODE;
    return (this.ways[this.table.cardClassAt[row] as number] ??= this.findWay(row, false));
  }

  private wayPastTaints(row: number): Way {
    const { taintClasses, taintClassAt, cardClassAt } = this.table;
    const key = (cardClassAt[row] as number) * taintClasses.items.length + (taintClassAt[row] as number);
    let way = this.waysPastTaints.get(key);
    if (!way) this.waysPastTaints.set(key, (way = this.findWay(row, true)));
    return way;
  }

  private findWay(row: number, isTainted: boolean): Way {
    const { demand, table, context } = this;
    const node = table.nodeAt(row);
    context.budget.charge(
      COSTS.nodeFit + (isTainted ? demand.rules.taintCostOn(node.record) + node.devices.length : 0),
    );
    const admission = isTainted ? admissionTo(node, demand, context) : null;
    if (isTainted && !admission) return BARRED;
    const admitted = admission?.taints ?? null;
    const way = (room: Room | null, trials: Way['trials'] = null, cardsTogether = 0, offered = 0): Way => ({
      admitted,
      room,
      trials,
      cardsTogether,
      offered,
    });
    if (!demand.cards) return way(Infinity);
    const form = table.cardClasses.items[table.cardClassAt[row] as number]?.form;
    if (form === 'single') return way(null);

    const parts = admission?.parts ?? demand.cards.partsOn(node, context);
    if (form === 'counted' || !parts[0]) {
      const room = this.noted(row, roomForCards(node, demand.cards, context, 1, parts));
      return way(room, null, 0, this.misses.get(row)?.at?.offered);
    }
    if (parts.length > 1) return way(null);
    const { devices, asks } = parts[0];
    const trials = asks.map((ask) => new AskTrial(ask, (devices[0] as Device).card, devices.length));
    this.trials.push(...trials);
    const running = asks.filter(({ init }) => !init);
    const cardsTogether = running.length > 1 ? running.reduce((sum, { cards }) => sum + cards, 0) : 0;
    return way(null, trials, cardsTogether, devices.length);
  }

  private inCards(row: number, { trials, cardsTogether }: Way, enough: number, isTainted: boolean): Room {
    if (!trials) return this.byAsking(row, enough, isTainted);
    let fewest = Infinity;
    for (const trial of trials) {
      const found = trial.cardsWithRoom(this.table, row, Math.max(trial.ask.cards, cardsTogether));
      if (found < 0) return found;
      if (!trial.ask.init) fewest = Math.min(fewest, found);
    }
    // Containers that can each have cards of their own fit together once. Anything more takes placing them.
    if (cardsTogether > 0) return enough === 1 && fewest >= cardsTogether ? 1 : this.byAsking(row, enough, isTainted);
    if (this.enough === null) return 1;
    let copies = Infinity;
    for (const trial of trials) copies = Math.min(copies, trial.copiesOn(this.table.freeCardsAt[row] as FreeCards));
    return copies;
  }

  private byAsking(row: number, enough: number, isTainted: boolean): Room {
    const { demand, context } = this;
    const node = this.table.nodeAt(row);
    context.budget.charge(COSTS.nodeFit);
    const parts = isTainted ? admissionTo(node, demand, context)?.parts : undefined;
    return this.noted(row, roomForCards(node, demand.cards as CardDemand, context, enough, parts));
  }

  private noted(row: number, room: number | Miss): Room {
    if (typeof room === 'number') return room;
    if (room.at) this.misses.set(row, room);
    return -rankOf(room.reason);
  }
}
