import type { IncomingHttpHeaders } from 'node:http';
import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';
import type { ServerOptions } from './options.js';

// Any web page that a user visits can send requests to their loopback or their intranet. These checks keep such a page
// from reading the answers. Each gives the reason for refusing, or null.

const hostNames = new LRUCache<string, string>({
  max: 100,
  memoMethod: (host) => urlOf(`http://${host}`)?.hostname ?? '',
});

/** Checks `Host`. A page can point its own DNS name at us, but cannot do so with an address or with `localhost`. */
export function hostRefusal({ host }: IncomingHttpHeaders, options: ServerOptions): string | null {
  const name = hostNames.memo(host ?? 'localhost');
  const known =
    options.anyHost === true ||
    isIP(name.replace(/^\[|\]$/g, '')) !== 0 ||
    /(^|\.)localhost$/.test(name) ||
    name === options.host.toLowerCase() ||
    options.allowedHosts.includes(name);
  return known
    ? null
    : `The Host ${JSON.stringify(name)} is not allowed. Start the gateway with --allowed-host to allow it.`;
}

/** Browsers do not apply CORS to WebSockets, so the server has to. Other clients send no origin. */
export function originRefusal({ host, origin }: IncomingHttpHeaders, options: ServerOptions): string | null {
  if (origin === undefined || origin === options.publicOrigin) return null;
  if (options.corsOrigins.includes(origin) || options.corsOrigins.includes('*')) return null;
  const page = urlOf(origin);
  // Behind a proxy that rewrites Host, our own pages show by their allowed name.
  if (page && (page.host === host?.toLowerCase() || (page.port === '' && options.allowedHosts.includes(page.hostname))))
    return null;
  return `The Origin ${JSON.stringify(origin)} is not allowed. Start the gateway with --cors-origin to allow it.`;
}

function urlOf(text: string): URL | null {
  return URL.canParse(text) ? new URL(text) : null;
}
