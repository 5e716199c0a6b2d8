export type Subject = 'nodes' | 'devices' | 'pods' | 'jobs' | 'queues' | 'issues' | 'idle' | 'families' | 'teams';

/** One of the names after a subject. */
export interface Name {
  readonly name: string;
  /** Without them, any. */
  readonly namespaces?: readonly string[] | undefined;
}

export interface TopOptions {
  readonly watch?: true;
  readonly interval: number;
  readonly namespace?: readonly string[] | undefined;
  /** The context's namespace, where it stands in for one that no flag has named. */
  readonly ownNamespace?: string | undefined;
  readonly names?: readonly Name[] | undefined;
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
  readonly wide?: boolean;
}

/** The options as they are typed. */
export interface TopFlags extends Omit<TopOptions, 'output' | 'wide' | 'names' | 'ownNamespace'> {
  readonly allNamespaces?: true;
  readonly by?: 'family' | 'team';
  readonly output: TopOptions['output'] | 'wide';
}
