import { amount, counted } from '../format.js';

/** A plan to make room in one sentence, from the cards that each pod to be moved holds. */
export function adviceOf(cards: readonly number[]): string {
  const pods = cards.length === 1 ? 'this pod' : `these ${amount(cards.length)} pods`;
  const total = cards.reduce((sum, each) => sum + each, 0);
  const held = total > 0 ? ` with ${counted(total, 'card')}${cards.length > 1 ? ' in all' : ''}` : '';
  return `Move ${pods}${held}, and it can start.`;
}
