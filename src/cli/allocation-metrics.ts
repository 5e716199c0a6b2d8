import type { Registry } from 'prom-client';
import type { Fleet } from '../inventory/fleet.js';
import type { Config } from './config-schema.js';

export function registerAllocationMetrics(fleet: Fleet, config: Config, registry: Registry): void {}
