import type { Clock } from '../../kube/clock.js';
import { messageOf } from '../../kube/errors.js';
import { RemoteFailure, type RemoteRequest, type RemoteSubgraph } from './remote.js';

/** The JSON that a subgraph answers with, within its deadline and size. Throws a `RemoteFailure`. */
export async function postToSubgraph(
  subgraph: RemoteSubgraph,
  request: RemoteRequest,
  clock: Clock,
  stopping: AbortSignal,
): Promise<unknown> {
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const cancel = clock.after(subgraph.timeoutMs, () => controller.abort(new RemoteFailure('did not answer in time')));
  stopping.addEventListener('abort', abort);
  try {
    const response = await fetch(subgraph.url, {
      method: 'POST',
      headers: {
        accept: 'application/graphql-response+json, application/json',
        'content-type': 'application/json',
        ...(await subgraph.headers()),
      },
      body: JSON.stringify(request),
      // Its credentials go to the configured address and nowhere else.
      redirect: 'manual',
      signal: controller.signal,
    });
    return parseAnswer(await readBody(response, subgraph.maxResponseBytes), response.status);
  } catch (error) {
    throw error instanceof RemoteFailure
      ? error
      : new RemoteFailure('cannot be reached', messageOf((error as Error).cause ?? error));
  } finally {
    cancel();
    stopping.removeEventListener('abort', abort);
    abort();
  }
}

async function readBody({ body }: Response, maxBytes: number): Promise<string> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > maxBytes) throw new RemoteFailure('sent too large an answer', `over ${maxBytes} bytes`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString('utf8');
}

function parseAnswer(text: string, status: number): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw new RemoteFailure('sent an unusable answer', `status ${status}, and not JSON`);
  }
}
