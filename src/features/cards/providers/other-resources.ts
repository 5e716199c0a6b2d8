// Resources that are neither cards nor among `HostResources`, such as `rdma/ib` and huge pages.
import { readAmount, type Report } from '../../../kube/amounts.js';
import type { RawPod, StringMap } from '../../../kube/objects.js';
import { effectiveRequest, type PodContainer } from '../../../kube/pod-requests.js';
import { NONE } from '../../../base/values.js';
import type { OtherAmounts } from '../model/node-record.js';
import type { Container } from '../model/pod.js';
import { internData } from './interning.js';
import type { ProviderSettings } from './provider.js';
import { vendorOfResource } from './registry.js';

/** HAMi's priority is written as a resource, but does not affect placement. */
const ACCOUNTED_FOR = new Set(['cpu', 'memory', 'ephemeral-storage', 'pods', 'nvidia.com/priority']);

/** What a node lists, even at zero. An amount that cannot be read bears on no card, and so is left out without a problem. */
export function otherAllocatableOf(allocatable: StringMap, settings: ProviderSettings): OtherAmounts {
  const names = Object.keys(allocatable).filter(
    (name) => !ACCOUNTED_FOR.has(name) && !vendorOfResource(name, settings),
  );
  return amountsOf(names, (name) => readAmount(allocatable, name, 'the allocatable resources', ignore));
}

/** What kube-scheduler charges a node for the pod. Undefined for most pods, which ask for none. */
export function otherRequestsOf(
  raw: RawPod,
  containers: readonly (PodContainer & { readonly record: Container })[],
): OtherAmounts | undefined {
  let names: readonly string[] = NONE;
  const note = (list: StringMap | undefined, { deviceRequests }: Container): void => {
    for (const name in list) {
      if (ACCOUNTED_FOR.has(name) || deviceRequests.some(({ resource }) => resource === name)) continue;
      if (!names.includes(name)) names = [...names, name];
    }
  };
  for (const { spec, record } of containers) {
    note(spec.resources?.requests, record);
    note(spec.resources?.limits, record);
  }
  if (names.length === 0) return undefined;
  const amounts = amountsOf(names, (name) => effectiveRequest(raw, containers, name, ignore) || null);
  return Object.keys(amounts).length > 0 ? amounts : undefined;
}

function amountsOf(names: readonly string[], amountOf: (name: string) => number | null): OtherAmounts {
  const entries = names.toSorted().map((name) => [name, amountOf(name)] as const);
  return internData(Object.fromEntries(entries.filter((entry): entry is [string, number] => entry[1] !== null)));
}

const ignore: Report = () => undefined;
