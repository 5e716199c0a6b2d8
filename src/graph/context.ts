import { whenSettled, type Caller } from '../inventory/caller.js';
import type { Fleet } from '../inventory/fleet.js';
import type { LiveSource } from '../inventory/live.js';
import { FleetView } from '../inventory/view.js';
import type { NodeOperations } from '../operations/node-operations.js';
import { Budget } from './budget.js';
import type { OperationLimits } from './limits.js';
import { Loaders } from './loaders.js';

/** What is the same for every operation. */
export interface Environment {
  readonly fleet: Fleet;
  readonly operations: NodeOperations;
  readonly limits: OperationLimits;
  /** Told when each event was observed, as it goes out to a subscriber. */
  readonly onEventSent: (observedAt: number) => void;
}

/** Resolves when a subscriber is ready for another result. */
export type Pace = () => Promise<void>;

/** Lasts for one operation, or for one event of a subscription, so that nothing cached in it can grow old. */
export interface Context extends Omit<Environment, 'fleet'> {
  readonly caller: Caller;
  /** While a subscription is being opened. */
  readonly pace?: Pace | undefined;
  readonly view: FleetView;
  readonly live: LiveSource;
  readonly loaders: Loaders;
  readonly budget: Budget;
}

export function createContext({ fleet, ...environment }: Environment, caller: Caller): Context {
  const { cost } = environment.limits;
  const budget = new Budget(cost);
  const view = new FleetView(fleet, budget, caller);
  const live: LiveSource = {
    log: fleet.log,
    clock: fleet.clock,
    withView: (read) => whenSettled(caller, null, () => read(new FleetView(fleet, new Budget(cost), caller))),
  };
  return { ...environment, caller, view, live, loaders: new Loaders(view), budget };
}
