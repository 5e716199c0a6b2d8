import type { Command } from 'commander';
import type { Flag } from '../flags.js';
import type { Finish } from './common.js';

/** How `serve` and the other readers of the graph reach agents. */
export const AGENT_SOURCE_FLAGS: readonly Flag[] = [];

export function addAgentCommand(program: Command, finish: Finish): void {}
