import type { Clock } from './clock.js';
import type { ClusterApi, ListRequest, Resource } from './cluster-api.js';
import { withDeadline } from './deadline.js';
import { isRawObject, type RawObject } from './objects.js';

export const PAGE_SIZE = 500;
/** The API server gives up on a request after 60 s. */
const PAGE_DEADLINE_MS = 70_000;

export interface ListOptions {
  readonly api: ClusterApi;
  readonly resource: Resource;
  readonly clock: Clock;
  readonly signal: AbortSignal;
  readonly pageSize?: number;
}

/** Hands over a whole list, a page at a time, and resolves to its resource version. */
export async function listAll(options: ListOptions, onPage: (objects: RawObject[]) => void): Promise<string> {
  const { api, resource, clock, signal, pageSize = PAGE_SIZE } = options;
  const limits = { clock, ms: PAGE_DEADLINE_MS, signal, action: `list ${resource.plural}` };
  let continueToken: string | null = null;
  for (;;) {
    const request: ListRequest = { limit: pageSize, continueToken };
    const page = await withDeadline(limits, (deadline) => api.list(resource, request, deadline.signal));
    onPage(page.items.filter(isRawObject));
    if (page.continueToken === null) return page.resourceVersion;
    continueToken = page.continueToken;
  }
}
