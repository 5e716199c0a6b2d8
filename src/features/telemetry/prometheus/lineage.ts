// Decides which of the gauges in a store are one cluster's, through upgrades, renames and rebuilds. It asks nothing.
import { quote } from '../../../base/errors.js';
import { compareText, groupBy } from '../../../base/values.js';
import { IN_CLUSTER } from '../../../kube/cluster-api.js';
import { HOUR_MS } from '../values.js';
import { anyOf, literal } from './promql.js';

/** Old and new replicas run side by side for no longer than this. */
const HANDOVER_MS = HOUR_MS;

export interface ClusterIdentity {
  readonly name: string;
  readonly uid: string | null;
  /** Names and UIDs that the configuration says were its own. */
  readonly formerly: readonly string[];
  /** What the matchers say that the store calls it. */
  readonly storedAs: string | undefined;
  readonly hasMatchers: boolean;
  /** The gateway reads another cluster's gauges with the same matchers. */
  readonly shared: boolean;
}

/** The gauges that have one set of cluster labels, and when there were any. */
export interface Sighting {
  readonly uid: string | null;
  /** The label that `name` is in. Released gauges have only the last two, and a store may have overwritten the last. */
  readonly label: 'gpu_cluster' | 'exported_cluster' | 'cluster';
  readonly name: string;
  /** The value of `cluster`. */
  readonly stored: string;
  /** The ends of the windows in which it was seen, from the period's start until now, in order. Never empty. */
  readonly seenAt: readonly number[];
  readonly isLive: boolean;
}

/** Gauges that are replicas of one another, and count at the times when no claim before theirs has any. */
export interface Claim {
  readonly conditions: readonly string[];
  /** Without a UID, another installation's gauges can pass the conditions too. */
  readonly hasUid: boolean;
  /** In the period, it has no samples before `since`. Those from `until` on are another installation's. */
  readonly since: number;
  readonly until: number;
}

export interface Lineage {
  /** At least one. */
  readonly claims: readonly Claim[];
  readonly warnings: readonly string[];
}

/** Sightings that are read together. */
interface Candidate extends Omit<Sighting, 'stored'> {
  readonly stored: readonly string[];
  /** The store has put its own name for the cluster in `cluster`. */
  readonly isRelabelled: boolean;
  readonly first: number;
  readonly last: number;
}

type Verdict = 'ours' | 'assumed' | 'doubtful' | 'foreign';

/** `to` is the end of the period's last window. */
export function lineageOf(
  cluster: ClusterIdentity,
  sightings: readonly Sighting[],
  { to, windowMs }: { readonly to: number; readonly windowMs: number },
): Lineage {
  const { own, others, verdictOn } = judge(cluster, sightings, windowMs);
  const counted = own ? [own] : [];
  const claims = own ? [claimOf(own, windowMs, Infinity)] : [];
  const warnings: string[] = [];
  for (const other of others) {
    const verdict = verdictOn(other);
    const taken = new Set(counted.flatMap(({ seenAt }) => seenAt));
    const before = Math.min(...counted.map(({ first }) => first));
    const isEarlier = other.first <= to && other.first < before;
    if (verdict === 'doubtful' && isEarlier) warnings.push(leftOut(cluster, other));
    if (verdict === 'doubtful' || verdict === 'foreign' || other.first > to) continue;

    const outlasts = counted.some((it) => overlapOf(it, other) > HANDOVER_MS + windowMs);
    if (outlasts && !isEarlier) continue;
    if (verdict === 'assumed' && other.seenAt.some((at) => at <= to && !taken.has(at)))
      warnings.push(assumed(cluster, other));
    else if (outlasts && other.uid === null) warnings.push(indistinct(cluster.name));
    counted.push(other);
    claims.push(claimOf(other, windowMs, outlasts ? before : Infinity));
  }
  return { claims: claims.length > 0 ? claims : [expectedOf(cluster)], warnings: [...new Set(warnings)] };
}

/** What the gateway's gauges are labelled with now. A store may keep some of its metrics and drop those that were looked for. */
function expectedOf({ name, uid, storedAs }: ClusterIdentity): Claim {
  const stored = storedAs === undefined ? [''] : [storedAs, name];
  return claimOf({ uid, label: 'gpu_cluster', name, stored, first: Infinity }, 0, Infinity);
}

export function indistinct(name: string): string {
  return (
    `Some gauges of ${name} cannot be told from those of another installation, so figures may mix the two. ` +
    'They have the same name and no gpu_cluster_uid. Set prometheus.matchers to labels that tell them apart.'
  );
}

/** The gauges that are certainly the cluster's, the others in the order of preference, and how to decide on those. */
function judge(
  cluster: ClusterIdentity,
  sightings: readonly Sighting[],
  windowMs: number,
): { own: Candidate | undefined; others: Candidate[]; verdictOn: (other: Candidate) => Verdict } {
  const { uid, formerly, storedAs, shared } = cluster;
  const isOwn = (it: Pick<Sighting, 'uid' | 'label' | 'name'>): boolean =>
    it.uid === uid && (uid !== null || (it.label === 'gpu_cluster' && it.name === cluster.name));
  const ownSightings = sightings.filter(isOwn);
  const names = new Set([cluster.name, ...formerly, ...ownSightings.map(({ name }) => name)]);
  const storedNames = new Set(
    storedAs === undefined ? ownSightings.filter(isRelabelled).map(({ stored }) => stored) : [storedAs],
  );
  const isHere = (it: Sighting): boolean =>
    (it.uid !== null && (it.uid === uid || formerly.includes(it.uid))) ||
    !isRelabelled(it) ||
    storedNames.size === 0 ||
    storedNames.has(it.stored);
  const candidates = candidatesOf(sightings.filter(isHere), storedNames);
  const own = candidates.find(isOwn);
  const others = candidates.filter((it) => it !== own);
  const born = own?.first ?? Infinity;

  /** Another UID is a cluster that this one replaced, or a neighbour. A neighbour lives at the same time as another. */
  function verdictOnUid(other: Candidate): Verdict {
    const namesakes = others.filter((it) => it !== other && it.uid !== null && it.name === other.name);
    // A cluster that does not know its UID can have had one, until the restart at which it lost the right.
    const hasEnded = own ? !other.isLive && other.last <= born + (uid ? windowMs : HANDOVER_MS) : !other.isLive || !uid;
    const isContested = namesakes.some(
      (it) => overlapOf(it, other) > windowMs || (other.name === IN_CLUSTER && it.isLive),
    );
    return hasEnded && !isContested ? 'assumed' : 'doubtful';
  }

  function verdictOn(other: Candidate): Verdict {
    if (other.uid !== null && formerly.includes(other.uid)) return 'ours';
    if (names.has(other.name)) return other.uid === null ? 'ours' : verdictOnUid(other);
    // The store has overwritten the only name that the gauges had.
    if (other.label === 'cluster' && storedNames.has(other.name)) return shared ? 'doubtful' : 'ours';
    if (shared) return 'foreign';
    if (other.label === 'cluster' && cluster.hasMatchers && storedAs === undefined && !own && others.length === 1)
      return 'assumed';
    // A cluster is often given its name by the very upgrade that gives its gauges a UID.
    if (other.name !== IN_CLUSTER || (other.uid !== null && uid !== null)) return 'foreign';
    return !other.isLive && Math.abs(other.last - born) <= HANDOVER_MS + windowMs ? 'assumed' : 'doubtful';
  }
  return { own, others, verdictOn };
}

function isRelabelled({ stored, name }: Sighting): boolean {
  return stored !== name;
}

/** Those that say most about themselves come first, and then the latest. */
function candidatesOf(sightings: readonly Sighting[], storedNames: ReadonlySet<string>): Candidate[] {
  const rankOf = (it: Candidate): number =>
    (it.label === 'gpu_cluster' ? 0 : 2) + (it.isRelabelled || storedNames.has(it.name) ? 0 : 1);
  return [...groupBy(sightings, (it) => it.uid ?? JSON.stringify([it.label, it.name, isRelabelled(it)]))]
    .sort(([a], [b]) => compareText(a, b))
    .map(([, same]): Candidate => {
      const seenAt = [...new Set(same.flatMap((it) => it.seenAt))].sort((a, b) => a - b);
      return {
        ...same[0],
        stored: same.map(({ stored }) => stored),
        isRelabelled: isRelabelled(same[0]),
        isLive: same.some(({ isLive }) => isLive),
        seenAt,
        first: Math.min(...seenAt),
        last: Math.max(...seenAt),
      };
    })
    .sort((a, b) => rankOf(a) - rankOf(b) || b.last - a.last);
}

/** The longest time for which neither was seen without the other. A rollback and a second upgrade are two short ones. */
function overlapOf(a: Candidate, b: Candidate): number {
  const [ofA, ofB] = [new Set(a.seenAt), new Set(b.seenAt)];
  let [longest, start] = [0, Infinity];
  for (const at of [...new Set([...ofA, ...ofB])].sort((x, y) => x - y)) {
    start = ofA.has(at) && ofB.has(at) ? Math.min(start, at) : Infinity;
    longest = Math.max(longest, at - start);
  }
  return longest;
}

function claimOf(
  { uid, label, name, stored, first }: Pick<Candidate, 'uid' | 'label' | 'name' | 'stored' | 'first'>,
  windowMs: number,
  until: number,
): Claim {
  const times = { since: first - windowMs, until };
  if (uid !== null) return { conditions: [`gpu_cluster_uid=${literal(uid)}`], hasUid: true, ...times };
  const absent = {
    gpu_cluster: ['gpu_cluster_uid'],
    exported_cluster: ['gpu_cluster'],
    cluster: ['gpu_cluster', 'exported_cluster'],
  };
  const conditions = [
    `${label}=${literal(name)}`,
    ...absent[label].map((other) => `${other}=""`),
    ...(label === 'cluster' || stored.includes('') ? [] : [`cluster=~${anyOf(stored)}`]),
  ];
  return { conditions, hasUid: false, ...times };
}

function described({ name, uid }: Candidate): string {
  return `${quote(name)}${uid === null ? '' : ` with the UID ${quote(uid)}`}`;
}

function remedy(cluster: ClusterIdentity, { name, uid }: Candidate): string {
  return `If they are its own, add ${quote(uid ?? name)} to clusters.${cluster.name}.formerly.`;
}

function assumed(cluster: ClusterIdentity, other: Candidate): string {
  return `The gauges of ${described(other)} were taken for those of ${cluster.name}. ${remedy(cluster, other)} If not, set prometheus.matchers.`;
}

function leftOut(cluster: ClusterIdentity, other: Candidate): string {
  return `The gauges of ${described(other)} were left out, since they may be another cluster's than ${cluster.name}. ${remedy(cluster, other)}`;
}
