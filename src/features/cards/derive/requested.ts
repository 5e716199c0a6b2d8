import { peakDemand } from '../../../kube/pod-requests.js';
import { withOthers, type HostRequests, type HostResources, type OtherAmounts } from '../model/node-record.js';
import { isFinished, type Container, type Pod, type PodRecord } from '../model/pod.js';
import { isShareResource } from '../providers/shares/schedulers.js';

export type Asker = Pick<Container, 'role' | 'deviceRequests'>;

type Total = { -readonly [Resource in keyof HostResources]: number };

/** The requests that kube-scheduler counts: those of a pod that is bound and has not finished, terminating or not. */
export function requestsOf(pod: Pod | null): PodRecord['requests'] | null {
  return !pod || pod.record.nodeName === null || isFinished(pod.record) ? null : pod.record.requests;
}

export function requestedBy(pods: Iterable<Pod>): HostRequests {
  const total = { milliCpu: 0, memoryBytes: 0, ephemeralStorageBytes: 0, pods: 0 };
  let others: OtherAmounts | undefined;
  for (const pod of pods) {
    add(total, pod, 1);
    others = sumOfOthers(others, requestsOf(pod)?.others, 1);
  }
  return withOthers(total, others);
}

/** A total after one of its pods has changed. Null when it is too large to be exact, and has to be added up afresh. */
export function requestedAfter(earlier: HostRequests, before: Pod | null, after: Pod | null): HostRequests | null {
  const { milliCpu, memoryBytes, ephemeralStorageBytes, pods, others } = earlier;
  if (Math.max(milliCpu, memoryBytes, ephemeralStorageBytes) > Number.MAX_SAFE_INTEGER) return null;
  if (others && Object.values(others).some((amount) => amount > Number.MAX_SAFE_INTEGER)) return null;
  const total = { milliCpu, memoryBytes, ephemeralStorageBytes, pods };
  add(total, before, -1);
  add(total, after, 1);
  return withOthers(
    total,
    sumOfOthers(sumOfOthers(others, requestsOf(before)?.others, -1), requestsOf(after)?.others, 1),
  );
}

/** A resource that comes to zero is left out, so that a total does not depend on the pods that have gone. */
export function sumOfOthers(
  total: OtherAmounts | undefined,
  added: OtherAmounts | undefined,
  sign: 1 | -1,
): OtherAmounts | undefined {
  if (!added) return total;
  const sum = new Map(Object.entries(total ?? {}));
  for (const [resource, amount] of Object.entries(added)) sum.set(resource, (sum.get(resource) ?? 0) + sign * amount);
  const left = [...sum].filter(([, amount]) => amount !== 0);
  return left.length > 0 ? Object.fromEntries(left) : undefined;
}

export function amountOf({ deviceRequests }: Asker, resource: string | undefined): number | null {
  return deviceRequests.find((request) => request.resource === resource)?.quantity ?? null;
}

/** The most units of a counted resource that a pod holds. */
export function unitsAsked(containers: readonly Asker[], resource: string): number {
  return peakDemand(containers, (container) => amountOf(container, resource) ?? 0);
}

/** Beside a request for whole cards, a sharing scheduler's own resources only say the same again, and are left out. */
export function resourcesAsked(containers: readonly Asker[]): string[] {
  const asked = containers.flatMap(({ deviceRequests }) => deviceRequests.filter(({ quantity }) => quantity > 0));
  const names = [...new Set(asked.map(({ resource }) => resource))];
  return names.every(isShareResource) ? names : names.filter((name) => !isShareResource(name));
}

function add(total: Total, pod: Pod | null, sign: 1 | -1): void {
  const requests = requestsOf(pod);
  if (!requests) return;
  total.milliCpu += sign * requests.milliCpu;
  total.memoryBytes += sign * requests.memoryBytes;
  total.ephemeralStorageBytes += sign * requests.ephemeralStorageBytes;
  total.pods += sign;
}
