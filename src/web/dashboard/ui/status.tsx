import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { duration, instant, UNKNOWN, words } from '../format.js';
import type { PodPhase } from '../generated/operations.js';

export type Tone = 'good' | 'warn' | 'bad' | 'plain';

/** Words, with a mark whose shape as well as colour follows the tone. */
export function Status({ tone, children }: { readonly tone: Tone; readonly children: ReactNode }): ReactElement {
  return <span className={`status ${tone}`}>{children}</span>;
}

export function NodeStatus({ ready, schedulable }: { ready: boolean; schedulable: boolean }): ReactElement {
  if (!ready) return <Status tone="bad">{schedulable ? 'Not ready' : 'Not ready, cordoned'}</Status>;
  return schedulable ? <Status tone="good">Ready</Status> : <Status tone="warn">Cordoned</Status>;
}

export interface CardHealth {
  readonly healthy: boolean | null;
  readonly cordoned: boolean;
  readonly usable: boolean | null;
}

export function healthOf({ healthy, cordoned, usable }: CardHealth): [Tone, string] {
  if (healthy === false) return ['bad', 'Unhealthy'];
  if (cordoned) return ['warn', 'Cordoned'];
  if (usable === false) return ['warn', 'Node unavailable'];
  return healthy ? ['good', 'Healthy'] : ['plain', 'Health unknown'];
}

export function CardStatus({ card }: { readonly card: CardHealth }): ReactElement {
  const [tone, text] = healthOf(card);
  return <Status tone={tone}>{text}</Status>;
}

const PHASE_TONES: Partial<Record<PodPhase, Tone>> = { RUNNING: 'good', PENDING: 'warn', FAILED: 'bad' };

export function PodStatus({ phase, terminating }: { phase: PodPhase; terminating: boolean }): ReactElement {
  if (terminating) return <Status tone="plain">Terminating</Status>;
  return <Status tone={PHASE_TONES[phase] ?? 'plain'}>{words(phase)}</Status>;
}

/** The time, which moves on every `everyMs`. */
export function useNow(everyMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return now;
}

const AGE_TICK_MS = 5_000;

export function Age({ since }: { readonly since: string | null | undefined }): ReactNode {
  const now = useNow(AGE_TICK_MS);
  if (!since) return UNKNOWN;
  return (
    <time dateTime={since} title={instant(since)}>
      {duration(now - Date.parse(since))}
    </time>
  );
}
