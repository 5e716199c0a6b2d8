import type { IncomingHttpHeaders } from 'node:http';

/** The pages to which a browser can be sent back, by their paths under the public URL. */
export const PAGES = ['', 'graphiql'] as const;

/** A call from one of our own pages. */
export interface Visit {
  readonly headers: IncomingHttpHeaders;
  /** A secret that the browser keeps outside its cookies, and drops at sign-out. No cookie is renewed without it. */
  readonly key: string;
  readonly page: (typeof PAGES)[number];
}

/** What to tell a browser. */
export interface Outcome {
  /** `Set-Cookie` values. */
  readonly cookies: readonly string[];
  /** Where it is to go. */
  readonly location?: string;
  /** Set while it is signed in. `ticket` extends a socket that was opened under an earlier lease. */
  readonly lease?: { readonly user: string; readonly ticket: string; readonly renewInMs: number };
  /** Why it is not signed in, if there is more to say than that it never was. */
  readonly refusal?: string;
}

/** Signs browsers in at an issuer. A call fails with a `Refusal`, and the browser's cookies then stay as they are. */
export interface SignOn {
  /** With a trailing slash. */
  readonly publicUrl: string;
  /** Whether the browser vouches that a page at the public URL's origin sent the request. */
  isOwnPage(headers: IncomingHttpHeaders): boolean;
  begin(visit: Visit): Promise<Outcome>;
  /** Takes the issuer's answer, which is the callback's query. */
  finish(query: URLSearchParams, headers: IncomingHttpHeaders, address: string): Promise<Outcome>;
  /** The browser's lease, renewed if that is due. */
  renew(visit: Visit): Promise<Outcome>;
  end(visit: Visit): Promise<Outcome>;
}
