// The graph over a generated fleet, in this process. Events go straight to the store, so parsing them is not counted.
import { once } from 'node:events';
import { assembleEngine } from '../../dist/app/engine.js';
import { prepareTelemetry } from '../../dist/app/telemetry.js';
import { systemClock as clock } from '../../dist/base/clock.js';
import { NO_AGENTS } from '../../dist/features/agents/agents.js';
import { FEATURES, KINDS } from '../../dist/features/registry.js';
import { buildClientSchema } from '../../dist/graph/schema.js';
import { apiVersionOf, pluralsAt } from '../../dist/kube/cluster-api.js';
import { ANYONE } from '../../dist/query/caller.js';
import { times } from './fleet.js';

const PAGE_SIZE = 500;
const schema = buildClientSchema();

/** With the texts that parsing makes, none of which is shared. */
export const parsed = (object) => JSON.parse(JSON.stringify(object));

/** Makes each page as it is asked for, so that it holds no object itself. Its watches are silent. */
function apiOf(lists, kinds) {
  return {
    version: async () => 'v1.34.3',
    identity: async () => null,
    resourcesAt: async (apiPath) => pluralsAt(apiPath, kinds),
    async list({ plural }, { continueToken, limit }) {
      const { count, objectAt } = lists[plural];
      const from = Number(continueToken ?? 0);
      const items = times(Math.min(limit ?? PAGE_SIZE, count - from), (i) => parsed(objectAt(from + i)));
      const to = from + items.length;
      return { items, resourceVersion: '1', continueToken: to < count ? String(to) : null };
    },
    async watch(_, { timeoutSeconds }, signal) {
      const ended = once(AbortSignal.any([signal, AbortSignal.timeout(timeoutSeconds * 1000)]), 'abort');
      return (async function* () {
        yield [];
        await ended;
      })();
    },
  };
}

export async function startEngine(generated, features = FEATURES) {
  const lists = {
    nodes: { apiVersion: 'v1', count: generated.nodes, objectAt: generated.nodeAt },
    pods: { apiVersion: 'v1', count: generated.pods, objectAt: generated.podAt },
    ...generated.others,
  };
  const kinds = KINDS.filter((kind) => apiVersionOf(kind) === lists[kind.plural]?.apiVersion);
  const ignore = () => {};
  const engine = await assembleEngine(
    { watchSeconds: 3600 },
    { onStateChange: ignore, onEventSent: ignore, onNotice: ignore, onInternalError: console.error },
    {
      features,
      schema,
      sources: [{ name: 'bench', api: apiOf(lists, kinds) }],
      attachAgents: () => NO_AGENTS,
      attachTelemetry: await prepareTelemetry({}, []),
      federation: { subgraphs: [], planner: { stop: ignore } },
      clock,
      random: Math.random,
      epoch: 'bench',
    },
  );
  await engine.fleet.settled;
  const { pipeline, fleet } = engine;
  const operationOf = (query) => {
    const prepared = pipeline.prepare({ query });
    if (prepared.errors) throw prepared.errors[0];
    return prepared.operation;
  };
  const dataOf = ({ data, errors }) => {
    if (errors) throw new Error(JSON.stringify(errors[0]));
    return data;
  };
  return {
    fleet,
    stop: () => engine.stop(),
    /** Gives the ways to put and remove objects of a kind, and their table. */
    writerOf(plural) {
      const [kind, { store }] = [kinds.find((it) => it.plural === plural), fleet.cluster('bench')];
      return { ...store.storeFor(kind), table: store.of(kind) };
    },
    ask: async (query) => dataOf(await pipeline.execute(operationOf(query), ANYONE)),
    /** Calls `onEvent` with each result, until the function that it returns is called. */
    async subscribe(query, onEvent) {
      const results = await pipeline.subscribe(operationOf(query), ANYONE);
      void (async () => {
        for await (const result of results) onEvent(Object.values(dataOf(result))[0]);
      })();
      return () => results.return();
    },
  };
}
