// An issue in an operator's words, so that every view says the same.
import { words } from '../format.js';
import type { HealthIssueKind, HealthSeverity, IssueMarkFragment } from '../generated/operations.js';
import type { State, Tone } from '../states.js';

/** Gravest first. */
export const SEVERITIES: Record<HealthSeverity, { tone: Tone; text: string; mark: string }> = {
  FAULT: { tone: 'bad', text: 'Fault', mark: 'health fault' },
  WARNING: { tone: 'warn', text: 'Warning', mark: 'health warning' },
  PLANNED: { tone: 'plain', text: 'Planned', mark: 'planned work' },
};

export const KINDS: Record<HealthIssueKind, string> = {
  CARD_UNHEALTHY: 'Unhealthy card',
  CARDS_MISSING: 'Missing cards',
  CARD_ERROR: 'Card error',
  NODE_NOT_READY: 'Not ready',
  NODE_CONDITION: 'Node condition',
  REJECTING_PODS: 'Rejecting pods',
  MAINTENANCE: 'Maintenance',
};

export function titleOf({ kind, code }: Pick<IssueMarkFragment, 'kind' | 'code'>): string {
  const title = Object.hasOwn(KINDS, kind) ? KINDS[kind] : words(kind);
  if (code === null) return title;
  return kind === 'CARD_ERROR' ? `${title} ${code}` : `${title}, error ${code}`;
}

export function gravestFirst<Issue extends Pick<IssueMarkFragment, 'severity'>>(issues: readonly Issue[]): Issue[] {
  const order = Object.keys(SEVERITIES);
  return issues.toSorted((a, b) => order.indexOf(a.severity) - order.indexOf(b.severity));
}

/** A state that would look well, with what an issue takes away from that. */
export function marked([tone, text]: State, severity: HealthSeverity | null | undefined): State {
  if (!severity) return [tone, text];
  const { tone: mark, mark: note } = SEVERITIES[severity];
  return [tone === 'bad' || (tone === 'warn' && mark === 'plain') ? tone : mark, `${text}, ${note}`];
}

/** An allocator can call a card healthy while its exporter or its node reports an error. */
export function cardStateWith(state: State, issues: readonly IssueMarkFragment[]): State {
  const [issue] = gravestFirst(issues);
  const [tone] = state;
  if (!issue || tone === 'bad') return state;
  return tone === 'good' ? [SEVERITIES[issue.severity].tone, titleOf(issue)] : marked(state, issue.severity);
}

/** A node's own counts and conditions already tell of these. */
export function isToldByNode({ kind }: IssueMarkFragment): boolean {
  return kind === 'CARD_UNHEALTHY' || kind === 'CARDS_MISSING' || kind === 'NODE_NOT_READY';
}

const TONES: readonly Tone[] = ['bad', 'warn', 'plain', 'good'];

/** A node's troubles with those that only its issues tell, worst first. */
export function withIssues(troubles: readonly State[], issues: readonly IssueMarkFragment[]): State[] {
  const isTold = troubles.some(([tone]) => tone === 'bad');
  const news = gravestFirst(issues)
    .filter((issue) => !isTold || !isToldByNode(issue))
    .map((issue): State => [SEVERITIES[issue.severity].tone, titleOf(issue)]);
  // Planned work comes first, since it is why the cards are gone.
  const isPlanned = issues.length > 0 && issues.every(({ severity }) => severity === 'PLANNED');
  const all = isPlanned
    ? [...news, ...troubles]
    : [...troubles, ...news].sort(([a], [b]) => TONES.indexOf(a) - TONES.indexOf(b));
  return all.filter(([, text], position) => all.findIndex(([, other]) => other === text) === position);
}

/** Whether one of the gateway's problems says only what an issue of missing cards does. */
export function isOfMissingCards(problem: string): boolean {
  return /^Its labels count .* (?:is|are) missing\./.test(problem);
}
