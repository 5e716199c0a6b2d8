// What a drain does with one pod, in the dialog's own words.
import type { ReactElement } from 'react';
import { words } from '../format.js';
import type { DrainBlocker, DrainMutation, DrainOutcome } from '../generated/operations.js';
import type { State } from '../states.js';
import { Status } from '../ui/status.js';

export type Fate = DrainMutation['payload']['pods'][number];

const OUTCOMES: Partial<Record<DrainOutcome, State>> = {
  GONE: ['good', 'Gone'],
  TERMINATING: ['warn', 'Stopping'],
  REFUSED_BY_BUDGET: ['warn', 'Held by a disruption budget'],
  FAILED: ['bad', 'Cannot be evicted'],
  SKIPPED_DAEMON_SET: ['plain', 'Stays: DaemonSet'],
  SKIPPED_MIRROR: ['plain', 'Stays: static pod'],
  SKIPPED_NO_CARDS: ['plain', 'Stays: no cards'],
};

const MAY_GO: State = ['warn', 'May be evicted'];

const BLOCKERS: Partial<Record<DrainBlocker, string>> = {
  DAEMON_SET_GONE: 'no controller, its DaemonSet is gone',
  LOCAL_DATA: 'emptyDir data',
  NO_CONTROLLER: 'no controller',
  NOT_AGREED: 'not in the plan',
};

export function stays({ outcome }: Fate): boolean {
  return outcome.startsWith('SKIPPED');
}

interface OutcomeProps {
  readonly fate: Fate;
  readonly isOver: boolean;
  /** To confirm the plan is to agree to this pod's eviction. */
  readonly mayGo?: boolean;
}

/** A blocker's message names the graph's arguments, and is left out. */
export function Outcome({ fate, isOver, mayGo = false }: OutcomeProps): ReactElement {
  const { outcome, blockers, message } = fate;
  const unevicted: State = ['warn', isOver ? 'Not evicted' : 'To be evicted'];
  const state = mayGo && stays(fate) ? MAY_GO : OUTCOMES[outcome];
  const [tone, text] = outcome === 'TO_EVICT' ? unevicted : (state ?? ['plain', words(outcome)]);
  if (blockers.length > 0)
    return <Status tone="bad">Blocks: {blockers.map((each) => BLOCKERS[each] ?? words(each)).join('; ')}</Status>;
  return (
    <>
      <Status tone={tone}>{text}</Status>
      {message !== null && <p className="muted aside">{message}</p>}
    </>
  );
}

export const MAX_NAMES_SHOWN = 24;

export function namesOf(nodes: readonly { readonly name: string }[]): string {
  const names = nodes.slice(0, MAX_NAMES_SHOWN).map(({ name }) => name);
  return names.join(', ') + (nodes.length > names.length ? ` and ${nodes.length - names.length} more` : '');
}
