// The conditions of the kubelet, node-problem-detector and the clouds' monitors.
import { isRecord, jsonIn } from '../../../base/json.js';
import type { Condition } from '../../cards/model/conditions.js';
import type { Signal } from '../model.js';
import { xidOf } from '../xids.js';
import { xidFinding, type Finding, type Part } from './finding.js';
import { isNvSentinel, nvSentinelFindings } from './nvsentinel.js';

type Meaning = Omit<Finding, 'signal'>;

const RESTART = 'Drain the node and restart the machine.';
const ASK_CLOUD = 'Drain the node and ask support.';

const ofCard = (says: string, advice = ASK_CLOUD, kind: Finding['kind'] = 'CARD_ERROR'): Meaning => ({
  kind,
  severity: 'FAULT',
  about: 'card',
  says,
  advice,
});
const ofNode = (
  about: Part | 'cards',
  severity: Finding['severity'],
  says: string,
  advice: string | null,
): Meaning => ({
  kind: 'NODE_CONDITION',
  severity,
  about,
  says,
  advice,
});

const MONITOR_DOWN: Meaning = {
  ...ofNode(
    'monitor',
    'WARNING',
    "Its monitor has failed, so its cards' health is not known.",
    'Check DCGM on the node.',
  ),
  isSymptom: true,
};

const FABRIC_DOWN = ofNode(
  'cards',
  'FAULT',
  'Its NVLink fabric has failed.',
  "Check the fabric's services on the node, such as Fabric Manager.",
);

/** Each pattern is tried on a condition's type, or on EKS's reason. The first row that matches decides. */
const MEANINGS: readonly (readonly [RegExp, Meaning])[] = [
  [/^(GPUMissing|GpuCount|NvidiaDeviceCountMismatch)$/, ofCard('is missing.', RESTART, 'CARDS_MISSING')],
  [/^GpuBus$/, ofCard('has fallen off the bus.', RESTART)],
  [
    /^((GPU)?XIDErrors|GpuXid|XidCriticalError)$/,
    ofCard('has an XID error.', "Find the XID in the node's kernel log."),
  ],
  [
    /^(GpuEcc|GpuRowRemap|GpuBadPages|NvidiaDoubleBitError)$/,
    ofCard('has memory errors.', 'Drain the node and reset the card.'),
  ],
  [
    /^(NVLinkStatusInactive|NvlinkSpeed|NvidiaNVLinkError)$/,
    ofCard('has an NVLink that is down or slow.', ASK_CLOUD, 'NODE_CONDITION'),
  ],
  [/^GpuPcie$/, ofCard('has a poor PCIe link.', ASK_CLOUD, 'NODE_CONDITION')],
  [/^(DCGMError|UnhealthyNvidiaDCGMServices)$/, MONITOR_DOWN],
  [/^DCGM(DiagnosticFailure|HealthCode\d+)$/, ofCard("fails DCGM's checks.")],
  [/^Neuron\w+Error$/, ofCard('has a hardware error.')],
  [/^(GpuFabricMgr|GpuImex|FabricManagerNotRunning)$/, { ...FABRIC_DOWN, needsDriver: true }],
  [/^NvidiaFabricError$/, FABRIC_DOWN],
  [
    /^UnhealthyNvidiaDevicePlugin$/,
    { ...ofNode('cards', 'FAULT', 'Its device plugin is down.', "Read the device plugin's log."), isSymptom: true },
  ],
  [
    /^NVIDIAGRIDStatusInvalid$/,
    ofNode('cards', 'FAULT', 'Its GRID licence is not valid.', 'Check nvidia-gridd on the node.'),
  ],
  [/^AcceleratedHardwareReady$/, ofCard("fails EKS's checks.", ASK_CLOUD, 'NODE_CONDITION')],
  [/^GPUClockThrottling$/, ofNode('throttling', 'WARNING', 'Its cards are throttled.', 'Check its cooling and power.')],

  [/^(KernelDeadlock|KernelReady)$/, ofNode('kernel', 'FAULT', 'Its kernel is in trouble.', RESTART)],
  [/^CperHardwareErrorFatal$/, ofNode('kernel', 'FAULT', 'Its firmware reports a fatal hardware error.', ASK_CLOUD)],
  [
    /^(ReadonlyFilesystem|XfsShutdown|StorageReady)$/,
    ofNode('storage', 'FAULT', 'Its storage has failed.', 'Drain the node and check its disks.'),
  ],
  [
    /^ContainerRuntime(Unhealthy|Ready)$/,
    ofNode('runtime', 'FAULT', 'Its container runtime is unhealthy.', "Read the runtime's log."),
  ],
  [/^KubeletUnhealthy$/, ofNode('runtime', 'FAULT', 'Its kubelet is unhealthy.', "Read the kubelet's log.")],
  [
    /^Frequent\w+Restart$/,
    ofNode('runtime', 'WARNING', 'Its kubelet or container runtime keeps restarting.', 'Read their logs.'),
  ],
  [
    /^(NetworkingReady|NetworkUnavailable)$/,
    ofNode('network', 'FAULT', 'Its network has failed.', 'Check its network plugin and interfaces.'),
  ],
  [/^RdmaLink$/, ofNode('network', 'FAULT', 'An RDMA link is down.', ASK_CLOUD)],
  [
    /^(IB|Rdma)LinkFlapping$/,
    ofNode('network', 'WARNING', 'An RDMA link keeps going down.', 'Ask support to check the link.'),
  ],
  [
    /^(Memory|Disk|PID)Pressure$/,
    ofNode('resources', 'WARNING', 'It is short of memory, disk or process ids, so the kubelet may evict pods.', null),
  ],
];

/** What a condition means. It is empty for a type that is not known here, which is not judged. */
export function conditionFindings(condition: Condition): Finding[] {
  if (isNvSentinel(condition)) return nvSentinelFindings(condition);
  const { type, reason } = condition;
  const meaning = (type === 'AcceleratedHardwareReady' ? meaningOf(reason ?? '') : undefined) ?? meaningOf(type);
  if (!meaning) return [];
  const signal = signalOf(condition);
  const xids = xidsOf(condition);
  if (xids.length === 0) return [{ ...meaning, signal }];
  // These monitors report only what they hold fatal, which settles a code that is not listed.
  return xids.map((xid) => ({ ...xidFinding(xid, signal), ...(xidOf(xid).event === null && { severity: 'FAULT' }) }));
}

export function signalOf({ type, reason, message, since }: Condition): Signal {
  // GKE's message is only the boot's id.
  const words = type === 'XidCriticalError' ? [reason] : [reason, message];
  return { source: type, message: words.filter(Boolean).join(': ') || null, since };
}

function meaningOf(name: string): Meaning | undefined {
  return MEANINGS.find(([pattern]) => pattern.test(name))?.[1];
}

/** EKS has the code in its reason, and GKE's reason is JSON, such as `{"79":true}`. */
function xidsOf({ type, reason }: Condition): number[] {
  const json = type === 'XidCriticalError' ? jsonIn(reason ?? '') : undefined;
  const codes = isRecord(json)
    ? Object.keys(json).filter((code) => json[code] === true)
    : [/^NvidiaXID(\d+)Error$/.exec(reason ?? '')?.[1] ?? ''];
  return codes.filter((code) => /^[1-9]\d{0,3}$/.test(code)).map(Number);
}
