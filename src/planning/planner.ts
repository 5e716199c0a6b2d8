import type { FleetView, Meter } from '../inventory/view.js';

export class Planner {
  constructor(
    private readonly view: FleetView,
    private readonly meter: Meter,
  ) {}
}
