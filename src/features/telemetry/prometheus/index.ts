// What the wiring loads, and only when a Prometheus is configured: the HTTP client is slow to load.
export { CardReader } from './card-reader.js';
export { PrometheusClient, type Connection } from './client.js';
export { PrometheusLedger } from './ledger.js';
export { PrometheusPast } from './past-reader.js';
export { PrometheusSensors } from './sensors.js';
export { readExporters } from './background.js';
