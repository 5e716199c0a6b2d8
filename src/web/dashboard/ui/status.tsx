import { useEffect, useState, type ReactElement, type ReactNode } from 'react';
import { duration, instant, UNKNOWN, words } from '../format.js';
import type {
  CardFaceFragment,
  HealthSeverity,
  IssueMarkFragment,
  NodeTroubleFragment,
  PodPhase,
  PodStateFragment,
} from '../generated/operations.js';
import { cardStateWith, marked, withIssues } from '../health/issues.js';
import { cardStateOf, troublesOf, withdrawalOf, type Tainted, type Tone } from '../states.js';

interface WithIssues {
  readonly healthIssues?: readonly IssueMarkFragment[];
}

/** Words, with a mark whose shape as well as colour follows the tone. */
export function Status({ tone, children }: { readonly tone: Tone; readonly children: ReactNode }): ReactElement {
  return <span className={`status ${tone}`}>{children}</span>;
}

/** "Ready" only when nothing is wrong. */
export function NodeStatus({ node }: { readonly node: NodeTroubleFragment & WithIssues }): ReactElement {
  const troubles = withIssues(troublesOf(node, node.capacity), node.healthIssues ?? []);
  return (
    <span className="inline-list">
      {troubles.every(([tone]) => tone === 'plain') && !node.healthIssues?.length && <Status tone="good">Ready</Status>}
      {troubles.map(([tone, text]) => (
        <Status key={text} tone={tone}>
          {text}
        </Status>
      ))}
    </span>
  );
}

export function CardStatus({ card, node }: { card: CardFaceFragment & WithIssues; node?: Tainted }): ReactElement {
  const [tone, text] = cardStateWith(cardStateOf(card, node && withdrawalOf(node)), card.healthIssues ?? []);
  return <Status tone={tone}>{text}</Status>;
}

const PHASE_TONES: Partial<Record<PodPhase, Tone>> = { RUNNING: 'good', PENDING: 'warn', FAILED: 'bad' };

export function PodStatus({
  pod,
}: {
  pod: PodStateFragment & { healthSeverity?: HealthSeverity | null };
}): ReactElement {
  const { phase, terminating, statusReason, healthSeverity } = pod;
  if (terminating) return <Status tone="plain">Terminating</Status>;
  const reason = statusReason === null ? '' : `: ${statusReason}`;
  const [tone, text] = marked([PHASE_TONES[phase] ?? 'plain', words(phase) + reason], healthSeverity);
  return <Status tone={tone}>{text}</Status>;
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
