/** Another team's subgraph. */
export interface RemoteSubgraph {
  readonly name: string;
  readonly url: string;
  /** Where its own subscriptions are served. */
  readonly socketUrl: string;
  readonly timeoutMs: number;
  readonly maxResponseBytes: number;
  /** Its own credentials, asked for at each request. Nothing of the caller's is ever sent. */
  headers(): Promise<Record<string, string>>;
}

export interface RemoteRequest {
  readonly query: string;
  readonly variables?: Readonly<Record<string, unknown>> | undefined;
}

/** A subgraph gave no usable answer. Callers see only `summary`; the message is for the operator. */
export class RemoteFailure extends Error {
  constructor(
    readonly summary:
      'cannot be reached' | 'did not answer in time' | 'sent too large an answer' | 'sent an unusable answer',
    detail?: string,
  ) {
    super(detail === undefined ? summary : `${summary} (${detail})`);
  }
}
