// Planned work and repairs, as the GPU Operator, NVSentinel and the clouds mark them.
import { instantOf, own } from '../../../kube/objects.js';
import type { NodeRecord } from '../../cards/model/node-record.js';
import { taintKindOf } from '../../cards/model/taints.js';
import type { Signal } from '../model.js';
import { signalOf } from './conditions.js';

export interface Maintenance {
  /** It is part of the issue's id, so it stays when the work gets stuck. */
  readonly name: 'driver-upgrade' | 'mig-change' | 'repair' | 'host-maintenance';
  readonly isStuck: boolean;
  /** It stops the driver or the device plugin, so that all of the cards vanish. */
  readonly stopsCards: boolean;
  readonly reboots: boolean;
  readonly says: string;
  readonly advice: string | null;
  readonly signals: readonly Signal[];
}

const UPGRADE = 'nvidia.com/gpu-driver-upgrade-state';
const MIG = 'nvidia.com/mig.config.state';
const PLUGIN = 'nvidia.com/gpu.deploy.device-plugin';
const REPAIR = 'dgxc.nvidia.com/nvsentinel-state';
const HOST = 'cloud.google.com/scheduled-maintenance-time';
const STOPPED = 'node.cloudprovider.kubernetes.io/shutdown';

const UPGRADING =
  /^(cordon|wait-for-jobs|pod-deletion|drain|node-maintenance|post-maintenance|pod-restart|validation|uncordon)-required$/;
const REPAIR_STATES = new Map([
  ['quarantined', 'NVSentinel has quarantined the node.'],
  ['draining', 'NVSentinel is draining the node.'],
  ['drain-succeeded', 'NVSentinel has drained the node for repair.'],
  ['remediating', 'NVSentinel is repairing the node.'],
  ['remediation-succeeded', 'NVSentinel has repaired the node, and has yet to release it.'],
  ['drain-failed', 'NVSentinel has failed to drain the node.'],
  ['remediation-failed', 'NVSentinel has failed to repair the node.'],
]);

/** The work that is under way, stuck or announced. */
export function maintenanceOf(host: NodeRecord): Maintenance[] {
  return [upgradeOf(host), migChangeOf(host), repairOf(host), hostWorkOf(host)].filter((work) => work !== null);
}

/** The operator has been told to offer no cards to pods here, as on a node for virtual machines. */
export function isSetAside({ labels }: NodeRecord): boolean {
  return (
    labels['nvidia.com/gpu.deploy.operands'] === 'false' || /^vm-/.test(labels['nvidia.com/gpu.workload.config'] ?? '')
  );
}

/** An autoscaler or the cloud is taking the node away. The taint of a stopped machine does not tell: a crash brings it too. */
export function isLeaving({ taints }: NodeRecord): boolean {
  return taints.some((taint) => taint.key !== STOPPED && taintKindOf(taint) === 'LEAVING');
}

function upgradeOf(host: NodeRecord): Maintenance | null {
  const state = host.labels[UPGRADE] ?? '';
  const isStuck = state === 'upgrade-failed';
  // The driver's own pod pauses the plugin whenever it restarts, with or without the operator's upgrade controller.
  const isPaused = host.labels[PLUGIN] === 'paused-for-driver-upgrade';
  if (!isStuck && !isPaused && !UPGRADING.test(state)) return null;
  return {
    name: 'driver-upgrade',
    isStuck,
    stopsCards: isPaused || !/^(cordon|wait-for-jobs)-/.test(state),
    reboots: state.includes('maintenance'),
    says: isStuck ? 'Its driver upgrade has failed.' : 'Its driver is being upgraded.',
    advice: isStuck ? `Read the driver pod's log. To try again, set ${UPGRADE} to upgrade-required.` : null,
    signals: labelSignals(host, UPGRADE, ...(isPaused ? [PLUGIN] : [])),
  };
}

function migChangeOf(host: NodeRecord): Maintenance | null {
  const state = host.labels[MIG];
  const isStuck = state === 'failed';
  const isPaused = host.labels[PLUGIN] === 'paused-for-mig-change';
  if (!isStuck && !isPaused && state !== 'pending' && state !== 'rebooting') return null;
  const layout = host.labels['nvidia.com/mig.config'];
  const change = `Its MIG change${layout ? ` to ${layout}` : ''}`;
  return {
    name: 'mig-change',
    isStuck,
    stopsCards: true,
    reboots: state === 'rebooting',
    says: isStuck ? `${change} has failed.` : `${change} is under way.`,
    advice: isStuck ? "Read the MIG manager's log. The cards may be in use, or may not support the layout." : null,
    signals: labelSignals(host, MIG, ...(isPaused ? [PLUGIN] : [])),
  };
}

function repairOf({ labels }: NodeRecord): Maintenance | null {
  const state = labels[REPAIR];
  if (!state) return null;
  const isStuck = state.endsWith('-failed');
  // A label cannot have colons. The cordon's labels can outlast a fault, so they only date a state that is there.
  const cordonedAt = labels['k8saas.nvidia.com/cordon-timestamp']?.replace(/T(\d\d)-(\d\d)-/, 'T$1:$2:');
  return {
    name: 'repair',
    isStuck,
    stopsCards: state.startsWith('remediat'),
    reboots: state.startsWith('remediat'),
    says: REPAIR_STATES.get(state) ?? `NVSentinel has the node in the state ${state}.`,
    advice: isStuck ? 'NVSentinel has given up, so read its log and finish the repair by hand.' : null,
    signals: [{ source: REPAIR, message: state, since: instantOf(cordonedAt) }],
  };
}

function hostWorkOf(host: NodeRecord): Maintenance | null {
  const seconds = host.labels[HOST];
  const event = host.conditions.find(({ type }) => type === 'VMEventScheduled');
  if (!seconds && !event) return null;
  const start = /^\d{1,11}$/.test(seconds ?? '') ? new Date(Number(seconds) * 1000).toISOString() : null;
  return {
    name: 'host-maintenance',
    isStuck: false,
    stopsCards: false,
    // GKE announces it days ahead, so a node that is lost meanwhile has another cause. AKS gives only minutes.
    reboots: (host.readySince ?? 0) >= (start === null ? (event?.since ?? Infinity) : Date.parse(start)),
    says: `The cloud has scheduled work on its host${start ? ` for ${start.slice(0, 16).replace('T', ' ')} UTC` : ''}.`,
    advice: 'Have its jobs save their work, or drain the node, before then.',
    signals: [...labelSignals(host, HOST), ...(event ? [signalOf(event)] : [])],
  };
}

function labelSignals({ labels }: NodeRecord, ...keys: string[]): Signal[] {
  return keys.flatMap((source) => {
    const message = own(labels, source);
    return message === undefined ? [] : { source, message, since: null };
  });
}
