import type { Clock } from './clock.js';
import type { ClusterApi, Resource } from './cluster-api.js';
import { withDeadline } from './deadline.js';

const GROUP = '/apis/resource.k8s.io';
const DEADLINE_MS = 10_000;

export const SLICES: Resource = { apiPath: `${GROUP}/v1`, plural: 'resourceslices', kind: 'ResourceSlice' };
export const CLAIMS: Resource = { apiPath: `${GROUP}/v1`, plural: 'resourceclaims', kind: 'ResourceClaim' };
export const TAINT_RULES: Resource = { apiPath: `${GROUP}/v1`, plural: 'devicetaintrules', kind: 'DeviceTaintRule' };

/** Newest first. Only taint rules are read at the alpha version, where slices and claims had another shape. */
const VERSIONS = new Map([
  ['v1', [SLICES, CLAIMS, TAINT_RULES]],
  ['v1beta2', [SLICES, CLAIMS, TAINT_RULES]],
  ['v1beta1', [SLICES, CLAIMS]],
  ['v1alpha3', [TAINT_RULES]],
]);

/** Each resource of dynamic resource allocation that is served, at its newest version. All show the same objects. */
export async function discoverDra(api: ClusterApi, clock: Clock, signal: AbortSignal): Promise<Resource[]> {
  const found: Resource[] = [];
  for (const [version, resources] of VERSIONS) {
    const apiPath = `${GROUP}/${version}`;
    const limits = { clock, ms: DEADLINE_MS, signal, action: `get ${apiPath}` };
    const served = await withDeadline(limits, (deadline) => api.resourcesAt(apiPath, deadline.signal));
    const fresh = resources.filter(
      ({ plural }) => served.includes(plural) && !found.some((known) => known.plural === plural),
    );
    found.push(...fresh.map((resource) => ({ ...resource, apiPath })));
  }
  return found;
}
