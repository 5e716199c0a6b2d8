import type { Fleet } from '../inventory/fleet.js';
import type { LiveSource } from '../inventory/live.js';
import { FleetView } from '../inventory/view.js';
import { Budget } from './budget.js';
import type { OperationLimits } from './limits.js';
import { Loaders } from './loaders.js';

/** What is the same for every operation. */
export interface Environment {
  readonly fleet: Fleet;
  readonly limits: OperationLimits;
  /** Told when each event was observed, as it goes out to a subscriber. */
  readonly onEventSent: (observedAt: number) => void;
}

/** Lasts for one operation, or for one event of a subscription, so that nothing cached in it can grow old. */
export interface Context extends Omit<Environment, 'fleet'> {
  readonly view: FleetView;
  readonly live: LiveSource;
  readonly loaders: Loaders;
  readonly budget: Budget;
}

export function createContext({ fleet, limits, onEventSent }: Environment): Context {
  const budget = new Budget(limits.cost);
  const view = new FleetView(fleet, budget);
  const live = { log: fleet.log, clock: fleet.clock, view: () => new FleetView(fleet, new Budget(limits.cost)) };
  return { view, live, loaders: new Loaders(view), budget, limits, onEventSent };
}
