// Whether a cluster has too few free cards for a gang, however its pods are moved.
import type { Node } from '../../cards/model/node.js';
import { ROUNDING } from '../pool-use.js';

/** It is false wherever a move could change how many cards are free, since nothing then follows from their number. */
export function lacksFreeCards(nodes: readonly Node[], needed: number): boolean {
  let free = 0;
  for (const { record, capacity } of nodes) {
    // A pod can tolerate a cordon, so this is more than the node's free cards.
    if (record.ready) free += Math.max(0, capacity.cards - capacity.allocatedCards);
    if (free + ROUNDING >= needed) return false;
  }
  return podsKeepTheirSize(nodes);
}

/** A pod takes as much on one node as on another where all cards are counted, and each resource has one size. */
function podsKeepTheirSize(nodes: readonly Node[]): boolean {
  const sizes = new Map<string, number>();
  for (const { cards, pools } of nodes.map(({ hardware }) => hardware)) {
    if (cards.some(({ pool }) => pool === undefined) || pools.some(({ overlapping }) => overlapping)) return false;
    for (const { resource, cards: size } of pools.flatMap(({ units }) => units)) {
      if ((sizes.get(resource) ?? size) !== size) return false;
      sizes.set(resource, size);
    }
  }
  return true;
}
