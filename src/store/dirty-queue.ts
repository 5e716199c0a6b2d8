import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { Clock } from '../base/clock.js';
import type { DirtyKey } from './kind.js';

/** Deriving this many keys takes about as long as parsing one page of a list. */
export const SLICE_SIZE = 250;

/**
 * What has yet to be derived again. A few keys are derived at once, so that an ordinary write shows in the turn in
 * which it came. More are derived a slice to a turn, and a key that is added again while it waits is derived once.
 */
export class DirtyQueue {
  /** Resolves when no key that has been added is still waiting. */
  drained: Promise<void> = Promise.resolve();
  /** With the time since which each has waited, oldest first. */
  private readonly waiting = new Map<DirtyKey, number>();
  /** The slice in hand. The keys that deriving it adds join its end. */
  private slice: Set<DirtyKey> | null = null;
  private isDraining = false;

  /** `derive` must not throw. */
  constructor(
    private readonly derive: (key: DirtyKey) => void,
    private readonly clock: Clock,
  ) {}

  /** When the key that has waited longest was added. Null while none waits. */
  get waitingSince(): number | null {
    return this.waiting.values().next().value ?? null;
  }

  /** Takes the set over. */
  add(keys: Set<DirtyKey>): void {
    if (keys.size <= SLICE_SIZE) this.deriveSlice(keys);
    else this.putOff(keys);
  }

  /** Only this and `addMany` may be called while a key is being derived. */
  addOne(key: DirtyKey): void {
    if (!this.slice?.add(key)) this.deriveSlice(new Set([key]));
  }

  addMany(keys: ReadonlySet<DirtyKey>): void {
    if (keys.size > SLICE_SIZE) this.putOff(keys);
    else for (const key of keys) this.addOne(key);
  }

  private putOff(keys: Iterable<DirtyKey>): void {
    const now = this.clock.now();
    for (const key of keys) if (!this.waiting.has(key)) this.waiting.set(key, now);
    if (!this.isDraining) this.drained = this.drain();
  }

  private async drain(): Promise<void> {
    this.isDraining = true;
    while (this.waiting.size > 0) {
      await yieldToEventLoop();
      const slice = new Set<DirtyKey>();
      for (const key of this.waiting.keys()) if (this.waiting.delete(key) && slice.add(key).size === SLICE_SIZE) break;
      this.deriveSlice(slice);
    }
    this.isDraining = false;
  }

  private deriveSlice(slice: Set<DirtyKey>): void {
    this.slice = slice;
    for (const key of slice) {
      slice.delete(key);
      this.derive(key);
    }
    this.slice = null;
  }
}
