// The patches that cordon and uncordon a node.
import type { NodePatch } from '../../kube/node-operator.js';
import type { RawNode } from '../../kube/objects.js';
import { CORDON_TAINT, CORDONED_AT_ANNOTATION, REASON_ANNOTATION } from '../cards/model/cordon.js';
import { hasOwnReason, isCordonTaint, quarantineReasonOf } from '../cards/providers/cordon-reason.js';
import type { Revision } from './revise.js';

export const CORDON: NodePatch = { spec: { unschedulable: true } };

/**
 * Ties a reason to the time of the node's cordon taint. Kubernetes would add that taint a moment later, at a time that
 * we could not know, so it is added here. Kubernetes leaves it as it is, and removes it at any uncordon.
 */
export function cordonWith(reason: string, now: number): Revision {
  return ({ spec: { unschedulable, taints = [] } = {} }) => {
    const standing = unschedulable ? taints.find(isCordonTaint)?.timeAdded : undefined;
    const timeAdded = standing ?? new Date(now - (now % 1000)).toISOString().replace('.000', '');
    const stamped = [...taints.filter((taint) => !isCordonTaint(taint)), { ...CORDON_TAINT, timeAdded }];
    return {
      metadata: { annotations: { [REASON_ANNOTATION]: reason, [CORDONED_AT_ANNOTATION]: timeAdded } },
      spec: { unschedulable: true, ...(standing === undefined && { taints: stamped }) },
    };
  };
}

/** Takes back all that `cordonWith` wrote. */
export const uncordon: Revision = (node) => ({
  metadata: { annotations: { [REASON_ANNOTATION]: null, [CORDONED_AT_ANNOTATION]: null } },
  spec: {
    unschedulable: false,
    ...(hasOwnReason(node) && { taints: node.spec?.taints?.filter((taint) => !isCordonTaint(taint)) ?? [] }),
  },
});

/** What somebody should know before they uncordon a node that is like this. */
export function uncordonWarnings(node: RawNode): string[] {
  const quarantine = node.spec?.unschedulable ? quarantineReasonOf(node) : null;
  if (quarantine === null) return [];
  return [`${quarantine}. Uncordoning ${node.metadata.name} overrides that, and its fault may not have been repaired.`];
}
