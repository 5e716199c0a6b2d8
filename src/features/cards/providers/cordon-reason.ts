// Why a node is cordoned, as gpugraph or another tool has left word.
import { instantOf, stringMap, type RawNode, type StringMap } from '../../../kube/objects.js';
import { CARD_REASONS_ANNOTATION, CORDON_TAINT, CORDONED_AT_ANNOTATION } from '../model/cordon.js';
import { REASON_ANNOTATION, reasonText } from '../model/cordon.js';
import { taintKindOf } from '../model/taints.js';
import { QUARANTINE_ANNOTATION } from './quarantine.js';

type RawTaint = NonNullable<NonNullable<RawNode['spec']>['taints']>[number];

const NVSENTINEL_STATE = 'dgxc.nvidia.com/nvsentinel-state';
const NVSENTINEL_CORDONED = 'quarantineHealthEventIsCordoned';
const KURED_REBOOTING = 'weave.works/kured-reboot-in-progress';
const UPGRADE_STATE = 'nvidia.com/gpu-driver-upgrade-state';
/** In these states the GPU Operator has not cordoned the node, so somebody else has. */
const UPGRADE_AT_REST = ['', 'upgrade-done', 'upgrade-required', 'cordon-required'];

const ANNOTATIONS = new Set([
  REASON_ANNOTATION,
  CORDONED_AT_ANNOTATION,
  CARD_REASONS_ANNOTATION,
  NVSENTINEL_CORDONED,
  KURED_REBOOTING,
]);

export function isCordonAnnotation(key: string): boolean {
  return ANNOTATIONS.has(key);
}

export function isCordonTaint({ key, effect }: RawTaint): boolean {
  return key === CORDON_TAINT.key && effect === CORDON_TAINT.effect;
}

/** Null for a node that is not cordoned, or of which nobody says why. A person's reason comes first. */
export function cordonReasonOf(node: RawNode): string | null {
  if (node.spec?.unschedulable !== true) return null;
  const [labels, annotations] = [stringMap(node.metadata.labels), stringMap(node.metadata.annotations)];
  return reasonText(
    (hasOwnReason(node) ? annotations[REASON_ANNOTATION] : null) ??
      quarantineReasonOf(node) ??
      upgradeOf(labels) ??
      (KURED_REBOOTING in annotations ? 'kured is rebooting it' : null) ??
      taintReasonOf(node.spec.taints ?? []),
  );
}

/** Whether the stored reason was given for the node's present cordon taint. `kubectl uncordon` leaves it behind. */
export function hasOwnReason({ metadata, spec }: RawNode): boolean {
  const givenFor = instantOf(metadata.annotations?.[CORDONED_AT_ANNOTATION]);
  return givenFor !== null && givenFor === instantOf(spec?.taints?.find(isCordonTaint)?.timeAdded);
}

/** NVSentinel's `cordon-*` labels can outlast the fault, so they count only beside a sign that it still holds the node. */
export function quarantineReasonOf({ metadata }: RawNode): string | null {
  const labels = stringMap(metadata.labels);
  const { [NVSENTINEL_CORDONED]: cordoned, [QUARANTINE_ANNOTATION]: events } = metadata.annotations ?? {};
  if (!labels[NVSENTINEL_STATE] && cordoned !== 'True' && !events) return null;
  const rule = labels['k8saas.nvidia.com/cordon-reason'];
  return `Quarantined by NVSentinel${rule ? `: ${rule}` : ''}`;
}

function upgradeOf(labels: StringMap): string | null {
  const state = labels[UPGRADE_STATE] ?? '';
  if (UPGRADE_AT_REST.includes(state)) return null;
  return state === 'upgrade-failed'
    ? "The GPU Operator's driver upgrade has failed"
    : 'The GPU Operator is upgrading its driver';
}

function taintReasonOf(taints: readonly RawTaint[]): string | null {
  for (const { key, value = null } of taints) {
    const kind = taintKindOf({ key, value });
    if (kind === 'LEAVING') return `Being removed: ${key}`;
    if (kind === 'REPAIR') return `Tainted for repair: ${key}${value ? `=${value}` : ''}`;
  }
  return null;
}
