// A card that never appeared is in no label either. Only the node's peers show that it should be there.
import { NONE } from '../../../base/values.js';
import { own } from '../../../kube/objects.js';
import type { Node } from '../../cards/model/node.js';
import { poolOf } from '../../cards/providers/node-pools.js';
import { INSTANCE_TYPE } from '../../cards/providers/plugins/clouds.js';
import type { Finding } from './finding.js';

/** A count is the usual one when this many nodes, and this share of the peers, have it. */
const USUAL = { nodes: 3, share: 0.75 };

/** How many cards the nodes of each instance type, pool and model have. */
export class Peers {
  /** The names of nodes, by kind of machine and then by count. */
  private readonly kinds = new Map<string, Map<number, Set<string>>>();

  /** Moves a node's vote, and gives the nodes that are to be judged again because of that. */
  replace(before: Node | null, after: Node | null): readonly string[] {
    if (before?.hardware === after?.hardware) return NONE;
    const [from, to] = [before && kindOf(before), after && kindOf(after)];
    if (from === to && before?.hardware.cards.length === after?.hardware.cards.length) return NONE;
    return [
      ...(before && from ? this.vote(from, before, false) : NONE),
      ...(after && to ? this.vote(to, after, true) : NONE),
    ];
  }

  /** Half as many cards or fewer is another size of machine, and not a loss. */
  findingsOf(node: Node): readonly Finding[] {
    const [kind, { length }] = [kindOf(node), node.hardware.cards];
    const usual = kind === null ? 0 : this.usualCount(kind);
    if (length >= usual || length <= usual / 2) return NONE;
    const says = `may be missing: the node has ${length}, and most of its instance type have ${usual}.`;
    const advice = 'Compare lspci and nvidia-smi on the node with those of its peers.';
    const signal = { source: INSTANCE_TYPE[0] as string, message: `Its peers have ${usual} cards.`, since: null };
    return [{ signal, kind: 'CARDS_MISSING', severity: 'WARNING', about: 'card', says, advice, isWithdrawal: true }];
  }

  private vote(kind: string, { record, hardware }: Node, joins: boolean): readonly string[] {
    const counts = this.kinds.get(kind) ?? new Map<number, Set<string>>();
    const names = counts.get(hardware.cards.length) ?? new Set();
    const was = this.usualCount(kind);
    this.kinds.set(kind, counts.set(hardware.cards.length, names));
    if (joins) names.add(record.name);
    else if (names.delete(record.name) && names.size === 0) counts.delete(hardware.cards.length);
    if (counts.size === 0) this.kinds.delete(kind);
    const usual = this.usualCount(kind);
    if (usual === was) return NONE;
    return [...counts].flatMap(([count, others]) => (count < Math.max(usual, was) ? [...others] : []));
  }

  /** 0 when there is none. */
  private usualCount(kind: string): number {
    const counts = this.kinds.get(kind) ?? new Map<number, Set<string>>();
    let total = 0;
    for (const { size } of counts.values()) total += size;
    for (const [count, { size }] of counts) if (size >= USUAL.nodes && size >= USUAL.share * total) return count;
    return 0;
  }
}

/** Slices and virtual GPUs do not show how many cards they are spread over, so their nodes have no peers. */
function kindOf({ record: { labels }, hardware: { cards } }: Node): string | null {
  const type = INSTANCE_TYPE.map((key) => own(labels, key)).find(Boolean);
  const [first] = cards;
  if (!type || !first) return null;
  if (cards.some(({ model, mode }) => model !== first.model || mode === 'mig' || mode === 'vgpu')) return null;
  return `${type} ${poolOf(labels) ?? ''} ${first.vendor} ${first.model ?? ''}`;
}
