// The parameter `workload` of a list of pods: `KIND/NAME`, a name alone, or `NO_WORKLOAD`.
import type { PodFilter } from '../generated/operations.js';

/** No object can have this name. */
const NO_WORKLOAD = 'No controller';

export function workloadParamOf(workload: { readonly kind: string; readonly name: string } | null): string {
  return workload ? `${workload.kind}/${workload.name}` : NO_WORKLOAD;
}

export function workloadFilterOf(param: string | undefined): Partial<PodFilter> {
  if (param === undefined) return {};
  if (param === NO_WORKLOAD) return { hasWorkload: false };
  const slash = param.indexOf('/');
  return { ...(slash > 0 && { workloadKinds: [param.slice(0, slash)] }), workloadNames: [param.slice(slash + 1)] };
}
