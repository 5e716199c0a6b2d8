import { useState, type ReactElement, type ReactNode } from 'react';
import { useAccess } from '../fleet.js';
import { counted } from '../format.js';
import { useMutation } from '../gateway/use-mutation.js';
import { CordonDocument, UncordonDocument, type NodeDetailsFragment } from '../generated/operations.js';
import { Dialog } from '../ui/dialog.js';
import { Failures } from '../ui/panel.js';
import { named } from './drain-target.js';
import { openDrain } from './drains.js';

/** Shown only to a caller who may change the node. Nothing is sent before a dialog has said what will happen. */
export function NodeActions({ node }: { readonly node: NodeDetailsFragment }): ReactNode {
  const access = useAccess(node.cluster.name);
  const [open, setOpen] = useState<'Cordon' | 'Uncordon' | null>(null);
  if (!access?.changesNodes) return null;
  const toggle = node.schedulable ? 'Cordon' : 'Uncordon';
  const { name, cluster } = node;
  const drain = (): void => openDrain({ title: `${name} in ${cluster.name}`, nodes: named(cluster.name, [name]) });
  return (
    <>
      <button onClick={() => setOpen(toggle)}>{toggle}…</button>
      {access.drainsNodes && <button onClick={drain}>Drain…</button>}
      {open !== null && <CordonDialog action={open} node={node} onClose={() => setOpen(null)} />}
    </>
  );
}

interface CordonDialogProps {
  readonly action: 'Cordon' | 'Uncordon';
  readonly node: NodeDetailsFragment;
  readonly onClose: () => void;
}

function CordonDialog({ action, node: { name, cluster, capacity }, onClose }: CordonDialogProps): ReactElement {
  const { run, errors } = useMutation(action === 'Cordon' ? CordonDocument : UncordonDocument);
  const [isDone, setDone] = useState(false);
  return (
    <Dialog
      title={`${action} ${name} in ${cluster.name}`}
      closeText="Cancel"
      isDone={isDone}
      onClose={onClose}
      action={
        <button
          className="primary"
          disabled={!run}
          onClick={() => void run?.({ cluster: cluster.name, name }).then(setDone)}
        >
          {action}
        </button>
      }
    >
      <p>
        {action === 'Cordon'
          ? `No new pod will be placed on this node, which takes ${counted(capacity.usableCards, 'usable card')} out of service. The pods that are on it keep running.`
          : `New pods can be placed on this node and its ${counted(capacity.cards, 'card')} again.`}
      </p>
      <Failures errors={errors} />
    </Dialog>
  );
}
