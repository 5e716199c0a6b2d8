import { groupBy } from '../../base/values.js';
import type { Device, GpuJob, HealthIssue, HealthIssueKind } from '../../features/generated/schema.js';
import type { Selected } from '../responses.js';
import { age, capitalized, counted, status } from './cells.js';
import { defineView, distinct } from './view.js';

type JobHit = Selected<GpuJob, 'namespace' | 'name' | 'owner'>;

interface IssueItem extends Selected<
  HealthIssue,
  'id' | 'kind' | 'severity' | 'cards' | 'code' | 'summary' | 'advice' | 'stillSchedulable'
> {
  cluster: { name: string };
  node: { name: string };
  device: Selected<Device, 'index' | 'uuid'> | null;
  since: string | null;
  signals: { source: string }[];
  jobs: JobHit[];
}

const MAX_ADVICE_LINES = 5;
const MAX_NODES_NAMED = 3;

/** Each is given the card's name, or how many cards there are. */
const TITLES: Readonly<Record<HealthIssueKind, (cards: string) => string>> = {
  CARD_UNHEALTHY: (cards) => `${cards} unhealthy`,
  CARDS_MISSING: (cards) => `${cards} missing`,
  CARD_ERROR: (cards) => `error on ${cards}`,
  NODE_NOT_READY: () => 'not ready',
  NODE_CONDITION: () => 'node condition',
  REJECTING_PODS: () => 'rejecting pods',
  MAINTENANCE: () => 'maintenance',
};

function titleOf(row: { kind: HealthIssueKind; cards: number } & Record<'cardIndex' | 'code', number | null>): string {
  const cards = row.cardIndex === null ? counted(row.cards, 'card') : `card ${row.cardIndex}`;
  // A newer gateway may have more kinds.
  const title = Object.hasOwn(TITLES, row.kind) ? TITLES[row.kind](cards) : row.kind.toLowerCase();
  return row.code === null ? title : `${title} (${row.code})`;
}

const nameOf = ({ namespace, name }: JobHit): string => `${namespace}/${name}`;

export const ISSUES = defineView<IssueItem>()({
  noun: 'issue',
  field: 'healthIssues',
  typePrefix: 'HealthIssue',
  selection: `id cluster { name } node { name } device { index uuid } kind severity cards code since summary advice
    stillSchedulable signals { source } jobs { namespace name owner }`,
  fields: {
    cluster: ({ cluster }) => cluster.name,
    node: ({ node }) => node.name,
    severity: ({ severity }) => severity,
    kind: ({ kind }) => kind,
    cards: ({ cards }) => cards,
    cardIndex: ({ device }) => device?.index ?? null,
    cardUuid: ({ device }) => device?.uuid ?? null,
    code: ({ code }) => code,
    since: ({ since }) => since,
    stillSchedulable: ({ stillSchedulable }) => stillSchedulable,
    jobCount: ({ jobs }) => jobs.length,
    jobs: ({ jobs }) => distinct(jobs.map(nameOf)),
    owners: ({ jobs }) => distinct(jobs.map(({ owner }) => owner)),
    summary: ({ summary }) => summary,
    advice: ({ advice }) => advice,
    sources: ({ signals }) => distinct(signals.map(({ source }) => source)),
    id: ({ id }) => id,
  },
  cardsOf: (row) => row.cards,
  totals({ health }) {
    const { faults = 0, warnings = 0, planned = 0 } = health ?? {};
    const parts = [faults > 0 && counted(faults, 'fault'), warnings > 0 && counted(warnings, 'warning')];
    return [...parts, planned > 0 && `${planned} planned`].filter((part) => part !== false);
  },
  inFull(rows) {
    const byAdvice = groupBy(
      rows.filter(({ advice }) => advice !== null),
      ({ advice }) => advice,
    );
    return [...byAdvice].slice(0, MAX_ADVICE_LINES).map(([advice, like]) => {
      const nodes = [...new Set(like.map(({ node }) => node))];
      const more = nodes.length > MAX_NODES_NAMED ? ` and ${nodes.length - MAX_NODES_NAMED} more` : '';
      return `${nodes.slice(0, MAX_NODES_NAMED).join(', ')}${more}: ${advice ?? ''}`;
    });
  },
  columns: [
    { title: 'NODE', shrinks: true, cell: (row) => row.node },
    { title: 'SEVERITY', cell: (row) => status(capitalized(row.severity), { good: /^Planned$/, bad: /^Fault$/ }) },
    { title: 'ISSUE', cell: (row) => titleOf(row) },
    { title: 'OPEN', rank: 1, cell: (row) => (row.stillSchedulable ? { text: 'yes', tone: 'warning' } : 'no') },
    { title: 'AGE', alignRight: true, rank: 3, cell: (row, { now }) => age(row.since, now) },
    { title: 'JOBS', alignRight: true, cell: (row) => String(row.jobCount) },
    { title: 'HIT', rank: 4, cutTo: 28, growRank: 7, cell: (row) => row.jobs },
    { title: 'OWNERS', rank: 5, cutTo: 16, growRank: 8, cell: (row) => row.owners },
    { title: 'ADVICE', rank: 2, cutTo: 16, growRank: 6, cell: (row) => row.advice },
    { title: 'SUMMARY', rank: 9, cell: (row) => row.summary },
  ],
});
