import type { OperationText } from '../graph/pipeline.js';
import type { Answer } from '../app/run-operation.js';
import type { TenantScope } from './tenant-scope.js';

/** What a command uses beside cards: jobs with their queues, levels, which pods may move, and the cluster's UID. */
export type Need = 'jobs' | 'topology' | 'moves' | 'uid';

/** The graph as a command sees it, whether it runs in this process or behind a URL. */
export interface Connection {
  /** For a subscription it calls `until`, and ends quietly when that signal aborts. */
  run(request: OperationText, until: () => AbortSignal): AsyncIterable<Answer>;
  /** Reads what further needs call for. A gateway has read it all, and so its connection lacks this. */
  readAlso?(needs: readonly Need[]): Promise<void>;
  close(): Promise<void>;
}

export interface ConnectionOptions {
  /** False for a command that itself says which clusters are not live. */
  readonly reportStates?: boolean;
  /** False for a command that itself says what it has changed. A gateway behind a URL keeps its own audit log. */
  readonly reportMutations?: boolean;
  /** Takes what a cluster has to tell. Behind a URL, that goes to the gateway's log. */
  readonly onNotice: (cluster: string, message: string) => void;
  /** Which pods to read. It has no effect behind a URL, where the gateway applies the caller's rights. */
  readonly scope?: TenantScope | undefined;
  /** Without it, every kind is read. */
  readonly needs?: readonly Need[];
}
