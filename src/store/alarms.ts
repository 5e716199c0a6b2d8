import type { Clock } from '../base/clock.js';
import type { DirtyKey } from './kind.js';

/** Has keys derived again when their time comes. */
export class Alarms {
  private readonly pending = new Map<DirtyKey, { readonly at: number; readonly cancel: () => void }>();
  private stopped = false;

  /** With `frozenAt`, as for a snapshot, it is always that time. */
  constructor(
    private readonly clock: Clock,
    private readonly frozenAt: number | null,
    private readonly ring: (key: DirtyKey) => void,
  ) {}

  now(): number {
    return this.frozenAt ?? this.clock.now();
  }

  /** Replaces the key's alarm, or with null takes it away. */
  set(key: DirtyKey, at: number | null): void {
    const known = this.pending.get(key);
    if (at === (known?.at ?? null)) return;
    known?.cancel();
    this.pending.delete(key);
    if (at === null || this.stopped || this.frozenAt !== null) return;
    const cancel = this.clock.after(at - this.now(), () => {
      this.pending.delete(key);
      this.ring(key);
    });
    this.pending.set(key, { at, cancel });
  }

  stop(): void {
    this.stopped = true;
    for (const key of [...this.pending.keys()]) this.set(key, null);
  }
}
