/** Where a page of `count` items after a cursor ends. Null stands for a failure, and "too far" for a refused `count`. */
export type Skip = (
  after: string | null,
  count: number,
) => Promise<{ readonly endCursor: string | null; readonly hasNextPage: boolean } | 'too far' | null>;

/** The gateway's default for `limits.pageSize`. Where that is set lower, the stride shrinks to suit. */
const FIRST_STRIDE = 1_000;

/**
 * Finds the cursor at a position in a list. The graph has no offsets, but a page that selects only its last cursor skips
 * many items in a few bytes. Cursors are remembered for `keepMs`, since positions shift as the list changes.
 */
export class Seeker {
  private known = new Map<number, string | null>();
  private knownSince = -Infinity;
  private stride = FIRST_STRIDE;

  constructor(
    private readonly keepMs: number,
    private readonly now = Date.now,
  ) {}

  /** The cursor after the first `position` items, or after the last if there are fewer. Undefined when `skip` fails. */
  async cursorAt(position: number, skip: Skip): Promise<string | null | undefined> {
    if (this.now() - this.knownSince >= this.keepMs) [this.known, this.knownSince] = [new Map([[0, null]]), this.now()];
    const { known } = this;
    let at = Math.max(...[...known.keys()].filter((key) => key <= position));
    let cursor = known.get(at) ?? null;
    while (at < position) {
      const count = Math.min(position - at, this.stride);
      const page = await skip(cursor, count);
      if (page === 'too far' && count > 1) {
        this.stride = Math.floor(count / 2);
        continue;
      }
      if (page === null || page === 'too far') return undefined;
      cursor = page.endCursor ?? cursor;
      if (!page.hasNextPage) break;
      known.set((at += count), cursor);
    }
    return cursor;
  }
}
