import type { HostResources } from '../model/node.js';
import { isFinished, type Pod, type PodRecord } from '../model/pod.js';

type Total = { -readonly [Resource in keyof HostResources]: number };

/** As kube-scheduler counts: those of every pod that is bound and has not finished, terminating or not. */
export function requestsOf(pod: Pod | null): PodRecord['requests'] | null {
  return !pod || pod.record.nodeName === null || isFinished(pod.record) ? null : pod.record.requests;
}

export function requestedBy(pods: Iterable<Pod>): HostResources {
  const total = { milliCpu: 0, memoryBytes: 0, ephemeralStorageBytes: 0, pods: 0 };
  for (const pod of pods) add(total, pod, 1);
  return total;
}

/** A total after one of its pods has changed. Null when it is too large to be exact, and has to be added up afresh. */
export function requestedAfter(earlier: HostResources, before: Pod | null, after: Pod | null): HostResources | null {
  const { milliCpu, memoryBytes, ephemeralStorageBytes, pods } = earlier;
  if (Math.max(milliCpu, memoryBytes, ephemeralStorageBytes) > Number.MAX_SAFE_INTEGER) return null;
  const total = { milliCpu, memoryBytes, ephemeralStorageBytes, pods };
  add(total, before, -1);
  add(total, after, 1);
  return total;
}

function add(total: Total, pod: Pod | null, sign: 1 | -1): void {
  const requests = requestsOf(pod);
  if (!requests) return;
  total.milliCpu += sign * requests.milliCpu;
  total.memoryBytes += sign * requests.memoryBytes;
  total.ephemeralStorageBytes += sign * requests.ephemeralStorageBytes;
  total.pods += sign;
}
