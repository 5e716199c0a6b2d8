export interface Agents {
  stop(): Promise<void>;
}

export const NO_AGENTS: Agents = { stop: () => Promise.resolve() };
