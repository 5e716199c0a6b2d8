import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { ApiError } from './cluster-api.js';
import type { Credentials } from './credentials.js';
import { ProxyError } from './dial.js';
import { messageOf, printable } from '../base/errors.js';
import { errorFromStatus } from './status.js';

const MIB = 1024 * 1024;
/** A usual page is 3 MiB. The reflector asks for smaller pages when one passes this. */
const MAX_PAGE_BYTES = 128 * MIB;

/** It is sent again if a kept-alive connection breaks before the answer, so a repeat must change nothing more. */
export interface ApiRequest {
  /** The verb and resource, such as `list pods`, for messages. */
  readonly action: string;
  readonly path: string;
  readonly query?: Readonly<Record<string, string>>;
  /** A PATCH is a JSON merge patch. */
  readonly method?: 'GET' | 'POST' | 'PATCH' | 'DELETE';
  readonly body?: object;
  /** Set for a POST that only asks a question. */
  readonly readOnly?: boolean;
  /** Turns the answer into text, and may leave out what is not read. The bytes are only lent to it. */
  readonly decode?: (bytes: Buffer) => string;
}

export async function callJson(credentials: Credentials, request: ApiRequest, signal: AbortSignal): Promise<unknown> {
  const { action, decode } = request;
  return parseJson(await readText(await send(credentials, request, signal), action, decode), action);
}

/** Resolves to the body of a successful answer. Redirects are refused, so credentials go to one server only. */
export async function send(credentials: Credentials, request: ApiRequest, signal: AbortSignal): Promise<Readable> {
  const { action, path, query = {}, method = 'GET', readOnly = method === 'GET' } = request;
  const url = new URL(credentials.server + path);
  url.search = new URLSearchParams(query).toString();
  const authenticated = await credentials.authenticate(signal).catch((error: unknown) => {
    throw new ApiError(
      'unauthorized',
      `Cannot ${action}, for want of credentials: ${printable(messageOf(error).replace(/\.$/, ''))}.`,
    );
  });
  const payload = request.body && Buffer.from(JSON.stringify(request.body));
  const headers = {
    accept: 'application/json',
    // A proxy that compressed a watch would hold its events back.
    'accept-encoding': 'watch' in query ? 'identity' : 'gzip',
    'user-agent': 'gpugraph',
    ...(request.body && { 'content-type': method === 'PATCH' ? 'application/merge-patch+json' : 'application/json' }),
    // Node frames the body of a DELETE only if it is given the length.
    ...(payload && { 'content-length': String(payload.length) }),
    ...authenticated.headers,
  };

  // A later page follows the last on a connection that has just worked, so its silence means only a busy server.
  const duplicable = readOnly && !('continue' in query);
  const response = await authenticated.pool
    .send({ method, url, headers, body: payload, duplicable }, signal)
    .catch((error: unknown) => {
      throw connectionError(action, error);
    });
  // Errors reach whoever reads the body, so the callback has nothing to do.
  const body =
    response.headers['content-encoding'] === 'gzip' ? pipeline(response, createGunzip(), () => {}) : response;
  if (response.statusCode === 200 || response.statusCode === 201) return body;

  if (response.statusCode === 401) authenticated.forget();
  const status = await readText(body, action)
    .then((text) => parseJson(text, action))
    .catch(() => null);
  throw errorFromStatus(action, response.statusCode ?? 0, status, response.headers['retry-after']);
}

export function connectionError(action: string, error: unknown): ApiError {
  if (error instanceof ApiError) return error;
  if (error instanceof ProxyError) return new ApiError('unavailable', `Cannot ${action}: ${error.message}.`);
  return new ApiError(
    'unavailable',
    `Cannot ${action}: the connection to the API server failed (${messageOf(error)}).`,
  );
}

export function parseJson(text: string, action: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    // The text stays out of the message: it may be part of a pod, with its environment.
    throw new ApiError('garbled', `Cannot ${action}: the answer is not JSON.`);
  }
}

/**
 * The buffer of the last answer, for the next. V8 counts buffers towards its next full collection, so a new one for each
 * page of a list, or chunks that are kept until their page ends, bring one on every few pages.
 */
let spare: WeakRef<Buffer> | undefined;

async function readText(
  body: Readable,
  action: string,
  decode = (bytes: Buffer) => bytes.toString('utf8'),
): Promise<string> {
  let buffer: Buffer | undefined;
  let size = 0;
  try {
    for await (const chunk of body as AsyncIterable<Buffer>) {
      const needed = size + chunk.length;
      if (needed > MAX_PAGE_BYTES) {
        throw new ApiError('too-large', `Cannot ${action}: one answer is over ${MAX_PAGE_BYTES / MIB} MiB.`);
      }
      if (!buffer) [buffer, spare] = [spare?.deref(), undefined];
      if (!buffer || needed > buffer.length) {
        const larger = Buffer.allocUnsafeSlow(Math.min(2 * needed, MAX_PAGE_BYTES));
        buffer?.copy(larger, 0, 0, size);
        buffer = larger;
      }
      size += chunk.copy(buffer, size);
    }
  } catch (error) {
    throw connectionError(action, error);
  }
  if (!buffer) return '';
  if (buffer.length > (spare?.deref()?.length ?? 0)) spare = new WeakRef(buffer);
  return decode(buffer.subarray(0, size));
}
