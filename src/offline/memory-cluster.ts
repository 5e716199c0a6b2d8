import type { Clock } from '../base/clock.js';
import {
  ApiError,
  pluralsAt,
  type ClusterApi,
  type ListPage,
  type Resource,
  type WatchEvent,
  type WatchRequest,
} from '../kube/cluster-api.js';
import type { RawObject } from '../kube/objects.js';

interface HistoryEntry {
  readonly resourceId: string;
  readonly event: WatchEvent;
}

/** As on a real server, a watch that falls further behind than this has to list again. */
const HISTORY_LENGTH = 2_000;

/** An API server in memory: objects, a short history, and watches. It validates nothing and runs no controller. */
export class MemoryCluster implements ClusterApi {
  private readonly objects = new Map<string, Map<string, RawObject>>();
  private readonly resources = new Map<string, Resource>();
  private readonly history: HistoryEntry[] = [];
  private readonly watchers = new Set<() => void>();
  private latest = 0;

  constructor(
    private readonly clock: Clock,
    private readonly gitVersion: string,
  ) {}

  /** Makes a resource known to discovery before it has any object. */
  serve(resource: Resource): void {
    this.tableOf(resource);
  }

  /** Creates an object, or replaces the one of the same name. The caller must not change it afterwards. */
  put(resource: Resource, object: RawObject): void {
    const table = this.tableOf(resource);
    const type = table.has(keyOf(object)) ? 'MODIFIED' : 'ADDED';
    table.set(keyOf(object), this.record(resource, type, object));
  }

  delete(resource: Resource, object: RawObject): void {
    const stored = this.tableOf(resource).get(keyOf(object));
    if (!stored) return;
    this.tableOf(resource).delete(keyOf(object));
    this.record(resource, 'DELETED', stored);
  }

  version(): Promise<string> {
    return Promise.resolve(this.gitVersion);
  }

  identity(): Promise<null> {
    return Promise.resolve(null);
  }

  /** It serves every resource that it has ever held, at any version. */
  resourcesAt(apiPath: string): Promise<string[]> {
    return Promise.resolve(pluralsAt(apiPath, this.resources.values()));
  }

  /** In one page, as a server is allowed to. */
  list(resource: Resource): Promise<ListPage> {
    return Promise.resolve({
      items: [...this.tableOf(resource).values()],
      resourceVersion: String(this.latest),
      continueToken: null,
    });
  }

  watch(resource: Resource, request: WatchRequest, signal: AbortSignal): Promise<AsyncIterable<WatchEvent[]>> {
    return Promise.resolve(this.stream(resource, request, signal));
  }

  private async *stream(resource: Resource, request: WatchRequest, signal: AbortSignal): AsyncGenerator<WatchEvent[]> {
    const endsAt = this.clock.now() + request.timeoutSeconds * 1000;
    let position = Number(request.resourceVersion);
    while (!signal.aborted && this.clock.now() < endsAt) {
      const unread = this.latest - position;
      if (unread > this.history.length)
        throw new ApiError('expired', `Cannot watch ${resource.plural}: the history is gone.`);
      if (unread === 0) {
        await this.nextWrite(endsAt - this.clock.now(), signal);
        continue;
      }
      const entries = this.history.slice(-unread).filter(({ resourceId }) => resourceId === resource.id);
      position = this.latest;
      const bookmark: WatchEvent = { type: 'BOOKMARK', object: { metadata: { resourceVersion: String(position) } } };
      yield [...entries.map(({ event }) => event), bookmark];
    }
  }

  private nextWrite(timeoutMs: number, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const wake = (): void => {
        cancel();
        this.watchers.delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      const cancel = this.clock.after(timeoutMs, wake);
      this.watchers.add(wake);
      signal.addEventListener('abort', wake);
    });
  }

  private record(resource: Resource, type: WatchEvent['type'], object: RawObject): RawObject {
    const version = ++this.latest;
    const versioned = { ...object, metadata: { ...object.metadata, resourceVersion: String(version) } };
    this.history.push({ resourceId: resource.id, event: { type, object: versioned } });
    if (this.history.length > HISTORY_LENGTH) this.history.shift();
    for (const wake of this.watchers) wake();
    return versioned;
  }

  private tableOf(resource: Resource): Map<string, RawObject> {
    const table = this.objects.get(resource.id) ?? new Map<string, RawObject>();
    this.objects.set(resource.id, table);
    this.resources.set(resource.id, resource);
    return table;
  }
}

function keyOf({ metadata }: RawObject): string {
  return `${metadata.namespace ?? ''}/${metadata.name}`;
}
