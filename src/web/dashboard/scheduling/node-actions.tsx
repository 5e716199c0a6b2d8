import { useState, type ReactNode } from 'react';
import { useAccess } from '../fleet.js';
import { counted } from '../format.js';
import { CordonDocument, UncordonDocument, type NodeDetailsFragment } from '../generated/operations.js';
import { CordonDialog, type CordonAction } from './cordon-dialog.js';
import { named } from './drain-target.js';
import { openDrain } from './drains.js';

type ActedOn = Pick<NodeDetailsFragment, 'name' | 'cluster' | 'schedulable'> & {
  readonly capacity: Pick<NodeDetailsFragment['capacity'], 'cards' | 'usableCards'>;
};

/** The buttons are only for a caller who may change the node. Nothing is sent before a dialog has said what will happen. */
export function NodeActions({ node }: { readonly node: ActedOn }): ReactNode {
  const access = useAccess(node.cluster.name);
  const [open, setOpen] = useState<CordonAction | null>(null);
  if (access?.readOnlyReason)
    return (
      <span className="muted" title={access.readOnlyReason}>
        Read-only
      </span>
    );
  if (!access?.changesNodes) return null;
  const toggle = node.schedulable ? 'Cordon' : 'Uncordon';
  const { name, cluster } = node;
  const drain = (): void => openDrain({ title: `${name} in ${cluster.name}`, nodes: named(cluster.name, [name]) });
  return (
    <>
      <button onClick={() => setOpen(toggle)}>{toggle}…</button>
      {access.drainsNodes && <button onClick={drain}>Drain…</button>}
      {open !== null && (
        <CordonDialog
          action={open}
          subject={`${name} in ${cluster.name}`}
          effect={effectOf(open, node)}
          operation={open === 'Cordon' ? CordonDocument : UncordonDocument}
          of={{ cluster: cluster.name, name }}
          onClose={() => setOpen(null)}
        />
      )}
    </>
  );
}

function effectOf(action: CordonAction, { capacity }: ActedOn): string {
  return action === 'Cordon'
    ? `No new pod will be placed on this node, which takes ${counted(capacity.usableCards, 'usable card')} out of service. The pods that are on it keep running.`
    : `New pods can be placed on this node and its ${counted(capacity.cards, 'card')} again.`;
}
