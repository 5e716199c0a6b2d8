import type { ProviderSettings } from '../../cards/providers/provider.js';
import type { Part } from './parts.js';
import { Tally } from './tally.js';

/** Up to this many parts are summed afresh at each change, since running sums take more memory than the job itself. */
const FEW = 8;

/** The parts of one job, and their sums. */
export class JobParts {
  private parts: readonly Part[] | Set<Part> = [];
  private running: Tally | null = null;

  constructor(readonly jobId: string) {}

  get size(): number {
    return 'size' in this.parts ? this.parts.size : this.parts.length;
  }

  all(): Part[] {
    return [...this.parts];
  }

  add(part: Part, settings: ProviderSettings): void {
    if ('size' in this.parts) {
      this.parts.add(part);
      this.running?.add(part, 1);
    } else {
      // `concat` leaves no spare room, as `push` would.
      this.parts = this.parts.concat(part);
      if (this.parts.length > FEW) [this.running, this.parts] = [this.tally(settings), new Set(this.parts)];
    }
  }

  remove(part: Part): void {
    if (!('size' in this.parts)) this.parts = this.parts.toSpliced(this.parts.indexOf(part), 1);
    else if (this.parts.delete(part)) this.running?.add(part, -1);
  }

  /** For a version that adds the same to the sums. */
  swap(before: Part, after: Part): void {
    if (!('size' in this.parts)) this.parts = this.parts.with(this.parts.indexOf(before), after);
    else if (this.parts.delete(before)) this.parts.add(after);
  }

  tally(settings: ProviderSettings): Tally {
    if (this.running) return this.running;
    const tally = new Tally(settings);
    for (const part of this.parts) tally.add(part, 1);
    return tally;
  }
}
