import { distinct } from '../format.js';
import type { WaitingFragment } from '../generated/operations.js';
import type { State } from '../states.js';

/** The kubelet's reasons for a container that will not start by waiting alone. */
const STUCK = /BackOff$|^Err|Error$|^InvalidImageName$/;

type Container = Pick<WaitingFragment['containers'][number], 'stateReason' | 'stateMessage'>;

/** How a pod that has been given a node is getting on there, and what the kubelet says of its containers. */
export function startStateOf(nodeName: string, containers: readonly Container[]): { state: State; notes: string[] } {
  const isStuck = containers.some(({ stateReason }) => STUCK.test(stateReason ?? ''));
  return {
    state: isStuck ? ['bad', `Cannot start on ${nodeName}`] : ['plain', `Starting on ${nodeName}`],
    notes: distinct(
      containers.map(({ stateReason, stateMessage }) =>
        stateMessage ? `${stateReason}: ${stateMessage}` : stateReason,
      ),
    ),
  };
}
