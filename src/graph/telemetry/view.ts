import type { FleetView, Meter } from '../../inventory/view.js';
import type { Telemetry } from '../../telemetry/telemetry.js';

export type DeviceUsage = object;
export type AllocationUsage = object;

export class TelemetryView {
  constructor(
    private readonly telemetry: Telemetry,
    private readonly view: FleetView,
    private readonly meter: Meter,
  ) {}
}
