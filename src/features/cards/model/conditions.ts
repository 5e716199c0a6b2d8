// What monitors write on a node.

/** A node's condition that is not in its healthy state. */
export interface Condition {
  readonly type: string;
  /** Only Ready is kept while it is Unknown. */
  readonly status: 'True' | 'False' | 'Unknown';
  readonly reason: string | null;
  readonly message: string | null;
  readonly since: number | null;
}

/** One of the failures for which NVSentinel has quarantined a node. */
export interface QuarantineEvent {
  readonly check: string | null;
  readonly codes: readonly string[];
  /** Of the cards that it names. */
  readonly uuids: readonly string[];
  readonly indexes: readonly number[];
  readonly message: string | null;
  /** As NVSentinel's conditions spell it, such as `RESTART_BM`. */
  readonly action: string | null;
}
