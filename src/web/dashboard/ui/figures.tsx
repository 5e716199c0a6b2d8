import type { ReactElement, ReactNode } from 'react';
import { amount, UNKNOWN } from '../format.js';

interface BarProps {
  readonly value: number | null | undefined;
  readonly of: number | null | undefined;
  readonly kind?: 'allocation' | 'use' | 'neutral';
}

/** It only illustrates the figure beside it, and so is hidden from screen readers. */
export function Bar({ value, of, kind = 'allocation' }: BarProps): ReactElement {
  const share = value == null || of == null ? null : of > 0 ? value / of : 0;
  return (
    <span aria-hidden className={`bar ${kind} ${share === null ? 'hatched' : share > 1.001 ? 'over' : ''}`}>
      {share !== null && <span style={{ width: `${Math.min(share, 1) * 100}%` }} />}
    </span>
  );
}

/** A bar with its figure. */
export function Meter({ text, ...bar }: BarProps & { readonly text?: string }): ReactElement {
  return (
    <span className="meter">
      <Bar {...bar} />
      <span className={text === undefined ? 'ratio' : undefined}>
        {text ?? (bar.value == null ? UNKNOWN : `${amount(bar.value)} / ${amount(bar.of)}`)}
      </span>
    </span>
  );
}

export function Stats({
  children,
  loading,
}: {
  readonly children: ReactNode;
  readonly loading?: boolean;
}): ReactElement {
  return (
    <dl className="stats" aria-busy={loading}>
      {children}
    </dl>
  );
}

interface StatProps {
  readonly name: string;
  readonly value: ReactNode;
  readonly note?: ReactNode;
  readonly alarming?: boolean;
}

export function Stat({ name, value, note, alarming = false }: StatProps): ReactElement {
  return (
    <div role="group" aria-label={name} className={alarming ? 'alarming' : undefined}>
      <dt>{name}</dt>
      <dd className="stat-value">{value}</dd>
      <dd className="stat-note">{note}</dd>
    </div>
  );
}
