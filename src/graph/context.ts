import type { Fleet } from '../inventory/fleet.js';
import { FleetView } from '../inventory/view.js';
import { Budget } from './budget.js';
import type { OperationLimits } from './limits.js';
import { Loaders } from './loaders.js';

/** Lasts for one operation, or for one event of a subscription, so that nothing cached in it can grow old. */
export interface Context {
  readonly view: FleetView;
  readonly loaders: Loaders;
  readonly budget: Budget;
  readonly limits: OperationLimits;
}

export function createContext(fleet: Fleet, limits: OperationLimits): Context {
  const budget = new Budget(limits.cost);
  const view = new FleetView(fleet, budget);
  return { view, loaders: new Loaders(view), budget, limits };
}
