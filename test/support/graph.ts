// The whole product but its transports, in this process, over clusters in memory.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { onTestFinished } from 'vitest';
import { assembleEngine } from '../../src/app/engine.js';
import { systemClock } from '../../src/base/clock.js';
import { NO_AGENTS } from '../../src/features/agents/agents.js';
import { ClusterIndex } from '../../src/features/cards/derive/cluster-index.js';
import { FEATURES, KINDS } from '../../src/features/registry.js';
import { PlannerProcess } from '../../src/graph/federation/planner/process.js';
import { MemoryCluster } from '../../src/offline/memory-cluster.js';
import { ANYONE } from '../../src/query/caller.js';
import { dataOf } from './client.js';
import { ManualClock } from './manual-clock.js';
import { internalMasking } from '../../src/graph/errors.js';
import { buildClientSchema } from '../../src/graph/schema.js';
import { prepareTelemetry } from '../../src/app/telemetry.js';

/** Building it takes longer than most tests. */
const SCHEMA = buildClientSchema();
/** Two groups can have kinds of one name. */
export function resourceOf({ kind, apiVersion = '' }) {
  const named = KINDS.filter((resource) => resource.kind === kind);
  return named.find(({ group }) => String(apiVersion).startsWith(`${group}/`)) ?? named[0];
}
/** As a client would get it. */
const overTheWire = (value: unknown) => JSON.parse(JSON.stringify(value));

const compositions = new Map();

/** The real one, on real time. Composing takes a second, so a file's tests share what they have composed. */
function rememberingPlanner() {
  const planner = new PlannerProcess(systemClock);
  return {
    async compose(sdls) {
      const key = JSON.stringify(sdls);
      return compositions.get(key) ?? compositions.set(key, await planner.compose(sdls)).get(key);
    },
    plan: (request) => planner.plan(request),
    stop: () => planner.stop(),
  };
}

/** The cards of the cluster `test`, for saying what an agent or an exporter would. */
export const indexOf = (fleet) => fleet.cluster('test').store.derived(ClusterIndex);

export function memoryCluster(objects: object[], clock: ManualClock) {
  const api = new MemoryCluster(clock, 'v1.34.3');
  const cluster = {
    api,
    async put(...changed) {
      for (const object of changed) api.put(resourceOf(object), overTheWire(object));
      await nextTurn();
    },
    async delete(...removed) {
      for (const object of removed) api.delete(resourceOf(object), object);
      await nextTurn();
    },
  };
  void cluster.put(...objects.filter(resourceOf));
  return cluster;
}

/** Starts on one cluster, `test`, with these objects; or on `sources`. It stops with the test. */
export async function startGraph(
  objects: object[] = [],
  {
    settings,
    limits,
    changeLog = 1000,
    clock = new ManualClock(),
    sources,
    subgraphs = [],
    features = FEATURES,
    wait = true,
    planner = rememberingPlanner(),
    random = () => 0.5,
    agents = () => NO_AGENTS,
    telemetry = undefined,
  } = {},
) {
  const cluster = memoryCluster(objects, clock);
  const [notices, internalErrors, subgraphMessages] = [[], [], []];
  const remotes = subgraphs.map((remote) => ({
    timeoutMs: 5000,
    maxResponseBytes: 2 ** 20,
    headers: async () => ({}),
    ...remote,
  }));
  const engine = await assembleEngine(
    { ...settings, limits: { changeLog, ...limits }, allowMutations: true, subgraphPollMs: 60_000 },
    {
      onStateChange() {},
      onEventSent() {},
      onMutation() {},
      onNotice: (_, message) => notices.push(message),
      onSubgraphMessage: (_, message) => subgraphMessages.push(message),
      onInternalError: (error) => internalErrors.push(error),
    },
    {
      features,
      schema: features === FEATURES ? SCHEMA : buildClientSchema(features),
      sources: sources ?? [{ name: 'test', api: cluster.api }],
      attachAgents: agents,
      attachTelemetry: telemetry ?? (await prepareTelemetry({}, [])),
      federation: { subgraphs: remotes, planner, random },
      clock,
      random: () => 0,
      epoch: 'epoch',
    },
  );
  onTestFinished(() => engine.stop());
  if (wait) await engine.fleet.settled;
  await engine.supergraph?.firstPoll;
  const { pipeline } = engine;

  async function request(query: string, variables?: object, operationName?: string, identity = ANYONE) {
    const prepared = pipeline.prepare({ query, variables, operationName });
    return overTheWire('errors' in prepared ? prepared : await pipeline.execute(prepared.operation, identity));
  }

  async function open(query: string, variables?: object, identity = ANYONE) {
    const prepared = pipeline.prepare({ query, variables });
    if ('errors' in prepared) throw prepared.errors[0];
    const results = await pipeline.subscribe(prepared.operation, identity);
    onTestFinished(async () => void (await results.return?.()));
    return results;
  }

  /** Reads in the background. */
  async function subscribe(query: string, variables?: object, identity = ANYONE) {
    const results = await open(query, variables, identity);
    const stream = { events: [], error: undefined };
    void (async () => {
      for await (const result of results)
        stream.events.push(overTheWire(result.errors ?? Object.values(result.data)[0]));
    })().catch((error) => (stream.error = overTheWire(error)));
    await nextTurn();
    return stream;
  }

  return {
    ...cluster,
    ...engine,
    /** For tests that run an operation in more than one way. */
    runner: pipeline.runner,
    own: { schema: pipeline.own, masking: internalMasking((error) => internalErrors.push(error)) },
    clock,
    subgraphMessages,
    internalErrors,
    notices,
    request,
    query: async (query: string, variables?: object) => dataOf(await request(query, variables)),
    open,
    subscribe,
  };
}
