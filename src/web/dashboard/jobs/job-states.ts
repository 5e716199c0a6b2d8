// A job's state and its reason for waiting in an operator's words, so that every view says the same.
import { words } from '../format.js';
import type { GpuJobState, GpuJobWaitReason } from '../generated/operations.js';
import type { State } from '../states.js';

/** The choices of the parameter `state`. */
export const JOB_STATES = {
  unfinished: { text: 'Unfinished', states: ['QUEUED', 'SUSPENDED', 'PENDING', 'PARTIAL', 'RUNNING'] },
  running: { text: 'Running', states: ['RUNNING'] },
  waiting: { text: 'Waiting', states: ['QUEUED', 'PENDING', 'PARTIAL'] },
  queued: { text: 'Queued', states: ['QUEUED'] },
  admitted: { text: 'Admitted', states: ['PENDING', 'PARTIAL', 'RUNNING'] },
  suspended: { text: 'Suspended', states: ['SUSPENDED'] },
  finished: { text: 'Finished', states: ['FINISHED'] },
  any: { text: 'Any state', states: ['QUEUED', 'SUSPENDED', 'PENDING', 'PARTIAL', 'RUNNING', 'FINISHED'] },
} satisfies Record<string, { text: string; states: GpuJobState[] }>;

const STATES: Partial<Record<GpuJobState, State>> = {
  QUEUED: ['warn', 'Queued'],
  PENDING: ['warn', 'Pending'],
  PARTIAL: ['warn', 'Partly placed'],
  RUNNING: ['good', 'Running'],
};

export const jobStateOf = (state: GpuJobState): State => STATES[state] ?? ['plain', words(state)];

/** It is bad where waiting cannot help. */
const REASONS: Partial<Record<GpuJobWaitReason, State>> = {
  QUOTA_TOO_SMALL: ['bad', 'Quota too small'],
  QUEUE_UNAVAILABLE: ['bad', 'Queue unavailable'],
  TOPOLOGY: ['warn', 'No room in one domain'],
  SUSPENDED: ['plain', 'Suspended'],
  UNKNOWN: ['plain', 'Not started'],
};

export const waitStateOf = (reason: GpuJobWaitReason): State => REASONS[reason] ?? ['warn', words(reason)];
