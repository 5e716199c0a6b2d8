import { instantOf, MIRROR_ANNOTATION, stringMap, type RawPod, type StringMap } from '../../../kube/objects.js';
import type { PodContainer } from '../../../kube/pod-requests.js';
import { isToleratedByDefault } from '../model/needs.js';
import type { CardFilter, NodeRequirement, NodeTerm, PodNeeds, Toleration, Waiting } from '../model/needs.js';
import type { OtherAmounts } from '../model/node-record.js';
import type { Container } from '../model/pod.js';
import { compact, NONE } from '../../../base/values.js';
import { internData, internText } from './interning.js';
import { isTrue, messageText, textOrNull } from './project.js';
import { CARD_CHOICES, NUMA_ANNOTATION, POLICY_ANNOTATION } from './registry.js';
import { looksLikeAccelerator } from './unread.js';

type Spec = NonNullable<RawPod['spec']>;
type Source = PodContainer & { readonly record: Container };
type Constraints = Omit<PodNeeds, 'daemon' | 'mirror' | 'localData'>;

/** The schedulers whose rules the planner follows. */
const KNOWN_SCHEDULERS = new Set<unknown>([null, 'default-scheduler', 'hami-scheduler']);

const UNCONSTRAINED: Constraints = {
  nodeSelector: {},
  affinity: null,
  tolerations: NONE,
  cardFilters: NONE,
  exclusive: false,
  awaitsClaim: false,
  unreadAccelerators: NONE,
  unchecked: NONE,
};

/** Most pods have one of these needs, found without serialising anything. The bits of the index are the three facts. */
const PLAIN: PodNeeds[] = [];

export function needsOf(
  raw: RawPod,
  containers: readonly Source[],
  others: OtherAmounts | undefined,
  finished: boolean,
): PodNeeds {
  const { metadata, spec } = raw;
  const controller = metadata.ownerReferences?.find((owner) => owner.controller === true);
  const daemon = controller?.kind === 'DaemonSet' && (textOrNull(controller.apiVersion) ?? 'apps/v1') === 'apps/v1';
  const mirror = metadata.annotations?.[MIRROR_ANNOTATION] != null;
  const localData = spec?.volumes?.some(({ emptyDir }) => emptyDir) ?? false;

  // Such pods are never placed again, and each DaemonSet pod has an affinity of its own, which could not be shared.
  const settled = finished || ((daemon || mirror) && textOrNull(spec?.nodeName) !== null);
  const constraints = settled || !spec ? null : constraintsOf(raw, spec, containers, others);
  if (constraints) return internData({ daemon, mirror, localData, ...constraints });
  const index = Number(daemon) + 2 * Number(mirror) + 4 * Number(localData);
  return (PLAIN[index] ??= { daemon, mirror, localData, ...UNCONSTRAINED });
}

/** Since when, and why, a pod has no node. */
export function waitingOf({ metadata, spec, status }: RawPod): Waiting {
  const verdict = status?.conditions?.find(({ type, status }) => type === 'PodScheduled' && !isTrue(status));
  const gates = compact((spec?.schedulingGates ?? []).flatMap(({ name }) => internText(textOrNull(name)) ?? []));
  // The condition goes on saying so after the last gate is lifted, until a scheduler has tried the pod.
  const outdated = verdict?.reason === 'SchedulingGated' && gates.length === 0;
  return {
    since: instantOf(verdict?.lastTransitionTime) ?? instantOf(metadata.creationTimestamp),
    reason: gates.length > 0 ? 'GATED' : verdict?.reason === 'Unschedulable' ? 'UNSCHEDULABLE' : 'UNKNOWN',
    gates,
    schedulerMessage: outdated ? null : messageText(verdict?.message),
  };
}

/** Null when the pod has no constraints. */
function constraintsOf(
  { metadata, status }: RawPod,
  spec: Spec,
  containers: readonly Source[],
  others: OtherAmounts | undefined,
): Constraints | null {
  const asksForCards = containers.some(({ record }) => record.deviceRequests.length > 0);
  const annotations = asksForCards ? metadata.annotations : undefined;
  const affinity = affinityOf(spec);
  const tolerations = tolerationsOf(spec);
  const cardFilters = annotations ? cardFiltersOf(annotations) : NONE;
  const exclusive = listIn(annotations?.[POLICY_ANNOTATION]).includes('mutex');
  const awaitsClaim =
    spec.resourceClaims?.some(
      ({ name, resourceClaimName }) =>
        !resourceClaimName && !status?.resourceClaimStatuses?.some((entry) => entry.name === name),
    ) ?? false;
  const unreadAccelerators = others ? compact(Object.keys(others).filter(looksLikeAccelerator)) : NONE;
  const unchecked = uncheckedOf(spec, containers);
  if (/^(1|t|true)$/i.test(annotations?.[NUMA_ANNOTATION] ?? '')) unchecked.push('NUMA binding');

  const listed = tolerations.length + cardFilters.length + unreadAccelerators.length + unchecked.length;
  if (listed === 0 && !spec.nodeSelector && !affinity && !exclusive && !awaitsClaim) return null;
  const nodeSelector = stringMap(spec.nodeSelector);
  return {
    nodeSelector,
    affinity,
    tolerations,
    cardFilters,
    exclusive,
    awaitsClaim,
    unreadAccelerators,
    unchecked: compact(unchecked),
  };
}

function tolerationsOf({ tolerations }: Spec): readonly Toleration[] {
  if (!tolerations || tolerations.every(isToleratedByDefault)) return NONE;
  return tolerations
    .filter((toleration) => !isToleratedByDefault(toleration))
    .map(({ key, operator, value, effect }) => ({
      key: textOrNull(key) ?? '',
      operator: textOrNull(operator) ?? 'Equal',
      value: asText(value),
      effect: textOrNull(effect) ?? '',
    }));
}

function affinityOf({ affinity }: Spec): NodeTerm[] | null {
  const read = (list: { key: string; operator: string; values?: string[] }[] | undefined): NodeRequirement[] =>
    (list ?? []).map(({ key, operator, values }) => ({
      key: asText(key),
      operator: asText(operator),
      values: (values ?? []).map(asText),
    }));
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms;
  return terms?.map((term) => ({ labels: read(term.matchExpressions), fields: read(term.matchFields) })) ?? null;
}

function cardFiltersOf(annotations: StringMap): CardFilter[] {
  const filters: CardFilter[] = [];
  for (const key in annotations) {
    if (!/use-|-mode$/.test(key)) continue;
    const choice = CARD_CHOICES.find(({ annotation }) => annotation.test(key));
    const values = listIn(annotations[key]);
    if (choice && values.length > 0)
      filters.push({ vendor: choice.vendor, by: choice.by, wanted: !/[/-]no-?use-/.test(key), values });
  }
  return filters;
}

function uncheckedOf(spec: Spec, containers: readonly Source[]): string[] {
  const { affinity, topologySpreadConstraints, volumes, schedulerName } = spec;
  const found: string[] = [];
  if (affinity?.podAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length) found.push('pod affinity');
  if (affinity?.podAntiAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.length)
    found.push('pod anti-affinity');
  if (topologySpreadConstraints?.some(({ whenUnsatisfiable }) => whenUnsatisfiable === 'DoNotSchedule'))
    found.push('topology spread');
  if (volumes?.some((volume) => volume.persistentVolumeClaim ?? volume.ephemeral)) found.push('persistent volumes');
  if (containers.some((container) => container.spec.ports?.some(({ hostPort }) => hostPort))) found.push('host ports');
  if (!KNOWN_SCHEDULERS.has(textOrNull(schedulerName))) found.push(`the policies of ${asText(schedulerName)}`);
  return found;
}

function listIn(annotation: unknown): readonly string[] {
  if (typeof annotation !== 'string') return NONE;
  return annotation.split(',').flatMap((item) => textOrNull(item.trim()) ?? []);
}

/** A hand-written file may leave `8` or `true` unquoted. */
function asText(value: unknown): string {
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : (textOrNull(value) ?? '');
}
