import pLimit from 'p-limit';
import type { Clock } from '../base/clock.js';
import { apiPathOf, type ClusterApi, type Resource } from './cluster-api.js';
import { withDeadline } from './deadline.js';

const DEADLINE_MS = 10_000;
/** Each call under way takes a connection of its own. */
const CALLS_AT_ONCE = 6;

/** Finds a resource at the first of its versions that is served, or null. All versions show the same objects. */
export type Discover = (resource: Resource & { readonly versions: readonly string[] }) => Promise<Resource | null>;

/** One round of discovery, in which each group and version is asked once. A lookup fails with an `ApiError`. */
export function discoverer(api: ClusterApi, clock: Clock, signal: AbortSignal): Discover {
  const answers = new Map<string, Promise<readonly string[]>>();
  const limit = pLimit(CALLS_AT_ONCE);
  return async (resource) => {
    for (const version of resource.versions) {
      const apiPath = apiPathOf(resource.group, version);
      const limits = { clock, ms: DEADLINE_MS, signal, action: `get ${apiPath}` };
      const served =
        answers.get(apiPath) ?? withDeadline(limits, (it) => limit(() => api.resourcesAt(apiPath, it.signal)));
      answers.set(apiPath, served);
      if ((await served).includes(resource.plural)) return { ...resource, apiPath };
    }
    return null;
  };
}
