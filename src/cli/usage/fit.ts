import type { Command } from 'commander';
import type { Flag } from '../flags.js';
import type { Finish } from './common.js';

export function addFitCommand(program: Command, sourceFlags: readonly Flag[], finish: Finish): void {}
