import { sharedWork, eachOf, type Work } from '../../query/work.js';
import { COSTS, type Budget } from '../../query/budget.js';
import { familyOf } from '../cards/model/family.js';
import type { Node } from '../cards/model/node.js';
import { compareText, firstInOrder, once } from '../../base/values.js';
import type { Candidate, FamilyFit, FreeUnits, NodeFit, Obstacle } from './answers.js';
import { takeCards } from './card-room.js';
import { rankOf, REASONS, uncheckedOf, type Demand, type FitContext } from './demand.js';
import { fittingParts, moveIn } from './node-room.js';
import { ROW_COST } from './host-index.js';
import type { NodeTable } from './node-table.js';
import { freeUnits } from './unit-room.js';
import { countCopies, FITS, tryNodes, type FeasibleNode, type Verdicts } from './verdicts.js';

export type Order = (a: FeasibleNode, b: FeasibleNode) => number;

/** The fit of one pod, and what a gang's is worked out from. */
export interface PodFit extends NodeFit {
  readonly verdicts: Verdicts;
  readonly copiesByRow: () => Work<Int32Array>;
}

export const MAX_INT = 2 ** 31 - 1;
/** The cost of keeping a feasible node in a list. */
const LISTING_COST = 2;
/** About what `familyTaken` costs on a node with several kinds of cards. */
const FAMILY_COST = 20;

export function* fitOf(demand: Demand, table: NodeTable, context: FitContext): Work<PodFit> {
  const verdicts = yield* tryNodes(demand, table, context);
  const nodeCount = verdicts.counts[FITS] ?? 0;
  const counted = sharedWork(function* () {
    context.budget.charge(nodeCount * LISTING_COST);
    const feasible: FeasibleNode[] = [];
    yield* countCopies(demand, table, verdicts, context, Infinity, (row, copies) => feasible.push({ row, copies }));
    return feasible;
  });
  return {
    verdicts,
    copiesByRow: sharedWork(function* () {
      const copiesAt = new Int32Array(table.size);
      for (const { row, copies } of yield* counted()) copiesAt[row] = Math.min(MAX_INT, copies);
      return copiesAt;
    }),
    nodeCount,
    unchecked: uncheckedOf(demand, context),
    explanation: verdicts.explanation,
    copies: sharedWork(function* () {
      return copiesIn(yield* counted());
    }),
    *candidates(first) {
      const feasible = yield* counted();
      context.budget.charge(feasible.length);
      return firstInOrder(feasible, first, byTightness(table, context.budget)).map(({ row, copies }) =>
        candidateOf(table.nodeAt(row), copies, demand, context),
      );
    },
    families: sharedWork(function* () {
      return yield* familiesOf(yield* counted(), table, demand, context);
    }),
    obstacles: once(() => obstaclesOf(verdicts, table, context)),
  };
}

function candidateOf(node: Node, copies: number, demand: Demand, context: FitContext): Candidate {
  const { budget } = context;
  return {
    node,
    copies,
    devices() {
      budget.charge(node.devices.length);
      const { used } = moveIn(node, demand, context);
      return node.devices.filter(({ id }) => used.has(id));
    },
    units() {
      budget.charge(node.devices.length);
      return fittingParts(node, demand, context).flatMap((part): FreeUnits[] => {
        if (!part.unit) return [];
        const { vendor, model } = part.pool.card;
        const { resource, profile, memoryMiB } = part.unit;
        const free = freeUnits(node, part, context);
        return [{ resource, free, model, family: familyOf(vendor, model), profile, memoryMiB }];
      });
    },
  };
}

function* familiesOf(
  feasible: readonly FeasibleNode[],
  table: NodeTable,
  demand: Demand,
  context: FitContext,
): Work<FamilyFit[]> {
  context.budget.charge(feasible.length);
  const families = new Map<string | null, FeasibleNode[]>();
  yield* eachOf(feasible, FAMILY_COST, (each) => {
    const family = familyTaken(table.nodeAt(each.row), demand, context);
    if (!families.get(family)?.push(each)) families.set(family, [each]);
  });
  return [...families]
    .map(([family, members]) => ({ family, nodeCount: members.length, copies: copiesIn(members) }))
    .sort((a, b) => b.copies - a.copies || compareText(a.family ?? '', b.family ?? ''));
}

function obstaclesOf({ byRow, counts }: Verdicts, table: NodeTable, { budget }: FitContext): Obstacle[] {
  const obstacles: Obstacle[] = [];
  REASONS.forEach((reason, rank) => {
    const nodeCount = counts[rank];
    if (!nodeCount) return;
    const nodes = (first: number): Node[] => {
      budget.charge(COSTS.collection + Math.ceil(table.size * ROW_COST) + nodeCount);
      const rankAt = table.hosts.ranksByName(budget);
      const rows: number[] = [];
      for (let row = 0; row < byRow.length; row++) if (byRow[row] === rank) rows.push(row);
      return firstInOrder(rows, first, (a, b) => (rankAt[a] as number) - (rankAt[b] as number)).map((row) =>
        table.nodeAt(row),
      );
    };
    obstacles.push({ reason, nodeCount, nodes });
  });
  return obstacles.sort((a, b) => b.nodeCount - a.nodeCount || rankOf(a.reason) - rankOf(b.reason));
}

function copiesIn(feasible: readonly FeasibleNode[]): number {
  const total = feasible.reduce((sum, { copies }) => sum + copies, 0);
  return Math.min(MAX_INT, total);
}

function familyTaken(node: Node, demand: Demand, context: FitContext): string | null {
  if (!demand.cards) return null;
  if (node.groups.length === 1) return node.groups[0]?.family ?? null;
  context.budget.charge(node.devices.length);
  const [part] = fittingParts(node, demand, context);
  const [id] = part && !part.unit ? takeCards(part).used : [];
  const card = (part?.devices.find((device) => device.id === id) ?? part?.devices[0])?.card;
  return card ? familyOf(card.vendor, card.model) : null;
}

/** Puts first the node with room for the fewest copies, then the one with the least of its cards free, and then by name. */
export function byTightness({ freeTicksAt, hosts }: NodeTable, budget: Budget): Order {
  const rankAt = hosts.ranksByName(budget);
  return (a, b) =>
    a.copies - b.copies ||
    (freeTicksAt[a.row] as number) - (freeTicksAt[b.row] as number) ||
    (rankAt[a.row] as number) - (rankAt[b.row] as number);
}
