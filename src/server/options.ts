export const DEFAULT_TRANSPORT_LIMITS = {
  /** The size of an HTTP request, and of a WebSocket message. A router can send the keys of a full page of nodes' cards. */
  bodyBytes: 2 * 1024 * 1024,
  sockets: 10_000,
  /** The subscriptions on all sockets together, those that are still opening included. */
  subscriptions: 20_000,
  operationsPerSocket: 200,
};

export type TransportLimits = Readonly<typeof DEFAULT_TRANSPORT_LIMITS>;

export interface ServerOptions {
  readonly host: string;
  readonly port: number;
  /** Empty, or a path such as `/gpu` with no trailing slash. */
  readonly basePath: string;
  /** A certificate chain and its key, as PEM. */
  readonly tls?: { readonly cert: string; readonly key: string } | undefined;
  /** Skips the check of `Host`. Where callers need a token, a page gains nothing by turning its DNS name on us. */
  readonly anyHost?: boolean;
  /** The origin of our own pages, where a proxy may hide it. */
  readonly publicOrigin?: string | undefined;
  /** Names, beyond `localhost`, by which clients may address the server. */
  readonly allowedHosts: readonly string[];
  /** Origins of other sites whose pages may call the server. */
  readonly corsOrigins: readonly string[];
  /** How long to go on serving, while failing readiness, so that a load balancer can stop sending. */
  readonly shutdownDelayMs: number;
  readonly limits: TransportLimits;
}
