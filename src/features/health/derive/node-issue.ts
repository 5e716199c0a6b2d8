// Issues of a node as a whole: its conditions, its maintenance, and its not being ready.
import { isSpot } from '../../cards/providers/node-pools.js';
import type { Signal } from '../model.js';
import { signalOf } from '../sources/conditions.js';
import { byWeight, type Finding } from '../sources/finding.js';
import { isLeaving, type Maintenance } from '../sources/maintenance.js';
import { MINUTE, type Moment } from '../sources/moment.js';
import { sentenceOf } from './card-issue.js';
import { earliestOf, ofWholeNode, sentences, sumOf, type Draft, type Subject } from './draft.js';

/** A large machine can take a quarter of an hour to boot. One that is away for twice that is not coming back. */
export const AWAY_MS = 30 * MINUTE;

/** What some conditions say of one part of the node. */
export function conditionIssueOf(findings: readonly Finding[], subject: Subject): Draft {
  const [lead] = findings.toSorted(byWeight);
  return {
    ...ofWholeNode(subject),
    ...sumOf(findings),
    severity: lead?.severity ?? 'WARNING',
    summary: lead?.says ?? '',
  };
}

/** `symptoms` are the signals that the work accounts for. */
export function maintenanceIssueOf(work: Maintenance, symptoms: readonly Signal[], subject: Subject): Draft {
  return {
    ...ofWholeNode(subject),
    kind: 'MAINTENANCE',
    severity: work.isStuck ? 'FAULT' : 'PLANNED',
    code: null,
    since: earliestOf(work.signals),
    summary: work.says,
    advice: work.advice,
    signals: [...work.signals, ...symptoms],
    ...(work.name === 'host-maintenance' && { isNotice: true }),
  };
}

/** A fault that is being repaired stays a fault. */
export function underRepair(draft: Draft, repair: Maintenance): Draft {
  const caution = "Uncordoning the node by hand would end NVSentinel's quarantine.";
  return {
    ...draft,
    since: earliestOf([draft, ...repair.signals]),
    summary: sentences(draft.summary, repair.says),
    advice: sentences(repair.advice, draft.advice, caution),
    signals: [...repair.signals, ...draft.signals],
  };
}

export function readySignalOf({ node: { record } }: Subject): Signal {
  const ready = record.conditions.find(({ type }) => type === 'Ready');
  return ready ? signalOf(ready) : { source: 'Ready', message: 'It has no such condition.', since: null };
}

/** It stands for all that is wrong with the node. `causes` are kept as its signals, so that a failed card is not hidden. */
export function notReadyIssueOf(causes: readonly Finding[], subject: Subject, moment: Moment): Draft {
  const { record } = subject.node;
  const [sum, ready] = [sumOf(causes), readySignalOf(subject)];
  const faults = causes.filter(({ severity }) => severity === 'FAULT').sort(byWeight);
  const [lead] = faults;
  const isSilent = record.conditions.find(({ type }) => type === 'Ready')?.status !== 'False';
  const state = isSilent
    ? 'It is not ready: its kubelet has stopped reporting.'
    : 'Its kubelet says that it is not ready.';
  const removal = lead ? null : removalOf(subject, isSilent);
  return {
    ...ofWholeNode(subject),
    kind: 'NODE_NOT_READY',
    severity: 'FAULT',
    code: sum.code,
    since: earliestOf([ready, ...faults.map(({ signal }) => signal)]),
    summary: sentences(state, lead && sentenceOf(lead, lead.card)),
    advice: isSilent
      ? 'Check that the machine is running and can reach the API server.'
      : "Read the Ready condition's message, and the kubelet's log.",
    signals: [ready, ...sum.signals],
    ...(removal && moment.isWithin(AWAY_MS, record.readySince) && removal),
  };
}

/** A machine that is taken away stops a little before its node is deleted. Nothing needs repair, though jobs may be lost. */
function removalOf(
  { node: { record }, holders }: Subject,
  isSilent: boolean,
): Pick<Draft, 'severity' | 'summary' | 'advice'> | null {
  const advice = holders.length > 0 ? 'See that its jobs start again elsewhere.' : null;
  if (isLeaving(record))
    return { severity: advice ? 'WARNING' : 'PLANNED', summary: 'It is being removed, and has stopped.', advice };
  if (!isSilent || !isSpot(record.labels)) return null;
  return {
    severity: 'WARNING',
    summary: 'It has stopped reporting. It is a spot node, so the cloud may have taken it back.',
    advice,
  };
}
