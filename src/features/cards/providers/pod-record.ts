import type { Report } from '../../../kube/amounts.js';
import { quote } from '../../../base/errors.js';
import { instantOf, MIRROR_ANNOTATION, own, stringMap, type RawPod, type StringMap } from '../../../kube/objects.js';
import { containersOf, effectiveRequest, requestOf, type PodContainer } from '../../../kube/pod-requests.js';
import type { Vendor } from '../model/card.js';
import { withOthers } from '../model/node-record.js';
import { packRuntimeIds } from '../model/packing.js';
import {
  isFinished,
  PodRecord,
  type CommonPodFields,
  type Container,
  type Grant,
  type PodPhase,
} from '../model/pod.js';
import type { ClaimUse, ResourceRequest, SchedulingGroup, ShareRequest, StatusUnit, Workload } from '../model/pod.js';
import { compact, NONE, reusing } from '../../../base/values.js';
import { claimUsesOf } from './dra/claims.js';
import { BoundedMap, internText, plainCopy } from './interning.js';
import { otherRequestsOf } from './other-resources.js';
import { needsOf, waitingOf } from './pod-needs.js';
import { isTrue, messageText, nameText, problemCollector, projectSafely, textOrNull } from './project.js';
import { MAX_CARDS_PER_NODE, MAX_GRANTS_PER_POD, type PodInput, type ProviderSettings } from './provider.js';
import { isReadAnnotation, PROVIDERS, vendorOfResource } from './registry.js';
import { requestedShares } from './shares/request.js';
import { reservedMarkOf, runaiSchedulerOf, runaiShares } from './shares/runai.js';
import { isShareResource } from './shares/schedulers.js';
import { statusUnitsOf } from './status-units.js';
import { groupOf } from '../../../kube/cluster-api.js';
import { isJobAnnotation } from '../model/job-annotations.js';
import { keepsWaitingMessage } from './waiting-message.js';

const PHASES = new Map<unknown, PodPhase>([
  [undefined, 'PENDING'],
  ['Pending', 'PENDING'],
  ['Running', 'RUNNING'],
  ['Succeeded', 'SUCCEEDED'],
  ['Failed', 'FAILED'],
]);

const NODE_ANNOTATIONS = [...new Set(PROVIDERS.flatMap((provider) => provider.assignedNodeAnnotation ?? []))];

/** One pod of each controller. The others repeat most of it, and keep its parts instead of their own. */
const siblings = new BoundedMap<unknown, PodRecord>(5_000);

/** Reads a pod, and never throws. Environment values, commands and foreign annotations are not kept. */
export function projectPod(raw: RawPod, cluster: string, settings: ProviderSettings): PodRecord {
  return projectSafely(raw, (pod, known) => project(pod, cluster, settings, known));
}

function project(raw: RawPod, cluster: string, settings: ProviderSettings, known: readonly string[]): PodRecord {
  const { metadata, spec, status } = raw;
  const { report, problems } = problemCollector(known);
  const owner = metadata.ownerReferences?.find(({ controller }) => controller === true);
  // A snapshot of the first release has no owner's UID.
  const ownerKey = owner && (textOrNull(owner.uid) ?? `${metadata.namespace ?? ''}/${owner.name}`);
  const sibling = siblings.get(ownerKey);
  const labels = reusing(sibling?.labels, stringMap(metadata.labels));
  const annotations = metadata.annotations ?? {};
  const phase = PHASES.get(status?.phase) ?? 'UNKNOWN';
  const finished = isFinished({ phase });

  const sources = containersOf(raw).map((source, i) => {
    const record = containerOf(source, sibling?.containers[i], settings, report);
    return { spec: source.spec, status: source.status, role: source.role, index: source.index, record };
  });
  const containers = reusing(
    sibling?.containers,
    sources.map(({ record }) => record),
  );
  const nodeName = internText(textOrNull(spec?.nodeName));
  const assignedNodeName = assignedNodeOf(annotations);
  const hostName = nodeName ?? assignedNodeName;

  const input = (): PodInput => ({ hostName: hostName ?? '', annotations, containers, sources, settings, report });
  const grants = hostName === null || !Object.keys(annotations).some(isReadAnnotation) ? NONE : readGrants(input());
  if (grants.length > 0 && assignedNodeName !== null && assignedNodeName !== hostName) {
    report(
      `The pod is assigned to the node ${quote(assignedNodeName)}, but is bound to and charged on ${quote(hostName)}.`,
    );
  }

  const workload = reusing(sibling?.workload, workloadOf(owner, labels));
  if (owner && !workload) report('Its controller has no kind or no name, and is ignored.');

  const shares = sharesOf(raw, labels, containers, input);
  const vendors = vendorsOf(containers, shares.length === 0 ? grants : [...grants, ...shares], settings);
  const namespace = sharedText(sibling?.namespace, textOrNull(metadata.namespace) ?? 'default');
  const terminating = textOrNull(metadata.deletionTimestamp) !== null;
  const runtimeIds = packRuntimeIds(sources.map((source) => textOrNull(source.status?.containerID)));
  const claims = claimUsesOf(raw, sources);
  const others = otherRequestsOf(raw, sources);

  const common: CommonPodFields = {
    cluster,
    phase,
    statusReason: internText(textOrNull(status?.reason)),
    statusMessage: status?.reason ? messageText(status.message) : null,
    terminating,
    ready: status?.conditions?.some((condition) => condition.type === 'Ready' && isTrue(condition.status)) ?? false,
    mirrorOf: textOrNull(annotations[MIRROR_ANNOTATION]),
    workload,
    workloadGroup: sharedText(
      sibling?.common.workloadGroup,
      textOrNull(owner?.apiVersion) && groupOf(owner?.apiVersion ?? ''),
    ),
    schedulingGroup: schedulingGroupOf(spec),
    priority: typeof spec?.priority === 'number' ? spec.priority | 0 : null,
    priorityClass: sharedText(sibling?.common.priorityClass, textOrNull(spec?.priorityClassName)),
    hasDeadline: spec?.activeDeadlineSeconds != null,
    taskId: own(labels, settings.taskLabel) ?? null,
    runtimeScheme: sharedText(sibling?.common.runtimeScheme, runtimeIds.scheme),
    requests: reusing(
      sibling?.requests,
      withOthers(
        {
          milliCpu: effectiveRequest(raw, sources, 'cpu', report),
          memoryBytes: effectiveRequest(raw, sources, 'memory', report),
          ephemeralStorageBytes: effectiveRequest(raw, sources, 'ephemeral-storage', report),
        },
        others,
      ),
    ),
    vendors: reusing(sibling?.vendors, vendors),
    shares: finished ? NONE : reusing(sibling?.shares, compact(shares)),
    reservedMark: vendors.length === 0 ? null : reservedMarkOf(namespace, labels),
    claims,
    unitNames: vendors.length === 1 ? unitNamesOf(annotations, vendors) : NONE,
    statusUnits: finished ? NONE : keptUnitsOf(sources, vendors, claims),
    initialized: sources.every((source) => source.role !== 'INIT' || source.status?.state?.terminated?.exitCode === 0),
    needs: needsOf(raw, sources, others, finished),
    waiting: nodeName === null && !finished && !terminating ? waitingOf(raw) : null,
    // A finished pod adds to no total, so nothing about it can make one wrong.
    problems: finished ? NONE : problems(),
  };
  const record = new PodRecord(
    {
      uid: metadata.uid,
      name: metadata.name,
      namespace,
      nodeName,
      assignedNodeName: reusing(nodeName, assignedNodeName),
      labels,
      annotations: reusing(sibling?.annotations, annotationsToKeep(annotations, labels, settings)),
      createdAt: instantOf(metadata.creationTimestamp),
      scheduledAt: becameTrueAt(raw, 'PodScheduled'),
      initializedAt: becameTrueAt(raw, 'Initialized'),
      finishedAt: finished ? lastExitOf(sources) : null,
      containers,
      grants: finished ? NONE : compact(grants),
      packedRuntimeIds: runtimeIds.packed,
    },
    reusing(sibling?.common, common),
  );
  // A pod that is running and ready has the most in common with the others.
  if (
    owner &&
    (containers !== sibling?.containers || record.common !== sibling.common) &&
    (!sibling || containers.some(({ ready, restarts }) => ready && restarts === 0))
  )
    siblings.set(ownerKey, record);
  return record;
}

/** One copy of a text. Comparing it with a sibling's is cheaper than looking it up. */
function sharedText<T extends string | null>(siblings: T | undefined, text: T): T {
  return text === siblings ? siblings : internText(text);
}

const NO_ANNOTATIONS = stringMap(null);

/** One that a label repeats is not kept twice. */
function annotationsToKeep(all: StringMap, labels: StringMap, { ownerKeys, teamKeys }: ProviderSettings): StringMap {
  let kept = NO_ANNOTATIONS;
  for (const key in all) {
    if ((isJobAnnotation(key) || ownerKeys.includes(key) || teamKeys.includes(key)) && !Object.hasOwn(labels, key))
      kept = Object.assign({}, kept, { [key]: nameText(all[key]) ?? '' });
  }
  return kept;
}

/** Kubernetes 1.35 names a Workload, and later releases a PodGroup. */
function schedulingGroupOf(spec: RawPod['spec']): SchedulingGroup | null {
  const { schedulingGroup, workloadRef } = (spec ?? {}) as Record<string, Record<string, unknown> | undefined>;
  const [group, workload] = [textOrNull(schedulingGroup?.podGroupName), textOrNull(workloadRef?.name)];
  if (group !== null) return { kind: 'PodGroup', name: group, part: '' };
  if (workload === null) return null;
  const part = `${textOrNull(workloadRef?.podGroup) ?? ''}/${textOrNull(workloadRef?.podGroupReplicaKey) ?? ''}`;
  return { kind: 'Workload', name: workload, part };
}

function assignedNodeOf(annotations: StringMap): string | null {
  for (const key of NODE_ANNOTATIONS) {
    const name = textOrNull(annotations[key]);
    if (name !== null) return name;
  }
  return null;
}

function readGrants(pod: PodInput): Grant[] {
  const grants: Grant[] = [];
  for (const provider of PROVIDERS)
    for (const grant of provider.readGrants?.(pod) ?? NONE) grants.push(grantToKeep(grant));
  if (grants.length <= MAX_GRANTS_PER_POD) return grants;
  pod.report(`Its annotations grant it more than ${MAX_GRANTS_PER_POD} cards or slices, and are ignored.`);
  return [];
}

/** Written out, an object holds its fields itself. The key is cut from an annotation, and would keep all of that alive. */
function grantToKeep(grant: Grant): Grant {
  const { containerName, vendor, allocator, cardKey, memoryMiB, corePercent, profile, priority } = grant;
  const kept = { containerName, vendor, allocator, cardKey, memoryMiB, corePercent, profile, priority };
  return Object.assign(kept, grant, { cardKey: JSON.parse(JSON.stringify(cardKey)) as string });
}

/** Most pods have no shares, and for those nothing is built. */
function sharesOf(
  raw: RawPod,
  labels: StringMap,
  containers: readonly Container[],
  input: () => PodInput,
): readonly ShareRequest[] {
  if (containers.some(({ deviceRequests }) => deviceRequests.some(({ resource }) => isShareResource(resource))))
    return requestedShares(input()).map(plainCopy);
  const scheduler = runaiSchedulerOf(raw);
  return scheduler === null ? NONE : runaiShares(input(), labels, scheduler).map(plainCopy);
}

/** A claim names its devices itself, so of those only the unhealthy ones are worth their memory. */
function keptUnitsOf(
  sources: readonly PodContainer[],
  vendors: readonly Vendor[],
  claims: readonly ClaimUse[],
): readonly StatusUnit[] {
  if (vendors.length > 0) return statusUnitsOf(sources);
  return claims.length === 0 ? NONE : compact(statusUnitsOf(sources).filter(({ healthy }) => healthy === false));
}

function unitNamesOf(annotations: StringMap, [vendor]: readonly Vendor[]): readonly string[] {
  const key = PROVIDERS.find(
    (provider) => provider.vendor === vendor && provider.unitNamesAnnotation,
  )?.unitNamesAnnotation;
  return (key === undefined ? null : textOrNull(annotations[key]))?.split(',', MAX_CARDS_PER_NODE) ?? NONE;
}

function containerOf(
  { spec, status, role, index }: PodContainer,
  sibling: Container | undefined,
  settings: ProviderSettings,
  report: Report,
): Container {
  const { waiting, running, terminated } = status?.state ?? {};
  return {
    name: reusing(sibling?.name, textOrNull(spec.name) ?? ''),
    role,
    index,
    image: sharedText(sibling?.image, textOrNull(spec.image)),

    state: running ? 'RUNNING' : terminated ? 'TERMINATED' : waiting ? 'WAITING' : 'UNKNOWN',
    stateReason: textOrNull((terminated ?? waiting)?.reason),
    stateMessage: keepsWaitingMessage(waiting?.reason) ? messageText(waiting?.message) : null,
    ready: status?.ready === true,
    restarts: Number(status?.restartCount) | 0,
    milliCpu: requestOf(spec, 'cpu', report),
    memoryBytes: requestOf(spec, 'memory', report),
    deviceRequests: reusing(sibling?.deviceRequests, deviceRequestsOf(spec, settings, report)),
  };
}

function deviceRequestsOf(
  spec: PodContainer['spec'],
  settings: ProviderSettings,
  report: Report,
): readonly ResourceRequest[] {
  const resources: string[] = [];
  for (const list of [spec.resources?.limits, spec.resources?.requests])
    for (const name in list) if (!resources.includes(name) && vendorOfResource(name, settings)) resources.push(name);
  if (resources.length === 0) return NONE;
  return resources.sort().map((resource) => ({ resource, quantity: requestOf(spec, resource, report) }));
}

function vendorsOf(
  containers: readonly Container[],
  grants: readonly Pick<Grant, 'vendor'>[],
  settings: ProviderSettings,
): readonly Vendor[] {
  if (grants.length === 0 && containers.every(({ deviceRequests }) => deviceRequests.length === 0)) return NONE;
  const vendors = new Set(grants.map(({ vendor }) => vendor));
  for (const { deviceRequests } of containers) {
    for (const { resource, quantity } of deviceRequests) {
      // Charts often ask for zero cards by default.
      const vendor = quantity > 0 ? vendorOfResource(resource, settings) : undefined;
      if (vendor) vendors.add(vendor);
    }
  }
  return compact([...vendors].sort());
}

/** A Deployment names its ReplicaSets `<deployment>-<pod-template-hash>`, so no ReplicaSet needs watching. */
function workloadOf(owner: { kind: string; name: string } | undefined, labels: StringMap): Workload | null {
  const [kind, name] = [textOrNull(owner?.kind), textOrNull(owner?.name)];
  if (kind === null || name === null) return null;
  const hash = labels['pod-template-hash'];
  return kind === 'ReplicaSet' && hash !== undefined && name.endsWith(`-${hash}`)
    ? { kind: 'Deployment', name: name.slice(0, -hash.length - 1) }
    : { kind, name };
}

function becameTrueAt({ status }: RawPod, type: string): number | null {
  const condition = status?.conditions?.find((candidate) => candidate.type === type && isTrue(candidate.status));
  return instantOf(condition?.lastTransitionTime);
}

function lastExitOf(containers: readonly PodContainer[]): number | null {
  const exits = containers.flatMap(({ status }) => instantOf(status?.state?.terminated?.finishedAt) ?? []);
  return exits.length > 0 ? Math.max(...exits) : null;
}
