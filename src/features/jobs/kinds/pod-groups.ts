// The gangs of schedulers. Each API group has a kind of its own by the same name.
import { instantOf, type RawObject } from '../../../kube/objects.js';
import { keep } from '../../../store/shape.js';
import { internData, internText } from '../../cards/providers/interning.js';
import { isTrue, messageText, textOrNull } from '../../cards/providers/project.js';
import { vendorOfResource } from '../../cards/providers/registry.js';
import { cardsOfAmounts } from '../derive/parts.js';
import { countOf } from '../marks.js';
import { submittedTo } from '../model/ids.js';
import type { GangState } from '../model/records.js';
import { gangKind } from './gang-kind.js';
import { amountsOf, checkDemand, CONDITIONS, heldCondition, type RawCondition } from './reading.js';

const POD_GROUP = { kind: 'PodGroup', plural: 'podgroups' };
const NO_GANGS = 'Its gangs are taken for pods that can start one by one.';

interface RawNetworkTopology {
  mode?: string;
  highestTierAllowed?: unknown;
  highestTierName?: string;
}

interface RawVolcanoGroup extends RawObject {
  spec?: {
    queue?: string;
    minMember?: unknown;
    minResources?: unknown;
    networkTopology?: RawNetworkTopology;
  };
  status?: { phase?: string; conditions?: RawCondition[] };
}

const VOLCANO_STATES = new Map<unknown, GangState>([
  [undefined, 'queued'],
  ['Pending', 'queued'],
  ['Inqueue', 'admitted'],
  ['Completed', 'finished'],
]);

export const VOLCANO_GROUPS = gangKind({
  ...POD_GROUP,
  system: 'VOLCANO',
  versions: ['v1beta1'],
  without: `Volcano's queues have no lines, and what they have promised counts as available. ${NO_GANGS}`,
  shape: {
    spec: keep('queue', 'minMember', 'minResources', 'networkTopology'),
    status: { phase: true, conditions: CONDITIONS },
  },
  read({ metadata, spec, status }: RawVolcanoGroup, reading) {
    const state = VOLCANO_STATES.get(status?.phase) ?? 'placed';
    const waits = state === 'queued' || state === 'admitted';
    // The list repeats each resource under the names that a ResourceQuota has for it.
    const amounts = Object.entries(amountsOf(spec?.minResources, 'minResources', reading.report)).filter(
      ([name]) => !/^(requests\.|limits\.|count\/)/.test(name),
    );
    const isCards = (resource: string): boolean => vendorOfResource(resource, reading.settings) !== undefined;
    checkDemand(cardsOfAmounts(Object.fromEntries(amounts), isCards), reading.report);
    return {
      state,
      minPods: countOf(spec?.minMember) || null,
      queueId: submittedTo('VOLCANO', reading, textOrNull(spec?.queue) ?? 'default'),
      minResources: waits && amounts.length > 0 ? internData(Object.fromEntries(amounts)) : null,
      within: internText(volcanoLevelOf(spec?.networkTopology)),
      since: state === 'queued' ? instantOf(metadata.creationTimestamp) : null,
      message: (waits ? heldCondition(status?.conditions, 'Unschedulable')?.message : null) ?? null,
    };
  },
});

interface RawKaiGroup extends RawObject {
  spec?: { queue?: string; minMember?: unknown; topologyConstraint?: { requiredTopologyLevel?: string } };
  status?: { schedulingConditions?: (RawCondition & { reasons?: { reason?: string }[] })[] };
}

/** With these, KAI holds a gang back for its queue's sake, whatever room the nodes have. */
const KAI_QUEUE_REASONS: readonly unknown[] = ['OverLimit', 'NonPreemptibleOverQuota', 'QueueDoesNotExist'];

export const KAI_GROUPS = gangKind({
  ...POD_GROUP,
  system: 'KAI',
  versions: ['v2alpha2'],
  without: `KAI's queues have no lines. ${NO_GANGS}`,
  shape: {
    spec: { ...keep('queue', 'minMember'), topologyConstraint: keep('requiredTopologyLevel') },
    status: { schedulingConditions: { ...CONDITIONS, reasons: keep('reason') } },
  },
  read({ spec, status }: RawKaiGroup, reading) {
    const verdict = status?.schedulingConditions?.findLast((condition) => isTrue(condition.status));
    const reasons = [verdict, ...(verdict?.reasons ?? [])].map((it) => it?.reason);
    const reason = internText(reasons.find((it) => KAI_QUEUE_REASONS.includes(it)) ?? null);
    return {
      state: reason === null ? 'placed' : 'queued',
      minPods: countOf(spec?.minMember) || null,
      queueId: submittedTo('KAI', reading, textOrNull(spec?.queue) ?? 'default-queue'),
      within: internText(textOrNull(spec?.topologyConstraint?.requiredTopologyLevel)),
      reason,
      message: messageText(verdict?.message),
    };
  },
});

export const COSCHEDULING_GROUPS = gangKind({
  ...POD_GROUP,
  system: 'COSCHEDULING',
  versions: ['v1alpha1'],
  without: NO_GANGS,
  shape: { spec: keep('minMember') },
  read: ({ spec }: RawObject & { spec?: { minMember?: unknown } }) => ({
    state: 'placed',
    minPods: countOf(spec?.minMember) || null,
  }),
});

interface GangPolicy {
  gang?: { minCount?: unknown };
}

interface RawKubernetesGroup extends RawObject {
  spec?: { schedulingPolicy?: GangPolicy; schedulingConstraints?: { topology?: { key?: string }[] } };
}

export const KUBERNETES_GROUPS = gangKind({
  ...POD_GROUP,
  system: 'KUBERNETES',
  versions: ['v1beta1', 'v1alpha3', 'v1alpha2'],
  without: NO_GANGS,
  shape: { spec: { schedulingPolicy: { gang: keep('minCount') }, schedulingConstraints: { topology: keep('key') } } },
  read: ({ spec }: RawKubernetesGroup) => ({
    state: 'placed',
    minPods: countOf(spec?.schedulingPolicy?.gang?.minCount) || null,
    within: internText(textOrNull(spec?.schedulingConstraints?.topology?.[0]?.key)),
  }),
});

/** Kubernetes 1.35 has no PodGroup, and keeps each gang's size in the Workload. */
export const KUBERNETES_WORKLOADS = gangKind({
  system: 'KUBERNETES',
  kind: 'Workload',
  plural: 'workloads',
  versions: ['v1alpha1'],
  without: NO_GANGS,
  shape: { spec: { podGroups: { policy: { gang: keep('minCount') } } } },
  read({ spec }: RawObject & { spec?: { podGroups?: { policy?: GangPolicy }[] } }) {
    const sizes = (spec?.podGroups ?? []).flatMap(({ policy }) => countOf(policy?.gang?.minCount) ?? []);
    return { state: 'placed', minPods: sizes.length > 0 ? Math.min(...sizes) : null };
  },
});

/** The level in one of whose domains a PodGroup's or a Volcano Job's pods must be. */
export function volcanoLevelOf(topology: RawNetworkTopology | undefined): string | null {
  const { mode = 'hard', highestTierAllowed, highestTierName } = topology ?? {};
  const tier = countOf(highestTierAllowed);
  const level = textOrNull(highestTierName) ?? (tier === null ? null : `topology.volcano.sh/tier-${tier}`);
  return mode === 'hard' ? level : null;
}
