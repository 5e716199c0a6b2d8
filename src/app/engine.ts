import { clearCaches } from '../features/cards/providers/interning.js';
import type { Feature } from '../features/feature.js';
import { FEATURES } from '../features/registry.js';
import { randomBytes } from 'node:crypto';
import { internalMasking } from '../graph/errors.js';
import { PlannerProcess } from '../graph/federation/planner/process.js';
import type { Supergraph, SupergraphOptions } from '../graph/federation/supergraph.js';
import { DEFAULT_OPERATION_LIMITS } from '../query/limits.js';
import { Pipeline, plainGraph, type Graph } from '../graph/pipeline.js';
import { Runner } from '../graph/runner.js';
import { buildClientSchema } from '../graph/schema.js';
import { ChangeLog } from '../store/change-log.js';
import type { ClusterOptions } from '../store/cluster.js';
import { startFleet, type RunningFleet } from '../store/fleet.js';
import { systemClock, type Clock } from '../base/clock.js';
import type { AuditEntry } from '../features/mutations/audit.js';
import { NodeOperations } from '../features/mutations/node-operations.js';
import type { Agents } from '../features/agents/agents.js';
import type { Telemetry } from '../features/telemetry/telemetry.js';
import { prepareAgents } from './agents.js';
import type { Attachable } from './attachment.js';
import type { Config } from './config-schema.js';
import { settingsOf } from './provider-settings.js';
import { openSources, type OpenedSource } from './sources.js';
import { openSubgraphs } from './subgraphs.js';
import { prepareTelemetry } from './telemetry.js';
import { once } from '../base/values.js';
import { RunningFolds } from '../query/running-folds.js';

/** Over a minute of changes at 250 a second, which is a busy cluster at Kubernetes' limit. */
const DEFAULT_CHANGE_LOG_ENTRIES = 20_000;
const DEFAULT_SUBGRAPH_POLL_MS = 10_000;

/** The graph over its clusters and subgraphs, without any transport. */
export interface Engine {
  readonly fleet: RunningFleet;
  readonly sources: readonly OpenedSource[];
  readonly operations: NodeOperations;
  readonly agents: Agents;
  readonly telemetry: Telemetry;
  /** Resolves once each subgraph has joined, or has failed to for now. After `patience`, silent ones are left out. */
  composed(patience?: Promise<unknown>): Promise<void>;
  /** Null without other subgraphs. */
  readonly supergraph: Supergraph | null;
  /** The whole graph. */
  readonly pipeline: Pipeline;
  /** Our part alone, for another's router. */
  openSubgraphPipeline(): Promise<Pipeline>;
  stop(): Promise<void>;
}

export interface EngineListener extends Pick<ClusterOptions, 'onStateChange' | 'onNotice' | 'onInternalError'> {
  readonly onSubgraphMessage: SupergraphOptions['onMessage'];
  readonly onEventSent: (observedAt: number) => void;
  readonly onMutation: (entry: AuditEntry) => void;
}

/** What an engine is made of, once every file has been read and every setting checked. */
export interface EngineParts {
  readonly features: readonly Feature[];
  /** The features' schema, as clients see it. */
  readonly schema: Graph['schema'];
  readonly sources: readonly OpenedSource[];
  readonly attachAgents: Attachable<Agents>;
  readonly attachTelemetry: Attachable<Telemetry>;
  readonly federation: Pick<SupergraphOptions, 'subgraphs' | 'planner' | 'random'>;
  readonly clock: Clock;
  readonly random: () => number;
  /** Tells this process's revisions from any other's. */
  readonly epoch: string;
}

export async function startEngine(config: Config, listener: EngineListener): Promise<Engine> {
  const [clock, random] = [systemClock, Math.random];
  const sources = await openSources(config, clock, listener.onNotice);
  try {
    const attachAgents = await prepareAgents(config, sources.clusters);
    const attachTelemetry = await prepareTelemetry(config, sources.clusters);
    // Subgraphs come last, since only they hold anything that would have to be let go.
    const subgraphs = await openSubgraphs(config);
    const engine = await assembleEngine(config, listener, {
      features: FEATURES,
      schema: buildClientSchema(),
      sources: sources.clusters,
      attachAgents,
      attachTelemetry,
      federation: { subgraphs: subgraphs.remotes, planner: new PlannerProcess(clock), random },
      clock,
      random,
      epoch: randomBytes(6).toString('hex'),
    });
    return {
      ...engine,
      async stop() {
        const stopped = engine.stop();
        sources.stop();
        await stopped;
        await subgraphs.stop();
      },
    };
  } catch (error) {
    sources.stop();
    throw error;
  }
}

export async function assembleEngine(config: Config, listener: EngineListener, parts: EngineParts): Promise<Engine> {
  const { features, sources, federation, clock } = parts;
  const settings = settingsOf(config);
  const fleet = startFleet(sources, {
    ...listener,
    kinds: features.flatMap(({ kinds = [] }) => kinds),
    derivations: features.flatMap(({ derivations = [] }) => derivations),
    settings,
    log: new ChangeLog(clock, parts.epoch, config.limits?.changeLog ?? DEFAULT_CHANGE_LOG_ENTRIES),
    clock,
    random: parts.random,
    watchSeconds: config.watchSeconds,
  });
  const attachment = { fleet, sources, clock, onNotice: listener.onNotice };
  const [agents, telemetry] = [parts.attachAgents(attachment), parts.attachTelemetry(attachment)];
  const operations = new NodeOperations({
    fleet,
    settings,
    allowed: config.allowMutations ?? config.demo ?? false,
    knownNodes: config.knownNodes ?? [],
    operators: new Map(sources.map(({ name, operatorFor }) => [name, operatorFor])),
    audit: listener.onMutation,
  });

  const limits = { ...DEFAULT_OPERATION_LIMITS, ...config.limits };
  const folds = new RunningFolds(fleet.log);
  const runner = new Runner({ fleet, folds, operations, agents, telemetry, limits, onEventSent: listener.onEventSent });
  const masking = internalMasking(listener.onInternalError);
  const own = { schema: parts.schema, masking };
  const ownGraph = plainGraph(own);
  // Commands never use the subgraph's schema, and its library is slow to load.
  const ownSubgraph = once(async () => {
    const { buildOwnSubgraph } = await import('../graph/federation/subgraph-schema.js');
    return { schema: buildOwnSubgraph(features), masking };
  });
  // Most gateways have no other subgraph, and need not load this.
  const supergraph =
    federation.subgraphs.length === 0
      ? null
      : new (await import('../graph/federation/supergraph.js')).Supergraph({
          ...federation,
          runner,
          own,
          subgraph: await ownSubgraph(),
          pollMs: config.subgraphPollMs ?? DEFAULT_SUBGRAPH_POLL_MS,
          clock,
          onMessage: listener.onSubgraphMessage,
        });

  return {
    fleet,
    sources,
    operations,
    agents,
    telemetry,
    supergraph,
    async composed(patience) {
      await Promise.race([supergraph?.firstPoll, ...(patience ? [patience] : [])]);
      await supergraph?.composed();
    },
    pipeline: new Pipeline(runner, own.schema, () => supergraph?.current ?? ownGraph),
    async openSubgraphPipeline() {
      const graph = plainGraph(await ownSubgraph());
      return new Pipeline(runner, own.schema, () => graph);
    },
    async stop() {
      operations.stopWaiting();
      await Promise.all([fleet.stop(), agents.stop(), telemetry.stop(), supergraph?.stop()]);
      clearCaches();
    },
  };
}
