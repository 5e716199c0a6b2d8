import { groupBy } from '../../base/values.js';
import type { DrainBlocker, DrainOutcome } from '../../features/generated/schema.js';
import { paragraphs, table, text } from '../plain-report.js';
import { inert } from '../terminal.js';
import { amount, counted } from '../top/cells.js';
import { podsLeft, stays, type Plan, type PlannedFate, type PodFate, type Result } from './documents.js';

const OUTCOMES: Readonly<Record<DrainOutcome, string>> = {
  TO_EVICT: 'to evict',
  GONE: 'gone',
  TERMINATING: 'stopping',
  REFUSED_BY_BUDGET: 'held by a budget',
  FAILED: 'cannot be evicted',
  SKIPPED_DAEMON_SET: 'of DaemonSets',
  SKIPPED_MIRROR: 'static',
  SKIPPED_NO_CARDS: 'without cards',
  BLOCKS_UNMANAGED: 'blocks',
  BLOCKS_LOCAL_DATA: 'blocks',
  BLOCKS_NOT_AGREED: 'blocks',
};

const BLOCKERS: Readonly<Record<DrainBlocker, string>> = {
  DAEMON_SET_GONE: 'Its DaemonSet is gone (--force).',
  LOCAL_DATA: 'Its emptyDir data would be lost (--delete-emptydir-data).',
  NO_CONTROLLER: 'No controller would recreate it (--force).',
  NOT_AGREED: 'It was not in the plan.',
};

const POD_COLUMNS = [
  { title: 'NODE', cell: ({ pod }: PodFate) => pod.nodeName },
  { title: 'POD', cell: ({ pod }: PodFate) => `${pod.namespace}/${pod.name}` },
  { title: 'CARDS', alignRight: true as const, cell: ({ pod }: PodFate) => amount(pod.cards, '', 2) },
  { title: 'FATE', cell: (fate: PodFate) => (stays(fate) ? 'may be evicted' : OUTCOMES[fate.outcome]) },
];

/** It has no column where there is nothing to say. */
const WHY = {
  title: 'WHY',
  rank: 0,
  cell: ({ blockers, message }: PodFate) => blockers.map((blocker) => BLOCKERS[blocker]).join(' ') || message,
};

/** Every pod that may be evicted has a line. The totals come last, next to the question. */
export function planLines(plan: Plan): string[] {
  const { nodes, interruptions, blocked, pods, podUids, strandedRange, roomUnknownPods, unchecked } = plan;
  const { fewest, most } = strandedRange;
  const elsewhere = interruptions.reduce((sum, { cardsElsewhere }) => sum + cardsElsewhere, 0);
  const agreed = new Set(podUids);
  const going = pods.filter(({ pod }) => agreed.has(pod.uid));
  const staying = pods.filter(({ pod }) => !agreed.has(pod.uid));
  const kinds = [...groupBy(staying, ({ outcome }) => OUTCOMES[outcome])].map(
    ([kind, { length }]) => `${length} ${kind}`,
  );
  const cards = going.reduce((sum, { pod }) => sum + pod.cards, 0);
  const having = (outcome: DrainOutcome): number => going.filter((fate) => fate.outcome === outcome).length;
  const note = (count: number, what: string): string[] => (count > 0 ? [`${what}: ${counted(count, 'pod')}.`] : []);
  return paragraphs([
    [inert(`${counted(nodes.length, 'node')} of ${nodes[0]?.cluster.name ?? ''}: ${namesOf(nodes)}`)],
    table(going, [...POD_COLUMNS, { title: 'WOULD FIT ON', cell: roomFor }, WHY]),
    table(interruptions, [
      { title: 'JOB', cell: ({ job }) => `${job.namespace}/${job.name}` },
      { title: 'KIND', cell: ({ job }) => job.kind },
      { title: 'OWNER', rank: 0, cell: ({ job }) => job.owner },
      { title: 'STOPS', cell: ({ stopsGang }) => (stopsGang ? 'as a gang' : 'on these nodes') },
      { title: 'PODS', alignRight: true, cell: (it) => String(it.pods) },
      { title: 'CARDS', alignRight: true, cell: (it) => amount(it.cards, '', 2) },
      {
        title: 'OF THOSE, ELSEWHERE',
        rank: 0,
        cell: ({ cardsElsewhere, nodesElsewhere }) =>
          nodesElsewhere > 0 ? `${counted(cardsElsewhere, 'card')} on ${counted(nodesElsewhere, 'other node')}` : null,
      },
    ]),
    text(
      `To go: ${counted(going.length, 'pod')}, with ${counted(cards, 'card')}.`,
      ...(elsewhere > 0 ? [`Stopping with their gangs: ${counted(elsewhere, 'more card')}, on other nodes.`] : []),
      ...(kinds.length > 0 ? [`To stay: ${counted(staying.length, 'pod')} (${kinds.join(', ')}).`] : []),
      ...(fewest < most
        ? [`Stranded: ${fewest} to ${counted(most, 'pod')}, as the scheduler chooses.`]
        : note(most, 'Stranded, with no room on another node')),
      ...note(pods.filter((it) => it.dependsOnScheduler).length, 'Finding room or not, as the scheduler chooses'),
      ...note(roomUnknownPods, 'Not known to fit or to be stranded'),
      ...note(having('REFUSED_BY_BUDGET'), 'Held until a disruption budget allows'),
      ...note(having('FAILED'), 'Cannot be evicted, so the drain would not finish'),
      ...unchecked.map((what) => `Not evaluated: ${what}.`),
      ...(blocked ? ['The drain is blocked. Add the flags under WHY, or move those pods yourself.'] : []),
    ),
  ]);
}

function roomFor({ destination, stranded, roomUnknown, dependsOnScheduler }: PlannedFate): string | null {
  if (roomUnknown) return 'not known';
  if (dependsOnScheduler) return `perhaps ${destination?.name ?? 'nowhere'}`;
  return stranded ? 'nowhere' : (destination?.name ?? null);
}

export function resultLines(result: Result): string[] {
  const { complete, nodes, pods, userErrors } = result;
  const gone = counted(pods.filter(({ outcome }) => outcome === 'GONE').length, 'pod');
  const left = podsLeft(result);
  const listed = (label: string, schedulable: boolean): string[] => {
    const some = nodes.filter((node) => node.schedulable === schedulable);
    return some.length > 0 ? [inert(`${label}: ${namesOf(some)}`)] : [];
  };
  const unknown = userErrors.some(({ code }) => code === 'UNAVAILABLE');
  return paragraphs([
    table(left, [...POD_COLUMNS, WHY]),
    [
      ...userErrors.map(({ message }) => inert(message)),
      complete ? `Drained: ${gone} gone.` : `The drain is not complete: ${gone} gone, and ${left.length} left.`,
      ...listed('Left cordoned', false),
      ...listed('Not cordoned', true),
      ...(nodes.length > 0 ? [] : [unknown ? 'No node is known to have been cordoned.' : 'No node was cordoned.']),
    ],
  ]);
}

/** As `kubectl uncordon` takes them. */
export function namesOf(nodes: readonly { readonly name: string }[]): string {
  return nodes.map(({ name }) => name).join(' ');
}
