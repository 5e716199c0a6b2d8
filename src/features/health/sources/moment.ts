export const MINUTE = 60_000;

/** The time at which a node is judged. It notes when an answer that it gave will stop being true. */
export class Moment {
  /** Null while nothing depends on the time. */
  expiresAt: number | null = null;

  constructor(private readonly now: number) {}

  /** Whether less than `ms` has passed since a time. A node's clock may be ahead of ours, but not by more than that. */
  isWithin(ms: number, since: number | null): boolean {
    if (since === null || Math.abs(this.now - since) >= ms) return false;
    this.expiresAt = Math.min(this.expiresAt ?? Infinity, since + ms);
    return true;
  }
}
