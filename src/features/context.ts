import type { ExecutionResult } from 'graphql';
import type { Caller } from '../query/caller.js';
import type { QueryContext } from '../query/fields.js';
import { LiveViews } from '../query/live-views.js';
import type { Staleness } from '../query/view.js';
import type { Fleet } from '../store/fleet.js';
import { CardView } from './cards/view.js';
import type { NodeOperations } from './mutations/node-operations.js';
import { Planner } from './planning/planner.js';
import type { Agents } from './agents/agents.js';
import { RuntimeView } from './agents/view.js';
import type { Telemetry } from './telemetry/telemetry.js';
import { Budget } from '../query/budget.js';
import { FilterWarnings } from './cards/filter-warnings.js';
import { Loaders } from './cards/loaders.js';
import { TelemetryView } from './telemetry/view.js';
import { TopologyView } from './topology/view.js';
import type { RunningFolds } from '../query/running-folds.js';
import { JobView } from './jobs/view.js';
import { HealthView } from './health/view.js';
import { QuotaPlanner } from './planning/quota/quota-planner.js';
import { Waits } from './planning/waiting/waits.js';
import { QueueView } from './queues/view.js';

/** What is the same for every operation. */
export interface Environment extends Pick<QueryContext, 'limits' | 'onEventSent'> {
  readonly fleet: Fleet;
  readonly folds: RunningFolds;
  readonly operations: NodeOperations;
  readonly agents: Agents;
  readonly telemetry: Telemetry;
}

/** What resolvers have. Each part that reads the fleet applies the caller's rights. */
export interface Context extends QueryContext<CardView> {
  readonly caller: Caller;
  /** As of the operation's start. A cluster that recovers while the operation waits for a subgraph was still read stale. */
  readonly staleness: Staleness;
  readonly operations: NodeOperations;
  readonly loaders: Loaders;
  readonly topology: TopologyView;
  readonly jobs: JobView;
  readonly queues: QueueView;
  readonly planner: Planner;
  readonly quotas: QuotaPlanner;
  readonly waits: Waits;
  readonly health: HealthView;
  readonly runtime: RuntimeView;
  readonly telemetry: TelemetryView;
  readonly warnings: FilterWarnings;
  /** A sentence for each mutation that was refused or did not finish, whatever is selected of its payload. */
  readonly incompleteMutations: string[];
}

export function createContext(
  { fleet, folds, agents, telemetry, operations, limits, onEventSent }: Environment,
  caller: Caller,
): Context {
  const { cost } = limits;
  const budget = new Budget(cost, caller.turns);
  const view = new CardView(fleet, budget, caller, folds);
  const warnings = new FilterWarnings(view, budget);
  for (const sentence of caller.warnings()) warnings.sentences.add(sentence);
  const jobs = new JobView(fleet, view, budget);
  const queues = new QueueView(fleet, view, budget);
  const planner = new Planner(fleet, view, budget);
  return {
    operations,
    limits,
    onEventSent,
    lateClusters: [],
    caller,
    view,
    staleness: view.staleness(),
    live: new LiveViews(fleet, caller, cost, (ofRound) => new CardView(fleet, ofRound, caller, folds)),
    budget,
    warnings,
    incompleteMutations: [],
    loaders: new Loaders(view),
    topology: new TopologyView(fleet, view, budget),
    jobs,
    queues,
    planner,
    quotas: new QuotaPlanner(fleet, view, planner, queues, budget),
    waits: new Waits(fleet, { jobs, queues, planner }, budget),
    health: new HealthView(fleet, view, budget, warnings),
    runtime: new RuntimeView(agents, view, budget, caller),
    telemetry: new TelemetryView(telemetry, view, budget, (sentence) => warnings.sentences.add(sentence)),
  };
}

/** Adds to a result what is stale, and any warnings. An empty list is left out. */
export function withExtensions(
  result: ExecutionResult,
  { view, staleness, lateClusters: ofEvent, warnings, incompleteMutations }: Context,
): ExecutionResult {
  const { staleClusters, staleFeatures } = staleness;
  const lateClusters = view.isLate ? view.namesAmong(null) : ofEvent;
  const sentences = warnings.sentences.size + incompleteMutations.length;
  if (staleClusters.length + staleFeatures.length + lateClusters.length + sentences === 0) return result;
  const lists = Object.entries({
    staleClusters: [...new Set([...staleClusters, ...lateClusters])],
    staleFeatures,
    warnings: [...warnings.sentences],
    incompleteMutations,
  });
  return { ...result, extensions: Object.fromEntries(lists.filter(([, list]) => list.length > 0)) };
}
