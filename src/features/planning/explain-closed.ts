// The part of an explanation that is about nodes which are closed to a pod, whatever room they have.
import type { Taint } from '../cards/model/node-record.js';
import { taintKindOf, type TaintKind } from '../cards/model/taints.js';
import { taintsInTheWay } from './admission.js';
import { furthest, rankOf, type Demand, type Miss, type Refused, type Shortfall, type FitContext } from './demand.js';
import { roomForCards } from './node-room.js';

const MEANINGS: Partial<Record<TaintKind, string>> = {
  LEAVING: 'marks a node that an autoscaler or its cloud is removing',
  ARRIVING: 'marks a node that is still starting',
  REPAIR: 'marks a node for repair',
};

/**
 * Explains that the nodes which could ever take the pod are all closed to it. Returns null when there are no such nodes.
 * An obstacle's count includes unsuitable nodes, so the sentence gives that count too where it is larger.
 */
export function explainClosed(demand: Demand, refused: readonly Refused[], context: FitContext): string | null {
  const { cards, rules } = demand;
  const suitable = refused.filter((each) => {
    if (!isClosed(each)) return false;
    const room = roomIfOpen(each, demand, context);
    return typeof room === 'number' || rankOf(room.reason) > rankOf('TOO_FEW_CARDS');
  });
  if (suitable.length === 0) return null;
  const selected = suitable.filter(({ node }) => rules.selects(node.record));
  const lead = furthest(selected);
  if (!lead) return `No node ${cards ? 'with suitable cards ' : ''}matches its node selector and affinity`;

  const { reason } = lead.miss;
  const countIn = (list: readonly Refused[]): number => nodesIn(list.filter(({ miss }) => miss.reason === reason));
  const [alike, all] = [countIn(selected), countIn(refused)];
  const subject =
    alike < nodesIn(selected)
      ? `None of the ${nodesIn(selected)} suitable nodes is open to it: ${alike}`
      : alike === 1
        ? 'The only suitable node'
        : `All ${alike} suitable nodes`;
  const among = all > alike ? `${subject} ${alike === 1 ? 'is' : 'are'} among the ${all} that` : subject;
  const [is, has] = all === 1 ? ['is', 'has'] : ['are', 'have'];
  if (reason !== 'TAINT')
    return `${among} ${is} ${reason === 'NODE_CORDONED' ? 'cordoned' : 'not ready'}${withdrawnRoom(demand, selected, context)}`;

  const taints = taintsInTheWay(lead.node, demand, withoutNotes(context));
  const telling = taints.find(meaningOf);
  const example = described(telling ?? (taints[0] as Taint));
  const others = telling ? '' : withdrawnRoom(demand, selected, context);
  return `${among} ${has} a taint that it does not tolerate${all === 1 ? ':' : ', such as'} ${example}${others}`;
}

/** A clause about nodes that look free, but are arriving, leaving or under repair. Empty when there are none. */
export function withdrawnRoom(demand: Demand, refused: readonly Refused[], context: FitContext): string {
  const { rules } = demand;
  const taintOf = ({ node }: Refused): Taint | undefined => rules.barringTaints(node.record).find(meaningOf);
  const withdrawn = refused.filter(
    (each) =>
      isClosed(each) &&
      taintOf(each) &&
      rules.selects(each.node.record) &&
      typeof roomIfOpen(each, demand, context) === 'number',
  );
  const first = withdrawn[0] && taintOf(withdrawn[0]);
  if (!first) return '';
  return nodesIn(withdrawn) === 1
    ? `; 1 node with room has the taint ${described(first)}`
    : `; ${nodesIn(withdrawn)} nodes with room have a taint such as ${described(first)}`;
}

/** What the closed nodes that have cards of the right kind would still lack. */
export function shortfallsIfOpen(demand: Demand, refused: readonly Refused[], context: FitContext): Shortfall[] {
  return refused.filter(isClosed).flatMap((each) => {
    const room = roomIfOpen(each, demand, context);
    return typeof room !== 'number' && room.reason === 'TOO_FEW_CARDS' ? (room.at ?? []) : [];
  });
}

function nodesIn(refused: readonly Refused[]): number {
  return refused.reduce((sum, { count }) => sum + count, 0);
}

/** Whether the node refused the pod before its room was looked at. */
function isClosed({ miss }: Refused): boolean {
  return !miss.at && rankOf(miss.reason) <= rankOf('TAINT');
}

function roomIfOpen({ node }: Refused, { cards }: Demand, context: FitContext): number | Miss {
  return cards ? roomForCards(node, cards, withoutNotes(context), 1) : 1;
}

/** A context whose `unchecked` notes are dropped, since those about a closed node have no bearing on the answer. */
export function withoutNotes(context: FitContext): FitContext {
  return { ...context, unchecked: new Set() };
}

/** What a taint says of a node that is arriving, leaving or under repair. */
export function meaningOf(taint: Taint): string | undefined {
  return MEANINGS[taintKindOf(taint)];
}

function described(taint: Taint): string {
  const { key, value, effect } = taint;
  const meaning = meaningOf(taint);
  return `${key}${value === null ? '' : `=${value}`}:${effect}${meaning === undefined ? '' : `, which ${meaning}`}`;
}
