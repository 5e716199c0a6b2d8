import type { Flag } from '../flags.js';

export const TELEMETRY_FLAGS: readonly Flag[] = [];
