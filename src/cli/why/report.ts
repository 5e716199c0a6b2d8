import { paragraphs, table, text } from '../plain-report.js';
import { roomPlanLines } from '../room-plan.js';
import { age, amount, capitalized, counted } from '../top/cells.js';
import type { Answer } from './answer.js';

const MAX_ISSUES = 3;

/** The one sentence, the figures, the queue's or the scheduler's own words, and then any advice. */
export function whyLines(answer: Answer, hasClusters: boolean, now: number): string[] {
  const { kind, namespace, name, status, job, queue, since, position, cardsAhead, minPods, shortCards, message } =
    answer;
  const facts = Object.entries({
    [kind]: `${namespace}/${name}${hasClusters ? ` in ${answer.cluster}` : ''}`,
    'Part of': job && job.kind !== 'Pod' && `${job.kind} ${job.name}`,
    Status: `${status}${since === null ? '' : `, waiting for ${age(since, now) ?? ''}`}`,
    Cards: [
      `${amount(answer.cards, '', 2) ?? ''} held`,
      ...(answer.waitingCards > 0 ? [`${amount(answer.waitingCards, '', 2) ?? ''} wanted`] : []),
      ...(shortCards ? [`${amount(shortCards, '', 2) ?? ''} short`] : []),
    ].join(', '),
    Gang:
      kind !== 'Pod' &&
      (minPods ?? 1) > 1 &&
      `${answer.placedPods} placed, and it needs ${counted(minPods ?? 1, 'pod')}`,
    Queue: queue && `${queue.name}${queue.kind === 'Queue' ? '' : ` (${queue.kind})`}`,
    Place: position !== null && `${position}, with ${counted(cardsAhead ?? 0, 'card')} ahead`,
    Evicted: answer.lastEviction,
    Message: message,
  }).filter((fact): fact is [string, string] => typeof fact[1] === 'string');
  const width = Math.max(...facts.map(([label]) => label.length));
  return paragraphs([
    text(answer.explanation),
    text(...facts.map(([label, value]) => `${`${label}:`.padEnd(width + 1)}  ${value}`)),
    text(...hitLines(answer.healthIssues)),
    table(answer.waits ? (queue?.quotas ?? []) : [], [
      { title: 'RESOURCE', cell: ({ resource }) => resource },
      { title: 'FLAVOR', rank: 1, cell: ({ flavor }) => flavor },
      { title: 'USED', alignRight: true, cell: ({ used }) => amount(used, '', 2) },
      { title: 'QUOTA', alignRight: true, rank: 1, cell: ({ nominal }) => amount(nominal, '', 2) },
      { title: 'LIMIT', alignRight: true, rank: 1, cell: ({ limit }) => amount(limit, '', 2) },
      { title: 'LEFT', alignRight: true, cell: ({ available }) => amount(available, '', 2) },
    ]),
    roomPlanLines(answer.makeRoom),
    text(...answer.unchecked.map((note) => `Not evaluated: ${note}.`)),
  ]);
}

function hitLines(issues: Answer['healthIssues']): string[] {
  const lines = issues
    .slice(0, MAX_ISSUES)
    .map(({ severity, node, summary, advice }) =>
      `${capitalized(severity)} on ${node.name}: ${summary} ${advice ?? ''}`.trim(),
    );
  const more = issues.length - lines.length;
  return more > 0 ? [...lines, `It is hit by ${counted(more, 'more issue')}. See "top issues".`] : lines;
}
