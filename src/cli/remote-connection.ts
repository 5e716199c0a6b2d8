import type { OperationText } from '../graph/pipeline.js';
import { InputError, messageOf } from '../base/errors.js';
import { socketFault, subscriptionClient } from '../base/subscription-client.js';
import { isRecord } from '../base/json.js';
import type { Answer } from '../app/run-operation.js';
import type { Connection } from './connection.js';
import { isSubscriptionText } from '../app/operation-text.js';
import { Failure } from '../app/failure.js';
import { whenAborted } from '../app/when-aborted.js';

const DEADLINE_MS = 60_000;
/** A gateway that says nothing for this long after a ping is taken for dead. */
const SILENCE_MS = 30_000;

type Headers = Record<string, string>;

export interface TokenSource {
  /** Asked for each request. `forget` drops a token that was refused, so that the next may be a new one. */
  get(): Promise<{ token: string | undefined; forget?: () => void }>;
  stop(): void;
}

export function fixedToken(token: string | undefined): TokenSource {
  if (token && /[^!-~]/.test(token))
    throw new InputError('GPUGRAPH_TOKEN holds a character that a bearer token cannot have.');
  return { get: () => Promise.resolve({ token }), stop() {} };
}

/** `address` is the gateway's, with or without `/graphql`. No redirect is followed, so the token goes nowhere else. */
export function connectRemotely(address: string, tokens: TokenSource): Connection {
  const url = new URL(address);
  url.pathname = url.pathname.replace(/(\/graphi?ql)?\/*$/, '/graphql');

  async function postAsCaller(request: OperationText): Promise<Answer['result']> {
    const { token, forget } = await tokens.get();
    const { status, result } = await post(url, headersOf(token), request);
    if (status !== 401 || !forget) return result;
    forget();
    const { token: renewed } = await tokens.get();
    return renewed === token ? result : (await post(url, headersOf(renewed), request)).result;
  }

  return {
    async *run(request, until) {
      if (isSubscriptionText(request)) yield* subscribe(url, headersOf((await tokens.get()).token), request, until());
      else yield { result: await postAsCaller(request), streamed: false };
    },
    close() {
      tokens.stop();
      return Promise.resolve();
    },
  };
}

function headersOf(token: string | undefined): Headers {
  return token ? { authorization: `Bearer ${token}` } : {};
}

async function post(
  url: URL,
  headers: Headers,
  request: OperationText,
): Promise<{ status: number; result: Answer['result'] }> {
  const response = await fetch(url, {
    method: 'POST',
    headers: {
      ...headers,
      'content-type': 'application/json',
      accept: 'application/graphql-response+json, application/json',
    },
    body: JSON.stringify(request),
    redirect: 'manual',
    signal: AbortSignal.timeout(DEADLINE_MS),
  }).catch((error: unknown) => {
    throw new Failure(`Cannot reach ${url.href}: ${messageOf((error as Error).cause ?? error)}.`);
  });
  const location = response.headers.get('location');
  if (location !== null)
    throw new Failure(`${url.href} redirects to ${location}. If that is the gateway, give it as --url.`);
  const result: unknown = await response.json().catch((error: unknown) => {
    if (error instanceof SyntaxError) return null;
    throw new Failure(`The answer from ${url.href} broke off: ${messageOf((error as Error).cause ?? error)}.`);
  });
  if (isRecord(result) && ('data' in result || Array.isArray(result.errors)))
    return { status: response.status, result };
  throw new Failure(`${url.href} answered ${response.status}, and not with a GraphQL response.`);
}

async function* subscribe(
  url: URL,
  headers: Headers,
  request: OperationText,
  signal: AbortSignal,
): AsyncGenerator<Answer> {
  const client = subscriptionClient({ url: url.href.replace(/^http/, 'ws'), connectionParams: headers }, SILENCE_MS);
  const results = client.iterate(request);
  void whenAborted(signal).then(() => results.return?.());
  try {
    for await (const result of results) yield { result, streamed: true };
  } catch (error) {
    if (!Array.isArray(error)) throw new Failure(`The connection to ${url.href} failed: ${socketFault(error)}.`);
    yield { result: { errors: error }, streamed: true };
  } finally {
    await Promise.resolve(client.dispose()).catch(() => undefined);
  }
}
