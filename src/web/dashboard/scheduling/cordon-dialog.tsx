import { useEffect, useState, type ReactElement } from 'react';
import type { Failure, Operation } from '../gateway/request.js';
import { useMutation } from '../gateway/use-mutation.js';
import { Dialog } from '../ui/dialog.js';
import { Failures, Warnings } from '../ui/panel.js';
import { ReasonField } from './reason-field.js';

export type CordonAction = 'Cordon' | 'Uncordon';

interface Payload {
  readonly warnings: readonly string[];
  readonly userErrors: readonly Failure[];
}

interface CordonDialogProps<Key> {
  readonly action: CordonAction;
  /** It follows the action in the title. */
  readonly subject: string;
  /** A sentence on what will happen. */
  readonly effect: string;
  readonly operation: Operation<{ readonly payload: Payload }, Key & { dryRun: boolean; reason?: string }>;
  /** The variables that name the node or the card. */
  readonly of: Key;
  readonly onClose: () => void;
}

/** It tries the change as a dry run first, so that its warnings are on the screen before it can be confirmed. */
export function CordonDialog<Key extends object>(props: CordonDialogProps<Key>): ReactElement {
  const { action, subject, effect, operation, of: key, onClose } = props;
  const { run, running, payload, errors } = useMutation(operation);
  const [stage, setStage] = useState<'new' | 'trying' | 'tried' | 'done'>('new');
  const [reason, setReason] = useState('');
  useEffect(() => {
    if (stage !== 'new' || !run) return;
    setStage('trying');
    void run({ ...key, dryRun: true }).then(() => setStage('tried'));
  }, [stage, run === null]);

  async function confirm(): Promise<void> {
    if (await run?.({ ...key, dryRun: false, ...(action === 'Cordon' && { reason }) })) setStage('done');
  }

  return (
    <Dialog
      title={`${action} ${subject}`}
      closeText="Cancel"
      isDone={stage === 'done'}
      onClose={onClose}
      action={
        <button className="primary" disabled={!run || stage !== 'tried'} onClick={() => void confirm()}>
          {action}
        </button>
      }
    >
      <p>{effect}</p>
      {action === 'Cordon' && (
        <ReasonField value={reason} disabled={running && stage === 'tried'} onChange={setReason} />
      )}
      <Warnings of={payload?.warnings} />
      <Failures errors={errors} />
    </Dialog>
  );
}
