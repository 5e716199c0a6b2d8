import type { Flag } from '../flags.js';

export const TELEMETRY_FLAGS: readonly Flag[] = [
  { name: 'prometheus', key: 'prometheus', value: 'url', help: 'the Prometheus that has the use of the cards' },
];
