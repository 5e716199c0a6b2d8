// Says in one sentence why a gang does not fit. It names levels, and no domain.
import { toTicks } from '../cards/model/share.js';
import { RANK, type FitContext } from './demand.js';
import { count } from './explain.js';
import { podsIn, type SetDemand } from './gang-demand.js';
import type { Layout, Packing, SetRoom } from './gang-room.js';
import { ROW_COST } from './host-index.js';
import { measuresOf } from './host-measures.js';
import { roomForCards } from './node-room.js';
import type { NodeTable } from './node-table.js';
import { FITS } from './verdicts.js';

/** What the best domain takes of a gang. */
export interface Shortage extends Pick<Packing, 'pods' | 'shortCards'> {
  /** How many of the pods have room in one cluster, but for the levels. */
  readonly anywhere: number;
  /** As `hostLackIn` gives it. */
  readonly hostLack: string | null;
}

/** `why` says why one of the set's pods fits on no node. */
export function explainSet(why: string, set: SetDemand, pods: number): string {
  return set.count === pods
    ? why
    : `For ${set.count} of its ${pods} pods: ${why.charAt(0).toLowerCase()}${why.slice(1)}`;
}

/** Each pod fits somewhere, but not all of them together. */
export function explainShortage(shortage: Shortage, { sets, choice }: Layout, levels: readonly string[]): string {
  const { pods: podsWithRoom, shortCards, anywhere, hostLack } = shortage;
  const pods = podsIn(sets);
  const need = `Needs room for ${count(pods, 'pod')}`;
  const short = shortCards > 0 ? `, which is ${count(Number(shortCards.toFixed(2)), 'card')} short` : '';
  const room = `${podsWithRoom}${hostLack === null ? short : `, since nodes with free cards lack ${hostLack}`}`;
  if (levels.length === 0)
    return choice.domains.list.length > 1
      ? `${need} in one cluster; the most in any is ${room}.`
      : `${need} at once; there is room for ${room}.`;
  const choices = [choice, ...sets.flatMap((set) => set.choice ?? [])];
  const where = `${sets.some((set) => set.choice) ? ', each set' : ''} in one domain of ${levels.join(' and ')}`;
  const found = choices.some(({ domains }) => domains.list.length === 0)
    ? 'no node is in such a domain'
    : choices.some(({ fixed }) => fixed)
      ? `the one that its placed pods are in has room for ${room}`
      : `the most in any is ${room}`;
  const across = anywhere === pods ? '; it would fit across domains' : `; across domains there is room for ${anywhere}`;
  return `${need}${where}; ${found}${anywhere > podsWithRoom ? across : ''}.`;
}

/** What keeps a gang from free cards that would hold the rest of it, such as CPU. Null when it is cards that it lacks. */
export function hostLackIn(
  best: Packing,
  sets: readonly SetRoom[],
  table: NodeTable,
  context: FitContext,
): string | null {
  const [set] = sets;
  if (!set?.demand.cards || sets.length > 1 || set.cards === 0) return null;
  const { demand, verdicts, copiesAt } = set;
  const [measures, ticks] = [measuresOf(demand), toTicks(set.cards)];
  const lacking = new Set<string>();
  let missing = set.count - best.pods;
  context.budget.charge(Math.ceil(best.domain.rows.length * ROW_COST));
  for (const row of best.domain.rows) {
    const [verdict, copies] = [verdicts.byRow[row] as number, copiesAt[row] as number];
    if (verdict < RANK.HOST_CPU || verdict > FITS || (table.freeTicksAt[row] as number) < (copies + 1) * ticks)
      continue;
    const node = table.nodeAt(row);
    context.budget.charge(measures.length);
    const lack = measures.find((it) => it.freeOn(node) < (copies + 1) * it.perCopy);
    const byCards = lack && roomForCards(node, set.demand.cards, context, copies + missing);
    if (!lack || typeof byCards !== 'number' || byCards <= copies) continue;
    lacking.add(lack.name);
    if ((missing -= byCards - copies) <= 0) return [...lacking].sort().join(' or ');
  }
  return null;
}
