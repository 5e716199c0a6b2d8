export type Subject = 'nodes' | 'devices' | 'pods' | 'jobs' | 'queues' | 'issues' | 'idle';

export interface TopOptions {
  readonly watch?: true;
  readonly interval: number;
  readonly namespace?: readonly string[];
  readonly selector?: string;
  readonly family?: readonly string[];
  /** As the schema spells them. */
  readonly phase?: readonly string[];
  readonly state?: readonly string[];
  readonly severity?: readonly string[];
  readonly kind?: readonly string[];
  readonly node?: readonly string[];
  /** In seconds. */
  readonly window?: number;
  readonly below?: number;
  readonly sort: 'name' | 'allocated' | 'waiting';
  readonly output: 'table' | 'json' | 'csv';
}
