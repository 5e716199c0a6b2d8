import type { ReactElement } from 'react';

/** The gateway's limit. */
const MAX_REASON_LENGTH = 256;

interface ReasonFieldProps {
  readonly value: string;
  readonly disabled: boolean;
  readonly onChange: (reason: string) => void;
}

export function ReasonField({ value, disabled, onChange }: ReasonFieldProps): ReactElement {
  return (
    <label className="field">
      <span>Reason</span>
      <input
        value={value}
        disabled={disabled}
        maxLength={MAX_REASON_LENGTH}
        placeholder="Optional. Others see it for as long as the cordon lasts"
        onChange={({ target }) => onChange(target.value)}
      />
    </label>
  );
}
