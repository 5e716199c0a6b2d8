import { readAmount, type Report } from './amounts.js';
import type { RawContainer, RawContainerStatus, RawPod } from './objects.js';

export type ContainerRole = 'APP' | 'INIT' | 'SIDECAR';

/** A container's spec and status, side by side. */
export interface PodContainer {
  readonly spec: RawContainer;
  readonly status: RawContainerStatus | undefined;
  readonly role: ContainerRole;
  /** Position among the init containers, or among the app containers. */
  readonly index: number;
}

/** Init containers first, in the order of the spec. */
export function containersOf({ spec, status }: RawPod): PodContainer[] {
  const init = (spec?.initContainers ?? []).map((container, index): PodContainer => ({
    spec: container,
    status: status?.initContainerStatuses?.find(({ name }) => name === container.name),
    role: container.restartPolicy === 'Always' ? 'SIDECAR' : 'INIT',
    index,
  }));
  const app = (spec?.containers ?? []).map((container, index): PodContainer => ({
    spec: container,
    status: status?.containerStatuses?.find(({ name }) => name === container.name),
    role: 'APP',
    index,
  }));
  return init.length === 0 ? app : [...init, ...app];
}

/** What a container asks for. A limit without a request counts as one, as the API server would have it. */
export function requestOf({ name, resources }: RawContainer, resource: string, report: Report): number {
  const list = resources?.requests?.[resource] === undefined ? resources?.limits : resources.requests;
  return list ? (readAmount(list, resource, `container ${name}`, report) ?? 0) : 0;
}

/**
 * The most that containers need at any one time. Ordinary init containers run one by one, each beside the sidecars
 * declared before it; then app containers and all sidecars run together. `containers` is in the order of the spec.
 */
export function peakDemand<C extends { readonly role: ContainerRole }>(
  containers: readonly C[],
  amountOf: (container: C) => number,
): number {
  let running = 0;
  let startUpPeak = 0;
  for (const container of containers) {
    if (container.role === 'INIT') startUpPeak = Math.max(startUpPeak, running + amountOf(container));
    else running += amountOf(container);
  }
  return Math.max(running, startUpPeak);
}

/** What kube-scheduler charges the node for this pod, in `readAmount`'s units. */
export function effectiveRequest(
  pod: RawPod,
  containers: readonly PodContainer[],
  resource: string,
  report: Report,
): number {
  const mayBePodLevel = resource === 'cpu' || resource === 'memory' || resource.startsWith('hugepages-');
  const podLevel = mayBePodLevel ? pod.spec?.resources?.requests : undefined;
  const requested =
    readAmount(podLevel, resource, 'the pod', report) ?? containerTotal(pod, containers, resource, report);
  return requested + (readAmount(pod.spec?.overhead, resource, "the pod's overhead", report) ?? 0);
}

/** During an in-place resize the spec, the allocated and the actual totals differ, and the greatest counts. */
function containerTotal(pod: RawPod, containers: readonly PodContainer[], resource: string, report: Report): number {
  const specified = ({ spec }: PodContainer): number => requestOf(spec, resource, report);
  const total = peakDemand(containers, specified);
  if (!containers.some(({ status }) => status?.resources)) return total;

  const allocated = (container: PodContainer): number =>
    readAmount(container.status?.allocatedResources, resource, 'the status', report) ?? specified(container);
  const actual = (container: PodContainer): number =>
    readAmount(container.status?.resources?.requests, resource, 'the status', report) ?? allocated(container);
  const infeasible = pod.status?.conditions?.some((c) => c.type === 'PodResizePending' && c.reason === 'Infeasible');
  return Math.max(infeasible ? 0 : total, peakDemand(containers, allocated), peakDemand(containers, actual));
}
