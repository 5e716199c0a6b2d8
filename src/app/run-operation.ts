import { isSubscription, type OperationText } from '../graph/pipeline.js';
import { ANYONE } from '../query/caller.js';
import type { Engine } from './engine.js';
import { whenAborted } from './when-aborted.js';

export interface Answer {
  /** A GraphQL response. The error that ends a subscription comes as one too. */
  readonly result: { readonly data?: unknown; readonly errors?: readonly unknown[] };
  /** True for one of a subscription's results. */
  readonly streamed: boolean;
}

/** Until their agents or exporters have been read, some nodes' cards have no known holders. */
export function firstReading({ fleet, agents, telemetry }: Engine): Promise<unknown> {
  return Promise.all([fleet.settled, agents.settled, telemetry.settled]);
}

/** Runs an operation, by default with the rights of the engine's own account. */
export async function* runOn(
  engine: Engine,
  request: OperationText,
  until: () => AbortSignal,
  identity = ANYONE,
): AsyncGenerator<Answer> {
  await engine.composed();
  const prepared = engine.pipeline.prepare(request);
  if ('errors' in prepared) {
    yield { result: prepared, streamed: false };
    return;
  }
  await firstReading(engine);
  if (!isSubscription(prepared.operation)) {
    yield { result: await engine.pipeline.execute(prepared.operation, identity), streamed: false };
    return;
  }
  const results = await engine.pipeline.subscribe(prepared.operation, identity);
  void whenAborted(until()).then(() => results.return?.());
  try {
    for await (const result of results) yield { result, streamed: true };
  } catch (error) {
    yield { result: { errors: [error] }, streamed: true };
  }
}
