// Issues of a node as a whole: its conditions, its maintenance, and its not being ready.
import { taintKindOf } from '../../cards/model/taints.js';
import type { Signal } from '../model.js';
import { signalOf } from '../sources/conditions.js';
import { byWeight, type Finding } from '../sources/finding.js';
import type { Maintenance } from '../sources/maintenance.js';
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
  const { conditions, taints, readySince } = subject.node.record;
  const [sum, ready] = [sumOf(causes), readySignalOf(subject)];
  const [lead] = causes.filter(({ severity }) => severity === 'FAULT').sort(byWeight);
  const isSilent = conditions.find(({ type }) => type === 'Ready')?.status !== 'False';
  // An autoscaler stops an empty node's machine a little before it deletes the node.
  const isLeaving =
    !lead &&
    subject.holders.length === 0 &&
    taints.some((taint) => taintKindOf(taint) === 'LEAVING') &&
    moment.isWithin(AWAY_MS, readySince);
  const state = isSilent
    ? 'It is not ready: its kubelet has stopped reporting.'
    : 'Its kubelet says that it is not ready.';
  const advice = isSilent
    ? 'Check that the machine is running and can reach the API server.'
    : "Read the Ready condition's message, and the kubelet's log.";
  return {
    ...ofWholeNode(subject),
    kind: 'NODE_NOT_READY',
    severity: isLeaving ? 'PLANNED' : 'FAULT',
    code: sum.code,
    since: earliestOf([ready, ...causes.filter((it) => it.severity === 'FAULT').map(({ signal }) => signal)]),
    summary: isLeaving
      ? 'It is being removed, and has stopped.'
      : sentences(state, lead && sentenceOf(lead, lead.card)),
    advice: isLeaving ? null : advice,
    signals: [ready, ...sum.signals],
  };
}
