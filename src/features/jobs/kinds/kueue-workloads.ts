import { isRecord } from '../../../base/json.js';
import { compact, equal, NONE } from '../../../base/values.js';
import { instantOf, type RawObject } from '../../../kube/objects.js';
import { keep, trim } from '../../../store/shape.js';
import { sumFractions } from '../../cards/model/share.js';
import { internText } from '../../cards/providers/interning.js';
import { textOrNull } from '../../cards/providers/project.js';
import { countOf } from '../marks.js';
import { submittedTo } from '../model/ids.js';
import type { Amounts, GangState, PodSet } from '../model/records.js';
import { gangKind } from './gang-kind.js';
import { amountsOf, checkDemand, conditionOf, CONDITIONS, heldCondition, type RawCondition } from './reading.js';
import {
  hasCards,
  mayAskForCards,
  sharedSets,
  TEMPLATE,
  templateOf,
  type RawTemplate,
  type Reading,
} from './template.js';

interface RawPodSet {
  name?: string;
  count?: unknown;
  minCount?: unknown;
  template?: RawTemplate;
  topologyRequest?: { required?: string };
}

interface RawWorkload extends RawObject {
  spec?: { active?: boolean; queueName?: string; priority?: unknown; podSets?: RawPodSet[] };
  status?: {
    conditions?: RawCondition[];
    admission?: { podSetAssignments?: { name?: string; count?: unknown }[] };
    admissionChecks?: { name?: string; state?: string }[];
    resourceRequests?: { name?: string; resources?: unknown }[];
    reclaimablePods?: { name?: string; count?: unknown }[];
  };
}

/** After these evictions a Workload goes to the back of its line. After any other it keeps its age. */
const RESTARTS_AGE: readonly unknown[] = ['PodsReadyTimeout', 'AdmissionCheck'];

export const WORKLOADS = gangKind({
  system: 'KUEUE',
  kind: 'Workload',
  plural: 'workloads',
  versions: ['v1beta2', 'v1beta1'],
  without: "Jobs that wait in Kueue's queues may not be listed, and their places in line are guessed.",
  shape: {
    spec: {
      ...keep('active', 'queueName', 'priority'),
      podSets: { ...keep('name', 'count', 'minCount'), template: TEMPLATE, topologyRequest: keep('required') },
    },
    status: {
      conditions: workloadConditions,
      admission: { podSetAssignments: keep('name', 'count') },
      admissionChecks: keep('name', 'state'),
      resourceRequests: keep('name', 'resources'),
      reclaimablePods: keep('name', 'count'),
    },
  },
  read(raw: RawWorkload, reading) {
    const { metadata, spec, status } = raw;
    const sets = spec?.podSets ?? [];
    // Concurrent admission makes variants of a Workload, which ask for the same cards again.
    const isVariant = metadata.ownerReferences?.some(
      ({ kind, apiVersion }) => kind === 'Workload' && /^kueue\./.test(apiVersion),
    );
    if (isVariant || !sets.some(({ template }) => mayAskForCards(template, reading.settings))) return null;
    const podSets = sets.map((set) => podSetOf(set, raw, reading));
    if (!podSets.some(({ template }) => hasCards(template))) return null;

    checkDemand(
      sumFractions(podSets, ({ template, count }) => template.cards * count),
      reading.report,
    );
    const state = stateOf(raw);
    const facts = {
      state,
      podSets: sharedSets(podSets),
      queueId: submittedTo('KUEUE', reading, textOrNull(spec?.queueName)),
      minPods: countOf(sets.reduce((sum, set) => sum + (countOf(set.minCount) ?? countOf(set.count) ?? 1), 0)),
      priority: typeof spec?.priority === 'number' ? spec.priority | 0 : null,
    };
    if (state === 'admitted' || state === 'finished') return facts;
    const [evicted, reserved] = [
      heldCondition(status?.conditions, 'Evicted'),
      conditionOf(status?.conditions, 'QuotaReserved'),
    ];
    const createdAt = instantOf(metadata.creationTimestamp);
    const checks = state === 'checking' ? (status?.admissionChecks ?? []).filter((it) => it.state !== 'Ready') : NONE;
    return {
      ...facts,
      since: evicted?.since ?? createdAt,
      queuedAt: (RESTARTS_AGE.includes(evicted?.reason) ? evicted?.since : null) ?? createdAt,
      reason: reserved?.holds === false ? reserved.reason : null,
      message: (reserved?.holds === false ? reserved.message : evicted?.message) ?? null,
      eviction: evicted?.reason ?? null,
      checks: compact(checks.flatMap(({ name }) => internText(textOrNull(name)) ?? [])),
    };
  },
});

/** A finished Workload keeps its admission, and an evicted one its quota until its pods have stopped. */
function stateOf({ spec, status }: RawWorkload): GangState {
  const is = (type: string): boolean => heldCondition(status?.conditions, type) !== null;
  if (is('Finished')) return 'finished';
  if (spec?.active === false) return 'suspended';
  if (is('Evicted') && is('QuotaReserved')) return 'evicting';
  return is('Admitted') ? 'admitted' : is('QuotaReserved') ? 'checking' : 'queued';
}

function podSetOf(set: RawPodSet, { status }: RawWorkload, reading: Reading): PodSet {
  const template = templateOf(set.template, reading);
  const done = countOf(status?.reclaimablePods?.find(({ name }) => name === set.name)?.count) ?? 0;
  const admitted = countOf(status?.admission?.podSetAssignments?.find(({ name }) => name === set.name)?.count);
  const count = Math.max(0, Math.min((countOf(set.count) ?? 1) - done, admitted ?? Infinity));
  const listed = status?.resourceRequests?.find(({ name }) => name === set.name);
  const charged = listed && amountsOf(listed.resources, 'its requests', reading.report);
  return {
    template,
    count,
    minCount: Math.min(count, countOf(set.minCount) ?? count),
    within: internText(textOrNull(set.topologyRequest?.required)),
    charged: charged && !equal(charged, times(template.requests, count)) ? charged : null,
    isCharged: listed !== undefined,
  };
}

/** What Kueue would charge for a pod set. Its configuration can rename and drop resources, so its own figure comes first. */
export function chargeOf({ template, count, charged }: PodSet): Amounts {
  return charged ?? times(template.requests, count);
}

function times(amounts: Amounts, count: number): Amounts {
  return Object.fromEntries(Object.entries(amounts).map(([resource, amount]) => [resource, amount * count]));
}

/** The message of `Finished` is the job's own, and can quote a container's output. */
function workloadConditions(list: unknown): unknown {
  if (!Array.isArray(list)) return list;
  return list.map((item) =>
    trim(item, isRecord(item) && item.type === 'Finished' ? keep('type', 'status') : CONDITIONS),
  );
}
