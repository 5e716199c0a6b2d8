import { NONE } from '../../../base/values.js';
import { makeId } from '../../../query/ids.js';
import type { NodeRecord, Taint } from '../../cards/model/node-record.js';
import type { Node } from '../../cards/model/node.js';
import type { Pod } from '../../cards/model/pod.js';
import { taintKindOf } from '../../cards/model/taints.js';
import { NodeRules } from '../../planning/node-rules.js';
import type { HealthIssueKind } from '../../generated/schema.js';
import type { Issue, Signal } from '../model.js';
import { bearsOnHealth, byWeight, type Finding } from '../sources/finding.js';
import { gravityOf } from '../xids.js';

/** An issue that has no id yet, and whose signals may repeat. */
export type Draft = Omit<Issue, 'id' | 'host'>;

/** A node that is being judged. */
export interface Subject {
  readonly node: Node;
  /** The pods that hold its cards. */
  readonly holders: readonly Pod[];
  /** The scheduler would put GPU pods on it. */
  readonly isOpen: boolean;
}

/** Kubernetes' own, as for pressure, and those by which its autoscaler sets a node aside. */
const SYSTEM_TAINT = /^(node|node\.cloudprovider|status-taint\.cluster-autoscaler)\.kubernetes\.io\//;
const MAX_SIGNALS = 32;
/** Of several, the first is the issue's. */
const KINDS: readonly HealthIssueKind[] = ['CARDS_MISSING', 'CARD_UNHEALTHY', 'CARD_ERROR', 'REJECTING_PODS'];

export function subjectOf(node: Node, gpuPods: Iterable<Pod>): Subject {
  const holders = [...gpuPods].filter(({ charges }) => charges.length > 0);
  return { node, holders, isOpen: isOpen(node.record, holders) };
}

/**
 * GPU pods tolerate an accelerator's own taint, whatever its value, and a team's pods that of their own nodes. A node that
 * fails every pod has none to show that, so there a taint is taken for a team's unless its words say otherwise.
 */
function isOpen({ ready, schedulable, taints }: NodeRecord, holders: readonly Pod[]): boolean {
  const barring = taints.filter(
    ({ key, value, effect }) =>
      effect !== 'PreferNoSchedule' && ![value, null].some((it) => taintKindOf({ key, value: it }) === 'ACCELERATOR'),
  );
  const passes = ({ record }: Pod): boolean => !barring.some(new NodeRules(NONE, null, record.needs.tolerations).bars);
  const pods = holders.filter(({ record }) => !record.needs.daemon);
  return ready && schedulable && (pods.length > 0 ? pods.some(passes) : barring.every(reservesForSome));
}

function reservesForSome(taint: Taint): boolean {
  return taintKindOf(taint) === 'OTHER' && !SYSTEM_TAINT.test(taint.key);
}

/** What an issue has unless it singles out some of the node's cards. */
export function ofWholeNode({
  node,
  holders,
  isOpen,
}: Subject): Pick<Draft, 'deviceId' | 'deviceIds' | 'cards' | 'stillSchedulable' | 'jobIds'> {
  return {
    deviceId: null,
    deviceIds: null,
    cards: node.devices.length || 1,
    stillSchedulable: isOpen && offersCards(node),
    jobIds: holders.flatMap(({ jobId }) => jobId ?? []),
  };
}

/** The scheduler goes by a pool's count, whatever a pod's status says of a card in it. */
function offersCards({ hardware: { cards, pools } }: Node): boolean {
  return (
    pools.some(({ units }) => units.some(({ allocatable }) => allocatable > 0)) ||
    cards.some(({ pool, healthy, cordoned }) => pool === undefined && healthy !== false && !cordoned)
  );
}

/** What some findings come to together. Those that bear on nothing are only listed. */
export function sumOf(findings: readonly Finding[]): Pick<Draft, 'kind' | 'code' | 'since' | 'advice' | 'signals'> {
  const sorted = findings.toSorted(byWeight);
  const telling = sorted.filter(bearsOnHealth);
  const [xid] = telling.flatMap((it) => it.xid ?? []).sort((a, b) => gravityOf(b) - gravityOf(a));
  return {
    kind: KINDS.find((kind) => telling.some((it) => it.kind === kind)) ?? 'NODE_CONDITION',
    code: xid ?? telling.find(({ code }) => code != null)?.code ?? null,
    since: earliestOf(telling.map(({ signal }) => signal)),
    advice: telling.find(({ advice }) => advice !== null)?.advice ?? null,
    signals: sorted.map(({ signal }) => signal),
  };
}

export function earliestOf(dated: readonly Pick<Signal, 'since'>[]): number | null {
  const first = dated.reduce((min, { since }) => Math.min(min, since ?? Infinity), Infinity);
  return first === Infinity ? null : first;
}

export function sentences(...parts: (string | null | undefined | false)[]): string {
  return parts.filter(Boolean).join(' ');
}

/** An id has the node's name and not its UID, as a card's has: a machine that registers again is as broken as before. */
export function issueOf(host: NodeRecord, key: string, draft: Draft): Issue {
  const signals = new Map(draft.signals.map((signal) => [JSON.stringify(signal), signal]));
  return {
    ...draft,
    id: makeId('health', host.cluster, host.name, key),
    host,
    signals: [...signals.values()].slice(0, MAX_SIGNALS),
    jobIds: [...new Set(draft.jobIds)].sort(),
  };
}
