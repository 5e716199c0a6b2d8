import { isHealthy, type Placement, type SimulatedCard } from './hardware.js';
import { memoryAsked, type SimulatedNode } from './objects.js';
import type { WorkloadTemplate } from './scenario.js';

/** The first node and cards with room for a pod, which packs cards tightly. Null when the pod has to wait. */
export function place(
  template: WorkloadTemplate,
  nodes: readonly SimulatedNode[],
  taken: readonly Placement[],
): { node: SimulatedNode; placements: Placement[] } | null {
  const { hardware, corePercent, gate } = template;
  if (gate !== undefined) return null;
  const memoryMiB = memoryAsked(template);

  const hasRoom = (card: SimulatedCard): boolean => {
    const holders = taken.filter((placement) => placement.card === card);
    return (
      hardware !== null &&
      isHealthy(card) &&
      !card.cordoned &&
      holders.length < hardware.slots &&
      holders.reduce((sum, holder) => sum + holder.memoryMiB, memoryMiB) <= hardware.memoryMiB &&
      holders.reduce((sum, holder) => sum + holder.corePercent, corePercent) <= 100
    );
  };

  for (const node of nodes.filter((candidate) => candidate.hardware === hardware && takesPods(candidate))) {
    const cards = node.cards.filter(hasRoom).slice(0, template.cards);
    if (cards.length === template.cards)
      return { node, placements: cards.map((card) => ({ card, memoryMiB, corePercent })) };
  }
  return null;
}

/** How many of `count` equal pods have room together. */
export function podsWithRoom(
  template: WorkloadTemplate,
  count: number,
  nodes: readonly SimulatedNode[],
  taken: readonly Placement[],
): number {
  const placed = count > 0 ? place(template, nodes, taken) : null;
  return placed ? 1 + podsWithRoom(template, count - 1, nodes, [...taken, ...placed.placements]) : 0;
}

function takesPods({ cordon, pluginDead, taint }: SimulatedNode): boolean {
  return !cordon && !pluginDead && taint?.effect !== 'NoSchedule';
}
