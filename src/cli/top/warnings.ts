// Every reason for which a reading's rows may be old, incomplete or misread.
import { quote } from '../../base/errors.js';
import { KNOWN_WARNINGS } from '../../base/known-warnings.js';
import type { Problem } from '../../store/problem.js';
import { COMMAND } from '../command-name.js';
import { staleFeatureLines } from '../messages.js';
import { noticeText } from '../terminal.js';
import { counted } from './cells.js';
import type { FailedPod } from './document.js';
import type { Reading } from './reader.js';
import { distinct, isOfCards, type View } from './view.js';

const MAX_OBJECT_PROBLEMS = 3;
const MAX_NAMED_NODES = 3;
const ALL_PROBLEMS = `${COMMAND} query '{ clusters { problems { kind namespace name message } } }'`;

/** What has gone wrong, and is expected to pass. */
export function outages({
  clusters,
  staleClusters,
  staleFeatures,
  errors,
}: Pick<Reading, 'clusters' | 'staleClusters' | 'staleFeatures' | 'errors'>): string[] {
  const stale = staleClusters.map((name) => {
    const { state, stateMessage } = clusters.find((cluster) => cluster.name === name) ?? {};
    const effect = state === 'STALE' ? 'is STALE, and is shown as last known' : 'is not live, and may be left out';
    return `The cluster ${name} ${effect}. ${stateMessage ?? ''}`.trimEnd();
  });
  return [...stale, ...staleFeatureLines(staleFeatures), ...errors];
}

/** What an up-to-date answer still lacks, the most sweeping first. */
export function caveats(view: View, reading: Reading): string[] {
  const gaps = clusterGaps(reading.clusters);
  if (view.noun === 'issue') return [...reading.warnings, ...gaps, ...blindSpots(reading)];
  return [
    ...elsewhere(view, reading),
    ...unseen(view, reading),
    ...gaps,
    // Beside cards, that they are left out has been said already.
    ...reading.warnings.filter((warning) => !warning.startsWith(KNOWN_WARNINGS.noIssues)),
    ...rejections(reading),
    ...teamless(view, reading),
    ...objectProblems(view, reading),
  ];
}

export function clusterGaps(clusters: Reading['clusters']): string[] {
  return clusters.flatMap(({ name, problems }) =>
    problems.filter(isOfCluster).map(({ message }) => noticeText(name, message)),
  );
}

/** An empty list of a namespace that nobody typed would pass for an empty cluster. */
function elsewhere({ noun }: View, { rows, missing, narrowing: { ownNamespace } }: Reading): string[] {
  if (ownNamespace === undefined || (rows.length > 0 && missing.length === 0)) return [];
  return [`Only the context's namespace, ${quote(ownNamespace)}, was read. Add -A for the ${noun}s of all namespaces.`];
}

/** Few clusters have the labels at first, and one row called "(none)" does not say why. */
function teamless({ noun }: View, { rows }: Reading): string[] {
  if (noun !== 'team' || rows.length !== 1 || rows[0]?.name !== null) return [];
  return ['No job has a team. Label jobs or their namespaces with "team", or name your own label in "teamKeys".'];
}

/** A problem of a whole cluster, such as what a snapshot lacks, a kind that the gateway may not read, or an exporter that has stopped. */
function isOfCluster({ kind, name }: Problem): boolean {
  return ['APIResource', 'File', 'Input'].includes(kind) || name === '';
}

/** What a list of issues cannot tell. */
function blindSpots({ clusters, rows, health }: Reading): string[] {
  const unread = health?.withoutExporter.join(', ');
  const partial = clusters.filter(({ name, access }) => !access.seesAllPods && rows.some((it) => it.cluster === name));
  return [
    ...(unread
      ? [`No exporter's errors are read in ${unread}, so an XID shows only if Kubernetes is told of it.`]
      : []),
    ...partial.map(({ name }) => `You may not list all the pods of ${name}, so more jobs may be hit.`),
  ];
}

function unseen(view: View, { rows, clusters, staleClusters }: Reading): string[] {
  const { noun, plural = `${noun}s` } = view;
  return clusters
    .filter(({ name }) => !staleClusters.includes(name))
    .flatMap(({ name, access }) => {
      if (isOfCards(view))
        return access.seesNodes
          ? []
          : `You may not list the nodes of ${name}, so its ${plural} are left out. Try "top pods".`;
      if (noun === 'team' && !access.seesAllPods)
        return `You may not list all the pods of ${name}, so the totals have only the jobs that you can see.`;
      // A tenant expects only their own pods, but would take an empty list to mean that there are none.
      return access.seesAllPods || rows.length > 0
        ? []
        : `You may not list all the ${noun}s of ${name}, so some may be left out.`;
    });
}

/** Any object's problem can change a node's figures, while a list of pods is touched only by its own namespaces'. */
function objectProblems(view: View, { clusters, narrowing }: Reading): string[] {
  const bearsOnList = ({ kind, namespace }: Problem): boolean =>
    isOfCards(view) ||
    (namespace === null
      ? view.noun !== 'pod' && /Queue|Cohort|Flavor/.test(kind)
      : (narrowing.namespace?.includes(namespace) ?? true));
  const lines = clusters.flatMap(({ name: cluster, problems }) =>
    problems
      .filter((problem) => !isOfCluster(problem) && bearsOnList(problem))
      .map(({ kind, namespace, name, message }) => {
        const where = clusters.length > 1 ? ` in ${cluster}` : '';
        return `${kind} ${namespace === null ? '' : `${namespace}/`}${name}${where}: ${message}`;
      }),
  );
  if (lines.length <= MAX_OBJECT_PROBLEMS) return lines;
  return [...lines.slice(0, MAX_OBJECT_PROBLEMS), `There are more problems. List them with: ${ALL_PROBLEMS}`];
}

/** A pod that its kubelet refused has failed, and so is not listed, although it never got its cards. */
function rejections({ failed }: Reading): string[] {
  const rejected = failed?.items.filter(wasRejected) ?? [];
  if (!failed || rejected.length === 0) return [];
  const count = `${failed.totalCount > failed.items.length ? 'At least ' : ''}${counted(rejected.length, 'pod')}`;
  const nodes = [...new Set(rejected.flatMap(({ nodeName }) => nodeName ?? []))].sort();
  const where = nodes.length === 0 || nodes.length > MAX_NAMED_NODES ? 'nodes' : nodes.join(', ');
  const reasons = distinct(rejected.map(({ statusReason }) => statusReason).sort()) ?? '';
  return [`${count} ${rejected.length === 1 ? 'was' : 'were'} rejected by ${where}: ${reasons}. See --phase failed.`];
}

/** Older kubelets do not begin the message so, and have only their reasons to go by. */
function wasRejected({ statusReason, statusMessage }: FailedPod): boolean {
  if (statusReason === null) return false;
  return (
    /^Pod was rejected/.test(statusMessage ?? '') || /^OutOf|(Admission|Affinity|Alignment)Error$/.test(statusReason)
  );
}
