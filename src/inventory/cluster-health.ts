import type { Clock } from '../kube/clock.js';
import type { ReflectorListener } from '../kube/reflector.js';

export type ClusterState = 'SYNCING' | 'UNREACHABLE' | 'LIVE' | 'STALE' | 'SNAPSHOT';

/** Sums up a cluster's reflectors in one state. `onChange` is called when that state or its message changes. */
export class ClusterHealth {
  lastContactAt: number | null = null;
  /** Every resource has been listed once. It never turns false again. */
  synced = false;
  private readonly unlisted = new Set<ReflectorListener>();
  /** In the order in which they began to fail. */
  private readonly failures = new Map<ReflectorListener, string>();

  constructor(
    private readonly clock: Clock,
    private readonly onChange: () => void,
  ) {}

  get state(): ClusterState {
    if (this.synced) return this.failures.size > 0 ? 'STALE' : 'LIVE';
    return this.failures.size > 0 ? 'UNREACHABLE' : 'SYNCING';
  }

  /** Why the state is not LIVE. One outage usually fails every reflector, so the first speaks for all. */
  get message(): string | null {
    const [failure] = this.failures.values();
    return failure ?? (this.synced ? null : 'The first list has not finished.');
  }

  /** A listener for one more reflector. The cluster is live only while all of them are current. */
  track(): ReflectorListener {
    const listener: ReflectorListener = {
      onContact: () => {
        this.lastContactAt = this.clock.now();
      },
      onCurrent: () =>
        this.update(() => {
          this.failures.delete(listener);
          this.unlisted.delete(listener);
          this.synced ||= this.unlisted.size === 0;
        }),
      onFailure: ({ message }) => this.update(() => this.failures.set(listener, message)),
    };
    this.unlisted.add(listener);
    return listener;
  }

  private update(change: () => void): void {
    const [state, message] = [this.state, this.message];
    change();
    if (state !== this.state || message !== this.message) this.onChange();
  }
}
