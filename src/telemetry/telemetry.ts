export interface Telemetry {
  stop(): Promise<void>;
}

export const NO_TELEMETRY: Telemetry = { stop: () => Promise.resolve() };
