import type { FleetView, Meter } from '../inventory/view.js';
import type { Caller } from '../inventory/caller.js';
import type { Agents } from './agents.js';

export type NodeRuntime = object;
export type RuntimePod = object;
export type RuntimePodEvent = object;

export class RuntimeView {
  constructor(
    private readonly agents: Agents,
    private readonly view: FleetView,
    private readonly meter: Meter,
    private readonly caller: Caller,
  ) {}
}
