import { quote } from '../../base/errors.js';
import { compareText, groupBy } from '../../base/values.js';
import type { Troubled } from '../../store/problem.js';
import type { Table } from '../../store/kind.js';
import type { NodeRecord } from '../cards/model/node-record.js';
import type { HyperNodeRecord, MemberType } from './kinds/hyper-nodes.js';
import { MemberSearches, type Candidate } from './member-searches.js';
import type { Level, Path } from './model.js';

const TIER_PREFIX = 'topology.volcano.sh/tier-';
/** Each pattern or selector is tried on every node. This is room for 5,000 nodes in domains of four. */
const MAX_SEARCHES = 2_000;

type HyperNode = HyperNodeRecord & { readonly tier: number };
/** A HyperNode's name, what is wrong, and one of the members of which it is true. */
export type Fault = readonly [owner: string, fault: string, member: string];

let treesMade = 0;

/** The name of the level that has the domains of a tier. */
function tierKey(tier: number): string {
  return TIER_PREFIX + String(tier);
}

/**
 * One state of a cluster's HyperNodes. A member must be of a lower tier, which rules out cycles. One that several claim
 * belongs to the lowest of them, and then to the first by name.
 */
export class HyperTree {
  /** The keys of the tiers, widest first. */
  readonly levels: readonly string[];
  private readonly serial = ++treesMade;
  /** Those with the better claim come first. */
  private readonly hyperNodes: readonly HyperNode[];
  private readonly parents = new Map<HyperNode, HyperNode>();
  private readonly faults: Fault[] = [];
  private readonly findClaimants: (node: Candidate) => readonly HyperNode[];
  private readonly claimants = new WeakMap<NodeRecord, readonly HyperNode[]>();
  private readonly levelsByTier = new Map<number, Level>();
  private readonly nodeSearches: MemberSearches;

  /** It takes over what the `previous` state has found out about nodes, until too much of that may be out of use. */
  constructor(
    private readonly records: readonly HyperNodeRecord[],
    previous?: HyperTree,
  ) {
    this.nodeSearches =
      previous && previous.nodeSearches.size <= 2 * MAX_SEARCHES ? previous.nodeSearches : new MemberSearches();
    this.hyperNodes = records
      .filter((record): record is HyperNode => record.tier !== null)
      .sort((a, b) => a.tier - b.tier || compareText(a.name, b.name));
    this.levels = [...new Set(this.hyperNodes.map(({ tier }) => tierKey(tier)))].reverse();
    this.findClaimants = this.claimsOn('Node', this.nodeSearches);
    const claimantsOf = this.claimsOn('HyperNode', new MemberSearches());
    for (const child of this.hyperNodes) this.adopt(child, claimantsOf(child));
  }

  /** Undefined for a key that is neither a tier's nor a `tierName`. */
  level(key: string): Level | undefined {
    const isNumbered = key.startsWith(TIER_PREFIX) && /^\d{1,3}$/.test(key.slice(TIER_PREFIX.length));
    const tier = isNumbered
      ? Number(key.slice(TIER_PREFIX.length))
      : this.hyperNodes.find(({ tierName }) => tierName === key)?.tier;
    if (tier === undefined || this.hyperNodes.length === 0) return undefined;
    let level = this.levelsByTier.get(tier);
    if (!level) this.levelsByTier.set(tier, (level = this.levelAt(tier)));
    return level;
  }

  /** The faults of the HyperNodes that claim a node and do not get it. It tries each pattern on a node that is new. */
  faultsOver(node: NodeRecord): Fault[] {
    return this.hyperNodes.length > 0 ? lostClaims(this.claimantsOf(node), node.name) : [];
  }

  /** The problems that show only among the other HyperNodes and the nodes. `ofNodes` are all that `faultsOver` gives. */
  troubled(nodes: Table<NodeRecord>, ofNodes: readonly Fault[]): Troubled[] {
    if (this.hyperNodes.length === 0) return [];
    const faults = [...this.faults, ...ofNodes];
    const names = new Set(this.records.map(({ name }) => name));
    for (const { name, members } of this.hyperNodes)
      for (const member of members)
        if ('name' in member && !(member.type === 'Node' ? nodes.named(member.name) : names.has(member.name)))
          faults.push([name, `A ${member.type} that it names does not exist`, member.name]);
    return [...groupBy(faults, ([owner]) => owner)].map(([name, own]) => ({
      name,
      problems: [...groupBy(own, ([, fault]) => fault)].map(([fault, alike]) => sentenceOf(fault, alike)).sort(),
    }));
  }

  /** A node's domain is the highest HyperNode over it that is not above the tier, as for `highestTierAllowed`. */
  private levelAt(tier: number): Level {
    const paths = new Map<HyperNode, Path | null>();
    const pathFrom = (leaf: HyperNode): Path | null => {
      const line: HyperNode[] = [];
      for (let at: HyperNode | undefined = leaf; at; at = this.parents.get(at)) line.unshift(at);
      const own = line.findIndex((it) => it.tier <= tier);
      return own < 0 ? null : line.slice(0, own + 1).map(({ name }) => name);
    };
    return {
      key: tierKey(tier),
      identity: `${this.serial}/${tier}`,
      pathOf: (node) => {
        const [leaf] = this.claimantsOf(node);
        if (leaf && !paths.has(leaf)) paths.set(leaf, pathFrom(leaf));
        return (leaf && paths.get(leaf)) ?? null;
      },
    };
  }

  private claimantsOf(node: NodeRecord): readonly HyperNode[] {
    let claimants = this.claimants.get(node);
    if (!claimants) this.claimants.set(node, (claimants = this.findClaimants(node)));
    return claimants;
  }

  private adopt(child: HyperNode, claimants: readonly HyperNode[]): void {
    for (const { name, tier } of claimants)
      if (tier <= child.tier)
        this.faults.push([
          name,
          'A member is left out, since one that is not of a lower tier can make a cycle',
          child.name,
        ]);
    const above = claimants.filter(({ tier }) => tier > child.tier);
    if (above[0]) this.parents.set(child, above[0]);
    this.faults.push(...lostClaims(above, child.name));
  }

  /** Gives the way to find the HyperNodes that have an object as a member, best claim first. */
  private claimsOn(type: MemberType, searches: MemberSearches): (candidate: Candidate) => readonly HyperNode[] {
    /** By a member's name or the number of its search, the places in `hyperNodes` of those that have it. */
    const ranksOf = new Map<string | number, number[]>();
    let searchesLeft = MAX_SEARCHES;
    this.hyperNodes.forEach((owner, rank) =>
      owner.members.forEach((member, at) => {
        if (member.type !== type) return;
        if ('name' in member || searchesLeft-- > 0) {
          const key = 'name' in member ? member.name : searches.numberOf(member);
          if (!ranksOf.get(key)?.push(rank)) ranksOf.set(key, [rank]);
        } else {
          const fault = `A member is left out, since a cluster can have ${MAX_SEARCHES} patterns and selectors`;
          this.faults.push([owner.name, fault, `member ${at + 1}`]);
        }
      }),
    );
    return (candidate) => {
      const ranks = new Set([candidate.name, ...searches.finding(candidate)].flatMap((key) => ranksOf.get(key) ?? []));
      return [...ranks].sort((a, b) => a - b).map((rank) => this.hyperNodes[rank] as HyperNode);
    };
  }
}

function lostClaims([parent, ...others]: readonly HyperNode[], member: string): Fault[] {
  return others.map(({ name }) => [
    name,
    `A member has two parents, and counts under ${quote(parent?.name ?? '')}`,
    member,
  ]);
}

function sentenceOf(fault: string, alike: readonly Fault[]): string {
  const [first = '', ...others] = [...new Set(alike.map(([, , member]) => member))].sort();
  return `${fault}: ${quote(first)}${others.length > 0 ? ` and ${others.length} more` : ''}.`;
}
