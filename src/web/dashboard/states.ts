// The state of a node or a card in an operator's words, so that every view says the same.
import { amount, counted } from './format.js';
import type { CardFaceFragment, NodeStateFragment, NodeTroubleFragment, TaintKind } from './generated/operations.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';
export type State = readonly [tone: Tone, text: string];

/** The taints that are news, most pressing first. The others are on every GPU node, or repeat its conditions. */
const TAINT_NEWS: readonly (readonly [TaintKind, string])[] = [
  ['LEAVING', 'Leaving'],
  ['REPAIR', 'Tainted for repair'],
  ['ARRIVING', 'Arriving'],
  ['OTHER', 'Tainted'],
];

export type Tainted = Pick<NodeStateFragment, 'taints'>;

export const isNews = ({ kind }: Tainted['taints'][number]): boolean => TAINT_NEWS.some(([news]) => news === kind);

/** The most pressing thing that a node's taints say, or null if they are routine. */
export function taintNewsOf({ taints }: Tainted): string | null {
  return TAINT_NEWS.find(([news]) => taints.some(({ kind }) => kind === news))?.[1] ?? null;
}

/**
 * Why a node's empty cards are not free room, or null if they are. An `OTHER` taint is no reason: many sites keep every
 * GPU node for a team or for spot work with one, and their pods tolerate it.
 */
export function withdrawalOf({ taints }: Tainted): string | null {
  return taintNewsOf({ taints: taints.filter(({ kind }) => kind !== 'OTHER') });
}

/** Counts of some of a node's cards. The unhealthy ones include the missing ones. */
export type CardCounts = NodeTroubleFragment['capacity'];

/** All that is wrong with a node and its cards, worst first. */
export function troublesOf(node: NodeTroubleFragment, { unhealthyCards, missingCards }: CardCounts): State[] {
  const [taint, withdrawal] = [taintNewsOf(node), withdrawalOf(node)];
  const troubles: (State | false)[] = [
    !node.ready && ['bad', 'Not ready'],
    missingCards > 0 && ['bad', `${amount(missingCards)} missing`],
    unhealthyCards > missingCards && ['bad', `${amount(unhealthyCards - missingCards)} unhealthy`],
    !node.schedulable && ['warn', 'Cordoned'],
    withdrawal !== null && ['warn', withdrawal],
    // Failed cards come with problems that only say the same at length.
    unhealthyCards === 0 && node.problems.length > 0 && ['warn', counted(node.problems.length, 'problem')],
    withdrawal === null && taint !== null && ['plain', taint],
  ];
  return troubles.filter((trouble) => trouble !== false);
}

/** Nothing is on the card, but the scheduler counts against it what a pod holds on a failed card. */
export function isHeldBack({ usable, empty, allocated, free }: CardFaceFragment): boolean {
  return usable === true && !empty && allocated?.cards === 0 && free !== null && free.cards < 1;
}

/** No holder is known to be on the card, but the totals take each holder of a slice or replica to have a card to itself. */
export function isUncountedRoom(card: CardFaceFragment): boolean {
  return card.usable === true && !card.empty && card.allocated?.slots === 0 && !isHeldBack(card);
}

/** `withdrawal` is what `withdrawalOf` says of the card's node. */
export function cardStateOf(card: CardFaceFragment, withdrawal: string | null = null): State {
  if (card.missing) return ['bad', 'Missing'];
  if (card.healthy === false) return ['bad', 'Unhealthy'];
  if (card.cordoned) return ['warn', 'Cordoned'];
  if (card.usable === false) return ['warn', 'Node unavailable'];
  if (isHeldBack(card)) return ['warn', 'Held back'];
  if (isUncountedRoom(card)) return ['plain', 'Not counted as empty'];
  if (card.empty && withdrawal !== null) return ['warn', `Empty, node ${withdrawal.toLowerCase()}`];
  return card.healthy ? ['good', 'Healthy'] : ['plain', 'Health unknown'];
}
