import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { Authenticate } from '../access/session.js';
import { PAGES, type Outcome, type SignOn, type Visit } from '../access/sign-on.js';
import { isRecord } from '../base/json.js';
import { Refusal } from '../base/refusal.js';
import { userOf } from './requester.js';
import { statusOf } from './statuses.js';

export interface SignInParts {
  readonly authenticate: Authenticate;
  /** Null without single sign-on. */
  readonly signOn: SignOn | null;
}

/** Where a page stands. src/web/sign-in/gateway.ts reads it. */
interface Standing extends Pick<Outcome, 'location' | 'refusal'>, Partial<NonNullable<Outcome['lease']>> {
  readonly admitted: boolean;
}

const KEY = /^[\w-]{32,128}$/;

/** The routes under `/auth/`, which are for our own pages. All but the issuer's callback are POSTs. */
export function serveSignIn(app: FastifyInstance, basePath: string, { authenticate, signOn }: SignInParts): void {
  async function standingOf(request: FastifyRequest, reply: FastifyReply): Promise<Standing> {
    const { authorization } = request.headers;
    if (signOn && authorization === undefined) {
      const visit = visitOf(request, signOn);
      if (!visit) return { admitted: false };
      const { cookies, lease, ...rest } = await signOn.renew(visit);
      void reply.header('set-cookie', cookies);
      return { admitted: lease !== undefined, ...lease, ...rest };
    }
    try {
      const user = userOf(await authenticate(authorization, request.ip));
      return { admitted: true, ...(user !== null && { user }) };
    } catch (error) {
      if (!(error instanceof Refusal && error.code === 'UNAUTHENTICATED')) throw error;
      return { admitted: false, ...(authorization !== undefined && { refusal: error.message }) };
    }
  }

  function post(name: string, answer: (request: FastifyRequest, reply: FastifyReply) => Promise<object>): void {
    app.post(`${basePath}/auth/${name}`, { bodyLimit: 1024 }, async (request, reply) => {
      void reply.header('cache-control', 'no-store');
      const body = await answer(request, reply).catch((error: unknown) => ({ refusal: refuse(error, reply) }));
      return { ...body, signOnUrl: signOn?.publicUrl };
    });
  }

  post('session', standingOf);
  if (!signOn) return;

  for (const [name, step] of [
    ['sign-in', 'begin'],
    ['sign-out', 'end'],
  ] as const) {
    post(name, async (request, reply) => {
      const visit = visitOf(request, signOn);
      if (!visit) throw new Refusal('FORBIDDEN', `Only the pages at ${signOn.publicUrl} can ask for this.`);
      const { cookies, location } = await signOn[step](visit);
      void reply.header('set-cookie', cookies);
      return { location };
    });
  }

  app.get(`${basePath}/auth/callback`, { exposeHeadRoute: false }, async ({ url, headers, ip }, reply) => {
    // The URL has the code in it.
    void reply.headers({ 'cache-control': 'no-store', 'referrer-policy': 'no-referrer' });
    try {
      const query = new URLSearchParams(/\?.*/s.exec(url)?.[0]);
      const { cookies, location = signOn.publicUrl } = await signOn.finish(query, headers, ip);
      return await reply.header('set-cookie', cookies).redirect(location, 303);
    } catch (error) {
      const page = failurePage(refuse(error, reply), signOn.publicUrl);
      const policy = "default-src 'none'; frame-ancestors 'none'";
      return reply.type('text/html; charset=utf-8').header('content-security-policy', policy).send(page);
    }
  });
}

/** Null unless one of our own pages sent the request, as they send it. */
function visitOf({ headers, body }: FastifyRequest, signOn: SignOn): Visit | null {
  if (!signOn.isOwnPage(headers) || !isRecord(body)) return null;
  const [{ key }, page] = [body, PAGES.find((known) => known === body.page)];
  return typeof key === 'string' && KEY.test(key) && page !== undefined ? { headers, key, page } : null;
}

/** Sets the status for a `Refusal` and gives its message. Any other error is thrown on. */
function refuse(error: unknown, reply: FastifyReply): string {
  if (!(error instanceof Refusal)) throw error;
  void reply.code(statusOf(error));
  return error.message;
}

function failurePage(message: string, publicUrl: string): string {
  const escape = (text: string): string => text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return `<!doctype html>
<html lang="en">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not signed in · gpugraph</title>
<main><h1>You are not signed in</h1><p>${escape(message)}</p><p><a href="${escape(publicUrl)}">Back to gpugraph</a></p></main>
`;
}
