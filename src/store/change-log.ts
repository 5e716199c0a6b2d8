import type { Clock } from '../base/clock.js';

/** A position in one process's history. The epoch tells the processes apart. */
export interface Revision {
  readonly epoch: string;
  readonly sequence: number;
}

/** One version of an entity giving way to the next. */
export interface EntityChange<T = unknown> {
  /** The name of its type. */
  readonly type: string;
  /** The narrowest scope whose readers hear of it. */
  readonly scope: Scope;
  /** Null when it was created. */
  readonly before: T | null;
  /** Null when it was removed. */
  readonly after: T | null;
  /** Can be empty although both exist: what changed is then something that only filters or other entities read. */
  readonly fields: readonly string[];
}

/** A reset names a cluster, and stands for changes to it that were too many to list. */
export type Change = EntityChange | { readonly reset: string };

export interface LogEntry {
  readonly sequence: number;
  readonly observedAt: number;
  readonly change: Change;
}

/**
 * Pods without cards have a ring of their own, and so have jobs and queues, so that neither can push other changes out of
 * reach. `jobs` takes in `gpu`, and `all` takes in both.
 */
export type Scope = 'gpu' | 'jobs' | 'all';

/** By the scope of a change, the scopes whose readers hear of it. */
const HEARD_BY: Readonly<Record<Scope, readonly Scope[]>> = {
  gpu: ['all', 'jobs', 'gpu'],
  jobs: ['all', 'jobs'],
  all: ['all'],
};

/** What wakes a reader: the entries of a scope too, or only changes in clusters' states. */
export type Interest = Scope | 'states';

/**
 * The latest changes of all clusters, in one order. A reader is only a sequence number, so a slow one costs nothing
 * until the entries that it has yet to read are overwritten.
 */
export class ChangeLog {
  /** That of the latest entry. */
  sequence = 0;
  private unlogged = 0;
  /** For each scope, the ring that takes its changes, and then the others that its readers read. */
  private readonly rings: Record<Scope, readonly [Ring, ...Ring[]]>;
  private readonly waiting: Record<Interest, Set<() => void>> = {
    gpu: new Set(),
    jobs: new Set(),
    all: new Set(),
    states: new Set(),
  };

  constructor(
    private readonly clock: Clock,
    readonly epoch: string,
    /** Entries per ring. */
    readonly capacity: number,
  ) {
    const [gpu, jobs, plainPods] = [new Ring(capacity), new Ring(capacity), new Ring(capacity)];
    this.rings = { gpu: [gpu], jobs: [jobs, gpu], all: [plainPods, jobs, gpu] };
  }

  get revision(): Revision {
    return { epoch: this.epoch, sequence: this.sequence };
  }

  /** False while some changes are being left out. A reset will stand for them. */
  get isComplete(): boolean {
    return this.unlogged === 0;
  }

  /** Runs a write whose changes are left out. */
  async bypassedBy(write: () => Promise<void>): Promise<void> {
    this.unlogged++;
    await write().finally(() => this.unlogged--);
  }

  append(change: Change): void {
    const scope = 'scope' in change ? change.scope : 'gpu';
    this.rings[scope][0].push({ sequence: ++this.sequence, observedAt: this.clock.now(), change });
    for (const wider of HEARD_BY[scope]) for (const wake of this.waiting[wider]) wake();
  }

  /** Whether every entry after `sequence` is still here. */
  reaches(sequence: number, scope: Scope): boolean {
    for (const ring of this.rings[scope]) if (sequence < ring.lastDropped) return false;
    return true;
  }

  /** The oldest entry after `sequence` that is still here. */
  next(sequence: number, scope: Scope): LogEntry | undefined {
    let oldest: LogEntry | undefined;
    for (const ring of this.rings[scope]) {
      const entry = ring.firstAfter(sequence);
      if (entry && (!oldest || entry.sequence < oldest.sequence)) oldest = entry;
    }
    return oldest;
  }

  /** The changes after `sequence` and up to `until`, in order. Null when some of them have been overwritten. */
  since(sequence: number, scope: Scope, until = this.sequence): Change[] | null {
    if (!this.reaches(sequence, scope)) return null;
    const [run = [], ...others] = this.rings[scope]
      .map((ring) => ring.between(sequence, until))
      .filter(({ length }) => length > 0);
    // Sorting runs that are each in order only merges them.
    const all = others.length === 0 ? run : run.concat(...others).sort((a, b) => a.sequence - b.sequence);
    return all.map(({ change }) => change);
  }

  /** The same without resets. Null too when one of `clusters`, or without them any cluster, has had a reset. */
  unbrokenSince(
    sequence: number,
    scope: Scope,
    { until, clusters }: { until?: number; clusters?: readonly string[] },
  ): EntityChange[] | null {
    const changes = this.since(sequence, scope, until);
    const unbroken = changes?.every((change) => !('reset' in change) || clusters?.includes(change.reset) === false);
    return changes && unbroken ? changes.filter((change) => 'type' in change) : null;
  }

  /** Wakes every reader for something that is no entry, such as a change in a cluster's state. */
  wakeAll(): void {
    for (const wake of Object.values(this.waiting).flatMap((readers) => [...readers])) wake();
  }

  /** Resolves when `signal` aborts, or once so much has been logged that a reader who waited longer could lose its place. */
  async whenFilling(signal: AbortSignal): Promise<void> {
    const until = this.sequence + this.capacity / 8;
    while (!signal.aborted && this.sequence < until) await this.changed('all', signal);
  }

  /** Resolves at the next entry in the scope or `wakeAll`, or when `signal` aborts. */
  changed(scope: Interest, signal: AbortSignal): Promise<void> {
    if (signal.aborted) return Promise.resolve();
    return new Promise((resolve) => {
      const wake = (): void => {
        this.waiting[scope].delete(wake);
        signal.removeEventListener('abort', wake);
        resolve();
      };
      this.waiting[scope].add(wake);
      signal.addEventListener('abort', wake);
    });
  }
}

class Ring {
  private readonly entries: LogEntry[] = [];
  private pushed = 0;
  /** The sequence number of the newest entry that has been overwritten. */
  lastDropped = 0;

  constructor(private readonly capacity: number) {}

  push(entry: LogEntry): void {
    this.lastDropped = this.at(this.pushed)?.sequence ?? 0;
    this.entries[this.pushed++ % this.capacity] = entry;
  }

  firstAfter(sequence: number): LogEntry | undefined {
    const position = this.positionAfter(sequence);
    return position < this.pushed ? this.at(position) : undefined;
  }

  between(after: number, until: number): LogEntry[] {
    const [from, to] = [this.positionAfter(after), this.positionAfter(until)];
    const start = from % this.capacity;
    const end = start + to - from;
    const entries = this.entries.slice(start, end);
    return end > this.capacity ? entries.concat(this.entries.slice(0, end - this.capacity)) : entries;
  }

  private positionAfter(sequence: number): number {
    let low = Math.max(0, this.pushed - this.capacity);
    let high = this.pushed;
    while (low < high) {
      const middle = Math.floor((low + high) / 2);
      if ((this.at(middle)?.sequence ?? 0) > sequence) high = middle;
      else low = middle + 1;
    }
    return low;
  }

  private at(position: number): LogEntry | undefined {
    return this.entries[position % this.capacity];
  }
}
