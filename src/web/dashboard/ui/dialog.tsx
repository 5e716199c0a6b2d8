import { useEffect, useRef, type MouseEvent, type ReactElement, type ReactNode } from 'react';

interface DialogProps {
  readonly title: string;
  readonly closeText: string;
  /** Beside the button that closes it. */
  readonly action: ReactNode;
  readonly isDone?: boolean;
  readonly onClose: () => void;
  readonly children: ReactNode;
}

/** The browser holds the focus inside, closes it on Escape, and gives the focus back. */
export function Dialog({ title, closeText, action, isDone = false, onClose, children }: DialogProps): ReactElement {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => (isDone ? dialog.current?.close() : dialog.current?.showModal()), [isDone]);
  return (
    <dialog ref={dialog} aria-label={title} onClose={onClose} onClickCapture={ignoreRepeats}>
      <h2>{title}</h2>
      <div className="dialog-body">{children}</div>
      <div className="dialog-foot">
        <button onClick={() => dialog.current?.close()}>{closeText}</button>
        {action}
      </div>
    </dialog>
  );
}

/** The first click of a double one can put another button under the pointer. */
function ignoreRepeats(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest('button')) event.stopPropagation();
}
