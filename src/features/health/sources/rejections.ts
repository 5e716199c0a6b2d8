// GPU pods that the kubelet has refused. One lost card can fail every pod while the node's counts stay full.
import { compareText } from '../../../base/values.js';
import type { NodeRecord } from '../../cards/model/node-record.js';
import { hasStarted, type Pod, type PodRecord } from '../../cards/model/pod.js';
import type { Finding } from './finding.js';
import { MINUTE, type Moment } from './moment.js';

const REASON = 'UnexpectedAdmissionError';
const LEAST = 3;
/** Pods can reach a node that has just started before its device plugin has registered, so more are allowed then. */
const STARTING = { ms: 5 * MINUTE, least: 10 };
/** Failed pods stay for days, and outlast the admitted ones that showed the trouble to be over. */
const REMEMBERED_MS = 60 * MINUTE;

export function isRejected({ record }: Pod): boolean {
  return record.statusReason === REASON && record.phase === 'FAILED';
}

/** The pods that were refused since the node last started and last admitted one, if they are enough to tell. */
export function rejectionFindings({ readySince }: NodeRecord, gpuPods: Iterable<Pod>, moment: Moment): Finding[] {
  const started = readySince ?? -Infinity;
  let from = started;
  const rejected: { at: number; record: PodRecord }[] = [];
  for (const pod of gpuPods) {
    const { record } = pod;
    const at = record.scheduledAt ?? record.createdAt;
    if (at === null) continue;
    if (isRejected(pod)) rejected.push({ at, record });
    else if (wasAdmitted(record)) from = Math.max(from, at);
  }
  const run = rejected.filter(({ at }) => at >= from);
  const settled = run.filter(({ at }) => at >= started + STARTING.ms);
  if (settled.length < LEAST && run.length < STARTING.least) return [];
  const last = run.reduce((a, b) => ((a.at - b.at || compareText(a.record.uid, b.record.uid)) > 0 ? a : b));
  if (!moment.isWithin(REMEMBERED_MS, last.at)) return [];

  const { cluster, namespace, statusMessage: text } = last.record;
  const signal = {
    source: REASON,
    message: `The kubelet has refused the last ${run.length} GPU pods.`,
    since: run.reduce((first, { at }) => Math.min(first, at), Infinity),
    ...(text !== null && { quote: { cluster, namespace, text } }),
  };
  return [
    {
      signal,
      kind: 'REJECTING_PODS',
      severity: 'FAULT',
      about: 'cards',
      says: 'Its kubelet keeps refusing GPU pods.',
      advice: "Cordon the node, since it fails each pod that it is sent. Then read the device plugin's log.",
      isSymptom: true,
    },
  ];
}

/** The kubelet gives a reason for a pod that it has refused on other grounds, such as `OutOfcpu`. */
function wasAdmitted(record: PodRecord): boolean {
  return hasStarted(record) && record.statusReason === null;
}
