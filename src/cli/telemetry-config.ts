/** The top-level keys for Prometheus. */
export const telemetryKeys = {};

/** Those under `clusters.NAME`. */
export const clusterTelemetryKeys = {};
