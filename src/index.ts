// The package's API. Its types are all declared here, so that they need no other package's.
import { loadSettings } from './app/settings.js';

/** The keys of the configuration file. Variables such as `GPUGRAPH_PORT` are not read. */
export interface Settings {
  /** A configuration file, which the other keys override. */
  readonly config?: string;
  readonly kubeconfig?: string;
  readonly contexts?: readonly string[];
  readonly allContexts?: boolean;
  readonly snapshots?: readonly string[];
  readonly demo?: boolean;
  readonly subgraphs?: Readonly<Record<string, string | object>>;
  readonly allowMutations?: boolean;
  readonly logLevel?: 'debug' | 'info' | 'warn' | 'error' | 'silent';
  /** Any other key of the file. An unknown one is refused, with the nearest that is known. */
  readonly [key: string]: unknown;
}

export interface ServeSettings extends Settings {
  readonly host?: string;
  /** 0 takes a free one. */
  readonly port?: number;
  readonly basePath?: string;
  readonly auth?: 'none' | 'kubernetes' | 'oidc';
  readonly metricsPort?: number;
}

export interface Options {
  /** Takes each log line, which is JSON. By default they go to standard error. */
  readonly log?: { write(line: string): void };
}

export interface ResponseError {
  readonly message: string;
  readonly path?: readonly (string | number)[];
  readonly extensions?: { readonly code?: string };
}

/** A feature, such as DRA, whose data may be old although its cluster is live. */
export interface StaleFeature {
  readonly cluster: string;
  readonly name: string;
  readonly message: string;
}

/** A GraphQL response, as plain data. */
export interface Response<Data> {
  readonly data?: Data | null;
  readonly errors?: readonly ResponseError[];
  readonly extensions?: {
    readonly staleClusters?: readonly string[];
    readonly staleFeatures?: readonly StaleFeature[];
    readonly warnings?: readonly string[];
    /** A sentence for each mutation that was refused or did not finish. */
    readonly incompleteMutations?: readonly string[];
  };
}

export type Variables = Readonly<Record<string, unknown>>;

/** The graph in this process, with the rights of its own credentials. */
export interface Graph {
  /** Runs a query or mutation, once each cluster's first sync has finished or failed. */
  query<Data = unknown>(document: string, variables?: Variables): Promise<Response<Data>>;
  /** Starts when it is first read. It ends with the loop that reads it, at `signal`, at `stop`, or after an error. */
  subscribe<Data = unknown>(
    document: string,
    variables?: Variables,
    signal?: AbortSignal,
  ): AsyncIterable<Response<Data>>;
  stop(): Promise<void>;
}

export interface Gateway {
  /** Where the dashboard is. The graph is at `/graphql` under it. */
  readonly url: string;
  readonly metricsUrl: string | null;
  stop(): Promise<void>;
}

/** Follows the clusters, without a server. Rejects when a setting is wrong. */
export async function openGraph(settings: Settings = {}, options: Options = {}): Promise<Graph> {
  const { config, logger } = await loadSettings(settings, options.log);
  return (await import('./app/embedded-graph.js')).openEmbeddedGraph(config, logger);
}

/** Does what `gpugraph serve` does, but handles no signal. Resolves once it listens, which can be before it is ready. */
export async function serve(settings: ServeSettings = {}, options: Options = {}): Promise<Gateway> {
  const { config, logger } = await loadSettings(settings, options.log);
  const gateway = await (await import('./app/gateway.js')).startGateway(config, logger);
  let stopped: Promise<void> | undefined;
  return { url: gateway.url, metricsUrl: gateway.metricsUrl, stop: () => (stopped ??= gateway.stop()) };
}
