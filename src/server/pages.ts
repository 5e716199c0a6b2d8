import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';

/** The same folder whether this file runs from src/ or from dist/. */
const WEB_ROOT = fileURLToPath(new URL('../../dist/web/', import.meta.url));

/** Nothing comes from another host. The editor sets styles inline, and its fonts are data URLs. */
const CONTENT_SECURITY_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "font-src 'self' data:",
  "img-src 'self' data:",
  "base-uri 'none'",
  "frame-ancestors 'none'",
].join('; ');

/** GraphiQL and its files. The page links to them by relative paths, and so works under any base path. */
export async function servePages(app: FastifyInstance, basePath: string): Promise<void> {
  // Their names carry a hash of their content.
  await app.register(fastifyStatic, {
    root: join(WEB_ROOT, 'assets'),
    prefix: `${basePath}/assets/`,
    immutable: true,
    maxAge: '1y',
  });
  app.get(`${basePath}/graphiql`, (_, reply) =>
    reply
      .headers({ 'content-security-policy': CONTENT_SECURITY_POLICY, 'cache-control': 'no-cache' })
      .sendFile('index.html', WEB_ROOT, { cacheControl: false }),
  );
  for (const path of new Set([basePath || '/', `${basePath}/`, `${basePath}/graphiql/`])) {
    app.get(path, (_, reply) => reply.redirect(`${basePath}/graphiql`));
  }
}
