import { NO_TELEMETRY, type Telemetry } from '../telemetry/telemetry.js';
import type { Attachable } from './attachment.js';
import type { Config } from './config-schema.js';
import type { Source } from './sources.js';

export async function prepareTelemetry(config: Config, sources: readonly Source[]): Promise<Attachable<Telemetry>> {
  return () => NO_TELEMETRY;
}
