import { NO_AGENTS, type Agents } from '../runtime/agents.js';
import type { Attachable } from './attachment.js';
import type { Config } from './config-schema.js';
import type { Source } from './sources.js';

export async function prepareAgents(config: Config, sources: readonly Source[]): Promise<Attachable<Agents>> {
  return () => NO_AGENTS;
}
