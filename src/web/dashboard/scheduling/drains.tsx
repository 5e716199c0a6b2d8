// Drains belong to the shell and not to a view, so that one's result is shown wherever its caller has gone since.
import { useEffect, useState, type ReactElement } from 'react';
import { useMutation } from '../gateway/use-mutation.js';
import { DrainDocument } from '../generated/operations.js';
import { DrainDialog, NO_OPTIONS } from './drain-dialog.js';
import { summaryOf } from './drain-result.js';
import { named, type DrainTarget } from './drain-target.js';

let onOpen: ((target: DrainTarget) => void) | null = null;
let lastId = 0;

export function openDrain(target: DrainTarget): void {
  onOpen?.(target);
}

export function Drains(): ReactElement {
  const [drains, setDrains] = useState<readonly { id: number; target: DrainTarget }[]>([]);
  useEffect(() => {
    onOpen = (target) => {
      const id = ++lastId;
      setDrains((others) => [...others, { id, target }]);
    };
    return () => void (onOpen = null);
  }, []);
  return (
    <div className="banners">
      {drains.map(({ id, target }) => (
        <Drain key={id} target={target} onEnd={() => setDrains((all) => all.filter((each) => each.id !== id))} />
      ))}
    </div>
  );
}

/** A dialog, or a banner once the dialog has been closed on a drain that was running. */
function Drain({ target, onEnd }: { readonly target: DrainTarget; readonly onEnd: () => void }): ReactElement {
  const mutation = useMutation(DrainDocument);
  const { run, running, payload, errors } = mutation;
  const [nodes, setNodes] = useState(target.nodes);
  const [options, setOptions] = useState(NO_OPTIONS);
  const [reason, setReason] = useState('');
  const [isOpen, setOpen] = useState(true);

  if (isOpen) {
    return (
      <DrainDialog
        target={{ ...target, nodes }}
        options={options}
        reason={reason}
        mutation={mutation}
        onOptions={setOptions}
        onReason={setReason}
        onConfirm={(cluster, names, onlyPodUids) => {
          // A filter such as "schedulable" would mean other nodes once these are cordoned.
          setNodes(named(cluster, names));
          void run?.({ cluster, names, options: { ...options, onlyPodUids }, reason });
        }}
        onClose={() => (running ? setOpen(false) : onEnd())}
      />
    );
  }
  const outcome = payload ? summaryOf(payload) : errors[0]?.message;
  return (
    <p role="status" className={`banner ${running || payload?.complete ? 'warn' : 'bad'}`}>
      <strong>Drain of {target.title}:</strong> {running ? 'It is still running.' : outcome}{' '}
      <button className="small" onClick={() => setOpen(true)}>
        Show
      </button>{' '}
      {!running && (
        <button className="small" onClick={onEnd}>
          Dismiss
        </button>
      )}
    </p>
  );
}
